/* Rows, and blocks of up to LANES columns. */
#ifndef RT_KERNELS_FOLD_NARROW_H
#define RT_KERNELS_FOLD_NARROW_H

#include "kernels/fold/pass.h"

/* How a block falls into vectors. A vector holds as many rows as fit, to a power of two; lanes left
 * over belong to the next and are ignored. */
typedef struct {
    size_t inner, stride; /* in elements, from row to row and from vector to vector */
    unsigned packing;
    size_t last, chain; /* in vectors */
    size_t quarter;     /* the vectors of each of four chains; 0 if there is one chain */
    vreal rows, countdown, last_countdown;
    vint lane_columns;
} packed;

INLINE packed pack(const rt_panel *panel, size_t inner)
{
    unsigned packing = rt_packing(LANES, inner);
    size_t last = (panel->length - 1) >> packing;
    bool one_chain =
        form_of(panel) != RT_ANY_FORM || rt_is_one_chain(panel->length, panel->chunk, packing);
    vint lane_rows = inner == 1 ? lane_numbers() : lane_quotients(0, inner);
    vreal countdown = splat_count(panel->length) - __builtin_convertvector(lane_rows, vreal);
    return (packed){.inner = inner,
                    .stride = inner << packing,
                    .packing = packing,
                    .last = last,
                    .chain = rt_chain(panel->chunk, packing),
                    .quarter = one_chain ? 0 : (last - (inner > 1)) / FOUR,
                    .rows = splat_count((size_t)1 << packing),
                    .countdown = countdown,
                    .last_countdown = countdown - splat_count(last << packing),
                    .lane_columns = lane_numbers() - lane_rows * (real_int)inner};
}

INLINE vreal centre_of(const pass *p, const packed *k, fold_arrays arrays, size_t block)
{
    if (!p->centred)
        return splat(0);
    if (k->inner == 1)
        return splat(arrays.centre[block]);
    return vector_permute(get(arrays.centre + block * k->inner), k->lane_columns);
}

/* A chain starts with its block's last vector, where the lanes past the end are cheapest to drop.
 */
INLINE pair start_chain(const pass *p, const packed *k, vreal last, vreal centre)
{
    const pair none = nothing(p);
    const vint inside = k->last_countdown > 0;
    pair one = p->step(seed(p), last, (context){centre, k->last_countdown});
    return (pair){choose(inside, one.first, none.first), choose(inside, one.second, none.second)};
}

/* One chain of the vectors from `begin` on. Only these can reach past the end of the input. */
INLINE pair fold_end(const pass *p, const packed *k, const element *at, const element *limit,
                     vreal centre, size_t begin)
{
    pair chain = start_chain(p, k, load_before(at + k->last * k->stride, limit), centre);
    context about = {centre, k->countdown - splat_count(begin << k->packing)};
    for (size_t v = begin; v < k->last; v++, about.countdown -= k->rows) {
        const element *from = at + v * k->stride;
        chain = p->step(chain, k->inner == 1 ? load(from) : load_before(from, limit), about);
    }
    return chain;
}

/* Returns their total, and adds what rounding took from it to lost. */
INLINE pair fold_chunks(const pass *p, const packed *k, const element *at, vreal centre, pair *lost)
{
    const size_t quarter = k->quarter;
    const context about = {centre, k->countdown};
    const walk w = plan_walk(quarter, k->stride, (size_t)1 << k->packing);
    const size_t chain = p->first == ADDS ? k->chain : quarter;
    pair total = fold_chunk(p, at, about, w, 0, rt_min(chain, quarter));
    for (size_t done = chain; done < quarter; done += chain)
        join_exactly(p, &total, lost,
                     fold_chunk(p, at, about, w, done, rt_min(chain, quarter - done)));
    return total;
}

INLINE pair pick(pair a, pair b, bool by_blocks, bool odd)
{
    if (by_blocks)
        return (pair){vector_blocks(a.first, b.first, odd), vector_blocks(a.second, b.second, odd)};
    return (pair){vector_items(a.first, b.first, odd), vector_items(a.second, b.second, odd)};
}

/* Joins neighbouring lanes, or blocks of them: a's and then b's. */
INLINE pair join_neighbours(const pass *p, pair a, pair b, bool by_blocks)
{
    return join(p, pick(a, b, by_blocks, false), pick(a, b, by_blocks, true));
}

