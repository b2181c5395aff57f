/* Seeded inputs, each hard on a reduction in its own way. */
#ifndef RT_TUNE_DATA_H
#define RT_TUNE_DATA_H

#include "base/half.h"
#include "kernels/ops.h"

#include <string.h>

typedef enum {
    RT_DATA_NORMAL,      /* bell-shaped, with mean 0 and variance 1 */
    RT_DATA_OFFSET,      /* the same, far from 0: squares cancel */
    RT_DATA_CONSTANT,    /* every rounding goes the same way, and the variance must be 0 */
    RT_DATA_FEW_VALUES,  /* roundings repeat, and extremes tie */
    RT_DATA_RAMP,        /* the mean moves along the row */
    RT_DATA_OUTLIERS,    /* rare huge values, one of them first, where a kernel takes its shift */
    RT_DATA_HEAVY_TAILS, /* magnitudes over many binades */
    RT_DATA_ABSORPTION,  /* one large term, then terms just under half its ulp */
    RT_DATA_COUNT
} rt_data_kind;

/* Such as "large offset". */
const char *rt_data_name(rt_data_kind kind);

/* Writes the problem's input; every value is finite. The values do not depend on threads, each of
 * which is the first to touch one even, contiguous share. */
void rt_data_fill(void *data, const rt_problem *problem, rt_data_kind kind, uint64_t seed,
                  int threads);

/* Element `index` of an array of any alignment. */
static inline double rt_data_get(const void *data, redtune_dtype dtype, size_t index)
{
    const char *bytes = data;
    if (dtype == REDTUNE_F32) {
        float value;
        memcpy(&value, bytes + index * sizeof value, sizeof value);
        return value;
    }
    if (dtype == REDTUNE_F64) {
        double value;
        memcpy(&value, bytes + index * sizeof value, sizeof value);
        return value;
    }
    uint16_t half;
    memcpy(&half, bytes + index * sizeof half, sizeof half);
    return dtype == REDTUNE_F16 ? rt_f16_to_float(half) : rt_bf16_to_float(half);
}

static inline void rt_data_set(void *data, redtune_dtype dtype, size_t index, double value)
{
    char *bytes = data;
    float single = (float)value;
    if (dtype == REDTUNE_F32) {
        memcpy(bytes + index * sizeof single, &single, sizeof single);
    } else if (dtype == REDTUNE_F64) {
        memcpy(bytes + index * sizeof value, &value, sizeof value);
    } else {
        uint16_t half = dtype == REDTUNE_F16 ? rt_float_to_f16(single) : rt_float_to_bf16(single);
        memcpy(bytes + index * sizeof half, &half, sizeof half);
    }
}

#endif
