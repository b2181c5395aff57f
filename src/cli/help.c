#include "cli/commands.h"
#include "cli/table.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 28 };

static void print_overview(void)
{
    puts("Usage: redtune COMMAND [OPTIONS]\n\n"
         "Finds the fastest chunk size and thread count at which a reduction is still\n"
         "accurate on this machine, remembers it, and hands it to whoever asks.\n\n"
         "Commands:");
    for (const rt_command *const *command = rt_commands; *command; command++)
        printf("  %-10s%s\n", (*command)->name, (*command)->summary);
    puts("\nStart with `redtune tune --suite quick`. `redtune COMMAND --help` lists a\n"
         "command's options, and `redtune --version` prints the version.");
}

static void print_option(const rt_option *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    column += printf("--%s", option->name);
    if (option->value)
        column += printf(" %s", option->value);
    if (column > HELP_COLUMN - 2) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");
    rt_print_wrapped(HELP_COLUMN, option->help);
}

void rt_help_print(const rt_command *command)
{
    if (!command) {
        print_overview();
        return;
    }
    printf("Usage: redtune %s [OPTIONS]%s%s\n\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "");
    rt_print_wrapped(0, command->description);
    puts("\nOptions:");
    const rt_option *option;
    for (size_t i = 0; (option = rt_command_option(command, i)); i++)
        print_option(option);
    puts("\nExamples:");
    for (const char *line = command->examples, *end; (end = strchr(line, '\n')); line = end + 1)
        printf("  %.*s\n", (int)(end - line), line);
}

static bool run(const rt_args *args, rt_error *error)
{
    const rt_command *command = NULL;
    if (args->operand_count && !(command = rt_command_find(args->operands[0], error)))
        return false;
    if (rt_arg(args, "man"))
        rt_manual_print();
    else
        rt_help_print(command);
    return true;
}

static const rt_option options[] = {
    {"man", RT_FLAG, .help = "Print the source of the man page"},
    {0},
};

const rt_command rt_command_help = {
    .name = "help",
    .summary = "Describe a command",
    .description = "Lists the commands, or describes one.",
    .examples = "redtune help tune\n",
    .operands = "[COMMAND]",
    .most_operands = 1,
    .groups = {options},
    .run = run,
};
