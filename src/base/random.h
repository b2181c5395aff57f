/* SplitMix64: a seeded generator whose whole state is one word, so streams are cheap to fork. */
#ifndef RT_BASE_RANDOM_H
#define RT_BASE_RANDOM_H

#include <stdint.h>

static inline uint64_t rt_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* Uniform in [0, 1). */
static inline double rt_random_unit(uint64_t *state)
{
    return (double)(rt_random(state) >> 11) * 0x1p-53;
}

#endif
