/* The vocabulary of types.h in plain C, which the compiler maps to its baseline vectors. */
#define ISA portable
#define VECTOR_BYTES 16
#define VECTOR_FUSES 0

#include "base/half.h"
#include "kernels/types.h"

#include <math.h>

static inline vreal vector_fma(vreal a, vreal b, vreal c)
{
    return a * b + c;
}

static inline vreal vector_max(vreal a, vreal b)
{
    for (int i = 0; i < LANES; i++)
        a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}

static inline vreal vector_min(vreal a, vreal b)
{
    for (int i = 0; i < LANES; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}

static inline vreal vector_sqrt(vreal a)
{
    for (int i = 0; i < LANES; i++)
        a[i] = (real)sqrt(a[i]);
    return a;
}

static inline vreal vector_held(vreal a)
{
    return a;
}

static inline unsigned vector_bits(vint mask)
{
    unsigned bits = 0;
    for (int i = 0; i < LANES; i++)
        bits |= (unsigned)mask[i] & 1U << i;
    return bits;
}

static inline bool vector_any(vint mask)
{
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    return halves[0] | halves[1];
}

static inline vreal vector_permute(vreal a, vint lanes)
{
    vreal result = a;
    for (int i = 0; i < LANES; i++)
        result[i] = a[lanes[i] & (LANES - 1)];
    return result;
}

static inline vreal vector_blocks(vreal a, vreal b, bool odd)
{
    return odd ? b : a;
}

static inline void vector_stream(void *to, vreal a)
{
    memcpy(to, &a, sizeof a);
}

static inline void vector_fence(void)
{
}

#if REAL_BYTES == 4
static inline vreal vector_items(vreal a, vreal b, bool odd)
{
    return (vreal){a[odd], a[2 + odd], b[odd], b[2 + odd]};
}

static inline vreal vector_from_f16(vu16 halves)
{
    /* Rebias the exponent; a denormal is its mantissa times 2^-24. */
    vint bits = __builtin_convertvector(halves, vint), magnitude = bits & 0x7fff;
    vint normal = ((magnitude << 13) + (112 << 23)) | ((magnitude >= 0x7c00) & 0x7f800000);
    vint denormal = (vint)(__builtin_convertvector(magnitude, vreal) * 0x1p-24F);
    vint small = magnitude < 0x400;
    return (vreal)((small & denormal) | (~small & normal) | (vint)((vbits)(bits & 0x8000) << 16));
}

static inline vu16 vector_to_f16(vreal a)
{
    vu16 halves = {0};
    for (int i = 0; i < LANES; i++)
        halves[i] = rt_float_to_f16(a[i]);
    return halves;
}

static inline vu16 vector_to_u16(vbits small)
{
    return __builtin_convertvector(small, vu16);
}

static inline vbits vector_from_u16(vu16 halves)
{
    return __builtin_convertvector(halves, vbits);
}
#else
static inline vreal vector_items(vreal a, vreal b, bool odd)
{
    return (vreal){a[odd], b[odd]};
}

static inline vreal vector_from_f32(vf32 singles)
{
    return __builtin_convertvector(singles, vreal);
}
#endif
