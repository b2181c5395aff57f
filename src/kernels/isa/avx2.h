/* The vocabulary of types.h for AVX2 with FMA and F16C. */
#define ISA avx2
#define VECTOR_BYTES 32
#define VECTOR_FUSES 1

#include "kernels/types.h"

#include <immintrin.h>

#if REAL_BYTES == 4
#define PACKED(name) _mm256_##name##_ps
#else
#define PACKED(name) _mm256_##name##_pd
#endif

static inline vreal vector_fma(vreal a, vreal b, vreal c)
{
    return PACKED(fmadd)(a, b, c);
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
    __asm__("" : "+x"(a));
    return a;
}

static inline unsigned vector_bits(vint mask)
{
    return (unsigned)PACKED(movemask)((vreal)mask);
}

static inline bool vector_any(vint mask)
{
    return vector_bits(mask) != 0;
}

static inline vreal vector_blocks(vreal a, vreal b, bool odd)
{
    return odd ? PACKED(permute2f128)(a, b, 0x31) : PACKED(permute2f128)(a, b, 0x20);
}

static inline void vector_stream(void *to, vreal a)
{
    PACKED(stream)(to, a);
}

static inline void vector_fence(void)
{
    _mm_sfence();
}

#if REAL_BYTES == 4
static inline vreal vector_permute(vreal a, vint lanes)
{
    return _mm256_permutevar8x32_ps(a, (__m256i)lanes);
}

static inline vreal vector_items(vreal a, vreal b, bool odd)
{
    return odd ? _mm256_shuffle_ps(a, b, 0xdd) : _mm256_shuffle_ps(a, b, 0x88);
}

static inline vreal vector_from_f16(vu16 halves)
{
    return _mm256_cvtph_ps((__m128i)halves);
}

static inline vu16 vector_to_f16(vreal a)
{
    return (vu16)_mm256_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT);
}

static inline vu16 vector_to_u16(vbits small)
{
    return (vu16)_mm_packus_epi32(_mm256_castsi256_si128((__m256i)small),
                                  _mm256_extracti128_si256((__m256i)small, 1));
}

static inline vbits vector_from_u16(vu16 halves)
{
    return (vbits)_mm256_cvtepu16_epi32((__m128i)halves);
}
#else
static inline vreal vector_permute(vreal a, vint lanes)
{
    /* Only floats cross the middle by a variable index: move each double as two of them. */
    vbits low = (vbits)lanes << 1;
    return (vreal)_mm256_permutevar8x32_ps((__m256)a, (__m256i)(low | (low + 1) << 32));
}

static inline vreal vector_items(vreal a, vreal b, bool odd)
{
    return odd ? _mm256_unpackhi_pd(a, b) : _mm256_unpacklo_pd(a, b);
}

static inline vreal vector_from_f32(vf32 singles)
{
    return _mm256_cvtps_pd(singles);
}
#endif
