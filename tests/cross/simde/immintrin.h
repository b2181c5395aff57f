/* Stands in for the compiler's header, so that AVX-512 code runs on an AVX2 machine. */
#ifndef RT_TESTS_CROSS_IMMINTRIN_H
#define RT_TESTS_CROSS_IMMINTRIN_H

#include_next <immintrin.h>

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

/* SIMDe 0.7.4 lacks these. Each is its AVX2 twin on both halves. */
#define ON_HALVES(result, half_result, half_argument, twin, a, ...)                                \
    __extension__({                                                                                \
        union {                                                                                    \
            __typeof__(a) whole;                                                                   \
            half_argument halves[2];                                                               \
        } in = {a};                                                                                \
        union {                                                                                    \
            half_result halves[2];                                                                 \
            result whole;                                                                          \
        } out = {{twin(in.halves[0] __VA_ARGS__), twin(in.halves[1] __VA_ARGS__)}};                \
        out.whole;                                                                                 \
    })
#define AND_ROUNDING , _MM_FROUND_TO_NEAREST_INT
#undef _mm512_cvtps_ph
#define _mm512_cvtph_ps(a) ON_HALVES(__m512, __m256, __m128i, _mm256_cvtph_ps, a)
#define _mm512_cvtps_ph(a, rounding)                                                               \
    ON_HALVES(__m256i, __m128i, __m256, _mm256_cvtps_ph, a, AND_ROUNDING)
#define _mm512_cvtps_pd(a) ON_HALVES(__m512d, __m256d, __m128, _mm256_cvtps_pd, a)
#define _mm512_cvtepu16_epi32(a) ON_HALVES(__m512i, __m256i, __m128i, _mm256_cvtepu16_epi32, a)
#undef _mm512_shuffle_f32x4
#define _mm512_shuffle_f32x4 simde_mm512_shuffle_f32x4
#define _mm512_stream_ps simde_mm512_store_ps

#endif
