#include "base/log.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/must.h"
#include "cli/paths.h"
#include "cli/report.h"
#include "cli/words.h"

enum { DEFAULT_RETRIES = 6, MAX_RETRIES = 1000 };

/* Sending a page twice changes nothing, so it is safe to retry one whose answer was lost. */
static cJSON *deliver(rt_client *daemon, const rt_api_call *call, size_t retries, rt_error *error)
{
    for (unsigned retry = 0;; retry++) {
        cJSON *answer = rt_client_ask(daemon, call, error);
        if (answer || error->kind != RT_ERROR_UNAVAILABLE || retry == retries)
            return answer;
        rt_log(RT_LOG_WARNING, "%s; retry %u of %zu", error->message, retry + 1, retries);
        rt_back_off(retry);
    }
}

/* Adds one page's answer to those before it, and deletes it. */
static cJSON *add_up(cJSON *sum, cJSON *answer)
{
    if (!sum)
        return answer;
    FOR_EACH_ITEM (member, sum) {
        if (cJSON_IsNumber(member))
            cJSON_SetNumberHelper(member,
                                  member->valuedouble + rt_number_of(answer, member->string));
    }
    FOR_EACH_ITEM (machine, rt_item_of(answer, "machines")) {
        bool is_known = false;
        FOR_EACH_ITEM (known, rt_item_of(sum, "machines"))
            is_known |= cJSON_Compare(known, machine, true);
        if (!is_known)
            cJSON_AddItemToArray(rt_item_of(sum, "machines"), cJSON_Duplicate(machine, true));
    }
    cJSON_Delete(answer);
    return sum;
}

/* Sends the page after *after and moves that on: to 0 if it was the last. */
static cJSON *push_page(rt_client *node, rt_client *daemon, size_t *after, size_t retries,
                        rt_error *error)
{
    rt_words position = rt_words_of("%zu", *after);
    rt_api_call read = rt_get("/v1/bundle");
    rt_api_call_set(&read, "after", position.text);
    size_t size;
    char *body = rt_client_fetch(node, &read, &size, error);
    cJSON *page = body ? rt_answer_parse(body, size, error) : NULL, *answer = NULL;
    if (page) {
        *after = rt_count_of(page, "next");
        rt_api_call write = rt_post(body, size, "/v1/bundle");
        answer = deliver(daemon, &write, retries, error);
    }
    cJSON_Delete(page);
    free(body);
    return answer;
}

static bool push(rt_client *node, rt_client *daemon, size_t retries, rt_error *error)
{
    cJSON *sum = NULL;
    size_t after = 0;
    do {
        cJSON *answer = push_page(node, daemon, &after, retries, error);
        if (!answer) {
            cJSON_Delete(sum);
            rt_error_append(error, "; the database keeps every result, so push again later");
            return false;
        }
        sum = add_up(sum, answer);
    } while (after > 0);
    if (rt_arg(node->args, "json")) {
        char *text = rt_must(cJSON_PrintUnformatted(sum));
        puts(text);
        free(text);
    } else {
        rt_print_imported(sum);
    }
    cJSON_Delete(sum);
    return true;
}

static bool run(const rt_args *args, rt_error *error)
{
    if (!rt_arg(args, "server"))
        return rt_fail(error, RT_ERROR_INVALID, "push needs --server URL, the daemon to send to");
    size_t retries = DEFAULT_RETRIES;
    rt_client node, daemon = {.args = args};
    if (!rt_arg_size(args, "retries", 0, MAX_RETRIES, &retries, error) ||
        !rt_check_database_exists(args, error) || !(daemon.remote = rt_remote_open(args, error)))
        return false;
    bool ok = rt_client_open_local(&node, args, (rt_api_options){.mode = RT_API_READ}, error);
    if (ok) {
        ok = push(&node, &daemon, retries, error);
        rt_client_close(&node);
    }
    rt_client_close(&daemon);
    return ok;
}

static const rt_option options[] = {
    {"retries", RT_INTEGER, "N",
     .help = "How often to try again while the daemon is down or busy. Default: 6, which takes "
             "about half a minute"},
    {0},
};

const rt_command rt_command_push = {
    .name = "push",
    .summary = "Send this node's results and their trials to a daemon",
    .description = "Sends every result in --db, with its trials, to the daemon at --server. The "
                   "database is only read, and pushing twice changes nothing, so after a failure "
                   "push again.",
    .examples = "redtune push --db node.db --server https://head:7340 --ca-file head.crt\n",
    .groups = {options, rt_common_options},
    .run = run,
};
