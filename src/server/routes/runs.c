/* /v1/runs and what is under it, but for events. */
#include "server/plan.h"
#include "server/queue.h"
#include "server/render.h"
#include "server/routes.h"

#include <inttypes.h>
#include <stdlib.h>

enum { ACTIVE_STATES = 1U << RT_RUN_QUEUED | 1U << RT_RUN_RUNNING };

static void store_plan(rt_exchange *x, rt_plan *plan)
{
    rt_run_record *run = &plan->run;
    bool is_daemon = x->api->mode == RT_API_DAEMON;
    rt_run_filter waiting = {.states = 1U << RT_RUN_QUEUED, .origin = "daemon"};
    if (is_daemon && rt_runs_count(x->db, &waiting) >= RT_MAX_QUEUED_RUNS) {
        rt_refuse(x, RT_ERROR_UNAVAILABLE, NULL,
                  "the queue is at its limit of %d runs; try again later", RT_MAX_QUEUED_RUNS);
        return;
    }
    RT_SET_TEXT(run->origin, is_daemon ? "daemon" : "command");
    RT_SET_TEXT(run->machine, x->api->local.fingerprint);
    rt_time_format(0, run->created_at);
    if (!plan->count) {
        run->state = RT_RUN_DONE;
        RT_SET_TEXT(run->finished_at, run->created_at);
    }
    rt_service_add_local(x->api, x->db);
    int64_t id = rt_run_add(x->db, run);
    for (size_t i = 0; i < plan->count; i++) {
        const rt_planned *planned = &plan->problems[i];
        rt_problem_add(x->db, &(rt_problem_record){.run = id,
                                                   .position = (int64_t)i,
                                                   .subject = planned->subject,
                                                   .config = planned->config,
                                                   .expected_seconds = planned->expected_seconds});
    }
    if (rt_run_get(x->db, id, run))
        rt_render_run(&x->out, NULL, x->api, run);
}

void rt_post_run(rt_exchange *x)
{
    rt_plan plan = {0};
    if (rt_plan_run(x, &plan) && rt_writing(x))
        store_plan(x, &plan);
    free(plan.problems);
    x->response->status = 202;
    if (rt_conclude(x))
        rt_queue_announce(x->api->queue);
}

bool rt_find_run(rt_exchange *x, rt_run_record *run)
{
    int64_t id = rt_path_id(x, "run");
    if (!x->db)
        rt_service_reap(x->api);
    return rt_reading(x) &&
           (rt_run_get(x->db, id, run) ||
            rt_refuse(x, RT_ERROR_NOT_FOUND, NULL, "there is no run %" PRId64, id));
}

void rt_post_cancel(rt_exchange *x)
{
    /* First, so that the worker stops even if the disk is full. */
    int64_t id = rt_path_id(x, "run");
    if (id)
        rt_queue_interrupt(x->api->queue, id);
    if (!rt_writing(x))
        return;
    rt_run_set_state(x->db, id, RT_RUN_CANCELLED, NULL, NULL);
    rt_run_record run;
    if (!rt_find_run(x, &run))
        return;
    if (run.state != RT_RUN_CANCELLED)
        rt_refuse(x, RT_ERROR_CONFLICT, NULL, "run %" PRId64 " has already ended: it is %s", id,
                  rt_run_states[run.state]);
    rt_render_run(&x->out, NULL, x->api, &run);
    if (rt_conclude(x))
        rt_queue_announce(x->api->queue);
}

void rt_get_runs(rt_exchange *x)
{
    static const char *const kinds[] = {"tune", "bench", NULL};
    const char *states[RT_RUN_STATE_COUNT + 2] = {[RT_RUN_STATE_COUNT] = "active"};
    for (int i = 0; i < RT_RUN_STATE_COUNT; i++)
        states[i] = rt_run_states[i];
    int state = rt_query_choice(x, "state", states, -1),
        kind = rt_query_choice(x, "kind", kinds, 2);
    rt_run_filter filter = {.kind = kinds[kind]};
    if (state >= 0)
        filter.states = state == RT_RUN_STATE_COUNT ? ACTIVE_STATES : 1U << state;
    rt_page page = rt_query_page(x);
    rt_service_reap(x->api);
    if (!rt_reading(x))
        return;
    rt_json_object(&x->out, NULL);
    rt_render_page(&x->out, page, rt_runs_count(x->db, &filter));
    rt_json_array(&x->out, "runs");
    rt_cursor rows = rt_runs_list(x->db, &filter, page);
    for (rt_run_record run; rt_runs_next(&rows, &run);)
        rt_render_run(&x->out, NULL, x->api, &run);
    rt_json_end_array(&x->out);
    rt_json_end_object(&x->out);
}

void rt_get_run(rt_exchange *x)
{
    rt_run_record run;
    if (rt_find_run(x, &run))
        rt_render_run(&x->out, NULL, x->api, &run);
}

void rt_get_problems(rt_exchange *x)
{
    rt_page page = rt_query_page(x);
    rt_run_record run;
    if (!rt_find_run(x, &run))
        return;
    rt_json_object(&x->out, NULL);
    rt_render_page(&x->out, page, run.problems);
    rt_json_array(&x->out, "problems");
    rt_cursor rows = rt_problems_list(x->db, run.id, 0, page);
    for (rt_problem_record problem; rt_problems_next(&rows, &problem);)
        rt_render_problem(&x->out, NULL, x->api, x->db, &problem);
    rt_json_end_array(&x->out);
    rt_json_end_object(&x->out);
}

/* Adds the part of the page that falls in this problem, and leaves the rest in *page. */
static void render_trials(rt_exchange *x, const rt_problem_record *problem, rt_page *page)
{
    if (page->offset >= problem->trials) {
        page->offset -= problem->trials;
        return;
    }
    rt_cursor rows = rt_trials_list(x->db, problem->id, *page);
    for (rt_trial_record trial; rt_trials_next(&rows, &trial); page->limit--)
        rt_render_trial(&x->out, NULL, problem, &trial);
    page->offset = 0;
}

void rt_get_trials(rt_exchange *x)
{
    rt_page page = rt_query_page(x);
    int64_t position = rt_query_int(x, "problem", 0, INT64_MAX, -1);
    rt_run_record run;
    rt_problem_record problem;
    if (!rt_find_run(x, &run))
        return;
    if (position >= 0 && !rt_problem_get(x->db, run.id, position, &problem)) {
        rt_refuse(x, RT_ERROR_NOT_FOUND, "problem", "run %" PRId64 " has no problem %" PRId64,
                  run.id, position);
        return;
    }
    rt_json_object(&x->out, NULL);
    rt_render_page(&x->out, page, position >= 0 ? problem.trials : run.trials);
    rt_json_array(&x->out, "trials");
    if (position >= 0) {
        render_trials(x, &problem, &page);
    } else {
        rt_cursor rows = rt_problems_list(x->db, run.id, 0, RT_ALL_ROWS);
        while (page.limit > 0 && rt_problems_next(&rows, &problem))
            render_trials(x, &problem, &page);
    }
    rt_json_end_array(&x->out);
    rt_json_end_object(&x->out);
}
