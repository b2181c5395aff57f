/* Blocks of more than LANES columns. */
#ifndef RT_KERNELS_FOLD_WIDE_H
#define RT_KERNELS_FOLD_WIDE_H

#include "kernels/fold/pass.h"

/* A chunk of rows at a time, left to right. The last vector overlaps the
 * one before it, and they agree where they do. */
INLINE void fold_wide(const pass *p, const rt_panel *panel, fold_arrays arrays)
{
    const size_t length = panel->length, inner = panel->inner, last = panel->width - LANES;
    const size_t vectors = rt_ceil_div(panel->width, LANES), chain = rt_chain(panel->chunk, 0);
    const size_t quarter = length > chain ? length / FOUR : 0;
    const walk w = plan_walk(quarter, inner, 1);
    pair totals[PANEL / LANES], losts[PANEL / LANES];
    put_pair(p, arrays, panel->blocks * panel->width / LANES * LANES, nothing(p));

    for (size_t block = 0, output = 0; block < panel->blocks; block++, output += panel->width) {
        const element *at = (const element *)panel->data + block * panel->pitch;
        context about = {splat(0), splat_count(length)};
        for (size_t done = 0; done < quarter; done += chain) {
            for (size_t v = 0; v < vectors; v++) {
                size_t column = rt_min(v * LANES, last);
                if (p->centred)
                    about.centre = get(arrays.centre + output + column);
                pair total =
                    fold_chunk(p, at + column, about, w, done, rt_min(chain, quarter - done));
                pair lost = nothing(p);
                if (done > 0) {
                    pair chunk = total;
                    total = totals[v];
                    lost = losts[v];
                    join_exactly(p, &total, &lost, chunk);
                }
                totals[v].first = total.first;
                losts[v].first = lost.first;
                if (p->paired) {
                    totals[v].second = total.second;
                    losts[v].second = lost.second;
                }
            }
        }
        for (size_t v = 0; v < vectors; v++) {
            size_t column = rt_min(v * LANES, last);
            if (p->centred)
                about.centre = get(arrays.centre + output + column);
            pair rest = quarter ? losts[v] : nothing(p);
            about.countdown = splat_count(length - FOUR * quarter);
            for (size_t row = FOUR * quarter; row < length; row++, about.countdown -= 1)
                rest = p->step(rest, load(at + row * inner + column), about);
            put_pair(p, arrays, output + column, quarter ? join(p, totals[v], rest) : rest);
        }
    }
}

#endif
