/* The rule that gives a problem its config: tuned, else borrowed from a near shape, else the
 * default. The library and the daemon both answer by it. */
#ifndef RT_RUNTIME_NEAREST_H
#define RT_RUNTIME_NEAREST_H

#include "runtime/config.h"
#include "runtime/defaults.h"

/* A result of a built-in op. Nothing is known of how a plug-in's error grows, so none is lent. */
typedef struct {
    rt_problem problem;
    rt_named_config config;
    double time_ns;
    int64_t id; /* the owner's, such as a database row */
} rt_tuned;

/* One machine's results, or any part of them that holds whole op and dtype pairs. It never changes,
 * so threads share it freely. */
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

/* index may be NULL. Takes O(log n), and neither allocates nor locks. */
rt_choice rt_choose(const rt_index *index, const rt_problem *problem,
                    const rt_resources *resources);

/* "default", "nearest" or "tuned". */
const char *rt_source_name(redtune_source source);

#endif
