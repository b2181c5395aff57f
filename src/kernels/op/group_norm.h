/* The moments of each row as var_mean takes them, then a second pass that normalises the row. */
#ifndef RT_KERNELS_OP_GROUP_NORM_H
#define RT_KERNELS_OP_GROUP_NORM_H

#include "kernels/op/var_mean.h"

/* One row, and how to normalise it: (x - centre) * scale + shift. */
typedef struct {
    const element *in, *weight, *bias; /* the last two may be NULL */
    element *out;
    size_t channels, plane;
    real centre, scale, shift;
    bool streams;
} norm_row;

static inline norm_row row_of(const rt_call *call, size_t row, size_t group)
{
    const rt_shape *shape = &call->problem.shape;
    size_t length = shape->length * shape->inner, channel = group * shape->length;
    /* An output that cannot stay in cache need not be read into it first. */
    bool streams = sizeof(element) == sizeof(real) && call->out != call->data &&
                   (uintptr_t)call->out % sizeof(element) == 0 && call->cache_bytes &&
                   shape->outer * length * sizeof(element) > call->cache_bytes;
    return (norm_row){.in = (const element *)call->data + row * length,
                      .weight = call->weight ? (const element *)call->weight + channel : NULL,
                      .bias = call->bias ? (const element *)call->bias + channel : NULL,
                      .out = (element *)call->out + row * length,
                      .channels = shape->length,
                      .plane = shape->inner,
                      .streams = streams};
}

static inline size_t group_of(const rt_call *call, size_t row)
{
    return call->groups > 1 ? row % call->groups : 0;
}

static inline real channel_value(const element *values, size_t channel, real absent)
{
    return values ? load_one(values + channel) : absent;
}

