/* Private to src/server: turns the body of POST /v1/runs into a run and its tasks. */
#ifndef RT_SERVER_PLAN_H
#define RT_SERVER_PLAN_H

#include "server/exchange.h"
#include "store/runs.h"

typedef struct {
    rt_subject subject;
    rt_named_config config; /* as given to a bench run */
    size_t index;           /* in the request, suite or database that it came from */
    double expected_seconds;
} rt_planned;

typedef struct {
    rt_run_record run; /* with no id, origin, state or times */
    rt_planned *problems;
    size_t count, capacity;
} rt_plan;

/* plan starts as all zeros. The caller frees plan->problems, also after a refusal. */
bool rt_plan_run(rt_exchange *x, rt_plan *plan);

/* Drops repeats, and all that is not in the body's shard. A shard depends on the set of problems
 * alone: not on their order, or on what is stored. */
void rt_plan_take_shard(rt_exchange *x, rt_plan *plan);

#endif
