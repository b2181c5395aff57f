#include "cli/commands.h"
#include "cli/follow.h"
#include "cli/interrupt.h"
#include "cli/launch.h"
#include "cli/report.h"
#include "cli/words.h"

#include <stdint.h>
#include <stdio.h>

static void print_list(const cJSON *page)
{
    rt_table table = {0};
    rt_table_columns(&table, ">run|created (UTC)|kind|state|>problems|>failed|>trials|suite|shard|"
                             "from|>ETA");
    FOR_EACH_ITEM (run, rt_item_of(page, "runs")) {
        const cJSON *progress = rt_item_of(run, "progress");
        rt_cell(&table, "%zu", rt_count_of(run, "id"));
        rt_cell(&table, "%s", rt_date_words(rt_text_of(run, "created_at")).text);
        rt_cell(&table, "%s", rt_text_of(run, "kind"));
        rt_cell(&table, "%s", rt_text_of(run, "state"));
        rt_cell(&table, "%zu/%zu", rt_count_of(progress, "done"), rt_count_of(progress, "total"));
        rt_cell(&table, "%.0zu", rt_count_of(progress, "failed"));
        rt_cell(&table, "%zu", rt_count_of(run, "trials"));
        rt_cell(&table, "%s", rt_text_of(run, "suite"));
        rt_cell(&table, "%s", rt_text_of(run, "shard"));
        rt_cell(&table, "%s",
                rt_text_of(run, rt_text_is(run, "origin", "push") ? "machine" : "origin"));
        rt_cell(&table, "%s", rt_duration_words(rt_number_of(progress, "eta_seconds")).text);
    }
    rt_table_print(&table);
    rt_print_page_note(page, "runs");
}

static bool print_problem(rt_client *client, size_t id, const cJSON *problem, rt_error *error)
{
    rt_words index = rt_words_of("%zu", rt_count_of(problem, "index"));
    rt_api_call call = rt_get("/v1/runs/%zu/trials", id);
    rt_api_call_set(&call, "problem", index.text);
    cJSON *trials = rt_client_ask_all(client, &call, "trials", error);
    if (!trials)
        return false;
    rt_print_heading("Problem %s: %s", index.text, rt_problem_words(problem).text);
    rt_print_trials(trials);
    putchar('\n');
    cJSON_Delete(trials);
    return true;
}

static bool print_details(rt_client *client, const cJSON *run, rt_error *error)
{
    size_t id = rt_count_of(run, "id"), only = SIZE_MAX;
    size_t total = rt_count_of(rt_item_of(run, "progress"), "total");
    if (!rt_arg_size(client->args, "problem", 0, rt_max(total, 1) - 1, &only, error))
        return false;
    rt_api_call call = rt_get("/v1/runs/%zu/problems", id);
    cJSON *problems = rt_client_ask_all(client, &call, "problems", error);
    bool ok = problems != NULL;
    FOR_EACH_ITEM (problem, problems) {
        if (ok && !rt_text_is(problem, "state", "pending") &&
            (only == SIZE_MAX || only == rt_count_of(problem, "index")))
            ok = print_problem(client, id, problem, error);
    }
    if (ok && only == SIZE_MAX)
        rt_print_outcomes(run, problems);
    cJSON_Delete(problems);
    return ok;
}

static bool follow(rt_client *client, const cJSON *run, rt_error *error)
{
    rt_interrupt_catch();
    if (!rt_follow(client, run, error))
        return false;
    return rt_interrupted() ? rt_fail(error, RT_ERROR_CONFLICT, "interrupted; the run goes on")
                            : rt_print_verdict(client, rt_count_of(run, "id"), error);
}

static bool show_run(rt_client *client, size_t id, rt_error *error)
{
    const rt_args *args = client->args;
    bool wants_trials = rt_arg(args, "trials") || rt_arg(args, "problem");
    rt_api_call call = rt_get("/v1/runs/%zu", id);
    if (rt_arg(args, "json") && !rt_arg(args, "follow")) {
        if (wants_trials)
            call = rt_get("/v1/runs/%zu/trials", id);
        rt_api_call_set_options(&call, args);
        return rt_client_show(client, &call, NULL, error);
    }
    cJSON *run = rt_client_ask(client, &call, error);
    bool ok = run && (rt_arg(args, "follow") ? follow : print_details)(client, run, error);
    cJSON_Delete(run);
    return ok;
}

static bool run(const rt_args *args, rt_error *error)
{
    if (args->operand_count == 0) {
        if (rt_arg(args, "problem") || rt_arg(args, "trials") || rt_arg(args, "follow"))
            return rt_fail(error, RT_ERROR_INVALID, "--problem, --trials and --follow need an ID");
        rt_api_call call = rt_get("/v1/runs");
        rt_api_call_set_options(&call, args);
        return rt_show(args, RT_API_READ, &call, print_list, error);
    }
    size_t id;
    rt_client client;
    if (!rt_run_id_parse(args->operands[0], &id, error) ||
        !rt_client_open(&client, args, RT_API_READ, error))
        return false;
    bool ok = show_run(&client, id, error);
    rt_client_close(&client);
    return ok;
}

static const rt_option options[] = {
    {"state", RT_CHOICE, "queued|running|active|done|failed|cancelled", "state",
     .help = "List only runs in this state"},
    {"kind", RT_CHOICE, "tune|bench", "kind", .help = "List only runs of this kind"},
    {"problem", RT_INTEGER, "N", "problem", .help = "Show only this problem, counting from 0"},
    {"trials", RT_FLAG, .help = "With --json: print the run's trials in place of the run"},
    {"follow", RT_FLAG, .letter = 'f', .help = "Show the run's progress until it ends"},
    {0},
};

const rt_command rt_command_runs = {
    .name = "runs",
    .summary = "List runs, or show the trials of one",
    .description = "Lists runs, newest first. Given an ID, shows for each problem of that run the "
                   "grid of chunks by threads, and why each loser lost.",
    .examples = "redtune runs\nredtune runs 1 --problem 0\n",
    .operands = "[ID]",
    .most_operands = 1,
    .groups = {options, rt_page_options, rt_common_options},
    .run = run,
};
