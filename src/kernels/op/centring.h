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
enum { SAMPLE = 64, SHORTEST_TO_GUESS = 160, SIGNS = 32 };

/* How many of the first SIGNS elements are above 0, or with a sign of -1 below it. */
static inline int count_signs(const element *row, real sign)
{
    uint32_t found = 0;
    UNROLLED
    for (size_t i = 0; i < SIGNS; i += LANES)
        found |= vector_bits(sign > 0 ? load(row + i) > 0 : load(row + i) < 0) << i;
    return __builtin_popcount(found);
}

static inline bool mostly_one_sign(const element *row)
{
    enum { EXCEPTIONS = 3 };
    int negative = count_signs(row, -1);
    return negative <= EXCEPTIONS || negative >= SIGNS - EXCEPTIONS;
}

static inline vreal sample_mean(const packed *k, const element *row)
{
    const context none = {splat(0), splat(0)};
    pair sums = fold_chunk(&sum_pass, row, none, plan_walk(0, LANES, 0), 0, SAMPLE / FOUR / LANES);
    return join_lanes(&sum_pass, k, sums).first * ((real)1 / SAMPLE);
}

/* Each row's centre is guessed as the row is reached, so that memory is read in order. */
FLATTENED void start_rows(rt_panel panel, summary *s)
{
    panel.form = RT_ANY_FORM;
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

/* Where outputs start. A few elements seldom have a mean near 0, so they start at their mean. More
 * start at 0, and many where their first ones suggest, if that is clearly not 0. */
typedef enum { AT_MEAN, AT_ZERO, BY_COLUMN_SAMPLE, BY_ROW_SAMPLE } start;

INLINE start start_of(const rt_panel *panel)
{
    enum { FEW = SIGNS, MANY = 4 * SAMPLE };
    if (panel->length < FEW)
        return AT_MEAN;
    if (panel->inner > 1)
        return panel->length < MANY ? AT_ZERO : BY_COLUMN_SAMPLE;
    bool is_short = panel->form != RT_ANY_FORM ||
                    rt_is_short(panel->length, panel->chunk, rt_packing(LANES, 1));
    return is_short || panel->length < SHORTEST_TO_GUESS ? AT_ZERO : BY_ROW_SAMPLE;
}

/* Returns whether any centre is not 0. */
INLINE bool place_centres(const rt_panel *panel, summary *s, start where)
{
    const size_t outputs = outputs_of(panel);
    if (where == AT_MEAN) {
        fold(&sum_pass, panel, s->centre, NULL, NULL);
        for (size_t i = 0; i < outputs; i += LANES)
            put(s->centre + i, get(s->centre + i) * (1 / splat_count(panel->length)));
        return true;
    }
    if (where == AT_ZERO) {
        for (size_t i = 0; i < outputs; i += LANES)
            put(s->centre + i, vector_held(splat(0))); /* or the loop becomes a call to memset */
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

/* Whether every output, had it started at 0, would surely have moved to where it is now. */
INLINE bool all_far_from_zero(const rt_panel *panel, const summary *s)
{
    vint near = {0};
    for (size_t i = 0, outputs = outputs_of(panel); i < outputs; i += LANES) {
        vreal square = get(s->centre + i) * get(s->centre + i);
        vint far = (square * (splat_count(panel->length) * (real)3.9) > get(s->total + i)) &
                   (square > 0x1p-80F) & (square < 0x1p80F);
        near |= ~far & present(panel, i);
    }
    return !vector_any(near);
}

/* Moves the centres that are too far off, unless that is over. Returns whether there were any. */
INLINE bool move_centres(const rt_panel *panel, summary *s, int moves, vint *outside)
{
    /* The second move ends on the number nearest the mean, and no element is nearer than that. */
    enum { MOST_MOVES = 2 };
    const vreal share = 1 / splat_count(panel->length);
    vint moved = {0};
    for (size_t i = 0, outputs = outputs_of(panel); i < outputs; i += LANES) {
        vreal centre = get(s->centre + i), offset = get(s->detail + i) * share;
        vint move = off_centre(s, i, offset, 4);
        /* A guess much larger than the mean would lend the mean its own roundings. */
        if (moves == 0)
            move |= magnitude(centre) > (real)1.5 * magnitude(centre + offset);
        if (moves < MOST_MOVES)
            put(s->centre + i, choose(move, centre + offset, centre));
        moved |= move & present(panel, i);
        *outside |= ~squares_in_range(get(s->total + i)) & present(panel, i);
    }
    return moves < MOST_MOVES && vector_any(moved);
}

INLINE bool moments_summarise(const rt_call *call, const rt_panel *panel, summary *s)
{
    (void)call;
    const start where = start_of(panel);
    /* Outputs that will all move from 0 get to the same bits sooner by starting at their means. */
    bool hunch = where == AT_ZERO && panel->form != RT_SHORT_ROW &&
                 (count_signs(panel->data, 1) == SIGNS || count_signs(panel->data, -1) == SIGNS);
    bool centred = where != BY_ROW_SAMPLE && place_centres(panel, s, hunch ? AT_MEAN : where);
    for (int moves = hunch;; hunch = false) {
        if (centred || moves > 0)
            fold(&moments_pass, panel, s->detail, s->total, s->centre);
        else if (where == BY_ROW_SAMPLE)
            start_rows(*panel, s);
        else
            fold(&raw_moments_pass, panel, s->detail, s->total, NULL);
        vint outside = {0};
        if (hunch && !all_far_from_zero(panel, s)) {
            centred = place_centres(panel, s, AT_ZERO);
            moves = 0;
        } else if (!move_centres(panel, s, moves++, &outside)) {
            return vector_any(outside) && mark_lost_squares(panel, s, s->centre);
        }
    }
}

#endif
