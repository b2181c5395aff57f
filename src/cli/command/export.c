#include "base/log.h"
#include "cli/client.h"
#include "cli/commands.h"
#include "cli/paths.h"

#include <string.h>
#include <unistd.h>

/* Fails if the database has results, but none for this machine. */
static bool check_validators(rt_client *client, rt_error *error)
{
    rt_api_call call = rt_get("/v1/machines");
    cJSON *page = rt_client_ask(client, &call, error);
    const cJSON *nearest = NULL;
    bool has_own = false;
    FOR_EACH_ITEM (machine, rt_item_of(page, "machines")) {
        const cJSON *differences = rt_item_of(machine, "differences");
        if (rt_count_of(machine, "results") == 0)
            continue;
        has_own |= rt_flag_of(machine, "local");
        if (!nearest || cJSON_GetArraySize(differences) < cJSON_GetArraySize(nearest))
            nearest = differences;
    }
    bool ok = page && (has_own || !nearest);
    if (page && !ok) {
        rt_error_set(error, RT_ERROR_CONFLICT,
                     "no result is valid here (--machine all exports those of other machines)");
        FOR_EACH_ITEM (difference, nearest)
            rt_error_append(error, "; %s is '%s' in the results and '%s' here",
                            rt_text_of(difference, "key"), rt_text_of(difference, "stored"),
                            rt_text_of(difference, "current"));
    }
    cJSON_Delete(page);
    return ok;
}

/* An export that is empty for that reason says so, and never replaces a file. */
static bool may_export(rt_client *client, const char *output, rt_error *error)
{
    if (check_validators(client, error))
        return true;
    if (error->kind != RT_ERROR_CONFLICT || (output && access(output, F_OK) == 0))
        return false;
    rt_log(RT_LOG_WARNING, "%s", error->message);
    return true;
}

static bool run(const rt_args *args, rt_error *error)
{
    const char *format = rt_arg(args, "format") ? rt_arg(args, "format") : "results";
    const char *output = rt_arg(args, "output");
    bool is_results = strcmp(format, "results") == 0;
    rt_api_call call = rt_get("/v1/%s", is_results                  ? "results.csv"
                                        : strcmp(format, "t4") == 0 ? "trials.t4.json"
                                                                    : "trials.csv");
    bool is_own = is_results && !rt_arg(args, "machine") && !rt_arg(args, "run");
    bool is_for_caller = is_own && rt_api_call_for_caller(&call, args);
    rt_api_call_set_options(&call, args);

    if (output && rt_is_database(output))
        return rt_fail(error, RT_ERROR_INVALID, "writing to %s would destroy a database", output);
    /* A mistyped --db must not replace a good file with an empty one. */
    rt_client client;
    if ((output && rt_arg(args, "db") && !rt_check_database_exists(args, error)) ||
        !rt_client_open(&client, args, RT_API_READ, error))
        return false;
    bool ok = (!is_own || is_for_caller || may_export(&client, output, error)) &&
              rt_client_save(&client, &call, output, 0666, error);
    rt_client_close(&client);
    return ok || (is_for_caller && rt_fail_for_caller(error));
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
