/* Vector exp and log over the ranges that logsumexp needs, to about an epsilon. */
#ifndef RT_KERNELS_OP_EXP_LOG_H
#define RT_KERNELS_OP_EXP_LOG_H

#include "kernels/vector.h"

enum { MANTISSA_BITS = REAL_LIMIT(MANT_DIG) - 1, EXPONENT_BIAS = REAL_LIMIT(MAX_EXP) - 1 };

/* ln 2 in two parts, the first so short that its product with an exponent is exact. */
#define LN2_HIGH ((real)0x1.62e4p-1)
#define LN2_LOW ((real)0x1.7f7d1cf79abcap-20)

/* Whole numbers from here up differ by one in the last place. */
#define UNIT_ULP ((real)((real_bits)1 << MANTISSA_BITS))

#if REAL_BYTES == 4
/* The least greatest relative error on +-ln(2)/2, 9e-8, with exp(0) exact. */
static const real exp_terms[] = {
    1, 0.999999702F, 0.499991477F, 0.166676372F, 0.0418980978F, 0.00829028431F};
#else
static const real exp_terms[] = {1,
                                 1,
                                 1. / 2,
                                 1. / 6,
                                 1. / 24,
                                 1. / 120,
                                 1. / 720,
                                 1. / 5040,
                                 1. / 40320,
                                 1. / 362880,
                                 1. / 3628800,
                                 1. / 39916800,
                                 1. / 479001600,
                                 1. / 6227020800};
#endif

/* sum + exp(x), for x <= 0. Terms too small to matter are raised, to stay clear of denormals. */
static inline vreal add_exp(vreal sum, vreal x)
{
    x = vector_max(x, splat(-80));
    /* Adding this rounds to a whole number, and leaves it biased in the low bits. */
    const real rounder = UNIT_ULP + EXPONENT_BIAS;
    vreal biased = vector_fma(x, splat((real)M_LOG2E), splat(rounder)), power = biased - rounder;
    /* A fused product is exact, and ln 2 happens to round well to a float. */
    vreal reduced =
        VECTOR_FUSES && REAL_BYTES == 4
            ? vector_fma(power, splat((real)-M_LN2), x)
            : vector_fma(power, splat(-LN2_LOW), vector_fma(power, splat(-LN2_HIGH), x));
    vreal series = splat(exp_terms[RT_COUNT(exp_terms) - 1]);
    UNROLLED
    for (size_t i = RT_COUNT(exp_terms) - 1; i > 0; i--)
        series = vector_fma(series, reduced, splat(exp_terms[i - 1]));
    return vector_fma(series, (vreal)((vbits)biased << MANTISSA_BITS), sum);
}

/* sum + log(x), for a normal x >= 1. The two may cancel, so the large parts meet first. */
static inline vreal add_log(vreal sum, vreal x)
{
    enum { TERMS = REAL_BYTES == 4 ? 5 : 11 };
    vbits power = ((vbits)x - (vbits)splat((real)M_SQRT1_2)) >> MANTISSA_BITS;
    vreal reduced = (vreal)((vbits)x - (power << MANTISSA_BITS));
    vreal whole = (vreal)(power | (vbits)splat(UNIT_ULP)) - UNIT_ULP;
    /* log(reduced) = 2 atanh(ratio) */
    vreal ratio = (reduced - 1) / (reduced + 1), series = splat(2 / (real)(2 * TERMS - 1));
    UNROLLED
    for (int i = TERMS - 2; i >= 0; i--)
        series = vector_fma(series, ratio * ratio, splat(2 / (real)(2 * i + 1)));
    return (sum + whole * LN2_HIGH) + vector_fma(series, ratio, whole * LN2_LOW);
}

#endif
