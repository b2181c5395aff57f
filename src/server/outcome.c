#include "server/outcome.h"

#include "server/json/write.h"
#include "store/results.h"
#include "store/trials.h"

#include <math.h>
#include <stdlib.h>

static void store_trial(rt_db *db, int64_t problem, const rt_trial *trial)
{
    rt_json samples = {0};
    rt_json_array(&samples, NULL);
    for (size_t i = 0; i < trial->sample_count; i++)
        if (isfinite(trial->samples_ns[i]))
            rt_json_real(&samples, NULL, rt_round_figure(trial->samples_ns[i]));
    rt_json_end_array(&samples);
    if (samples.text.failed)
        rt_db_fail(db, &(rt_error){RT_ERROR_MEMORY, "out of memory"});
    rt_trial_add(db, problem,
                 &(rt_trial_record){trial->config, trial->is_default,
                                    rt_verdict_name(trial->verdict), trial->reason,
                                    rt_round_figure(trial->error), rt_round_figure(trial->time_ns),
                                    samples.text.data});
    free(samples.text.data);
}

static void store_result(rt_db *db, const rt_run_record *run, const rt_problem_record *problem,
                         const rt_result *found)
{
    bool has_change = found->change.value > 0;
    rt_result_record result = {
        .run = run->id,
        .position = problem->position,
        .subject = problem->subject,
        .conditions = run->options.conditions,
        .config = found->config,
        .default_config = found->default_config,
        .noisy = found->noisy,
        .regressed = found->regressed,
        .time_ns = found->time_ns.value,
        .time_low_ns = found->time_ns.low,
        .time_high_ns = found->time_ns.high,
        .default_time_ns = found->default_time_ns,
        .speedup = found->speedup.value,
        .speedup_low = found->speedup.low,
        .speedup_high = found->speedup.high,
        .error = found->error,
        .default_error = found->default_error,
        .epsilon = found->epsilon,
        .limit_gbps = found->limit_gbps,
        .share = found->share,
        .change = has_change ? found->change.value : NAN,
        .change_low = has_change ? found->change.low : NAN,
        .change_high = has_change ? found->change.high : NAN,
    };
    RT_SET_TEXT(result.kind, run->kind);
    RT_SET_TEXT(result.machine, problem->machine);
    RT_SET_TEXT(result.plugin_hash, found->plugin_hash);
    RT_SET_TEXT(result.level, rt_level_name(found->level));
    RT_SET_TEXT(result.created_at, problem->finished_at);
    rt_result_add(db, &result, true);
}

void rt_record_outcome(rt_db *db, const rt_run_record *run, int64_t position,
                       const rt_outcome *outcome)
{
    rt_problem_record problem;
    if (!rt_problem_get(db, run->id, position, &problem))
        return;
    RT_SET_TEXT(problem.state, outcome->result ? "done" : "failed");
    RT_SET_TEXT(problem.machine, run->machine);
    RT_SET_TEXT(problem.message, outcome->message ? outcome->message : "");
    problem.seconds = rt_round_figure(outcome->seconds);
    problem.trials = (int64_t)outcome->trial_count;
    rt_time_format(0, problem.finished_at);
    for (size_t i = 0; i < outcome->trial_count; i++)
        store_trial(db, problem.id, &outcome->trials[i]);
    if (outcome->result)
        store_result(db, run, &problem, outcome->result);
    rt_problem_finish(db, &problem, outcome->result && outcome->result->regressed);
}
