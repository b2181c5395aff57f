#include "tune/stats.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double rt_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

rt_estimate rt_median_interval(double *values, size_t count)
{
    rt_estimate estimate = {rt_median(values, count), NAN, NAN};
    /* The number of values below the true median is binomial: walk up its 2.5% tail. */
    double term = exp2(-(double)count), tail = term;
    for (size_t rank = 0; tail <= 0.025; rank++) {
        estimate.low = values[rank];
        estimate.high = values[count - 1 - rank];
        term *= (double)(count - rank) / (double)(rank + 1);
        tail += term;
    }
    return estimate;
}

rt_trimmed rt_trimmed_mean(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    size_t cut = (count + 1) / 4, kept = count - 2 * cut;
    double low = values[cut], high = values[count - 1 - cut], sum = 0, squares = 0;
    for (size_t i = cut; i < cut + kept; i++)
        sum += values[i];
    double centre = (sum + (double)cut * (low + high)) / (double)count;
    for (size_t i = 0; i < count; i++) {
        double distance = fmin(fmax(values[i], low), high) - centre;
        squares += distance * distance;
    }
    double variance = kept > 1 ? squares * (double)count / (double)(kept * (kept - 1)) : 0;
    return (rt_trimmed){sum / (double)kept, sqrt(variance)};
}

static double reach(double value, double bound)
{
    return bound > 0 ? log(bound / value) : 0;
}

rt_estimate rt_estimate_ratio(rt_estimate above, rt_estimate below)
{
    double ratio = above.value / below.value;
    double down = hypot(reach(above.value, above.low), reach(below.value, below.high));
    double up = hypot(reach(above.value, above.high), reach(below.value, below.low));
    return (rt_estimate){ratio, ratio * exp(-down), ratio * exp(up)};
}
