/* The vocabulary of types.h for AVX-512 F, DQ, BW and VL. */
#define ISA avx512
#define VECTOR_BYTES 64
#define VECTOR_FUSES 1

#include "kernels/types.h"

#include <immintrin.h>

#if REAL_BYTES == 4
#define PACKED(name) _mm512_##name##_ps
#else
#define PACKED(name) _mm512_##name##_pd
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
#ifdef __AVX512F__ /* and not its emulation */
    __asm__("" : "+v"(a));
#endif
    return a;
}

static inline unsigned vector_bits(vint mask)
{
#if REAL_BYTES == 4
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask);
#else
    return _mm512_test_epi64_mask((__m512i)mask, (__m512i)mask);
#endif
}

static inline bool vector_any(vint mask)
{
    return vector_bits(mask) != 0;
}

static inline vreal vector_permute(vreal a, vint lanes)
{
    return PACKED(permutexvar)((__m512i)lanes, a);
}

static inline vreal vector_blocks(vreal a, vreal b, bool odd)
{
    return (vreal)(odd ? _mm512_shuffle_f32x4((__m512)a, (__m512)b, 0xdd)
                       : _mm512_shuffle_f32x4((__m512)a, (__m512)b, 0x88));
}

static inline void vector_stream(void *to, vreal a)
{
    _mm512_stream_ps(to, (__m512)a);
}

static inline void vector_fence(void)
{
    _mm_sfence();
}

#if REAL_BYTES == 4
static inline vreal vector_items(vreal a, vreal b, bool odd)
{
    return odd ? _mm512_shuffle_ps(a, b, 0xdd) : _mm512_shuffle_ps(a, b, 0x88);
}

static inline vreal vector_from_f16(vu16 halves)
{
    return _mm512_cvtph_ps((__m256i)halves);
}

static inline vu16 vector_to_f16(vreal a)
{
    return (vu16)_mm512_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT);
}

static inline vu16 vector_to_u16(vbits small)
{
    return __builtin_convertvector(small, vu16);
}

static inline vbits vector_from_u16(vu16 halves)
{
    return (vbits)_mm512_cvtepu16_epi32((__m256i)halves);
}
#else
static inline vreal vector_items(vreal a, vreal b, bool odd)
{
    return odd ? _mm512_unpackhi_pd(a, b) : _mm512_unpacklo_pd(a, b);
}

static inline vreal vector_from_f32(vf32 singles)
{
    return _mm512_cvtps_pd(singles);
}
#endif
