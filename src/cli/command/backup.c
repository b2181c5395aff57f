#include "cli/client.h"
#include "cli/commands.h"
#include "cli/must.h"
#include "cli/paths.h"
#include "cli/words.h"

#include <string.h>
#include <sys/stat.h>

static void print(const rt_args *args, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    if (rt_arg(args, "json"))
        printf("{\"bytes\":%lld}\n", (long long)status.st_size);
    else
        printf("Copied the database: %s\n", rt_bytes_words((double)status.st_size).text);
}

static bool run(const rt_args *args, rt_error *error)
{
    const char *path = rt_arg(args, "output");
    if (args->operand_count + (path != NULL) != 1)
        return rt_fail(error, RT_ERROR_INVALID, "backup needs one FILE to write");
    path = path ? path : args->operands[0];
    if (strcmp(path, "-") == 0)
        return rt_fail(error, RT_ERROR_INVALID, "a backup goes to a file, not to standard output");
    rt_client client;
    if (!(rt_arg(args, "server") || rt_check_database_exists(args, error)) ||
        !rt_check_output(args, path, error) || !rt_client_open(&client, args, RT_API_READ, error))
        return false;
    rt_api_call call = rt_post(NULL, 0, "/v1/backup");
    bool ok = client.remote ? rt_client_save(&client, &call, path, 0600, error)
                            : rt_api_backup(client.api, path, error);
    rt_client_close(&client);
    if (ok)
        print(args, path);
    return ok;
}

static const rt_option options[] = {
    {"output", RT_TEXT, "FILE", .letter = 'o', .help = "Another way to give FILE"},
    {0},
};

const rt_command rt_command_backup = {
    .name = "backup",
    .summary = "Copy the database, even while it is in use",
    .description = "Writes a consistent copy of the database to FILE, which only its owner can "
                   "read. The copy is a database like any other: give it to --db.",
    .examples = "redtune backup redtune-copy.db\n",
    .operands = "FILE",
    .most_operands = 1,
    .groups = {options, rt_common_options},
    .run = run,
};
