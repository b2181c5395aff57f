#include "base/log.h"
#include "cli/commands.h"
#include "machine/isa.h"
#include "machine/machine.h"
#include "tune/tune.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

/* The library can only fall back to portable code. A command can say so. */
static bool check_isa_cap(rt_error *error)
{
    const char *name = getenv("REDTUNE_ISA");
    rt_isa cap;
    rt_error cause;
    return !name || !*name || rt_isa_parse(name, &cap, &cause) ||
           rt_fail(error, cause.kind, "REDTUNE_ISA: %s", cause.message);
}

static bool run(const rt_command *command, int argc, char **argv, rt_error *error)
{
    rt_args args;
    bool ok = rt_args_parse(command, argc, argv, &args, error);
    if (ok && args.wants_help)
        rt_help_print(command);
    else if (ok)
        ok = check_isa_cap(error) && command->run(&args, error);
    rt_args_free(&args);
    return ok;
}

static int report(const rt_command *command, const rt_error *error)
{
    fflush(stdout);
    if (error->message[0])
        rt_log(RT_LOG_ERROR, "%s", error->message);
    if (error->kind != RT_ERROR_INVALID)
        return EXIT_FAILURE;
    fprintf(stderr, "See `redtune %s%s--help`.\n", command ? command->name : "",
            command ? " " : "");
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], RT_WORKER_COMMAND) == 0)
        return rt_worker_main();
    rt_machine_prepare_program(false);
    signal(SIGCHLD, SIG_DFL); /* the tuner waits for its workers */
    signal(SIGXFSZ, SIG_IGN); /* a file over its limit is then an error with a message */

    rt_error error = {0};
    const rt_command *command = NULL;
    if (argc < 2) {
        rt_help_print(NULL);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        rt_help_print(NULL);
    else if (strcmp(argv[1], "--version") == 0 || strcmp(argv[1], "-V") == 0)
        puts(PACKAGE_STRING);
    else if (!(command = rt_command_find(argv[1], &error)) ||
             !run(command, argc - 1, argv + 1, &error))
        return report(command, &error);

    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_SUCCESS;
    rt_error_set(&error, RT_ERROR_IO, "cannot write the output: %s", strerror(errno));
    return report(command, &error);
}
