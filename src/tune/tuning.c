#include "tune/tuning.h"

#include "base/clock.h"
#include "runtime/problem.h"
#include "tune/confirm.h"
#include "tune/plan.h"
#include "tune/search.h"
#include "tune/space.h"
#include "tune/stats.h"
#include "tune/timer.h"

#include <math.h>
#include <stdlib.h>

/* The interval covers the noise within one process. Between processes, where the pages lie and what
 * the neighbours do also change, so a slow-down must clear this much as well. */
#define REGRESSION 1.10

/* The share of an explicit budget that is spent here; the rest starts and ends the worker. */
#define USABLE 0.97

enum { CALLS_FOR_A_SEARCH = 80, CALLS_FOR_EACH_OF_A_GRID = 8 };

typedef struct {
    const rt_request *request;
    rt_plan plan;
    rt_examiner examiner;
    rt_contest contest;
    rt_timer timer;
    double *expected_ns;
    double deadline;
    rt_figures figures;
} tuning;

static double now(void)
{
    return (double)rt_now_ns() * 1e-9;
}

static bool any_open(const rt_contest *contest)
{
    for (size_t i = 0; i < contest->count; i++) {
        if (rt_trial_is_open(&contest->trials[i]))
            return true;
    }
    return false;
}

static bool times_whole_grid(const rt_tune_options *options)
{
    return options->exhaustive || (options->chunk_count && options->thread_count);
}

/* Without a budget, a kernel that proves slower than planned gets the time that it needs. */
static double timing_seconds(const tuning *t)
{
    const rt_tune_options *options = &t->request->options;
    if (options->budget_seconds > 0)
        return t->plan.timing_seconds;
    double grid = 0, usual = t->expected_ns[t->contest.default_trial] * 1e-9;
    for (size_t i = 0; times_whole_grid(options) && i < t->contest.count; i++) {
        if (rt_trial_is_open(&t->contest.trials[i]))
            grid += t->expected_ns[i] * 1e-9;
    }
    double needed = t->plan.may_grow && isfinite(usual)
                        ? fmin(CALLS_FOR_A_SEARCH * usual, RT_MOST_AUTOMATIC)
                        : 0;
    return fmax(t->plan.timing_seconds, needed + CALLS_FOR_EACH_OF_A_GRID * grid);
}

static bool start_timing(tuning *t, rt_error *error)
{
    rt_subject *subject = t->examiner.subject;
    subject->status->phase = RT_PHASE_SEARCH;
    if (!rt_timer_open(&t->timer, subject, &t->contest, &t->examiner.problem, t->plan.copies,
                       t->expected_ns, error) ||
        (subject->plugin && !rt_timer_check_answers(&t->timer, &t->examiner, error)))
        return false;
    t->deadline = fmin(t->deadline, now() + timing_seconds(t));
    rt_timer_pace(&t->timer, t->deadline - now());
    return true;
}

static bool tune(tuning *t, rt_error *error)
{
    size_t pick = RT_NO_TRIAL;
    if (any_open(&t->contest)) {
        if (!start_timing(t, error))
            return false;
        if (!rt_search(&t->contest, times_whole_grid(&t->request->options), t->deadline, &pick))
            return rt_fail(error, RT_ERROR_MEMORY, "out of memory");
    }
    t->examiner.subject->status->phase = RT_PHASE_CONFIRM;
    if (rt_decide(&t->contest, pick, t->deadline, &t->figures))
        return true;
    rt_explain_rejection(&t->examiner, &t->contest, error);
    return false;
}

static rt_estimate change(const tuning *t)
{
    rt_estimate stored = t->request->task.stored_ns;
    return stored.value > 0 ? rt_estimate_ratio(t->figures.time_ns, stored)
                            : (rt_estimate){NAN, NAN, NAN};
}

/* Noise only adds time, so even the fastest sample must be slower. */
static bool is_slower(const tuning *t)
{
    const rt_trial *trial = &t->contest.trials[t->figures.trial];
    double fastest = INFINITY;
    for (size_t i = 0; i < trial->sample_count; i++)
        fastest = fmin(fastest, trial->samples_ns[i]);
    return change(t).low > REGRESSION && fastest > t->request->task.stored_ns.value;
}

static bool bench(tuning *t, rt_error *error)
{
    size_t pick = t->contest.count - 1;
    rt_trial *trial = &t->contest.trials[pick], *baseline = &t->contest.trials[0];
    if (trial->verdict != RT_VERDICT_FAILED && !start_timing(t, error))
        return false;
    t->examiner.subject->status->phase = RT_PHASE_CONFIRM;
    if (trial->verdict == RT_VERDICT_FAILED ||
        !rt_confirm(&t->contest, pick, t->deadline, &t->figures)) {
        char name[RT_CONFIG_TEXT_SIZE];
        return rt_fail(error, RT_ERROR_CONFLICT, "%s: %s", rt_config_format(&trial->config, name),
                       trial->reason);
    }
    rt_estimate gain = t->figures.speedup;
    if (rt_trial_is_open(trial))
        rt_trial_close(trial, RT_VERDICT_WINNER, "re-timed");
    if (rt_trial_is_open(baseline))
        rt_trial_close(baseline, gain.low > 1 ? RT_VERDICT_SLOWER : RT_VERDICT_TIED,
                       "%.2fx the re-timed config's time", gain.value);
    return true;
}

