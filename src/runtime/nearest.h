/* The rule that gives a problem its config: tuned, else borrowed from a near shape, else the
 * default. The library and the daemon both answer by it.
 *
 * A shape is near another of the same op, dtype and layout class if the extents that grow from one
 * to the other do so by at most RT_NEAR_RATIO together, and likewise those that shrink. So each
 * extent, and the size, is within that ratio. The nearest has the least product of the three
 * ratios. Its config is lent only if the rounding bound for the new shape is within the default
 * tolerance.
 */
#ifndef RT_RUNTIME_NEAREST_H
#define RT_RUNTIME_NEAREST_H

#include "runtime/config.h"
#include "runtime/defaults.h"

enum { RT_NEAR_RATIO = 2 };

/* A result of a built-in op. Nothing is known of how a plug-in's error grows, so none is lent. */
typedef struct {
    rt_problem problem;
    rt_named_config config;
    double time_ns;
    int64_t id; /* the owner's, such as a database row */
} rt_tuned;

/* One machine's results. It never changes, so threads share it freely. To answer for one problem it
 * need hold only, for each outer and inner within RT_NEAR_RATIO of the problem's, the next length
 * on either side, or the same one. */
typedef struct rt_index rt_index;

/* Copies the results, in O(n log n). Of two for one problem the faster is kept, or on a tie the
 * first. Returns NULL if memory ran out. */
rt_index *rt_index_build(const rt_tuned *results, size_t count);
void rt_index_free(rt_index *index);

typedef struct {
    redtune_source source;
    rt_named_config config;
    const rt_tuned *from; /* the result used or borrowed, inside the index; NULL for the default */
} rt_choice;

/* index may be NULL. Takes O(log n) on average, and neither allocates nor locks. */
rt_choice rt_choose(const rt_index *index, const rt_problem *problem,
                    const rt_resources *resources);

/* False if this build lacks the variant, or it cannot run the problem on a machine of that ISA. */
bool rt_config_resolve(const rt_named_config *named, const rt_problem *problem, rt_isa isa,
                       rt_config *config);

/* "default", "nearest" or "tuned". */
const char *rt_source_name(redtune_source source);

#endif
