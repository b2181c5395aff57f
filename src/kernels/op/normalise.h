/* group_norm's second pass: (x - centre) * scale + shift, then each channel's weight and bias. */
#ifndef RT_KERNELS_OP_NORMALISE_H
#define RT_KERNELS_OP_NORMALISE_H

#include "kernels/op.h"

typedef struct {
    const element *in, *weight, *bias; /* the last two may be NULL */
    element *out;
    size_t channels, plane;
    vreal centre, scale, shift;
    bool streams;
} norm_row;

static inline size_t group_of(const rt_call *call, size_t row)
{
    return call->groups > 1 ? row % call->groups : 0;
}

static inline norm_row row_of(const rt_call *call, size_t row, size_t group)
{
    const rt_shape *shape = &call->problem.shape;
    size_t length = shape->length * shape->inner, channel = group * shape->length;
    return (norm_row){.in = (const element *)call->data + row * length,
                      .weight = call->weight ? (const element *)call->weight + channel : NULL,
                      .bias = call->bias ? (const element *)call->bias + channel : NULL,
                      .out = (element *)call->out + row * length,
                      .channels = shape->length,
                      .plane = shape->inner};
}

static inline real channel_value(const element *values, size_t channel, real absent)
{
    return values ? load_one(values + channel) : absent;
}

static inline vreal normalised(const norm_row *r, vreal x, vreal weight, vreal bias)
{
    return vector_fma(vector_fma(x - r->centre, r->scale, r->shift), weight, bias);
}

/* The normalised vector at i, with its channel's weight and bias or, with none given, each lane's
 * own. */
INLINE vreal normalised_at(const norm_row *r, size_t i, const pair *channel)
{
    if (channel)
        return normalised(r, load(r->in + i), channel->first, channel->second);
    return normalised(r, load(r->in + i), r->weight ? load(r->weight + i) : splat(1),
                      r->bias ? load(r->bias + i) : splat(0));
}

/* A line at a stretch's end gets both kinds of store, which is slow. */
enum { WORTH_STREAMING = (32 << 10) / sizeof(element) };

/* At least a vector. The first and the last overlap others, and are computed first because the
 * output may be the input. */
INLINE void normalise_stretch(const norm_row *r, size_t begin, size_t end, const pair *channel)
{
    enum { WORTH_ALIGNING = 16 * LANES };
    vreal head = normalised_at(r, begin, channel), tail = normalised_at(r, end - LANES, channel);
    size_t i = begin + LANES;
    if (end - begin >= WORTH_ALIGNING)
        i -= (uintptr_t)(r->out + begin) / sizeof(element) % LANES;
    if (r->streams && end - begin >= WORTH_STREAMING) {
        for (; i + LANES < end; i += LANES)
            vector_stream(r->out + i, normalised_at(r, i, channel));
    }
    for (; i + LANES < end; i += LANES)
        store_elements(r->out + i, normalised_at(r, i, channel), LANES);
    store_elements(r->out + begin, head, LANES);
    store_elements(r->out + end - LANES, tail, LANES);
}

/* Where a vector spans channels, or there is less than a vector. */
OUT_OF_LINE void normalise_ragged(norm_row r, size_t begin, size_t end)
{
    size_t channel = begin ? begin / r.plane : 0, phase = begin - channel * r.plane;
    for (size_t i = begin; i < end; i += LANES) {
        vint lanes = r.plane < LANES ? lane_quotients(phase, r.plane)
                                     : -~first_lanes(rt_min(r.plane - phase, LANES));
        vreal weight = splat(1), bias = splat(0);
        if (r.weight)
            weight = vector_permute(load_before(r.weight + channel, r.weight + r.channels), lanes);
        if (r.bias)
            bias = vector_permute(load_before(r.bias + channel, r.bias + r.channels), lanes);
        vreal x = load_before(r.in + i, r.in + end);
        store_elements(r.out + i, normalised(&r, x, weight, bias), end - i);
        for (phase += LANES; phase >= r.plane; phase -= r.plane)
            channel++;
    }
}

OUT_OF_LINE void normalise_by_channel(norm_row r, size_t begin, size_t end)
{
    for (size_t channel = begin ? begin / r.plane : 0, stop; begin < end; begin = stop, channel++) {
        stop = rt_min((channel + 1) * r.plane, end);
        pair affine = {splat(channel_value(r.weight, channel, 1)),
                       splat(channel_value(r.bias, channel, 0))};
        if (stop - begin >= LANES)
            normalise_stretch(&r, begin, stop, &affine);
        else
            normalise_ragged(r, begin, stop);
    }
}

/* For each of some rows. One whose scale is 0 is left out. */
typedef struct {
    const real *centre, *scale, *shift;
} norms;

typedef enum { UNWEIGHTED, BY_LANE, BY_CHANNEL, RAGGED } weighting;

INLINE void normalise_alike(const rt_call *shared, size_t first, size_t rows, size_t begin,
                            size_t end, norms each, weighting how)
{
    const rt_call call = *shared; /* so that stores cannot seem to change it */
    /* An output that cannot stay in cache need not be read into it first. */
    const bool streams = sizeof(element) == sizeof(real) && end - begin >= WORTH_STREAMING &&
                         (uintptr_t)call.out % sizeof(element) == 0 && rt_outgrows_cache(&call);
    for (size_t i = 0, group = group_of(&call, first); i < rows;
         i++, group = group + 1 < call.groups ? group + 1 : 0) {
        if (each.scale[i] == 0)
            continue;
        norm_row r = row_of(&call, first + i, group);
        r.centre = splat(each.centre[i]);
        r.scale = splat(each.scale[i]);
        r.shift = splat(each.shift[i]);
        r.streams = streams;
        if (how == UNWEIGHTED)
            normalise_stretch(&r, begin, end, &(pair){splat(1), splat(0)});
        else if (how == BY_LANE)
            normalise_stretch(&r, begin, end, NULL);
        else if (how == BY_CHANNEL)
            normalise_by_channel(r, begin, end);
        else
            normalise_ragged(r, begin, end);
    }
    if (streams)
        vector_fence();
}

/* Elements [begin, end) of each row. */
INLINE void normalise_inline(const rt_call *call, size_t first, size_t rows, size_t begin,
                             size_t end, norms each)
{
    const size_t plane = call->problem.shape.inner;
    if (end - begin >= LANES && !call->weight && !call->bias)
        normalise_alike(call, first, rows, begin, end, each, UNWEIGHTED);
    else if (end - begin >= LANES && plane == 1)
        normalise_alike(call, first, rows, begin, end, each, BY_LANE);
    else
        normalise_alike(call, first, rows, begin, end, each, plane < LANES ? RAGGED : BY_CHANNEL);
}

OUT_OF_LINE void normalise(const rt_call *call, size_t first, size_t rows, size_t begin, size_t end,
                           norms each)
{
    normalise_inline(call, first, rows, begin, end, each);
}

#endif
