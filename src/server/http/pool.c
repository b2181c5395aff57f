#include "server/http/pool.h"

#include <microhttpd.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { NICENESS = 10 };

struct rt_pool {
    pthread_mutex_t mutex;
    pthread_cond_t has_work;
    STAILQ_HEAD(, rt_job) ready, parked;
    unsigned retries;
    bool stopping;
    size_t thread_count;
    pthread_t threads[];
};

static void *work(void *context)
{
    rt_pool *pool = context;
    /* On Linux this holds for one thread. When CPUs are short, quick routes and timings go first.
     */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    pthread_mutex_lock(&pool->mutex);
    while (!pool->stopping || !STAILQ_EMPTY(&pool->ready)) {
        rt_job *job = STAILQ_FIRST(&pool->ready);
        if (!job) {
            pthread_cond_wait(&pool->has_work, &pool->mutex);
            continue;
        }
        STAILQ_REMOVE_HEAD(&pool->ready, link);
        unsigned retries = pool->retries;
        bool stopping = pool->stopping;
        pthread_mutex_unlock(&pool->mutex);
        bool done = job->run(job->context, stopping);
        if (done)
            MHD_resume_connection(job->connection); /* from here on the job may be freed */
        pthread_mutex_lock(&pool->mutex);
        if (done)
            continue;
        if (pool->retries != retries || pool->stopping) /* it missed a retry while it ran */
            STAILQ_INSERT_TAIL(&pool->ready, job, link);
        else
            STAILQ_INSERT_TAIL(&pool->parked, job, link);
    }
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

rt_pool *rt_pool_start(size_t threads, rt_error *error)
{
    rt_pool *pool = calloc(1, sizeof *pool + threads * sizeof(pthread_t));
    if (!pool) {
        rt_error_set(error, RT_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    STAILQ_INIT(&pool->ready);
    STAILQ_INIT(&pool->parked);
    for (; pool->thread_count < threads; pool->thread_count++) {
        int failure = pthread_create(&pool->threads[pool->thread_count], NULL, work, pool);
        if (failure) {
            rt_error_set(error, RT_ERROR_UNAVAILABLE, "cannot start a thread: %s",
                         strerror(failure));
            rt_pool_stop(pool);
            rt_pool_free(pool);
            return NULL;
        }
    }
    return pool;
}

bool rt_pool_submit(rt_pool *pool, rt_job *job)
{
    pthread_mutex_lock(&pool->mutex);
    bool accepted = !pool->stopping;
    if (accepted) {
        MHD_suspend_connection(job->connection);
        STAILQ_INSERT_TAIL(&pool->ready, job, link);
        pthread_cond_signal(&pool->has_work);
    }
    pthread_mutex_unlock(&pool->mutex);
    return accepted;
}

void rt_pool_retry(rt_pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    pool->retries++;
    if (!STAILQ_EMPTY(&pool->parked)) {
        STAILQ_CONCAT(&pool->ready, &pool->parked);
        pthread_cond_broadcast(&pool->has_work);
    }
    pthread_mutex_unlock(&pool->mutex);
}

void rt_pool_stop(rt_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->mutex);
    pool->stopping = true;
    STAILQ_CONCAT(&pool->ready, &pool->parked);
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->mutex);
    while (pool->thread_count > 0)
        pthread_join(pool->threads[--pool->thread_count], NULL);
}

void rt_pool_free(rt_pool *pool)
{
    if (!pool)
        return;
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->mutex);
    free(pool);
}
