/* Every op's answer to about a fiftieth of a double's epsilon, and an output's distance from it. */
#ifndef RT_TUNE_REFERENCE_H
#define RT_TUNE_REFERENCE_H

#include "kernels/reduce.h"

typedef struct {
    double high, low; /* the answer is their sum */
    double unit;      /* the distance that counts as one epsilon; 0 where only the answer will do */
} rt_exact;

typedef struct {
    rt_problem problem;
    size_t count;     /* of values in one output array */
    rt_exact *values; /* those of out, then those of mean */
} rt_reference;

/* Reads the call's inputs, not its outputs or moments. Returns false only if memory ran out. */
bool rt_reference_compute(rt_reference *reference, const rt_call *call, int threads);

/* The worst error in epsilons, by the op's row of the accuracy table. It is infinite for a NaN or
 * infinity that is missing or misplaced, a negative variance, or any error where none is allowed.
 * No error is held to less than the spacing of denormals. A NULL array is not checked. */
double rt_reference_error(const rt_reference *reference, const void *out, const void *mean);

void rt_reference_free(rt_reference *reference);

/* The bytes that rt_reference_compute allocates. */
size_t rt_reference_bytes(const rt_problem *problem);

/* All of the above for a call that has run, and not in place. NaN if memory ran out. */
double rt_call_error(const rt_call *call);

#endif
