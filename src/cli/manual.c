/* Writes redtune(1) from the same descriptions as --help, so that the two cannot differ. */
#include "cli/commands.h"

#include <stdio.h>

static const char head[] =
    ".TH REDTUNE 1 \"\" \"" PACKAGE_STRING "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\nredtune \\- benchmark and tune reduction kernels\n"
    ".SH SYNOPSIS\n.B redtune\n.I COMMAND\n.RI [ OPTIONS ]\n.br\n"
    ".B redtune \\-\\-help\n|\n.B \\-\\-version\n"
    ".SH DESCRIPTION\n"
    "redtune finds the fastest chunk size and thread count at which a reduction is still accurate "
    "on this machine, remembers it, and hands it to whoever asks.\n"
    ".PP\nA\n.I problem\nis an op, a type and a shape. A shape is OUTERxLENGTHxINNER, reduced over "
    "LENGTH; N means 1xNx1 and RxN means RxNx1. A\n.I config\nis a chunk size, a thread count and "
    "a variant of the kernel.\n"
    ".PP\nA command works on a database of its own, or through a daemon with\n"
    ".BR \\-\\-server .\nData goes to standard output and progress to standard error.\n";

static const char tail[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B REDTUNE_TOKEN\nThe daemon's token, for the daemon and for its clients.\n"
    ".TP\n.B REDTUNE_LOCK\nThe lock file that keeps two tuners from timing at once.\n"
    ".TP\n.B XDG_STATE_HOME\nWhere the default database lives. Default: ~/.local/state.\n"
    ".TP\n.B NO_COLOR\nTurns off bold text.\n"
    ".SH FILES\n"
    ".TP\n.I $XDG_STATE_HOME/redtune/redtune.db\nThe default database.\n"
    ".TP\n.IR DATABASE .token\nThe token that the daemon made, if REDTUNE_TOKEN was not set.\n"
    ".TP\n.IR DATABASE .url\nThe URL of the daemon, while it runs.\n"
    ".SH EXIT STATUS\n"
    ".TP\n0\nSuccess.\n"
    ".TP\n1\nFailure: also a problem that could not be tuned, a cancelled run or a regression.\n"
    ".TP\n2\nA usage error.\n"
    ".SH SEE ALSO\n.BR lstopo (1),\n.BR sbatch (1),\n.BR sqlite3 (1)\n";

static void print_escaped(const char *text)
{
    for (; *text; text++) {
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text != '`')
            putchar(*text);
    }
}

static void print_options(const rt_option *group)
{
    for (const rt_option *option = group; option->name; option++) {
        fputs(".TP\n\\fB", stdout);
        if (option->letter)
            printf("\\-%c\\fR, \\fB", option->letter);
        print_escaped("--");
        print_escaped(option->name);
        printf("\\fR \\fI%s\\fR\n", option->value ? option->value : "");
        print_escaped(option->help);
        puts(".");
    }
}

static void print_command(const rt_command *command)
{
    printf(".SS redtune %s [OPTIONS] %s\n", command->name,
           command->operands ? command->operands : "");
    print_escaped(command->description);
    putchar('\n');
    for (const rt_option *const *group = command->groups; *group; group++)
        if (*group != rt_common_options)
            print_options(*group);
    puts(".PP\n.RS\n.EX");
    print_escaped(command->examples);
    puts(".EE\n.RE");
}

void rt_manual_print(void)
{
    fputs(head, stdout);
    puts(".SH COMMON OPTIONS\nEvery command but\n.B serve\nand\n.B help\ntakes these.");
    print_options(rt_common_options);
    puts(".SH COMMANDS");
    for (const rt_command *const *command = rt_commands; *command; command++)
        print_command(*command);
    fputs(tail, stdout);
}
