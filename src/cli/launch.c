#include "cli/launch.h"

#include "cli/follow.h"
#include "cli/interrupt.h"
#include "cli/must.h"
#include "cli/report.h"
#include "cli/words.h"

#include <string.h>

const rt_option rt_launch_options[] = {
    {"budget", RT_NUMBER, "SECONDS", "budget_seconds",
     .help = "The time for each problem, all phases. Default: by its size"},
    {"seed", RT_INTEGER, "N", "seed", .help = "Of the test data and of the order of timing"},
    {"detach", RT_FLAG, .help = "With --server: queue the run and return at once"},
    {"quiet", RT_FLAG, .letter = 'q', .help = "Show no progress"},
    {0},
};

static bool judge(const cJSON *run, rt_error *error)
{
    const cJSON *progress = rt_item_of(run, "progress");
    size_t id = rt_count_of(run, "id"), failed = rt_count_of(progress, "failed");
    size_t regressed = rt_count_of(progress, "regressed");
    if (rt_text_is(run, "state", "cancelled"))
        return rt_fail(error, RT_ERROR_CONFLICT, "run %zu was cancelled; what it finished is kept",
                       id);
    if (failed)
        return rt_fail(error, RT_ERROR_IO, "%s failed; `redtune runs %zu` shows the trials",
                       rt_count_words(failed, "problem").text, id);
    if (rt_text_is(run, "kind", "bench") && rt_count_of(progress, "total") == 0 &&
        !*rt_text_of(run, "shard"))
        return rt_fail(error, RT_ERROR_NOT_FOUND, "nothing was timed: %s",
                       rt_text_of(run, "message"));
    if (regressed)
        return rt_fail(error, RT_ERROR_CONFLICT, "%s regressed",
                       rt_count_words(regressed, "problem").text);
    return rt_text_is(run, "state", "done") ||
           rt_fail(error, RT_ERROR_IO, "run %zu %s: %s", id, rt_text_of(run, "state"),
                   rt_text_of(run, "message"));
}

static bool print_table(rt_client *client, const cJSON *run, rt_error *error)
{
    rt_api_call call = rt_get("/v1/runs/%zu/problems", rt_count_of(run, "id"));
    cJSON *problems = rt_client_ask_all(client, &call, "problems", error);
    if (!problems)
        return false;
    rt_print_outcomes(run, problems);
    cJSON_Delete(problems);
    return true;
}

bool rt_print_verdict(rt_client *client, size_t id, rt_error *error)
{
    rt_api_call call = rt_get("/v1/runs/%zu", id);
    cJSON *run = rt_client_ask(client, &call, error);
    bool ok = run &&
              (rt_arg(client->args, "json") ? rt_client_show(client, &call, NULL, error)
                                            : print_table(client, run, error)) &&
              judge(run, error);
    cJSON_Delete(run);
    return ok;
}

static bool see_through(rt_client *client, const rt_api_call *call, rt_error *error)
{
    cJSON *run = rt_client_ask(client, call, error);
    bool ok = run && rt_follow(client, run, error);
    size_t id = rt_count_of(run, "id");
    cJSON_Delete(run);
    if (ok && rt_interrupted()) { /* refused if the run ended first, which is as good */
        rt_api_call cancel = rt_post(NULL, 0, "/v1/runs/%zu/cancel", id);
        cJSON_Delete(rt_client_ask(client, &cancel, error));
    }
    return ok && rt_print_verdict(client, id, error);
}

static void print_queued(const cJSON *run)
{
    printf("Run %zu %s: %s\n", rt_count_of(run, "id"), rt_text_of(run, "state"),
           rt_count_words(rt_count_of(rt_item_of(run, "progress"), "total"), "problem").text);
}

static bool post(const rt_args *args, const char *body, rt_error *error)
{
    rt_api_call call = rt_post(body, strlen(body), "/v1/runs");
    if (rt_arg(args, "detach"))
        return rt_arg(args, "server")
                   ? rt_show(args, RT_API_WRITE, &call, print_queued, error)
                   : rt_fail(error, RT_ERROR_INVALID, "--detach needs a --server to do the run");
    rt_client client;
    if (!rt_client_open(&client, args, RT_API_WRITE, error))
        return false;
    rt_interrupt_catch();
    bool ok = (client.remote || rt_api_start_queue(client.api, error)) &&
              see_through(&client, &call, error);
    rt_client_close(&client);
    return ok;
}

bool rt_launch(const rt_args *args, cJSON *request, rt_error *error)
{
    const cJSON *problems = rt_item_of(request, "problems");
    bool is_empty = problems && cJSON_GetArraySize(problems) == 0;
    char *body = rt_must(cJSON_PrintUnformatted(request));
    cJSON_Delete(request);
    if (is_empty)
        fprintf(stderr, "%s lists no problems: there is nothing to do\n", rt_arg(args, "from"));
    bool ok = is_empty || post(args, body, error);
    free(body);
    return ok;
}
