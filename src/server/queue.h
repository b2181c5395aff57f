/* Private to src/server: the thread that executes runs in turn. The queue itself is the runs table,
 * so it survives any crash; this holds only what changes too often to store. */
#ifndef RT_SERVER_QUEUE_H
#define RT_SERVER_QUEUE_H

#include "server/service.h"
#include "store/runs.h"

typedef struct rt_queue rt_queue;

rt_queue *rt_queue_new(rt_api *api);
void rt_queue_free(rt_queue *queue);

/* A run was added or changed: wakes the thread, and those in rt_api_wait. */
void rt_queue_announce(rt_queue *queue);

/* Ends the worker, if that run is being executed. */
void rt_queue_interrupt(rt_queue *queue, int64_t run);

bool rt_queue_is_stopping(rt_queue *queue);

typedef struct {
    int64_t position;
    rt_subject subject;
    rt_phase phase;
    double fraction, eta_seconds;
} rt_live_progress;

void rt_queue_report(rt_queue *queue, const rt_live_progress *progress);

/* Gives the record an end that could not be stored. True, with live set, if it is being executed.
 */
bool rt_queue_overlay(rt_queue *queue, rt_run_record *run, rt_live_progress *live);

/* The share of its expected time that its finished problems make up. */
double rt_run_fraction(const rt_run_record *run);

#endif