static inline vreal normalised(const norm_row *r, vreal x, vreal weight, vreal bias)
{
    return vector_fma(vector_fma(x - r->centre, splat(r->scale), splat(r->shift)), weight, bias);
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

/* At least a vector. Aligned stores lie between two that overlap them; those two are computed first
 * because the output may be the input. */
INLINE void normalise_stretch(const norm_row *r, size_t begin, size_t end, const pair *channel)
{
    enum { LONG_ENOUGH_TO_STREAM = 2048 / sizeof(element) };
    vreal head = normalised_at(r, begin, channel), tail = normalised_at(r, end - LANES, channel);
    size_t i = begin + LANES - (uintptr_t)(r->out + begin) / sizeof(element) % LANES;
    if (r->streams && end - begin >= LONG_ENOUGH_TO_STREAM) {
        for (; i + LANES < end; i += LANES)
            vector_stream(r->out + i, normalised_at(r, i, channel));
    }
    for (; i + LANES < end; i += LANES)
        store_elements(r->out + i, normalised_at(r, i, channel), LANES);
    store_elements(r->out + begin, head, LANES);
    store_elements(r->out + end - LANES, tail, LANES);
}

/* Where a vector spans channels, or there is less than a vector. */
OUT_OF_LINE void normalise_ragged(const norm_row *r, size_t begin, size_t end)
{
    size_t plane = r->plane, channel = begin / plane, phase = begin % plane;
    for (size_t i = begin; i < end; i += LANES) {
        vint lanes = plane < LANES ? lane_quotients(phase, plane)
                                   : -~first_lanes(rt_min(plane - phase, LANES));
        vreal weight = splat(1), bias = splat(0);
        if (r->weight)
            weight = load_before(r->weight + channel, r->weight + r->channels);
        if (r->bias)
            bias = load_before(r->bias + channel, r->bias + r->channels);
        vreal x = load_before(r->in + i, r->in + end);
        store_elements(r->out + i,
                       normalised(r, x, vector_permute(weight, lanes), vector_permute(bias, lanes)),
                       end - i);
        for (phase += LANES; phase >= plane; phase -= plane)
            channel++;
    }
}

OUT_OF_LINE void normalise(const norm_row *shared, size_t begin, size_t end)
{
    const norm_row r = *shared; /* so that stores cannot seem to change it */
    if (end - begin >= LANES && !r.weight && !r.bias) {
        normalise_stretch(&r, begin, end, &(pair){splat(1), splat(0)});
    } else if (end - begin >= LANES && r.plane == 1) {
        normalise_stretch(&r, begin, end, NULL);
    } else if (r.plane < LANES) {
        normalise_ragged(shared, begin, end);
    } else {
        for (size_t channel = begin ? begin / r.plane : 0, stop; begin < end;
             begin = stop, channel++) {
            stop = rt_min((channel + 1) * r.plane, end);
            pair affine = {splat(channel_value(r.weight, channel, 1)),
                           splat(channel_value(r.bias, channel, 0))};
            if (stop - begin >= LANES)
                normalise_stretch(&r, begin, stop, &affine);
            else
                normalise_ragged(shared, begin, stop);
        }
    }
}

/* Outside this range of variance + eps, working precision could overflow or underflow. */
#define SMALLEST_SPREAD 0x1p-100F
#define LARGEST_SPREAD 0x1p100F

OUT_OF_LINE void normalise_part(const rt_call *call, size_t row, const partial *whole, size_t begin,
                                size_t end)
{
    norm_row r = row_of(call, row, group_of(call, row));
    wide spread = (whole->total + whole->total_low) / (wide)whole->count + call->eps;
    wide scale = 1 / WIDE(sqrt)(spread);
    if (spread >= SMALLEST_SPREAD && spread <= LARGEST_SPREAD) {
        /* Subtracting a centre that is near 0 would only add a rounding. */
        r.centre = WIDE(fabs)(whole->centre) * scale < 0.5 ? 0 : (real)whole->centre;
        r.scale = (real)scale;
        r.shift = (real)(((r.centre - whole->centre) - whole->centre_low) * scale);
        normalise(&r, begin, end);
        if (r.streams)
            vector_fence();
        return;
    }
    for (size_t i = begin; i < end; i++) {
        wide normal = (load_one(r.in + i) - whole->centre - whole->centre_low) * scale;
        wide value = normal * channel_value(r.weight, i / r.plane, 1) +
                     channel_value(r.bias, i / r.plane, 0);
        store_elements(r.out + i, splat((real)value), 1);
    }
}

static void group_norm_finish(const rt_call *call, size_t output, const partial *whole)
{
    normalise_part(call, output, whole, 0, whole->count);
}

static void group_norm_map(const rt_call *call, const rt_panel *panel, const partial *whole)
{
    normalise_part(call, panel->output, whole, panel->start, panel->start + panel->length);
}

static void group_norm_write(const rt_call *call, const rt_panel *panel, const summary *s)
{
    size_t group = group_of(call, panel->output);
    bool streamed = false;
    for (size_t i = 0; i < panel->blocks; i += LANES) {
        pair moments = central_moments(panel, s, i);
        vreal spread = moments.second / splat_count(panel->length) + (real)call->eps;
        vreal scale = 1 / vector_sqrt(spread), shift = -moments.first * scale;
        for (size_t lane = 0; lane < rt_min(LANES, panel->blocks - i); lane++) {
            norm_row r = row_of(call, panel->output + i + lane, group);
            group = group + 1 < call->groups ? group + 1 : 0;
            if (spread[lane] >= SMALLEST_SPREAD && spread[lane] <= LARGEST_SPREAD) {
                r.centre = s->centre[i + lane];
                r.scale = scale[lane];
                r.shift = shift[lane];
                normalise(&r, 0, panel->length);
                streamed = r.streams;
            } else if (!isnan(s->total[i + lane])) {
                partial whole = moments_partial(panel, s, i + lane);
                whole.count = panel->length;
                group_norm_finish(call, panel->output + i + lane, &whole);
            }
        }
    }
    if (streamed)
        vector_fence();
}

static const op group_norm_op = {moments_summarise, group_norm_write,  moments_partial, welford,
                                 moments_merge,     group_norm_finish, group_norm_map};

#endif
