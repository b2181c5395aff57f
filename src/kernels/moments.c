#include "kernels/moments.h"

typedef long double wide;
typedef struct {
    wide total, total_low, centre, centre_low;
    uint64_t count;
} partial;

#include "kernels/op/chan.h"

static double low_part(double rounded, wide high, wide low)
{
    return isfinite(rounded) ? (double)((high - rounded) + low) : 0;
}

redtune_moments rt_moments_round(uint64_t count, wide mean, wide mean_low, wide m2, wide m2_low)
{
    redtune_moments state = {.count = count,
                             .mean = (double)(mean + mean_low),
                             .m2 = (double)(isfinite(m2) ? m2 + m2_low : m2)};
    state.mean_low = low_part(state.mean, mean, mean_low);
    state.m2_low = low_part(state.m2, m2, m2_low);
    return state;
}

static partial widen(redtune_moments state)
{
    return (partial){state.m2, state.m2_low, state.mean, state.mean_low, state.count};
}

redtune_moments redtune_moments_merge(redtune_moments a, redtune_moments b)
{
    if (b.count == 0 || a.count == 0)
        return b.count == 0 ? a : b;
    partial larger = widen(a.count >= b.count ? a : b), smaller = widen(a.count >= b.count ? b : a);
    merge_moments(&larger, &smaller);
    return rt_moments_round(a.count + b.count, larger.centre, larger.centre_low, larger.total,
                            larger.total_low);
}

double redtune_moments_variance(redtune_moments state, double correction)
{
    double freedom = (double)state.count - correction;
    return freedom > 0 && state.count ? state.m2 / freedom : NAN;
}
