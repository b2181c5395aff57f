#include "server/queue.h"

#include "base/clock.h"
#include "server/execute.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RETRY_MS = 1000 };

struct rt_queue {
    rt_api *api;
    pthread_t thread;
    atomic_bool cancel;

    pthread_mutex_t mutex; /* guards all below */
    pthread_cond_t changed;
    uint64_t news;
    bool has_thread, is_stopping;
    int64_t run; /* being executed, or 0 */
    bool is_live, has_ended;
    rt_live_progress live;
    rt_run_end end;
};

rt_queue *rt_queue_new(rt_api *api)
{
    rt_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return NULL;
    queue->api = api;
    queue->news = 1;
    pthread_mutex_init(&queue->mutex, NULL);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&queue->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    return queue;
}

void rt_queue_free(rt_queue *queue)
{
    if (!queue)
        return;
    rt_api_stop_queue(queue->api);
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->mutex);
    free(queue);
}

static void unlock_with_news(rt_queue *queue)
{
    queue->news++;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->mutex);
}

void rt_queue_announce(rt_queue *queue)
{
    pthread_mutex_lock(&queue->mutex);
    unlock_with_news(queue);
}

uint64_t rt_api_wait(rt_api *api, uint64_t seen, int timeout_ms)
{
    rt_queue *queue = api->queue;
    int64_t until = rt_now_ns() + (int64_t)timeout_ms * 1000000;
    struct timespec deadline = {until / 1000000000, until % 1000000000};
    pthread_mutex_lock(&queue->mutex);
    while (queue->news == seen &&
           pthread_cond_timedwait(&queue->changed, &queue->mutex, &deadline) == 0)
        continue;
    seen = queue->news;
    pthread_mutex_unlock(&queue->mutex);
    return seen;
}

void rt_queue_interrupt(rt_queue *queue, int64_t run)
{
    pthread_mutex_lock(&queue->mutex);
    if (queue->run == run)
        queue->cancel = true;
    pthread_mutex_unlock(&queue->mutex);
}

bool rt_queue_is_stopping(rt_queue *queue)
{
    pthread_mutex_lock(&queue->mutex);
    bool is_stopping = queue->is_stopping;
    pthread_mutex_unlock(&queue->mutex);
    return is_stopping;
}

void rt_queue_report(rt_queue *queue, const rt_live_progress *progress)
{
    pthread_mutex_lock(&queue->mutex);
    queue->live = *progress;
    queue->is_live = true;
    unlock_with_news(queue);
}

bool rt_queue_overlay(rt_queue *queue, rt_run_record *run, rt_live_progress *live)
{
    pthread_mutex_lock(&queue->mutex);
    bool is_current = queue->run == run->id && rt_run_is_active(run->state);
    if (is_current && queue->has_ended) {
        run->state = queue->end.state;
        RT_SET_TEXT(run->message, queue->end.message);
    }
    bool is_live = is_current && queue->is_live && !queue->has_ended;
    *live = queue->live;
    pthread_mutex_unlock(&queue->mutex);
    return is_live;
}

double rt_run_fraction(const rt_run_record *run)
{
    if (run->finished == run->problems)
        return 1;
    return fmax(0, 1 - run->remaining_seconds / run->expected_seconds);
}

/* The thread */

/* Returns false if the queue is stopping. */
static bool take_up(rt_queue *queue, int64_t run)
{
    pthread_mutex_lock(&queue->mutex);
    queue->run = run;
    queue->is_live = queue->has_ended = false;
    bool is_stopping = queue->is_stopping;
    queue->cancel = is_stopping;
    unlock_with_news(queue);
    return !is_stopping;
}

static bool store_end(rt_api *api, int64_t run, const rt_run_end *end, rt_error *error)
{
    rt_db *db = rt_store_write(api->store, error);
    if (!db)
        return false;
    rt_run_set_state(db, run, end->state, NULL, end->message[0] ? end->message : NULL);
    return rt_db_end(db, error);
}

