#include "server/execute.h"

#include "runtime/problem.h"
#include "server/options.h"
#include "server/outcome.h"
#include "server/queue.h"
#include "server/shelves.h"
#include "store/machines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BANDWIDTH_ROWS = 256 };

typedef struct {
    rt_api *api;
    rt_run_record run; /* as it was at the start */
    atomic_bool *cancel;
    rt_task *tasks;
    int64_t *positions; /* of each task in the run */
    size_t task_count;
    rt_bandwidth bandwidth[MAX_BANDWIDTH_ROWS];
    size_t bandwidth_count;
} execution;

rt_subject rt_subject_of(const rt_task *task)
{
    rt_subject subject = {.dtype = task->problem.dtype, .shape = task->problem.shape};
    RT_SET_TEXT(subject.op, task->kernel);
    return subject;
}

bool rt_task_of(rt_api *api, rt_db *db, const rt_run_record *run, const rt_subject *subject,
                const rt_named_config *config, rt_task *task, rt_error *error)
{
    char shape[RT_SHAPE_TEXT_SIZE];
    if (!rt_task_parse(subject->op, rt_dtypes[subject->dtype].name,
                       rt_shape_format(&subject->shape, shape), &api->plugins, task, error))
        return false;
    if (strcmp(run->kind, "bench") != 0)
        return true;
    task->kind = RT_TASK_BENCH;
    task->config = *config;
    rt_result_record stored;
    if (rt_result_current(db, api->local.fingerprint, subject, &run->options.conditions, &stored) &&
        (!config->chunk || rt_same_config(config, &stored.config))) {
        task->config = stored.config;
        task->stored_ns = (rt_estimate){stored.time_ns, stored.time_low_ns, stored.time_high_ns};
    }
    return true;
}

/* The tuner's callbacks */

static bool on_outcome(void *context, size_t task, const rt_outcome *outcome, rt_error *error)
{
    execution *self = context;
    rt_db *db = rt_store_write(self->api->store, error);
    if (!db)
        return false;
    rt_record_outcome(db, &self->run, self->positions[task], outcome);
    bool stored = rt_db_end(db, error);
    rt_shelves_recheck(self->api->shelves);
    rt_queue_announce(self->api->queue);
    return stored;
}

static bool on_bandwidth(void *context, const rt_bandwidth *rows, size_t count, rt_error *error)
{
    execution *self = context;
    rt_db *db = rt_store_write(self->api->store, error);
    for (size_t i = 0; db && i < count; i++) {
        rt_bandwidth_record record = {.threads = rows[i].threads,
                                      .bytes = (int64_t)rows[i].bytes,
                                      .gbps = rt_round_figure(rows[i].gbps)};
        RT_SET_TEXT(record.level, rt_level_name(rows[i].level));
        rt_bandwidth_add(db, self->api->local.fingerprint, &record);
    }
    return db && rt_db_end(db, error);
}

static bool reread_run(rt_api *api, int64_t id, rt_run_record *run)
{
    rt_error ignored;
    rt_db *db = rt_store_read(api->store, &ignored);
    bool found = db && rt_run_get(db, id, run);
    return db && rt_db_end(db, &ignored) && found;
}

static void on_progress(void *context, const rt_progress *progress)
{
    execution *self = context;
    size_t task = rt_min(progress->task, self->task_count - 1);
    double before = rt_run_fraction(&self->run);
    rt_queue_report(self->api->queue,
                    &(rt_live_progress){self->positions[task], rt_subject_of(&self->tasks[task]),
                                        progress->phase, before + (1 - before) * progress->fraction,
                                        progress->eta_seconds});
    /* Another process can cancel a run only through the database. */
    rt_run_record run;
    if (reread_run(self->api, self->run.id, &run) && !rt_run_is_active(run.state))
        *self->cancel = true;
}

/* Starting and ending */

static void load_bandwidth(execution *self, rt_db *db)
{
    rt_cursor rows = rt_bandwidth_list(db, self->api->local.fingerprint);
    for (rt_bandwidth_record row; rt_bandwidth_next(&rows, &row);)
        for (int level = RT_LEVEL_L1; level <= RT_LEVEL_MEMORY; level++)
            if (strcmp(row.level, rt_level_name(level)) == 0 &&
                self->bandwidth_count < MAX_BANDWIDTH_ROWS)
                self->bandwidth[self->bandwidth_count++] =
                    (rt_bandwidth){level, row.threads, (size_t)row.bytes, row.gbps};
}

