/* Runs one worker from its start to its end. */
#ifndef RT_TUNE_PROCESS_H
#define RT_TUNE_PROCESS_H

#include "tune/protocol.h"

typedef enum {
    RT_WORKER_REPLIED,
    RT_WORKER_DIED,
    RT_WORKER_HUNG,
    RT_WORKER_CANCELLED,
    RT_WORKER_NOT_STARTED,
} rt_worker_end;

typedef struct {
    rt_worker_end end;
    rt_reply reply;
    rt_trial *trials;       /* as many as the reply says; the caller frees them */
    rt_error cause;         /* without a reply, such as "crashed: Segmentation fault" */
    rt_named_config config; /* what was running when it died or hung; else all zeros */
    double seconds;         /* of work: not the wait for the lock, nor for a hung kernel */
} rt_worker_report;

typedef struct {
    const atomic_bool *cancel;
    void (*on_tick)(void *context, rt_phase phase, double seconds); /* five times a second */
    void *context;
} rt_worker_watcher;

/* Any member of watcher may be NULL. Every text in the report is terminated. */
void rt_worker_run(rt_request *request, const rt_worker_watcher *watcher, rt_worker_report *report);

#endif