/* While the database takes no writes, the end is told from memory and later runs wait. */
static void end_run(rt_queue *queue, int64_t run, const rt_run_end *end)
{
    rt_api *api = queue->api;
    if (api->mode == RT_API_DAEMON)
        rt_service_log(api, end->state == RT_RUN_FAILED, "run %" PRId64 " %s%s%s", run,
                       rt_run_states[end->state], end->message[0] ? ": " : "", end->message);
    rt_error error;
    if (store_end(api, run, end, &error))
        return;
    rt_service_log(api, true, "cannot store the end of run %" PRId64 ": %s", run, error.message);
    pthread_mutex_lock(&queue->mutex);
    queue->end = *end;
    queue->has_ended = !rt_run_is_active(end->state);
    unlock_with_news(queue);
    for (uint64_t seen = 0; !rt_queue_is_stopping(queue) && !store_end(api, run, end, &error);)
        seen = rt_api_wait(api, seen, RETRY_MS);
}

/* 0 if there is none, -1 if the database cannot say. */
static int64_t next_run(rt_api *api)
{
    rt_error error;
    rt_db *db = rt_store_read(api->store, &error);
    int64_t run = db ? rt_runs_first_own(db) : 0;
    return db && rt_db_end(db, &error) ? run : -1;
}

static void *work(void *context)
{
    rt_queue *queue = context;
    rt_api *api = queue->api;
    for (uint64_t seen = rt_api_wait(api, 0, 0); !rt_queue_is_stopping(queue);) {
        int64_t run = next_run(api);
        if (run <= 0) {
            seen = rt_api_wait(api, seen, run < 0 ? RETRY_MS : INT_MAX);
        } else if (take_up(queue, run)) {
            rt_run_end end = rt_execute_run(api, run, &queue->cancel);
            if (end.state == RT_RUN_CANCELLED && api->mode == RT_API_DAEMON &&
                rt_queue_is_stopping(queue))
                end.state = RT_RUN_QUEUED;
            end_run(queue, run, &end);
            take_up(queue, 0);
        }
    }
    return NULL;
}

/* A full disk must not keep a daemon from starting: a run left as running is resumed all the same.
 */
static void recover(rt_api *api)
{
    rt_error error;
    rt_db *db = rt_store_write(api->store, &error);
    if (db)
        rt_runs_requeue(db);
    if (!db || !rt_db_end(db, &error))
        rt_service_log(api, true, "%s", error.message);
}

bool rt_api_start_queue(rt_api *api, rt_error *error)
{
    rt_queue *queue = api->queue;
    if (api->mode == RT_API_READ)
        return rt_fail(error, RT_ERROR_CONFLICT, "the database is open for reading only");
    if (api->mode == RT_API_DAEMON)
        recover(api);
    pthread_mutex_lock(&queue->mutex);
    int cause = queue->has_thread ? 0 : pthread_create(&queue->thread, NULL, work, queue);
    queue->has_thread = cause == 0;
    pthread_mutex_unlock(&queue->mutex);
    return cause == 0 ||
           rt_fail(error, RT_ERROR_UNAVAILABLE, "cannot start the run queue: %s", strerror(cause));
}

void rt_api_stop_queue(rt_api *api)
{
    rt_queue *queue = api->queue;
    pthread_mutex_lock(&queue->mutex);
    bool has_thread = queue->has_thread;
    queue->has_thread = false;
    queue->is_stopping = true;
    queue->cancel = true;
    unlock_with_news(queue);
    if (!has_thread)
        return;
    pthread_join(queue->thread, NULL);
    rt_error error;
    for (int64_t run; api->mode == RT_API_WRITE && (run = next_run(api)) > 0;)
        if (!store_end(api, run, &(rt_run_end){.state = RT_RUN_CANCELLED}, &error))
            break;
}
