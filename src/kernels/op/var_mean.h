/* The variance and the mean, from centring.h's sums. In a partial, centre is the mean and total is
 * M2. */
#ifndef RT_KERNELS_OP_VAR_MEAN_H
#define RT_KERNELS_OP_VAR_MEAN_H

#include "kernels/moments.h"
#include "kernels/op/centring.h"
#include "kernels/op/welford.h"

/* The mean less the centre, and M2, of the vector at i. */
static inline pair central_moments(const rt_panel *panel, const summary *s, size_t i)
{
    vreal sum = get(s->detail + i), offset = sum * (1 / splat_count(panel->length));
    return (pair){offset, vector_fma(-offset, sum, get(s->total + i))};
}

static partial moments_partial(const rt_panel *panel, const summary *s, size_t i)
{
    wide offset = s->detail[i] / (wide)panel->length;
    partial moments = {.centre = s->centre[i], .total = s->total[i] - offset * s->detail[i]};
    add_exactly(&moments.centre, &moments.centre_low, offset);
    return moments;
}

static void moments_merge(const rt_call *call, partial *into, const partial *next)
{
    (void)call;
    merge_moments(into, next);
}

OUT_OF_LINE void var_mean_finish(const rt_call *call, size_t output, const partial *whole)
{
    if (call->moments) {
        redtune_moments piece = rt_moments_round(whole->count, whole->centre, whole->centre_low,
                                                 whole->total, whole->total_low);
        call->moments[output] = redtune_moments_merge(call->moments[output], piece);
    }
    wide freedom = (wide)whole->count - call->correction, m2 = whole->total + whole->total_low;
    if (call->out)
        store_result(call->out, output, freedom > 0 && whole->count ? m2 / freedom : NAN);
    if (call->mean)
        store_result(call->mean, output, whole->centre + whole->centre_low);
}

INLINE void var_mean_write(const rt_call *call, const rt_panel *panel, const summary *s)
{
    const size_t outputs = outputs_of(panel);
    const double freedom = (double)(int32_t)panel->length - call->correction;
    if (call->moments || !(freedom >= 0x1p-60 && freedom <= 0x1p60)) {
        for (size_t i = 0; i < outputs; i++) {
            partial whole = moments_partial(panel, s, i);
            whole.count = panel->length;
            if (!isnan(s->total[i]))
                var_mean_finish(call, panel->output + i, &whole);
        }
        return;
    }
    for (size_t i = 0; i < outputs; i += LANES) {
        pair moments = central_moments(panel, s, i);
        if (call->out)
            store_results(call->out, panel->output + i, moments.second / (real)freedom,
                          outputs_from(panel, i));
        if (call->mean)
            store_results(call->mean, panel->output + i, get(s->centre + i) + moments.first,
                          outputs_from(panel, i));
    }
}

static const op var_mean_op = {moments_summarise,
                               var_mean_write,
                               moments_partial,
                               welford,
                               moments_merge,
                               var_mean_finish,
                               NULL};

#endif