/* What was accepted before a restart may no longer be possible, as when a plug-in has gone. */
static void load_tasks(execution *self, rt_db *db, const rt_tune_options *options)
{
    size_t most = (size_t)self->run.problems;
    self->tasks = calloc(most + 1, sizeof *self->tasks);
    self->positions = calloc(most + 1, sizeof *self->positions);
    if (!self->tasks || !self->positions) {
        rt_db_fail(db, &(rt_error){RT_ERROR_MEMORY, "out of memory"});
        return;
    }
    rt_cursor rows = rt_problems_list(db, self->run.id, 0, (rt_page){0, self->run.problems});
    for (rt_problem_record problem; rt_problems_next(&rows, &problem);) {
        if (strcmp(problem.state, "pending") != 0)
            continue;
        rt_task *task = &self->tasks[self->task_count];
        rt_error error;
        if (rt_task_of(self->api, db, &self->run, &problem.subject, &problem.config, task,
                       &error) &&
            rt_service_admits(self->api, task, options, &error))
            self->positions[self->task_count++] = problem.position;
        else
            rt_record_outcome(db, &self->run, problem.position,
                              &(rt_outcome){.message = error.message});
    }
}

static rt_tune_status tune(execution *self, int64_t id, rt_error *error)
{
    rt_api *api = self->api;
    rt_db *db = rt_store_write(api->store, error);
    if (!db)
        return RT_TUNE_FAILED;
    rt_service_add_local(api, db);
    bool is_active = rt_run_set_state(db, id, RT_RUN_RUNNING, api->local.fingerprint, NULL) &&
                     rt_run_get(db, id, &self->run);
    rt_tune_options options = rt_options_from_stored(&self->run.options);
    if (is_active) {
        load_tasks(self, db, &options);
        load_bandwidth(self, db);
    }
    if (!rt_db_end(db, error))
        return RT_TUNE_FAILED;
    if (!is_active)
        return RT_TUNE_CANCELLED;
    rt_queue_announce(api->queue);
    if (api->mode == RT_API_DAEMON)
        rt_service_log(api, false, "run %" PRId64 " %s: %zu of %" PRId64 " problems to %s", id,
                       self->run.finished ? "resumed" : "started", self->task_count,
                       self->run.problems, self->run.kind);
    if (self->task_count == 0)
        return RT_TUNE_DONE;
    if (!rt_tune_options_check(&options, error))
        return RT_TUNE_FAILED;
    rt_tune_job job = {.tasks = self->tasks,
                       .task_count = self->task_count,
                       .options = options,
                       .plugins = &api->plugins,
                       .bandwidth = self->bandwidth,
                       .bandwidth_count = self->bandwidth_count,
                       .cancel = self->cancel,
                       .context = self,
                       .on_progress = on_progress,
                       .on_bandwidth = on_bandwidth,
                       .on_outcome = on_outcome};
    return rt_tune_run(&job, error);
}

/* A run that got through its problems has failed if they all did. */
static bool has_any_result(rt_api *api, int64_t id, rt_error *error)
{
    rt_db *db = rt_store_read(api->store, error);
    if (!db)
        return false;
    rt_run_record run;
    rt_problem_record first;
    if (rt_run_get(db, id, &run) && run.failed == run.problems &&
        rt_problem_get(db, id, 0, &first)) {
        rt_error cause;
        rt_error_set(&cause, RT_ERROR_INVALID, "%s%s",
                     run.problems > 1 ? "every problem failed; the first: " : "", first.message);
        rt_db_fail(db, &cause);
    }
    return rt_db_end(db, error);
}

rt_run_end rt_execute_run(rt_api *api, int64_t run, atomic_bool *cancel)
{
    execution self = {.api = api, .cancel = cancel};
    rt_error error;
    rt_tune_status status = tune(&self, run, &error);
    free(self.tasks);
    free(self.positions);
    if (status == RT_TUNE_CANCELLED)
        return (rt_run_end){.state = RT_RUN_CANCELLED};
    if (status == RT_TUNE_DONE && has_any_result(api, run, &error))
        return (rt_run_end){.state = RT_RUN_DONE};
    rt_run_end end = {.state = RT_RUN_FAILED};
    RT_SET_TEXT(end.message, error.message);
    return end;
}
