/* Problems as keys of hash tables. */
#ifndef RT_RUNTIME_PROBLEM_HASH_H
#define RT_RUNTIME_PROBLEM_HASH_H

#include "kernels/ops.h"

static inline uint64_t rt_problem_kernel(const rt_problem *problem)
{
    return (uint64_t)problem->op * RT_DTYPE_COUNT + problem->dtype;
}

/* The first products are independent, so that they overlap. Use the high bits. */
static inline uint64_t rt_problem_hash(const rt_problem *problem)
{
    uint64_t sum =
        problem->shape.outer * UINT64_C(0x9e3779b97f4a7c15) +
        problem->shape.length * UINT64_C(0xbf58476d1ce4e5b9) +
        (problem->shape.inner << 8 | rt_problem_kernel(problem)) * UINT64_C(0x94d049bb133111eb);
    return (sum ^ sum >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

#endif
