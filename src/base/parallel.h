/* The one parallel-for. Nothing else in the library or the program speaks OpenMP. */
#ifndef RT_BASE_PARALLEL_H
#define RT_BASE_PARALLEL_H

#include <stddef.h>

typedef void rt_range_fn(const void *context, size_t begin, size_t end);

/* Covers [0, count) with one even, contiguous range a thread. The split is static, so a thread
 * meets again the pages that it touched first. Inside a parallel region it runs on the calling
 * thread. */
void rt_parallel_for(int threads, size_t count, rt_range_fn *body, const void *context);

/* Ends the calling thread's idle team, which would otherwise spin for milliseconds. */
void rt_parallel_rest(void);

#endif