static void write_result(const tuning *t, rt_result *result)
{
    const rt_request *request = t->request;
    const rt_problem *problem = &request->task.problem;
    const rt_trial *winner = &t->contest.trials[t->figures.trial];
    const rt_trial *baseline = &t->contest.trials[t->contest.default_trial];
    double bytes = (double)rt_input_bytes(problem);
    *result = (rt_result){
        .config = winner->config,
        .default_config = baseline->config,
        .time_ns = t->figures.time_ns,
        .default_time_ns = t->figures.default_ns.value,
        .speedup = t->figures.speedup,
        .error = winner->error,
        .default_error = baseline->error,
        .epsilon = rt_dtypes[rt_result_dtype(problem)].epsilon,
        .gbps = bytes / t->figures.time_ns.value,
        .limit_gbps = bytes / t->figures.read_ns,
        .share = t->figures.read_ns / t->figures.time_ns.value,
        .level = rt_task_level(&request->task, &request->options, winner->config.threads),
        .noisy = t->figures.noisy,
        .change = change(t)};
    result->regressed = is_slower(t) || rt_trial_is_rejected(winner);
    memcpy(result->plugin_hash, request->plugin.hash, sizeof result->plugin_hash);
}

/* The one thing that the user should most know about the result. */
static void remark(const tuning *t, rt_error *note)
{
    const rt_trial *winner = &t->contest.trials[t->figures.trial];
    const rt_trial *baseline = &t->contest.trials[t->contest.default_trial];
    size_t failed = 0, checked = rt_reduced_runs(&t->plan.probe).length;
    for (size_t i = 0; i < t->contest.count; i++)
        failed += t->contest.trials[i].verdict == RT_VERDICT_FAILED;
    if (rt_trial_is_rejected(winner))
        rt_error_set(note, RT_ERROR_NONE, "over the tolerance: %s", winner->reason);
    else if (rt_trial_is_rejected(baseline))
        rt_error_set(note, RT_ERROR_NONE, "the default config is ruled out: %s", baseline->reason);
    else if (failed > 0)
        rt_error_set(note, RT_ERROR_NONE, "%zu of %zu configs failed", failed, t->contest.count);
    else if (t->examiner.subject->plugin && checked < rt_reduced_runs(&t->examiner.problem).length)
        rt_error_set(note, RT_ERROR_NONE,
                     "hard data was tried only on a length of %zu; a larger budget tries more",
                     checked);
}

static bool run(tuning *t, rt_error *error)
{
    const rt_request *request = t->request;
    const rt_plugin *plugin = t->examiner.subject->plugin ? &request->plugin : NULL;
    rt_contest *contest = &t->contest;
    if (rt_space_build(&request->task, plugin, &request->options, contest))
        t->expected_ns = calloc(contest->count, sizeof *t->expected_ns);
    if (!t->expected_ns)
        return rt_fail(error, RT_ERROR_MEMORY, "out of memory");
    for (size_t i = 0; i < contest->count; i++)
        rt_faults_apply(&request->faults, &contest->trials[i]);
    if (rt_faults_are_too_many(&request->faults))
        return rt_fail(error, RT_ERROR_CONFLICT, "gave up after %zu configs failed; the first %s",
                       request->faults.count, request->faults.items[0].reason);
    bool is_bench = request->task.kind == RT_TASK_BENCH;
    t->examiner.subject->status->phase = RT_PHASE_ACCURACY;
    return rt_check_accuracy(&t->examiner, contest, is_bench ? contest->count : 1,
                             fmin(t->plan.accuracy_seconds, (t->deadline - now()) * 0.7),
                             t->expected_ns, error) &&
           (is_bench ? bench(t, error) : tune(t, error));
}

rt_trial *rt_run_task(const rt_request *request, rt_subject *subject, rt_reply *reply)
{
    const rt_tune_options *options = &request->options;
    tuning t = {.request = request,
                .plan = rt_plan_task(&request->task, options),
                .contest = {.read_threads = rt_thread_cap(options), .random = options->seed},
                .deadline = INFINITY};
    t.examiner =
        (rt_examiner){subject,       request->task.problem, t.plan.probe, options->tolerance,
                      options->seed, t.contest.read_threads};
    if (request->task.config.threads > t.contest.read_threads)
        t.contest.read_threads = request->task.config.threads;
    if (options->budget_seconds > 0)
        t.deadline = (double)subject->status->started_ns * 1e-9 + USABLE * options->budget_seconds -
                     request->spent_seconds;
    reply->kind = run(&t, &reply->error) ? RT_REPLY_DONE : RT_REPLY_TASK_FAILED;
    if (reply->kind == RT_REPLY_DONE) {
        write_result(&t, &reply->result);
        remark(&t, &reply->error);
    }
    for (size_t i = 0; i < t.contest.count; i++) {
        if (rt_trial_is_open(&t.contest.trials[i]))
            rt_trial_close(&t.contest.trials[i], RT_VERDICT_SKIPPED, "the task failed first");
    }
    reply->trial_count = t.contest.count;
    rt_timer_close(&t.timer);
    free(t.expected_ns);
    return t.contest.trials;
}
