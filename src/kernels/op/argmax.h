/* argmin and argmax: the extreme, then its first place. For columns and short rows a second pass
 * leaves in detail the countdown to that place. A longer row is searched only at the end, and only
 * in the piece that won. */
#ifndef RT_KERNELS_OP_ARGMAX_H
#define RT_KERNELS_OP_ARGMAX_H

#include "kernels/op/extreme.h"

static inline pair place_step(pair so_far, vreal x, context about)
{
    so_far.first = vector_max(so_far.first, (vreal)((x == about.centre) & (vint)about.countdown));
    return so_far;
}

PASS(place, .first = MAXIMISES, .centred = true)

/* A search stops halfway on average, but mispredicts when it does. */
static inline bool searches(const rt_panel *panel)
{
    return panel->inner == 1 && panel->length > (size_t)32 * LANES;
}

/* The first place of a value that the row has at or after `place`. */
static size_t search(const element *row, size_t length, size_t place, real value)
{
    for (; place + (size_t)FOUR * LANES <= length; place += (size_t)FOUR * LANES) {
        vint found = {0};
        UNROLLED
        for (size_t i = 0; i < FOUR; i++)
            found |= load(row + place + i * LANES) == value;
        if (vector_any(found))
            break;
    }
    while (place + LANES <= length && !vector_any(load(row + place) == value))
        place += LANES;
    while (place + 1 < length && load_one(row + place) != value)
        place++;
    return place;
}

static bool argmax_summarise(const rt_call *call, const rt_panel *panel, summary *s)
{
    bool marked = extreme_summarise(call, panel, s);
    if (!searches(panel))
        fold(&place_pass, panel, s->detail, NULL, s->centre);
    return marked;
}

static partial argmax_partial(const rt_panel *panel, const summary *s, size_t i)
{
    return (partial){.centre = s->centre[i],
                     .index = searches(panel) ? 0 : panel->length - (size_t)s->detail[i]};
}

static void argmax_finish(const rt_call *call, size_t output, const partial *whole)
{
    const rt_shape *shape = &call->problem.shape;
    int64_t index = (int64_t)whole->index;
    if (shape->inner == 1 && !isnan(whole->centre))
        index = (int64_t)search((const element *)call->data + output * shape->length, shape->length,
                                whole->index, (real)whole->centre);
    memcpy((char *)call->out + output * sizeof index, &index, sizeof index);
}

static void argmax_write(const rt_call *call, const rt_panel *panel, const summary *s)
{
    typedef int32_t vi32 __attribute__((vector_size(LANES * sizeof(int32_t))));
    typedef int64_t vi64 __attribute__((vector_size(LANES * sizeof(int64_t))));
    const size_t outputs = outputs_of(panel);
    if (searches(panel)) {
        for (size_t i = 0; i < outputs; i++)
            argmax_finish(call, panel->output + i, &(partial){.centre = s->centre[i]});
        return;
    }
    for (size_t i = 0; i < outputs; i += LANES) {
        vreal places = splat_count(panel->length) - vector_max(get(s->detail + i), splat(0));
        vi64 indexes = __builtin_convertvector(__builtin_convertvector(places, vi32), vi64);
        store_lanes((char *)call->out + (panel->output + i) * sizeof(int64_t), &indexes,
                    sizeof(int64_t), outputs - i);
    }
}

static const op argmax_op = {
    argmax_summarise, argmax_write, argmax_partial, extreme_careful, extreme_merge,
    argmax_finish,    NULL};
#define argmin_op argmax_op

#endif
