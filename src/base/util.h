/* Small arithmetic that C lacks. */
#ifndef RT_BASE_UTIL_H
#define RT_BASE_UTIL_H

#include <stddef.h>

#define RT_COUNT(array) (sizeof(array) / sizeof((array)[0]))
/* -1, 0 or 1, for qsort. */
#define RT_ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define RT_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

static inline size_t rt_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t rt_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t rt_ceil_div(size_t a, size_t b)
{
    return a / b + (a % b != 0);
}

static inline size_t rt_round_up(size_t a, size_t multiple)
{
    return rt_ceil_div(a, multiple) * multiple;
}

/* Where the share-th of `shares` even, contiguous shares of count begins. */
static inline size_t rt_share_start(size_t count, size_t shares, size_t share)
{
    return share * (count / shares) + rt_min(share, count % shares);
}

#endif
