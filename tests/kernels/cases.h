/* Random kernel calls, checked against the reference. Needs only the C library, so that it can be
 * built for other machines too. */
#ifndef RT_TESTS_KERNELS_CASES_H
#define RT_TESTS_KERNELS_CASES_H

#include "base/error.h"
#include "kernels/reduce.h"

/* Draws a call from the seed, runs it on the variant between guard pages, and checks its accuracy
 * and that its bits depend on neither threads nor alignment. Raises *worst to its error. */
bool check_random_call(const rt_variant *variant, rt_op op, uint64_t seed, double *worst,
                       rt_error *failure);

#endif
