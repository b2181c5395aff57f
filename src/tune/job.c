/* Runs a job's tasks in turn, each in as many workers as its kernel's faults call for. */
#include "tune/plan.h"
#include "tune/process.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Each hang costs seconds, so a task ends after a few. */
enum { MAX_HANGS = 4 };

typedef struct {
    const rt_tune_job *job;
    rt_request request;
    rt_worker_report report;
    unsigned known_levels;
    size_t task;
    double task_expected;          /* in seconds, as are the next */
    double total, expected, taken; /* of all tasks; of those that ended; what those really took */
    double fraction;
} job_state;

static void report_progress(void *context, rt_phase phase, double seconds)
{
    job_state *state = context;
    /* A few seconds of expected pace keep the first tasks from swaying the ETA. */
    double pace = (state->taken + 3) / (state->expected + 3);
    double done = state->expected + fmin((state->request.spent_seconds + seconds) / pace,
                                         0.95 * state->task_expected);
    state->fraction = fmax(state->fraction, done / state->total);
    rt_progress progress = {state->task, phase, state->fraction, (state->total - done) * pace};
    if (state->job->on_progress)
        state->job->on_progress(state->job->context, &progress);
}

/* RT_TUNE_DONE means that the job can go on, whatever became of the worker. */
static rt_tune_status run_worker(job_state *state, rt_request_kind kind, rt_error *error)
{
    rt_worker_report *report = &state->report;
    rt_worker_watcher watcher = {state->job->cancel, report_progress, state};
    state->request.kind = kind;
    free(report->trials);
    rt_worker_run(&state->request, &watcher, report);
    state->request.spent_seconds += report->seconds;
    if (report->end == RT_WORKER_CANCELLED)
        return RT_TUNE_CANCELLED;
    if (report->end != RT_WORKER_NOT_STARTED && report->reply.kind != RT_REPLY_JOB_FAILED)
        return RT_TUNE_DONE;
    *error = report->end == RT_WORKER_NOT_STARTED ? report->cause : report->reply.error;
    return RT_TUNE_FAILED;
}

/* Memory takes a large buffer to measure, so it waits for a task that lives there. A budget too
 * small to share leaves the levels to a later job. */
static unsigned levels_to_measure(const job_state *state)
{
    const rt_tune_options *options = &state->job->options;
    int level = rt_task_level(&state->request.task, options, rt_thread_cap(options));
    unsigned levels = 1U << RT_LEVEL_L1 | 1U << RT_LEVEL_L2 | 1U << RT_LEVEL_L3;
    if (level == RT_LEVEL_MEMORY && (options->budget_seconds == 0 || options->budget_seconds >= 1))
        levels |= 1U << RT_LEVEL_MEMORY;
    return levels & ~state->known_levels;
}

static rt_tune_status measure_bandwidth(job_state *state, rt_error *error)
{
    const rt_tune_job *job = state->job;
    const rt_reply *reply = &state->report.reply;
    state->request.levels = levels_to_measure(state);
    if (!job->on_bandwidth || !state->request.levels)
        return RT_TUNE_DONE;
    state->known_levels |= state->request.levels;
    report_progress(state, RT_PHASE_BANDWIDTH, 0);
    rt_tune_status status = run_worker(state, RT_REQUEST_BANDWIDTH, error);
    if (status == RT_TUNE_DONE && reply->bandwidth_count > 0 &&
        !job->on_bandwidth(job->context, reply->bandwidth, reply->bandwidth_count, error))
        return RT_TUNE_FAILED;
    return status;
}

/* Notes the config that ended the worker, if another worker can do without it. */
static bool note_fault(rt_request *request, const rt_worker_report *report)
{
    if (report->end == RT_WORKER_REPLIED || report->config.threads == 0 || request->giving_up)
        return false;
    rt_fault *fault = &request->faults[request->fault_count++];
    *fault = (rt_fault){.config = report->config, .hung = report->end == RT_WORKER_HUNG};
    snprintf(fault->reason, sizeof fault->reason, "%.200s", report->cause.message);
    size_t hangs = 0;
    for (size_t i = 0; i < request->fault_count; i++)
        hangs += request->faults[i].hung;
    request->giving_up = request->fault_count == RT_MAX_FAULTS || hangs > MAX_HANGS;
    return true;
}

static rt_tune_status attempt(job_state *state, rt_outcome *outcome, rt_error *error)
{
    rt_worker_report *report = &state->report;
    rt_tune_status status = measure_bandwidth(state, error);
    if (status != RT_TUNE_DONE)
        return status;
    report_progress(state, RT_PHASE_ACCURACY, 0);
    do {
        status = run_worker(state, RT_REQUEST_TASK, error);
    } while (status == RT_TUNE_DONE && note_fault(&state->request, report));
    if (report->end != RT_WORKER_REPLIED) {
        rt_error_set(&report->reply.error, report->cause.kind, "the worker %s",
                     report->cause.message);
        report->reply.kind = RT_REPLY_TASK_FAILED;
    }
    *outcome =
        (rt_outcome){.result = report->reply.kind == RT_REPLY_DONE ? &report->reply.result : NULL,
                     .message = report->reply.error.message,
                     .trials = report->trials,
                     .trial_count = report->reply.trial_count,
                     .seconds = state->request.spent_seconds};
    return status;
}

static rt_tune_status run_task(job_state *state, rt_error *error)
{
    const rt_tune_job *job = state->job;
    const rt_task *task = &job->tasks[state->task];
    const rt_plugin *plugin = rt_plugins_find(job->plugins, task->kernel, task->problem.dtype);
    state->request = (rt_request){.task = *task, .options = job->options};
    if (plugin)
        state->request.plugin = *plugin;
    state->task_expected = rt_task_seconds(task, &job->options);

    rt_error refusal;
    rt_outcome outcome = {.message = refusal.message};
    rt_tune_status status = RT_TUNE_DONE;
    if (rt_task_check(task, &job->options, job->plugins, 0, &refusal))
        status = attempt(state, &outcome, error);
    state->expected += state->task_expected;
    state->taken += outcome.result ? outcome.seconds : state->task_expected;
    if (status == RT_TUNE_DONE && job->on_outcome &&
        !job->on_outcome(job->context, state->task, &outcome, error))
        return RT_TUNE_FAILED;
    return status;
}

rt_tune_status rt_tune_run(const rt_tune_job *job, rt_error *error)
{
    job_state *state = calloc(1, sizeof *state);
    if (!state) {
        rt_error_set(error, RT_ERROR_MEMORY, "out of memory");
        return RT_TUNE_FAILED;
    }
    state->job = job;
    for (size_t i = 0; i < job->task_count; i++)
        state->total += rt_task_seconds(&job->tasks[i], &job->options);
    for (size_t i = 0; i < job->bandwidth_count; i++)
        state->known_levels |= 1U << job->bandwidth[i].level;
    rt_tune_status status = RT_TUNE_DONE;
    for (; status == RT_TUNE_DONE && state->task < job->task_count; state->task++)
        status = job->cancel && *job->cancel ? RT_TUNE_CANCELLED : run_task(state, error);
    free(state->report.trials);
    free(state);
    return status;
}
