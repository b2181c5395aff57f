#include "cli/commands.h"
#include "cli/launch.h"
#include "cli/must.h"
#include "cli/paths.h"
#include "runtime/config.h"

static bool set_config(const cJSON *problems, const char *text, rt_error *error)
{
    rt_named_config config;
    if (!problems)
        return rt_fail(error, RT_ERROR_INVALID, "--config needs --op and --shape, or --from");
    if (!rt_config_parse(text, &config, error))
        return false;
    FOR_EACH_ITEM (problem, problems) {
        cJSON *object = rt_must(cJSON_AddObjectToObject(problem, "config"));
        rt_must(cJSON_AddNumberToObject(object, "chunk", (double)config.chunk));
        rt_must(cJSON_AddNumberToObject(object, "threads", config.threads));
        rt_must(cJSON_AddStringToObject(object, "variant", config.variant));
    }
    return true;
}

static bool run(const rt_args *args, rt_error *error)
{
    bool times_stored = !rt_arg(args, "op") && !rt_arg(args, "suite") && !rt_arg(args, "from");
    if (times_stored && !rt_arg(args, "server") && !rt_check_database_exists(args, error))
        return false;
    cJSON *request = rt_run_request(args, error);
    if (!request)
        return false;
    rt_must(cJSON_AddStringToObject(request, "kind", "bench"));
    const char *config = rt_arg(args, "config");
    if (!config || set_config(rt_item_of(request, "problems"), config, error))
        return rt_launch(args, request, error);
    cJSON_Delete(request);
    return false;
}

static const rt_option options[] = {
    {"config", RT_TEXT, "CONFIG",
     .help = "Time this config, such as chunk2048_threads2_avx2. Default: the stored one"},
    {0},
};

const rt_command rt_command_bench = {
    .name = "bench",
    .summary = "Time stored results again, and fail on a regression",
    .description = "Times every stored result of this machine again, or those of the problems "
                   "named, and keeps the timings as history. Exits with 1 if any is significantly "
                   "slower than it was, or over its tolerance, or if there is nothing to time.",
    .examples = "redtune bench\n"
                "redtune bench --op sum --shape 65536 --config chunk128_threads1_portable\n",
    .groups = {rt_problem_options, options, rt_condition_options, rt_launch_options,
               rt_plugin_options, rt_common_options},
    .run = run,
};
