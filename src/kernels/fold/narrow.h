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
    size_t quarter;     /* the vectors of each of four chains; 0 if the block is short */
    bool one_chain;     /* is all that fold_end has */
    vreal rows, countdown, last_countdown;
    vint lane_columns;
} packed;

INLINE packed pack(const rt_panel *panel, size_t inner)
{
    unsigned packing = rt_packing(LANES, inner);
    size_t last = (panel->length - 1) >> packing;
    size_t chain = rt_chain(panel->chunk, packing);
    bool is_short = panel->form != RT_ANY_FORM || rt_is_short(panel->length, panel->chunk, packing);
    vint lane_rows = inner == 1 ? lane_numbers() : lane_quotients(0, inner);
    vreal countdown = splat_count(panel->length) - __builtin_convertvector(lane_rows, vreal);
    return (packed){.inner = inner,
                    .stride = inner << packing,
                    .packing = packing,
                    .last = last,
                    .chain = chain,
                    .one_chain = panel->form == RT_SHORT_ROW || !is_short ||
                                 rt_is_one_chain(panel->length, panel->chunk, packing),
                    .quarter = is_short ? 0 : (last - (inner > 1)) / FOUR,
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

/* A sum starts with its block's last vector, where the lanes past the end are cheapest to drop. */
INLINE pair start_chain(const pass *p, const packed *k, vreal last, vreal centre)
{
    const vint inside = k->last_countdown > 0;
    pair one = p->step(seed(p), last, (context){centre, k->last_countdown});
    return (pair){(vreal)(inside & (vint)one.first), (vreal)(inside & (vint)one.second)};
}

/* An extreme ends with it. Its rows may be long, and a jump to their ends would upset the
 * prefetcher. */
INLINE pair end_chain(const pass *p, const packed *k, pair chain, vreal last, vreal centre,
                      bool abreast)
{
    const vint inside = k->last_countdown > 0;
    pair next = p->step(chain, last, (context){centre, k->last_countdown});
    if (p->bounds_itself)
        return next;
    /* Rows read abreast share their watch for NaNs anyway. */
    return (pair){choose(inside, next.first, chain.first),
                  abreast ? next.second : choose(inside, next.second, chain.second)};
}

INLINE pair step_vector(const pass *p, const packed *k, pair chain, const element *from,
                        const element *limit, context *about)
{
    chain = p->step(chain, k->inner == 1 ? load(from) : load_before(from, limit), *about);
    about->countdown -= k->rows;
    return chain;
}

/* The end of the chain that goes on from vector v, having `taken` already. */
INLINE size_t chain_end(const pass *p, const packed *k, size_t v, size_t taken)
{
    return p->first != ADDS || k->one_chain ? k->last : rt_min(v + k->chain - taken, k->last);
}

/* The vectors from v on, chain after chain. Only these can reach past the end of the input. */
INLINE pair fold_end(const pass *p, const packed *k, const element *at, const element *limit,
                     vreal centre, size_t v)
{
    context about = {centre, k->countdown - splat_count(v << k->packing)};
    const vreal last = load_before(at + k->last * k->stride, limit);
    pair total = p->first != ADDS ? nothing(p) : start_chain(p, k, last, centre);
    for (size_t end = chain_end(p, k, v, 1); v < end; v++)
        total = step_vector(p, k, total, at + v * k->stride, limit, &about);
    while (v < k->last) {
        pair chain = nothing(p);
        for (size_t end = chain_end(p, k, v, 0); v < end; v++)
            chain = step_vector(p, k, chain, at + v * k->stride, limit, &about);
        total = join(p, total, chain);
    }
    return p->first != ADDS ? end_chain(p, k, total, last, centre, false) : total;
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
    pair joined = join(p, pick(a, b, by_blocks, false), pick(a, b, by_blocks, true));
    /* Beside an extreme, second only watches for a NaN, and then all these rows are redone. */
    if (p->first != ADDS && p->paired)
        joined.second = a.second + b.second;
    return joined;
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
        vreal centre = p->centred && panel->form == RT_SHORT_ROW ? get(arrays.centre)
                                                                 : centre_of(p, &k, arrays, block);
        put_pair(p, arrays, block * inner, fold_block(p, &k, at, panel->limit, centre));
    }
}

INLINE void step_abreast(const pass *p, const packed *k, const rt_panel *panel, const element *at,
                         const vreal *centres, pair *chains, size_t v, size_t end)
{
    vreal countdown = k->countdown - splat_count(v * LANES);
    for (const element *from = at + v * LANES; from != at + end * LANES;
         from += LANES, countdown -= k->rows) {
        UNROLLED
        for (size_t c = 0; c < BLOCK_LANES; c++)
            chains[c] =
                p->step(chains[c], load(from + c * panel->pitch), (context){centres[c], countdown});
    }
}

/* A block's worth of short rows, side by side and in fold_end's order. Their lanes are joined while
 * being transposed, in join_lanes' order. */
INLINE pair fold_abreast(const pass *p, const packed *k, const rt_panel *panel, fold_arrays arrays,
                         const element *at, size_t row)
{
    const element *last = at + k->last * LANES;
    vreal centres[BLOCK_LANES];
    pair chains[BLOCK_LANES];
    UNROLLED
    for (size_t c = 0; c < BLOCK_LANES; c++) {
        centres[c] = centre_of(p, k, arrays, row + c);
        chains[c] = p->first != ADDS ? nothing(p)
                                     : start_chain(p, k, load(last + c * panel->pitch), centres[c]);
    }
    size_t v = chain_end(p, k, 0, 1);
    step_abreast(p, k, panel, at, centres, chains, 0, v);
    for (; v < k->last; v += k->chain) {
        pair more[BLOCK_LANES];
        UNROLLED
        for (size_t c = 0; c < BLOCK_LANES; c++)
            more[c] = nothing(p);
        step_abreast(p, k, panel, at, centres, more, v, chain_end(p, k, v, 0));
        UNROLLED
        for (size_t c = 0; c < BLOCK_LANES; c++)
            chains[c] = join(p, chains[c], more[c]);
    }
    UNROLLED
    for (size_t c = 0; c < BLOCK_LANES; c++)
        if (p->first != ADDS)
            chains[c] = end_chain(p, k, chains[c], load(last + c * panel->pitch), centres[c], true);
    pair joined = join_neighbours(p, chains[0], chains[1], false);
    if (BLOCK_LANES > 2)
        joined = join_neighbours(
            p, joined, join_neighbours(p, chains[BLOCK_LANES - 2], chains[BLOCK_LANES - 1], false),
            false);
    return joined;
}

INLINE pair fold_two_abreast(const pass *p, const packed *k, const rt_panel *panel,
                             fold_arrays arrays, const element *at, size_t row)
{
    pair first = fold_abreast(p, k, panel, arrays, at, row);
    return join_neighbours(
        p, first, fold_abreast(p, k, panel, arrays, at + panel->advance, row + BLOCK_LANES), true);
}

INLINE void fold_vectors_of_rows(const pass *p, const packed *k, const rt_panel *panel,
                                 fold_arrays arrays)
{
    const element *at = panel->data;
    for (size_t row = 0; row < panel->blocks;
         row += LANES, at += LANES / BLOCK_LANES * panel->advance) {
        pair rows = LANES == BLOCK_LANES ? fold_abreast(p, k, panel, arrays, at, row)
                                         : fold_two_abreast(p, k, panel, arrays, at, row);
        if (LANES == 4 * BLOCK_LANES)
            rows = join_neighbours(
                p, rows,
                fold_two_abreast(p, k, panel, arrays, at + 2 * panel->advance, row + LANES / 2),
                true);
        put_pair(p, arrays, row, rows);
    }
}

/* Whole vectors of short rows, with a vector to spare after them. Rows of one chain need half the
 * registers, so they get code of their own. */
INLINE void fold_short_rows(const pass *p, const rt_panel *panel, fold_arrays arrays)
{
    packed k = pack(panel, 1);
    if (p->first == ADDS && !k.one_chain) {
        fold_vectors_of_rows(p, &k, panel, arrays);
    } else {
        k.one_chain = true;
        fold_vectors_of_rows(p, &k, panel, arrays);
    }
}

#endif