/* Joins the rows that share a vector, neighbours first. The columns end in the first lanes, and
 * a single one in all. */
INLINE pair join_lanes(const pass *p, const packed *k, pair total)
{
    UNROLLED
    for (unsigned level = 0; 1U << level < LANES; level++) {
        vint next = lane_numbers() + (real_int)(k->inner << level);
        if (k->inner == 1)
            total = join(p, total,
                         (pair){swap_lanes(total.first, 1U << level),
                                swap_lanes(total.second, 1U << level)});
        else if (level < k->packing)
            total =
                join(p, total,
                     (pair){vector_permute(total.first, next), vector_permute(total.second, next)});
    }
    return total;
}

INLINE pair fold_block(const pass *p, const packed *k, const element *at, const element *limit,
                       vreal centre)
{
    if (k->quarter == 0)
        return join_lanes(p, k, fold_end(p, k, at, limit, centre, 0));
    pair lost = nothing(p), chunks = fold_chunks(p, k, at, centre, &lost);
    pair end = fold_end(p, k, at, limit, centre, FOUR * k->quarter);
    return join_lanes(p, k, join(p, chunks, join(p, end, lost)));
}

INLINE void fold_narrow(const pass *p, const rt_panel *panel, fold_arrays arrays, size_t inner)
{
    const packed k = pack(panel, inner);
    const element *at = panel->data;
    for (size_t block = 0; block < panel->blocks; block++, at += panel->pitch) {
        /* A lone row's centre is in every lane already. */
        vreal centre = p->centred && form_of(panel) == RT_SHORT_ROW
                           ? get(arrays.centre)
                           : centre_of(p, &k, arrays, block);
        put_pair(p, arrays, block * inner, fold_block(p, &k, at, panel->limit, centre));
    }
}

/* A block's worth of rows, of one chain each, side by side and in fold_end's order. Their lanes are
 * joined while being transposed, in join_lanes' order. */
INLINE pair fold_abreast(const pass *p, const packed *k, const rt_panel *panel, fold_arrays arrays,
                         size_t row)
{
    const element *at = (const element *)panel->data + row * panel->pitch;
    const element *last = at + k->last * LANES;
    vreal centres[BLOCK_LANES];
    pair chains[BLOCK_LANES];
    UNROLLED
    for (size_t c = 0; c < BLOCK_LANES; c++) {
        centres[c] = centre_of(p, k, arrays, row + c);
        chains[c] = start_chain(p, k, load(last + c * panel->pitch), centres[c]);
    }
    for (vreal countdown = k->countdown; at != last; at += LANES, countdown -= k->rows) {
        UNROLLED
        for (size_t c = 0; c < BLOCK_LANES; c++)
            chains[c] =
                p->step(chains[c], load(at + c * panel->pitch), (context){centres[c], countdown});
    }
    pair joined = join_neighbours(p, chains[0], chains[1], false);
    if (BLOCK_LANES > 2)
        joined = join_neighbours(
            p, joined, join_neighbours(p, chains[BLOCK_LANES - 2], chains[BLOCK_LANES - 1], false),
            false);
    return joined;
}

INLINE pair fold_two_abreast(const pass *p, const packed *k, const rt_panel *panel,
                             fold_arrays arrays, size_t row)
{
    pair first = fold_abreast(p, k, panel, arrays, row);
    return join_neighbours(p, first, fold_abreast(p, k, panel, arrays, row + BLOCK_LANES), true);
}

/* Whole vectors of short rows, with a vector to spare after them. */
INLINE void fold_short_rows(const pass *p, const rt_panel *panel, fold_arrays arrays)
{
    const packed k = pack(panel, 1);
    for (size_t row = 0; row < panel->blocks; row += LANES) {
        pair rows = LANES == BLOCK_LANES ? fold_abreast(p, &k, panel, arrays, row)
                                         : fold_two_abreast(p, &k, panel, arrays, row);
        if (LANES == 4 * BLOCK_LANES)
            rows = join_neighbours(p, rows, fold_two_abreast(p, &k, panel, arrays, row + LANES / 2),
                                   true);
        put_pair(p, arrays, row, rows);
    }
}

#endif
