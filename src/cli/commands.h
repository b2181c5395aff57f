#ifndef RT_CLI_COMMANDS_H
#define RT_CLI_COMMANDS_H

#include "cli/args.h"

extern const rt_command rt_command_backup, rt_command_bench, rt_command_best, rt_command_cancel,
    rt_command_export, rt_command_help, rt_command_hw, rt_command_import, rt_command_kernels,
    rt_command_machines, rt_command_prune, rt_command_push, rt_command_results, rt_command_runs,
    rt_command_serve, rt_command_tune;

/* In the order of the help, ending in NULL. */
extern const rt_command *const rt_commands[];

/* NULL, with an error that lists the commands, if there is none of that name. */
const rt_command *rt_command_find(const char *name, rt_error *error);

/* To stdout. NULL gives the overview. */
void rt_help_print(const rt_command *command);
void rt_manual_print(void);

/* Options that several commands take. */
extern const rt_option rt_common_options[];    /* --db, --server, --json and the like */
extern const rt_option rt_plugin_options[];    /* --plugin */
extern const rt_option rt_condition_options[]; /* what results are kept apart by */
extern const rt_option rt_filter_options[];    /* which stored results */
extern const rt_option rt_page_options[];

#endif
