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

PASS(place, .first = MAXIMISES, .centred = true, .bounds_itself = true)

/* A search stops halfway on average, but mispredicts when it does. */
static inline bool searches(size_t length, size_t inner)
{
    return inner == 1 && length > RT_LONGEST_UNSEARCHED;
}

/* The first place of a value that the row has, but not before `place`. */
static size_t search(const element *row, size_t length, size_t place, real value)
{
    enum { STEP = FOUR * LANES };
    for (;; place += STEP) {
        size_t from = rt_min(place, length - STEP);
        vint found[FOUR];
        UNROLLED
        for (size_t i = 0; i < FOUR; i++)
            found[i] = load(row + from + i * LANES) == value;
        if (vector_any(found[0] | found[1] | found[2] | found[3]) || from < place) {
            uint64_t bits = (uint64_t)1 << (STEP - 1); /* in case the caller changed the row */
            UNROLLED
            for (size_t i = 0; i < FOUR; i++)
                bits |= (uint64_t)vector_bits(found[i]) << i * LANES;
            return from + (size_t)__builtin_ctzll(bits);
        }
    }
}

INLINE bool argmax_summarise(const rt_call *call, const rt_panel *panel, summary *s)
{
    bool marked = extreme_summarise(call, panel, s);
    if (!searches(panel->length, panel->inner))
        fold(&place_pass, panel, s->detail, NULL, s->centre);
    return marked;
}

static partial argmax_partial(const rt_panel *panel, const summary *s, size_t i)
{
    return (partial){
        .centre = s->centre[i],
        .index = searches(panel->length, panel->inner) ? 0 : panel->length - (size_t)s->detail[i]};
}

static void argmax_finish(const rt_call *call, size_t output, const partial *whole)
{
    const rt_shape *shape = &call->problem.shape;
    int64_t index = (int64_t)whole->index;
    if (searches(shape->length, shape->inner) && !isnan(whole->centre))
        index = (int64_t)search((const element *)call->data + output * shape->length, shape->length,
                                whole->index, (real)whole->centre);
    memcpy((char *)call->out + output * sizeof index, &index, sizeof index);
}

INLINE void argmax_write(const rt_call *call, const rt_panel *panel, const summary *s)
{
    enum { INDEXES = VECTOR_BYTES / sizeof(int64_t) }; /* in a vector */
    typedef int32_t vplaces __attribute__((vector_size(LANES * sizeof(int32_t))));
    typedef int32_t vi32 __attribute__((vector_size(INDEXES * sizeof(int32_t))));
    typedef int64_t vi64 __attribute__((vector_size(VECTOR_BYTES)));
    const size_t outputs = outputs_of(panel);
    if (searches(panel->length, panel->inner)) {
        for (size_t i = 0; i < outputs; i++)
            argmax_finish(call, panel->output + i, &(partial){.centre = s->centre[i]});
        return;
    }
    for (size_t i = 0; i < outputs; i += LANES) {
        vreal places = splat_count(panel->length) - vector_max(get(s->detail + i), splat(0));
        union {
            vplaces all;
            vi32 parts[LANES / INDEXES];
        } narrow = {__builtin_convertvector(places, vplaces)};
        vi64 indexes[LANES / INDEXES];
        UNROLLED
        for (size_t part = 0; part < LANES / INDEXES; part++)
            indexes[part] = __builtin_convertvector(narrow.parts[part], vi64);
        char *to = (char *)call->out + (panel->output + i) * sizeof(int64_t);
        if (outputs_from(panel, i) < LANES) {
            store_lanes(to, indexes, sizeof(int64_t), outputs_from(panel, i));
            break;
        }
        UNROLLED
        for (size_t part = 0; part < LANES / INDEXES; part++)
            memcpy(to + part * sizeof(vi64), &indexes[part], sizeof(vi64));
    }
}

static const op argmax_op = {
    argmax_summarise, argmax_write, argmax_partial, extreme_careful, extreme_merge,
    argmax_finish,    NULL};
#define argmin_op argmax_op

#endif
