/* Sums x - centre into detail and its square into total. That cancels unless the centre is near the
 * mean, so an output whose centre proves too far off is redone, from cache, about a better one. */
#ifndef RT_KERNELS_OP_VAR_MEAN_H
#define RT_KERNELS_OP_VAR_MEAN_H

#include "kernels/moments.h"
#include "kernels/op/squares.h"
#include "kernels/op/welford.h"

static inline pair raw_moments_step(pair so_far, vreal x, context about)
{
    (void)about;
    return (pair){so_far.first + x, vector_fma(x, x, so_far.second)};
}

static inline pair moments_step(pair so_far, vreal x, context about)
{
    return raw_moments_step(so_far, x - about.centre, about);
}

PASS(moments, .first = ADDS, .paired = true, .centred = true)

/* The same bits as moments_pass with every centre 0, for two thirds of the work. */
PASS(raw_moments, .first = ADDS, .paired = true)

/* Whether the mean's squared distance from the centre is over 1 / parts of the variance. */
static inline vint off_centre(const summary *s, size_t i, vreal offset, real parts)
{
    return (parts + 1) * offset * get(s->detail + i) > get(s->total + i);
}

/* A few elements seldom have a mean near 0, so they start at their mean. More start at 0, and many
 * where their first ones suggest. Returns whether any centre is not 0. */
static bool guess_centres(const rt_panel *panel, summary *s)
{
    enum { FEW = 40, SAMPLE = 64, MANY = 4 * SAMPLE };
    const size_t outputs = outputs_of(panel);
    if (panel->length < FEW) {
        fold(&sum_pass, panel, s->centre, NULL, NULL);
        for (size_t i = 0; i < outputs; i += LANES)
            put(s->centre + i, get(s->centre + i) * (1 / splat_count(panel->length)));
        return true;
    }
    if (panel->length < MANY) {
        for (size_t i = 0; i < outputs; i += LANES)
            put(s->centre + i, splat(0));
        return false;
    }
    rt_panel sample = *panel;
    sample.length = SAMPLE;
    fold(&raw_moments_pass, &sample, s->detail, s->total, NULL);
    vint moved = {0};
    for (size_t i = 0; i < outputs; i += LANES) {
        vreal mean = get(s->detail + i) * ((real)1 / SAMPLE);
        vint move = off_centre(s, i, mean, 6);
        put(s->centre + i, choose(move, mean, splat(0)));
        moved |= move & first_lanes(outputs - i);
    }
    return vector_any(moved);
}

static bool moments_summarise(const rt_call *call, const rt_panel *panel, summary *s)
{
    /* The second move ends on the number nearest the mean, and no element is nearer than that. */
    enum { MOST_MOVES = 2 };
    (void)call;
    const size_t outputs = outputs_of(panel);
    const vreal share = 1 / splat_count(panel->length);
    const bool centred = guess_centres(panel, s);
    for (int moves = 0;; moves++) {
        if (centred || moves > 0)
            fold(&moments_pass, panel, s->detail, s->total, s->centre);
        else
            fold(&raw_moments_pass, panel, s->detail, s->total, NULL);
        vint moved = {0}, outside = {0};
        for (size_t i = 0; i < outputs; i += LANES) {
            vreal centre = get(s->centre + i), offset = get(s->detail + i) * share;
            vint move = off_centre(s, i, offset, 4), exists = first_lanes(outputs - i);
            /* A guess much larger than the mean would lend the mean its own roundings. */
            if (moves == 0)
                move |= magnitude(centre) > (real)1.5 * magnitude(centre + offset);
            if (moves < MOST_MOVES)
                put(s->centre + i, choose(move, centre + offset, centre));
            moved |= move & exists;
            outside |= ~squares_in_range(get(s->total + i)) & exists;
        }
        if (moves == MOST_MOVES || !vector_any(moved))
            return vector_any(outside) && mark_lost_squares(panel, s, s->centre);
    }
}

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

static void var_mean_write(const rt_call *call, const rt_panel *panel, const summary *s)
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
                          outputs - i);
        if (call->mean)
            store_results(call->mean, panel->output + i, get(s->centre + i) + moments.first,
                          outputs - i);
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
