/* The textbook variance: Welford's update for each element, and chunks merged like a binary
 * counter. It is the careful path of var_mean and group_norm, and the whole `welford` variant. */
#ifndef RT_KERNELS_OP_WELFORD_H
#define RT_KERNELS_OP_WELFORD_H

#include "kernels/op/sum.h"

#include "kernels/op/chan.h"

#define RECIPROCALS_4(n)                                                                           \
    (wide)1 / (n), (wide)1 / ((n) + 1), (wide)1 / ((n) + 2), (wide)1 / ((n) + 3)
#define RECIPROCALS_16(n)                                                                          \
    RECIPROCALS_4(n), RECIPROCALS_4((n) + 4), RECIPROCALS_4((n) + 8), RECIPROCALS_4((n) + 12)
#define RECIPROCALS_64(n)                                                                          \
    RECIPROCALS_16(n), RECIPROCALS_16((n) + 16), RECIPROCALS_16((n) + 32), RECIPROCALS_16((n) + 48)
static const wide reciprocals[] = {RECIPROCALS_64(1), RECIPROCALS_64(65), RECIPROCALS_64(129),
                                   RECIPROCALS_64(193)};

/* Works about the first element, so that an offset costs no digits. */
static partial welford_chunk(run r, size_t begin, size_t count)
{
    wide first = run_element(r, begin), mean = 0, m2 = 0;
    for (size_t i = 0; i < count; i++) {
        wide x = run_element(r, begin + i) - first, delta = x - mean;
        mean += delta * (i < RT_COUNT(reciprocals) ? reciprocals[i] : 1 / (wide)(i + 1));
        m2 += delta * (x - mean);
    }
    partial moments = {.centre = first, .total = m2, .count = count};
    add_exactly(&moments.centre, &moments.centre_low, mean);
    return moments;
}

OUT_OF_LINE partial welford(const rt_call *call, run r)
{
    partial levels[64];
    size_t depth = 0;
    for (size_t begin = 0, chunks = 1; begin < r.length; begin += r.chunk, chunks++) {
        levels[depth++] = welford_chunk(r, begin, rt_min(r.chunk, r.length - begin));
        /* Only the sum tells an infinite mean from an undefined one. */
        if (!isfinite(levels[depth - 1].total))
            return (partial){.centre = sum_careful(call, r).total, .total = NAN};
        bool last = r.length - begin <= r.chunk;
        for (size_t carry = chunks; depth > 1 && (last || carry % 2 == 0); carry /= 2, depth--) {
            merge_moments(&levels[depth - 2], &levels[depth - 1]);
            levels[depth - 2].count += levels[depth - 1].count;
        }
    }
    return depth ? levels[0] : (partial){.centre = NAN};
}

#endif
