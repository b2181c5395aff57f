/* Vector types, from the element file's REAL_BYTES and the ISA header's VECTOR_BYTES. Arithmetic,
 * comparisons and bit operations on them are the compiler's. An ISA header adds what C cannot say:
 *
 *   vector_fma(a, b, c)        a * b + c, rounded once if VECTOR_FUSES
 *   vector_max, vector_min     either one if there is a NaN
 *   vector_sqrt(a)
 *   vector_held(a)             a, in a register: gcc would load it again for each use
 *   vector_any(mask)
 *   vector_bits(mask)          a bit for each lane, the first lowest
 *   vector_permute(a, lanes)   a[lanes[i] % LANES]
 *   vector_items(a, b, odd)    in each 16-byte block, a's even (or odd) lanes and then b's
 *   vector_blocks(a, b, odd)   a's even (or odd) 16-byte blocks and then b's
 *   vector_stream(to, a)       an aligned store that may bypass the cache, until vector_fence()
 *   vector_from_f32            for double lanes
 *   vector_from_f16, vector_to_f16, vector_from_u16, vector_to_u16   for float lanes */
#ifndef RT_KERNELS_TYPES_H
#define RT_KERNELS_TYPES_H

#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if REAL_BYTES == 4
typedef float real;
typedef int32_t real_int;
typedef uint32_t real_bits;
#define REAL_LIMIT(name) FLT_##name
#else
typedef double real;
typedef int64_t real_int;
typedef uint64_t real_bits;
#define REAL_LIMIT(name) DBL_##name
#endif

enum { LANES = VECTOR_BYTES / REAL_BYTES, BLOCK_LANES = 16 / REAL_BYTES };

typedef real vreal __attribute__((vector_size(VECTOR_BYTES)));
typedef real_int vint __attribute__((vector_size(VECTOR_BYTES))); /* a mask is all ones or zeros */
typedef real_bits vbits __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t vu16 __attribute__((vector_size(LANES * 2)));
typedef float vf32 __attribute__((vector_size(LANES * 4)));

#endif
