#include "cli/client.h"
#include "cli/commands.h"
#include "cli/paths.h"
#include "cli/words.h"

#include <stdio.h>

static void print(const cJSON *run)
{
    const cJSON *progress = rt_item_of(run, "progress");
    printf("Run %zu %s; %zu of %s finished and kept\n", rt_count_of(run, "id"),
           rt_text_of(run, "state"), rt_count_of(progress, "done"),
           rt_count_words(rt_count_of(progress, "total"), "problem").text);
}

static bool run(const rt_args *args, rt_error *error)
{
    size_t id;
    if (!rt_run_id_parse(args->operands[0], &id, error) ||
        !(rt_arg(args, "server") || rt_check_database_exists(args, error)))
        return false;
    rt_api_call call = rt_post(NULL, 0, "/v1/runs/%zu/cancel", id);
    return rt_show(args, RT_API_WRITE, &call, print, error);
}

const rt_command rt_command_cancel = {
    .name = "cancel",
    .summary = "Stop a queued or running run",
    .description = "Stops a run. The problems that it has finished are kept.",
    .examples = "redtune cancel 7 --server http://127.0.0.1:7340\n",
    .operands = "ID",
    .least_operands = 1,
    .most_operands = 1,
    .groups = {rt_common_options},
    .run = run,
};
