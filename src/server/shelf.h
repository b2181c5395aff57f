/* Private to src/server: current results of one op, dtype and conditions, in memory, as /v1/best
 * needs them. A shelf holds all of them, or just those that bear on one problem. Once sealed it
 * never changes. */
#ifndef RT_SERVER_SHELF_H
#define RT_SERVER_SHELF_H

#include "runtime/nearest.h"
#include "server/service.h"

typedef struct {
    rt_shape shape;
    const rt_known_machine *machine;
    int64_t id;
    rt_named_config config;
    double time_ns, speedup, speedup_low, speedup_high, error, gbps, share;
    bool noisy;
    char created_at[RT_TIME_SIZE];
} rt_shelved;

typedef struct rt_shelf rt_shelf;

/* op is RT_OP_COUNT for a plug-in, whose results are not lent. NULL if memory ran out. */
rt_shelf *rt_shelf_new(rt_op op, redtune_dtype dtype);

/* A shelf is shared by counting. It starts with one holder. */
rt_shelf *rt_shelf_hold(rt_shelf *shelf);
void rt_shelf_release(rt_shelf *shelf);

/* Adds a row. If memory runs out, the transaction fails. */
void rt_shelf_add(rt_shelf *shelf, rt_api *api, rt_db *db, const rt_result_record *result);
size_t rt_shelf_size(const rt_shelf *shelf);

/* False if memory ran out. */
bool rt_shelf_seal(rt_shelf *shelf);

/* Every machine's result for that very shape. */
const rt_shelved *rt_shelf_find(const rt_shelf *shelf, const rt_shape *shape, size_t *count);

/* NULL if the machine has no results to lend. */
const rt_index *rt_shelf_index(const rt_shelf *shelf, const rt_known_machine *machine);

#endif
