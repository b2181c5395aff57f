/* GET /v1/bundle: results in the order they were stored, each with all its evidence, so that any
 * page can be sent alone and again. */
#include "server/render.h"
#include "server/routes.h"

#include <string.h>

enum {
    PAGE_BYTES = 1 << 20,
    PAGE_MACHINES = 32,
    /* Past this, losers go without their samples, so that the receiver's limits hold. */
    CROWDED_BYTES = 3 << 20,
};

static void render_evidence(rt_exchange *x, const rt_result_record *result)
{
    rt_json *out = &x->out;
    rt_run_record run;
    rt_problem_record problem;
    if (!result->run || !rt_run_get(x->db, result->run, &run) ||
        !rt_problem_get(x->db, result->run, result->position, &problem)) {
        rt_json_raw(out, "run", NULL);
        rt_json_raw(out, "message", NULL);
        rt_json_raw(out, "seconds", NULL);
        rt_json_raw(out, "trials", "[]");
        return;
    }
    rt_json_object(out, "run");
    rt_json_string(out, "uid", run.uid);
    rt_json_optional_string(out, "suite", run.suite);
    rt_json_optional_string(out, "shard", run.shard);
    rt_render_options(out, "options", &run.options);
    rt_json_string(out, "created_at", run.created_at);
    rt_json_end_object(out);
    rt_json_optional_string(out, "message", problem.message);
    rt_json_real(out, "seconds", problem.seconds);
    rt_json_array(out, "trials");
    rt_cursor rows = rt_trials_list(x->db, problem.id, RT_ALL_ROWS);
    for (rt_trial_record trial; rt_trials_next(&rows, &trial);) {
        if (out->text.size > CROWDED_BYTES && !trial.is_default &&
            strcmp(trial.verdict, "winner") != 0)
            trial.samples_ns = "[]";
        rt_render_trial(out, NULL, &problem, &trial);
    }
    rt_json_end_array(out);
}

void rt_get_bundle(rt_exchange *x)
{
    int64_t last = rt_query_int(x, "after", 0, INT64_MAX, 0);
    if (!rt_reading(x))
        return;
    rt_json *out = &x->out;
    const rt_known_machine *machines[PAGE_MACHINES];
    size_t machine_count = 0;
    rt_json_object(out, NULL);
    rt_json_int(out, "format", 1);
    rt_json_array(out, "entries");
    rt_cursor rows = rt_results_since(x->db, last);
    for (rt_result_record result; out->text.size < PAGE_BYTES && machine_count < PAGE_MACHINES &&
                                  rt_results_next(&rows, &result);
         last = result.id) {
        machines[machine_count] = rt_find_machine(x, NULL, result.machine);
        if (rt_refused(x))
            return;
        size_t first = 0;
        while (machines[first] != machines[machine_count])
            first++;
        machine_count += first == machine_count;
        rt_json_object(out, NULL);
        rt_render_result(out, "result", x->api, &result);
        render_evidence(x, &result);
        rt_json_end_object(out);
    }
    rt_json_end_array(out);
    rt_json_array(out, "machines");
    for (size_t i = 0; i < machine_count; i++) {
        rt_json_object(out, NULL);
        rt_render_validators(out, &machines[i]->validators);
        rt_render_machine_facts(out, x->api, x->db, machines[i]);
        rt_json_end_object(out);
    }
    rt_json_end_array(out);
    rt_json_optional_int(out, "next", last, last < rt_results_newest(x->db));
    rt_json_end_object(out);
}
