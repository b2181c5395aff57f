/* The moments of each row as var_mean takes them, then a second pass that normalises the row. */
#ifndef RT_KERNELS_OP_GROUP_NORM_H
#define RT_KERNELS_OP_GROUP_NORM_H

#include "kernels/op/normalise.h"
#include "kernels/op/var_mean.h"

/* Outside this range of variance + eps, or of a panel's length times that, working precision could
 * overflow or underflow. */
#define SMALLEST_SPREAD 0x1p-100F
#define LARGEST_SPREAD 0x1p100F

OUT_OF_LINE void normalise_part(const rt_call *call, size_t row, const partial *whole, size_t begin,
                                size_t end)
{
    wide variance = (whole->total + whole->total_low) / (wide)whole->count;
    wide spread = variance + call->eps;
    wide scale = 1 / WIDE(sqrt)(spread);
    if (spread >= SMALLEST_SPREAD && spread <= LARGEST_SPREAD) {
        /* Subtracting a centre that is near 0 would only add a rounding. */
        real centre = 4 * whole->centre * whole->centre < variance ? 0 : (real)whole->centre;
        real shift = (real)(((centre - whole->centre) - whole->centre_low) * scale);
        normalise(call, row, 1, begin, end, (norms){&centre, &(real){(real)scale}, &shift});
        return;
    }
    const norm_row r = row_of(call, row, group_of(call, row));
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

INLINE void group_norm_write(const rt_call *call, const rt_panel *panel, const summary *s)
{
    real scales[PANEL + LANES], shifts[PANEL + LANES];
    vint any_outside = {0};
    for (size_t i = 0; i < panel->blocks; i += LANES) {
        pair moments = central_moments(panel, s, i);
        vreal spread = moments.second + (real)(call->eps * (int32_t)panel->length);
        vint inside = (spread >= SMALLEST_SPREAD) & (spread <= LARGEST_SPREAD);
        vreal scale = choose(inside, vector_sqrt(splat_count(panel->length) / spread), splat(0));
        put(scales + i, scale);
        put(shifts + i, -moments.first * scale);
        any_outside |= ~inside & present(panel, i);
    }
    const norms each = {s->centre, scales, shifts};
    if (panel->form == RT_SHORT_ROW)
        normalise_inline(call, panel->output, 1, 0, panel->length, each);
    else
        normalise(call, panel->output, panel->blocks, 0, panel->length, each);
    for (size_t i = 0; vector_any(any_outside) && i < panel->blocks; i++) {
        if (scales[i] == 0 && !isnan(s->total[i])) {
            partial whole = moments_partial(panel, s, i);
            whole.count = panel->length;
            group_norm_finish(call, panel->output + i, &whole);
        }
    }
}

static const op group_norm_op = {moments_summarise, group_norm_write,  moments_partial, welford,
                                 moments_merge,     group_norm_finish, group_norm_map};

#endif
