#include "cli/commands.h"

#include <string.h>

const rt_command *const rt_commands[] = {
    &rt_command_tune,
    &rt_command_best,
    &rt_command_results,
    &rt_command_runs,
    &rt_command_bench,
    &rt_command_cancel,
    &rt_command_export,
    &rt_command_import,
    &rt_command_push,
    &rt_command_serve,
    &rt_command_hw,
    &rt_command_kernels,
    &rt_command_machines,
    &rt_command_backup,
    &rt_command_prune,
    &rt_command_help,
    NULL,
};

const rt_command *rt_command_find(const char *name, rt_error *error)
{
    for (const rt_command *const *command = rt_commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    rt_error_set(error, RT_ERROR_INVALID, "unknown command '%.40s'; choose from", name);
    for (size_t i = 0; rt_commands[i]; i++)
        rt_error_append(error, "%s %s", i ? "," : "", rt_commands[i]->name);
    return NULL;
}

const rt_option rt_common_options[] = {
    {"db", RT_TEXT, "FILE", .help = "The database. Default: $XDG_STATE_HOME/redtune/redtune.db"},
    {"server", RT_TEXT, "URL", .help = "The daemon to talk to, such as http://127.0.0.1:7340"},
    {"token-file", RT_TEXT, "FILE", .help = "The daemon's token. Default: $REDTUNE_TOKEN"},
    {"ca-file", RT_TEXT, "FILE", .help = "Trust these certificates in place of the system's"},
    {"allow-http", RT_FLAG, .help = "Send the token to another host without TLS"},
    {"json", RT_FLAG, .help = "Print the body that the HTTP route returns"},
    {0},
};

const rt_option rt_plugin_options[] = {
    {"plugin", RT_TEXTS, "FILE", .help = "A plug-in, or a folder of them. May be repeated"},
    {0},
};

const rt_option rt_condition_options[] = {
    {"tolerance", RT_NUMBER, "EPSILONS", "tolerance",
     .help = "The largest error admitted, in epsilons of the result type. Default: 8"},
    {"cache", RT_CHOICE, "warm|cold", "cache",
     .help = "Whether the input is in cache when it is timed. Default: warm"},
    {"max-threads", RT_INTEGER, "N", "max_threads",
     .help = "The most threads a config may use. Default: every usable CPU"},
    {0},
};

const rt_option rt_filter_options[] = {
    {"op", RT_TEXT, "OP", "op", .help = "Only this op or plug-in"},
    {"dtype", RT_TEXT, "DTYPE", "dtype", .help = "Only this type"},
    {"run", RT_INTEGER, "ID", "run", .help = "Only this run"},
    {"machine", RT_TEXT, "MACHINE", "machine",
     .help = "Only this machine: a fingerprint, 'local' (the one that answers), 'this' (the one "
             "that asks) or 'all'"},
    {0},
};

const rt_option rt_page_options[] = {
    {"limit", RT_INTEGER, "N", "limit", .help = "List at most N, up to 1000. Default: 100"},
    {"offset", RT_INTEGER, "N", "offset", .help = "Skip the first N"},
    {0},
};
