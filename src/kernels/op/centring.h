/* Sums x - centre into detail and its square into total. That cancels unless the centre is near the
 * mean, so an output whose centre proves too far off is redone, from cache, about a better one. */
#ifndef RT_KERNELS_OP_CENTRING_H
#define RT_KERNELS_OP_CENTRING_H

#include "kernels/op/squares.h"
#include "kernels/op/sum.h"

static inline pair raw_moments_step(pair so_far, vreal x, context about)
{
    (void)about;
    x = vector_held(x);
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

/* The mean of a sample is seldom too far off. A shorter row is as quickly read twice. */
enum { SAMPLE = 64, SHORTEST_TO_GUESS = 160 };

static inline bool mostly_one_sign(const element *row)
{
    enum { SIGNS = 32, FEW = 3 };
    uint32_t negative = 0;
    UNROLLED
    for (size_t i = 0; i < SIGNS; i += LANES)
        negative |= vector_bits(load(row + i) < 0) << i;
    int count = __builtin_popcount(negative);
    return count <= FEW || count >= SIGNS - FEW;
}

static inline vreal sample_mean(const packed *k, const element *row)
{
    const context none = {splat(0), splat(0)};
    pair sums = fold_chunk(&sum_pass, row, none, plan_walk(0, LANES, 0), 0, SAMPLE / FOUR / LANES);
    return join_lanes(&sum_pass, k, sums).first * ((real)1 / SAMPLE);
}

/* Each row's centre is guessed as the row is reached, so that memory is read in order. */
FLATTENED void start_rows(const rt_panel *shared, summary *s)
{
    const rt_panel panel = *shared;
    const packed k = pack(&panel, 1);
    const element *at = panel.data;
    for (size_t row = 0; row < panel.blocks; row++, at += panel.pitch) {
        vreal centre = splat(0);
        pair sums;
        if (mostly_one_sign(at)) {
            centre = sample_mean(&k, at);
            sums = fold_block(&moments_pass, &k, at, panel.limit, centre);
        } else {
            sums = fold_block(&raw_moments_pass, &k, at, panel.limit, centre);
        }
        put(s->centre + row, centre);
        put_pair(&moments_pass, (fold_arrays){s->detail, s->total, NULL}, row, sums);
    }
}

/* A few elements seldom have a mean near 0, so they start at their mean. More start at 0, and many
 * where their first ones suggest, if that is clearly not 0. Returns whether any centre is not 0. */
INLINE bool guess_centres(const rt_panel *panel, summary *s)
{
    enum { FEW = 32, MANY = 4 * SAMPLE };
    const size_t outputs = outputs_of(panel);
    if (panel->length < FEW) {
        fold(&sum_pass, panel, s->centre, NULL, NULL);
        for (size_t i = 0; i < outputs; i += LANES)
            put(s->centre + i, get(s->centre + i) * (1 / splat_count(panel->length)));
        return true;
    }
    if (panel->length < MANY || panel->inner == 1) {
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
        vint move = off_centre(s, i, mean, 2);
        put(s->centre + i, choose(move, mean, splat(0)));
        moved |= move & present(panel, i);
    }
    return vector_any(moved);
}

STAGE bool moments_summarise(const rt_call *call, const rt_panel *panel, summary *s)
{
    /* The second move ends on the number nearest the mean, and no element is nearer than that. */
    enum { MOST_MOVES = 2 };
    (void)call;
    const size_t outputs = outputs_of(panel);
    const vreal share = 1 / splat_count(panel->length);
    const bool long_rows = form_of(panel) == RT_ANY_FORM && panel->inner == 1 &&
                           panel->length >= SHORTEST_TO_GUESS &&
                           !rt_is_one_chain(panel->length, panel->chunk, rt_packing(LANES, 1));
    const bool centred = !long_rows && guess_centres(panel, s);
    for (int moves = 0;; moves++) {
        if (centred || moves > 0)
            fold(&moments_pass, panel, s->detail, s->total, s->centre);
        else if (long_rows)
            start_rows(panel, s);
        else
            fold(&raw_moments_pass, panel, s->detail, s->total, NULL);
        vint moved = {0}, outside = {0};
        for (size_t i = 0; i < outputs; i += LANES) {
            vreal centre = get(s->centre + i), offset = get(s->detail + i) * share;
            vint move = off_centre(s, i, offset, 4), exists = present(panel, i);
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

#endif
