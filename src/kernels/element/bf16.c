#define ELEMENT bf16
#define REAL_BYTES 4
#define RESULT_BYTES 4
#include RT_ISA_HEADER

#include <math.h>

typedef vu16 velement;

static inline vreal widen(velement elements)
{
    return (vreal)(vector_from_u16(elements) << 16);
}

/* To nearest even. A NaN is not rounded, which could carry it round to zero. */
static inline velement narrow(vreal values)
{
    vbits bits = (vbits)values, is_number = (vbits)(values <= INFINITY);
    return vector_to_u16((bits + (is_number & (0x7fff + (bits >> 16 & 1)))) >> 16);
}

#include "kernels/instance.h"
