#include "cli/client.h"
#include "cli/commands.h"
#include "cli/paths.h"

#include <string.h>

static bool run(const rt_args *args, rt_error *error)
{
    const char *format = rt_arg(args, "format") ? rt_arg(args, "format") : "results";
    const char *output = rt_arg(args, "output");
    bool is_results = strcmp(format, "results") == 0;
    rt_api_call call = rt_get("/v1/%s", is_results                  ? "results.csv"
                                        : strcmp(format, "t4") == 0 ? "trials.t4.json"
                                                                    : "trials.csv");
    /* A daemon would otherwise give its own file, which the caller's library would reject. */
    bool is_for_caller =
        is_results && rt_arg(args, "server") && !rt_arg(args, "machine") && !rt_arg(args, "run");
    if (is_for_caller)
        rt_api_call_set(&call, "machine", rt_machine_name("this"));
    rt_api_call_set_options(&call, args);

    /* A mistyped --db must not replace a good file with an empty one. */
    rt_client client;
    if ((output && rt_arg(args, "db") && !rt_check_database_exists(args, error)) ||
        !rt_client_open(&client, args, RT_API_READ, error))
        return false;
    bool ok = rt_client_save(&client, &call, output, 0666, error);
    rt_client_close(&client);
    if (!ok && is_for_caller && error->kind == RT_ERROR_NOT_FOUND)
        rt_error_set(error, RT_ERROR_NOT_FOUND,
                     "the daemon has no results for this machine, %s: tune here and push them, or "
                     "choose a --machine from `redtune machines`",
                     rt_machine_name("this"));
    return ok;
}

static const rt_option options[] = {
    {"output", RT_TEXT, "FILE", .letter = 'o',
     .help = "Write this file, whole or not at all. Default: standard output"},
    {"format", RT_CHOICE, "results|trials|t4",
     .help = "The results file for libredtune (the default), the trials as one CSV table, or the "
             "trials as T4 JSON"},
    {"shape", RT_TEXT, "SHAPE", "shape", .help = "Only the trials of this shape"},
    {0},
};

const rt_command rt_command_export = {
    .name = "export",
    .summary = "Write the results file for libredtune, or the trials",
    .description = "Writes the results that are valid on the machine where the command runs, even "
                   "with --server. A program loads them through $REDTUNE_RESULTS. Results tuned "
                   "under another tolerance, cache mode or thread cap come only when asked for.",
    .examples = "redtune export -o results.csv\n"
                "redtune export --format trials --run 1 -o trials.csv\n",
    .groups = {options, rt_filter_options, rt_condition_options, rt_plugin_options,
               rt_common_options},
    .run = run,
};
