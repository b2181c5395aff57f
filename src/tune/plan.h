/* How a task's time and memory are shared out. Nothing here is measured, so the daemon and the
 * worker reach the same plan. */
#ifndef RT_TUNE_PLAN_H
#define RT_TUNE_PLAN_H

#include "tune/tune.h"

/* Without a budget, the seconds that a phase may grow to while it could do with less. */
#define RT_MOST_AUTOMATIC 30.0

typedef struct {
    rt_problem probe;        /* the problem, cut down as far as need be, for the accuracy check */
    size_t copies;           /* of the input, to rotate through */
    double accuracy_seconds; /* the most for the accuracy check */
    double timing_seconds;   /* the most for search and confirmation */
    bool may_grow;           /* timing_seconds, if the kernel proves slow */
    double least_seconds;    /* below which not even the default can be timed */
    double expected_seconds;
    size_t memory_bytes;
} rt_plan;

rt_plan rt_plan_task(const rt_task *task, const rt_tune_options *options);

bool rt_task_is_plugin(const rt_task *task);

/* The most threads that the options allow here. */
int rt_thread_cap(const rt_tune_options *options);

/* The bytes of a level that this many threads can fill; for memory, enough to defeat the caches. */
size_t rt_level_bytes(int level, int threads);

/* Where the task's input lives when this many threads read it. */
int rt_task_level(const rt_task *task, const rt_tune_options *options, int threads);

#endif
