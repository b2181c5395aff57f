/* Chan's formula for merging moments, in the includer's `wide` and `partial`. centre is the mean
 * and total is M2. The mean's low part keeps the difference of two means good when the spread is a
 * few ulps of them. */
#ifndef RT_KERNELS_OP_CHAN_H
#define RT_KERNELS_OP_CHAN_H

#include <math.h>

/* Adds to high + low, with no error in high that low does not get. */
static inline void add_exactly(wide *high, wide *low, wide term)
{
    wide sum = *high + term, taken = sum - *high;
    *low += (*high - (sum - taken)) + (term - taken);
    *high = sum;
}

/* Neither may be empty, and next should be the smaller. Leaves the count. */
static inline void merge_moments(partial *into, const partial *next)
{
    wide delta = (next->centre - into->centre) + (next->centre_low - into->centre_low);
    if (!isfinite(delta)) {
        *into =
            (partial){.centre = into->centre + next->centre, .total = NAN, .count = into->count};
        return;
    }
    wide move = delta * ((wide)next->count / (wide)(into->count + next->count));
    add_exactly(&into->centre, &into->centre_low, move);
    add_exactly(&into->total, &into->total_low,
                next->total + next->total_low + delta * move * (wide)into->count);
}

#endif
