/* What passes between the tuner and its worker, which is the same program.
 *
 * The worker's standard output is a socket, on which it reads one request and writes one reply and
 * its trials. Its standard input is a shared page, on which it shows what it is doing: the parent
 * can then name the config that crashed or hung, yet is not woken while one is timed. */
#ifndef RT_TUNE_PROTOCOL_H
#define RT_TUNE_PROTOCOL_H

#include "tune/faults.h"

#include <sys/types.h>

enum { RT_MAX_BANDWIDTH_ROWS = RT_LEVEL_MEMORY * RT_MAX_LIST };

typedef enum { RT_REQUEST_DESCRIBE, RT_REQUEST_BANDWIDTH, RT_REQUEST_TASK } rt_request_kind;

typedef struct {
    rt_request_kind kind;
    pid_t parent;
    rt_plugin plugin; /* no path: a built-in. To describe one, only its path */
    rt_task task;
    rt_tune_options options;
    unsigned levels;      /* bandwidth: bit N for level N */
    double spent_seconds; /* of the budget, by earlier workers */
    rt_faults faults;
} rt_request;

typedef enum { RT_REPLY_DONE, RT_REPLY_TASK_FAILED, RT_REPLY_JOB_FAILED } rt_reply_kind;

typedef struct {
    rt_reply_kind kind;
    rt_error error; /* when done, its message is a remark or empty */
    rt_plugin plugin;
    rt_bandwidth bandwidth[RT_MAX_BANDWIDTH_ROWS];
    size_t bandwidth_count;
    rt_result result;
    size_t trial_count;
} rt_reply;

typedef struct {
    atomic_int phase;
    _Atomic int64_t started_ns; /* when it got the timing lock; 0 before */
    atomic_uint step;           /* rises whenever it enters a kernel */
    _Atomic double patience;    /* the seconds that this step may take; 0 outside any */
    rt_named_config config;     /* of the step; all zeros while a plug-in loads */
} rt_status;

static inline void rt_status_enter(rt_status *status, const rt_named_config *config,
                                   double patience)
{
    status->config = *config;
    status->step++;
    status->patience = patience;
}

static inline void rt_status_leave(rt_status *status)
{
    status->patience = 0;
}

/* Returns false if the other end has gone. */
bool rt_send_all(int socket, const void *data, size_t size);

#endif
