/* Estimates that a few wild samples cannot move. Each sorts its values, of which there is at least
 * one. */
#ifndef RT_TUNE_STATS_H
#define RT_TUNE_STATS_H

#include "tune/tune.h"

/* No distribution-free 95% interval exists for fewer. */
enum { RT_MIN_SAMPLES = 6 };

double rt_median(double *values, size_t count);

/* The median, between the order statistics that hold the true one at least 95% of the time,
 * whatever the distribution. Below RT_MIN_SAMPLES the bounds are NaN. */
rt_estimate rt_median_interval(double *values, size_t count);

typedef struct {
    double mean;
    double deviation; /* over the root of the count, the mean's standard error */
} rt_trimmed;

/* The mean of the middle half, with Tukey and McLaughlin's winsorised deviation. */
rt_trimmed rt_trimmed_mean(double *values, size_t count);

/* The ratio of two independent estimates. A bound that is 0 or NaN counts as the value. */
rt_estimate rt_estimate_ratio(rt_estimate above, rt_estimate below);

#endif
