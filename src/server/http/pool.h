/* Threads for work that must not hold up an event loop. A job's connection is suspended from
 * submission until the job is done. libmicrohttpd aborts if it is stopped with a connection
 * suspended, so this is the only place that suspends one. */
#ifndef RT_SERVER_HTTP_POOL_H
#define RT_SERVER_HTTP_POOL_H

#include "base/error.h"

#include <sys/queue.h>

struct MHD_Connection;

typedef struct rt_job {
    /* Returns false to be run again after the next rt_pool_retry. When `stopping` is set it must
     * finish at once. */
    bool (*run)(void *context, bool stopping);
    void *context;
    struct MHD_Connection *connection;
    STAILQ_ENTRY(rt_job) link;
} rt_job;

typedef struct rt_pool rt_pool;

rt_pool *rt_pool_start(size_t threads, rt_error *error);

/* Call it from a libmicrohttpd callback for the job's connection. False once the pool is stopping.
 */
bool rt_pool_submit(rt_pool *pool, rt_job *job);

void rt_pool_retry(rt_pool *pool);

/* When this returns, every job is done and every connection resumed. Both take NULL. */
void rt_pool_stop(rt_pool *pool);
void rt_pool_free(rt_pool *pool);

#endif
