#ifndef RT_KERNELS_MOMENTS_H
#define RT_KERNELS_MOMENTS_H

#include <redtune.h>

/* The public state nearest to a mean and an M2 that each come in two parts. */
redtune_moments rt_moments_round(uint64_t count, long double mean, long double mean_low,
                                 long double m2, long double m2_low);

#endif
