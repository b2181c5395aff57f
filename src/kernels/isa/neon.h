/* The vocabulary of types.h for AArch64's Advanced SIMD. */
#define ISA neon
#define VECTOR_BYTES 16
#define VECTOR_FUSES 1

#include "kernels/types.h"

#include <arm_neon.h>

#if REAL_BYTES == 4
#define PACKED(name) v##name##q_f32
#else
#define PACKED(name) v##name##q_f64
#endif

static inline vreal vector_fma(vreal a, vreal b, vreal c)
{
    return PACKED(fma)(c, a, b);
}

static inline vreal vector_max(vreal a, vreal b)
{
    return PACKED(max)(a, b);
}

static inline vreal vector_min(vreal a, vreal b)
{
    return PACKED(min)(a, b);
}

static inline vreal vector_sqrt(vreal a)
{
    return PACKED(sqrt)(a);
}

static inline vreal vector_held(vreal a)
{
    return a;
}

static inline unsigned vector_bits(vint mask)
{
    const uint32x4_t weights = {1, REAL_BYTES == 4 ? 2 : 0, REAL_BYTES == 4 ? 4 : 2,
                                REAL_BYTES == 4 ? 8 : 0};
    return vaddvq_u32((uint32x4_t)mask & weights);
}

static inline bool vector_any(vint mask)
{
    return vmaxvq_u32((uint32x4_t)mask) != 0;
}

static inline vreal vector_permute(vreal a, vint lanes)
{
    /* The table look-up moves bytes: spread each lane's number over its own. */
    const real_bits each_byte = (real_bits)0x0101010101010101;
    const real_bits byte_numbers = (real_bits)0x0706050403020100;
    vbits bytes = ((vbits)lanes & (LANES - 1)) * (each_byte * REAL_BYTES) + byte_numbers;
    return (vreal)vqtbl1q_u8((uint8x16_t)a, (uint8x16_t)bytes);
}

static inline vreal vector_items(vreal a, vreal b, bool odd)
{
    return odd ? PACKED(uzp2)(a, b) : PACKED(uzp1)(a, b);
}

static inline vreal vector_blocks(vreal a, vreal b, bool odd)
{
    return odd ? b : a;
}

/* These cores notice a stream of stores by themselves. */
static inline void vector_stream(void *to, vreal a)
{
    memcpy(to, &a, sizeof a);
}

static inline void vector_fence(void)
{
}

#if REAL_BYTES == 4
static inline vreal vector_from_f16(vu16 halves)
{
    return vcvt_f32_f16((float16x4_t)halves);
}

static inline vu16 vector_to_f16(vreal a)
{
    return (vu16)vcvt_f16_f32(a);
}

static inline vu16 vector_to_u16(vbits small)
{
    return vmovn_u32(small);
}

static inline vbits vector_from_u16(vu16 halves)
{
    return vmovl_u16(halves);
}
#else
static inline vreal vector_from_f32(vf32 singles)
{
    return vcvt_f64_f32(singles);
}
#endif
