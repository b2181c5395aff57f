/* Loads, stores and lane-wise helpers, for any ISA and element type. The element file supplies
 * velement, the LANES elements behind a vreal, with widen and narrow between the two. */
#ifndef RT_KERNELS_VECTOR_H
#define RT_KERNELS_VECTOR_H

#include "base/util.h"

#include <math.h>

/* Under a sanitizer or an emulation, forcing all this inline would take minutes to compile. */
#ifdef RT_QUICK_BUILD
#define INLINE static inline
#define FLATTENED static __attribute__((noinline))
#define UNROLLED
#else
#define INLINE static inline __attribute__((always_inline))
#define FLATTENED static __attribute__((flatten, noinline))
#define UNROLLED _Pragma("GCC unroll 16")
#endif
#define OUT_OF_LINE static __attribute__((noinline))

/* Bytes, because a caller's pointer may have any alignment. */
typedef struct {
    unsigned char bytes[sizeof(velement) / LANES];
} element;

/* No square of an element overflows or underflows in wide, and it has bits to spare. */
#if RESULT_BYTES == 4
typedef float result;
typedef double wide;
#define WIDE_EPSILON DBL_EPSILON
#define WIDE(function) function
#else
typedef double result;
typedef long double wide;
#define WIDE_EPSILON LDBL_EPSILON
#define WIDE(function) function##l
#endif
typedef result vresult __attribute__((vector_size(LANES * RESULT_BYTES)));

static inline vreal splat(real value)
{
    return value - (vreal){0};
}

static inline vint lane_numbers(void)
{
    static const real_int numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    vint lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    return lanes;
}

/* A whole number under 2^31. */
static inline vreal splat_count(size_t count)
{
    return splat((real)(int32_t)count);
}

static inline vint first_lanes(size_t count)
{
    return lane_numbers() < (real_int)count;
}

/* (lane + phase) / divisor, for small numbers. */
static inline vint lane_quotients(size_t phase, size_t divisor)
{
    vreal lanes = __builtin_convertvector(lane_numbers(), vreal) + splat_count(phase) + (real)0.5;
    return __builtin_convertvector(lanes * (1 / (real)(int32_t)divisor), vint);
}

/* Exchanges lanes that are `distance` apart, a constant power of two. */
INLINE vreal swap_lanes(vreal values, unsigned distance)
{
    vreal swapped = values;
    UNROLLED
    for (unsigned i = 0; i < LANES; i++)
        swapped[i] = values[i ^ distance];
    return swapped;
}

static inline vreal choose(vint mask, vreal chosen, vreal otherwise)
{
    return (vreal)((mask & (vint)chosen) | (~mask & (vint)otherwise));
}

static inline vreal magnitude(vreal values)
{
    return (vreal)((vbits)values & ((real_bits)-1 >> 1));
}

static inline vint is_nan(vreal values)
{
    return ~(values <= INFINITY);
}

static inline vint not_finite(vreal values)
{
    return ~(magnitude(values) <= REAL_LIMIT(MAX));
}

static inline vreal get(const real *from)
{
    vreal values;
    memcpy(&values, from, sizeof values);
    return values;
}

static inline void put(real *to, vreal values)
{
    memcpy(to, &values, sizeof values);
}

/* Copies fewer than LANES units with no call, which would make a loop spill its vectors. */
INLINE void copy_few(void *to, const void *from, size_t bytes, size_t unit)
{
    size_t done = 0;
    UNROLLED
    for (size_t size = unit * LANES / 2; size >= unit; size /= 2) {
        if (bytes & size) {
            memcpy((char *)to + done, (const char *)from + done, size);
            done += size;
        }
    }
}

static inline vreal load(const element *from)
{
    velement elements;
    memcpy(&elements, from, sizeof elements);
    return widen(elements);
}

/* Lanes at or past the limit are 0. */
static inline vreal load_before(const element *from, const element *limit)
{
    size_t bytes = (size_t)((const char *)limit - (const char *)from);
    if (__builtin_expect(bytes >= sizeof(velement), 1))
        return load(from);
    velement elements = {0};
    copy_few(&elements, from, bytes, sizeof(element));
    return widen(elements);
}

static inline real load_one(const element *from)
{
    __typeof__((velement){0}[0]) one;
    memcpy(&one, from, sizeof one);
    return widen((velement){one})[0];
}

/* Stores the first `count` of a vector's lanes, or all if count is more. */
INLINE void store_lanes(void *to, const void *lanes, size_t lane_size, size_t count)
{
    if (count >= LANES)
        memcpy(to, lanes, lane_size * LANES);
    else
        copy_few(to, lanes, lane_size * count, lane_size);
}

static inline void store_elements(element *to, vreal values, size_t count)
{
    velement elements = narrow(values);
    store_lanes(to, &elements, sizeof(element), count);
}

static inline void store_results(void *array, size_t index, vreal values, size_t count)
{
    vresult results = __builtin_convertvector(values, vresult);
    store_lanes((char *)array + index * sizeof(result), &results, sizeof(result), count);
}

static inline void store_result(void *array, size_t index, wide value)
{
    result rounded = (result)value;
    memcpy((char *)array + index * sizeof rounded, &rounded, sizeof rounded);
}

#endif
