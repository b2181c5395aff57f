/* Runs a job's tasks in turn, each in as many workers as its kernel's faults call for. */
#include "tune/plan.h"
#include "tune/process.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>

/* At a bench task that seems to have regressed. The pause is in seconds. */
enum { MAX_LOOKS = 4 };
#define FIRST_PAUSE 0.25
#define BEYOND_DOUBT 3.0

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
    if (report->end == RT_WORKER_REPLIED || report->config.threads == 0 ||
        rt_faults_are_too_many(&request->faults))
        return false;
    rt_faults_add(&request->faults, &report->config, report->end == RT_WORKER_HUNG,
                  report->cause.message);
    return true;
}

/* A slow spell of the machine passes and a regression does not, so a mild slow-down must show
 * again in fresh workers, after ever longer pauses. Returns whether to look again. */
static bool await_second_look(job_state *state, int looks)
{
    const rt_tune_job *job = state->job;
    const rt_result *result = &state->report.reply.result;
    double budget = job->options.budget_seconds, pause = ldexp(FIRST_PAUSE, looks - 1);
    if (!result->regressed || !(result->change.low > 1 && result->change.low < BEYOND_DOUBT) ||
        looks == MAX_LOOKS ||
        (budget > 0 && state->request.spent_seconds + pause + state->report.seconds > budget))
        return false;
    for (int tick = 0; tick < pause * 100 && !(job->cancel && *job->cancel); tick++)
        poll(NULL, 0, 10);
    state->request.spent_seconds += pause;
    return true;
}

static rt_tune_status attempt(job_state *state, rt_outcome *outcome, rt_error *error)
{
    rt_worker_report *report = &state->report;
    rt_tune_status status = measure_bandwidth(state, error);
    if (status != RT_TUNE_DONE)
        return status;
    report_progress(state, RT_PHASE_ACCURACY, 0);
    int looks = 0;
    do {
        status = run_worker(state, RT_REQUEST_TASK, error);
    } while (status == RT_TUNE_DONE &&
             (note_fault(&state->request, report) || await_second_look(state, ++looks)));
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
