#include "cli/commands.h"
#include "cli/launch.h"

static bool run(const rt_args *args, rt_error *error)
{
    cJSON *request = rt_run_request(args, error);
    if (!request)
        return false;
    if (rt_item_of(request, "problems") || rt_arg(args, "suite") || rt_arg(args, "stale"))
        return rt_launch(args, request, error);
    cJSON_Delete(request);
    return rt_fail(error, RT_ERROR_INVALID,
                   "say what to tune: --op and --shape, --suite quick, --from FILE or --stale");
}

static const rt_option options[] = {
    {"stale", RT_FLAG, .field = "stale",
     .help = "The problems whose results an upgrade or new hardware invalidated"},
    {"skip-tuned", RT_FLAG, .field = "skip_tuned",
     .help = "Leave out the problems that have a valid result"},
    {"chunks", RT_INTEGERS, "N,N...", "chunks",
     .help = "The chunk sizes to try. Default: derived from the caches"},
    {"threads", RT_INTEGERS, "N,N...", "threads",
     .help = "The thread counts to try. Default: derived from the topology"},
    {"exhaustive", RT_FLAG, .field = "exhaustive", .help = "Time the whole grid"},
    {0},
};

const rt_command rt_command_tune = {
    .name = "tune",
    .summary = "Find and store the fastest accurate config for problems",
    .description = "Rejects the configs that miss the tolerance, races the rest, confirms the "
                   "winner against the default and stores every trial. Ctrl-C keeps the problems "
                   "that were finished. Results under another tolerance, cache mode or thread cap "
                   "are kept apart.",
    .examples = "redtune tune --op var_mean --dtype f32 --shape 32x2097152\n"
                "redtune tune --op sum,norm2 --shape 4096,64x65536 --budget 2\n"
                "redtune tune --suite quick\n"
                "redtune tune --from untuned.csv --shard 3/8\n",
    .groups = {rt_problem_options, options, rt_condition_options, rt_launch_options,
               rt_plugin_options, rt_common_options},
    .run = run,
};
