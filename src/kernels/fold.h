/* Runs a pass over a panel in any layout, and leaves one or two values for each output.
 *
 * A chunk is four short chains of additions. Chunks are added up with their roundings kept, so the
 * error depends on the chunk and not on the length. The order of operations on an output depends
 * only on its length, inner and the chunk. */
#ifndef RT_KERNELS_FOLD_H
#define RT_KERNELS_FOLD_H

#include "kernels/kernel.h"
#include "kernels/vector.h"

enum { PANEL = RT_PANEL_BYTES / REAL_BYTES, FOUR = RT_ACCUMULATORS };

typedef struct {
    vreal first, second;
} pair;

/* What a step may know about each lane's element. */
typedef struct {
    vreal centre;    /* its output's */
    vreal countdown; /* the panel's length less its position */
} context;

/* Defined by PASS. It is a constant, so its step is inlined and what it does not use is dropped. */
typedef struct {
    pair (*step)(pair so_far, vreal x, context about);
    void (*fold_any)(const rt_panel *panel, real *first, real *second, const real *centre);
    enum { ADDS, MAXIMISES, MINIMISES } first; /* second always adds */
    bool paired;                               /* it uses second */
    bool centred;                              /* it uses centre */
} pass;

/* Arrays of one value for each output, with a vector to spare. */
typedef struct {
    real *first, *second;
    const real *centre;
} fold_arrays;

INLINE pair nothing(const pass *p)
{
    return (pair){splat(p->first == ADDS        ? 0
                        : p->first == MAXIMISES ? -INFINITY
                                                : INFINITY),
                  splat(0)};
}

INLINE pair join(const pass *p, pair a, pair b)
{
    return (pair){p->first == ADDS        ? a.first + b.first
                  : p->first == MAXIMISES ? vector_max(a.first, b.first)
                                          : vector_min(a.first, b.first),
                  p->paired ? a.second + b.second : splat(0)};
}

/* Joins a chunk to the total, and what that rounds off to lost. */
INLINE void join_exactly(const pass *p, pair *total, pair *lost, pair chunk)
{
    pair sum = join(p, *total, chunk);
    if (p->first == ADDS)
        lost->first += chunk.first - (sum.first - total->first);
    if (p->first == ADDS && p->paired)
        lost->second += chunk.second - (sum.second - total->second);
    *total = sum;
}

INLINE pair step_where(const pass *p, vint mask, pair so_far, vreal x, context about)
{
    pair next = p->step(so_far, x, about);
    return (pair){choose(mask, next.first, so_far.first), choose(mask, next.second, so_far.second)};
}

INLINE void put_pair(const pass *p, fold_arrays arrays, size_t output, pair values)
{
    put(arrays.first + output, values.first);
    if (p->paired)
        put(arrays.second + output, values.second);
}

/* Where four chains find their vectors: chain c's i-th is c * gap + i * advance elements on. */
typedef struct {
    size_t gap, advance;
    real gap_rows, advance_rows;
} walk;

/* Steps [done, done + steps) of the walk from `at`, whose context is `about`. steps is not 0. */
INLINE pair fold_chunk(const pass *p, const element *at, context about, walk w, size_t done,
                       size_t steps)
{
    pair chains[FOUR] = {nothing(p), nothing(p), nothing(p), nothing(p)};
    about.countdown -= splat_count(done) * w.advance_rows;
    at += done * w.advance;
    do {
        UNROLLED
        for (size_t c = 0; c < FOUR; c++)
            chains[c] = p->step(chains[c], load(at + c * w.gap),
                                (context){about.centre, about.countdown - (real)c * w.gap_rows});
        at += w.advance;
        about.countdown -= w.advance_rows;
    } while (--steps > 0);
    return join(p, join(p, chains[0], chains[1]), join(p, chains[2], chains[3]));
}

/* Far enough apart, the chains are four streams, which memory serves faster than one. */
static inline walk plan_walk(size_t quarter, size_t stride, size_t rows)
{
    enum { STREAM_BYTES = 4096 };
    size_t gap = 1, advance = FOUR;
    if (quarter * stride * sizeof(element) >= STREAM_BYTES) {
        gap = quarter;
        advance = 1;
    }
    return (walk){gap * stride, advance * stride, (real)(int32_t)(gap * rows),
                  (real)(int32_t)(advance * rows)};
}

INLINE pair pick(pair a, pair b, bool by_blocks, bool odd)
{
    if (by_blocks)
        return (pair){vector_blocks(a.first, b.first, odd), vector_blocks(a.second, b.second, odd)};
    return (pair){vector_items(a.first, b.first, odd), vector_items(a.second, b.second, odd)};
}

/* Halves the number of vectors, each of which then holds twice the rows. */
INLINE void join_neighbours(const pass *p, pair *rows, size_t count, bool by_blocks)
{
    UNROLLED
    for (size_t i = 0; i < count / 2; i++) {
        pair a = rows[2 * i], b = rows[2 * i + 1];
        rows[i] = join(p, pick(a, b, by_blocks, false), pick(a, b, by_blocks, true));
    }
}

/* How blocks of up to LANES columns, a single one included, fall into vectors. A vector holds as
 * many rows as fit, to a power of two; lanes left over belong to the next and are ignored. */
typedef struct {
    size_t inner, stride; /* in elements, from row to row and from vector to vector */
    unsigned packing;
    size_t vectors, chain;
    size_t ragged; /* the last vectors, which reach past the block: none, one or two */
    vreal rows, countdown;
    vint lane_columns;
} packed;

INLINE packed pack(const rt_panel *panel, size_t inner)
{
    unsigned packing = rt_packing(LANES, inner);
    size_t rows = (size_t)1 << packing, full = panel->length >> packing;
    size_t vectors = (panel->length + rows - 1) >> packing;
    vint lane_rows = inner == 1 ? lane_numbers() : lane_quotients(0, inner);
    return (packed){.inner = inner,
                    .stride = inner << packing,
                    .packing = packing,
                    .vectors = vectors,
                    .chain = rt_chain(panel->chunk, packing),
                    .ragged = vectors - full + (inner << packing < LANES && full > 0),
                    .rows = splat_count(rows),
                    .countdown =
                        splat_count(panel->length) - __builtin_convertvector(lane_rows, vreal),
                    .lane_columns = lane_numbers() - lane_rows * (real_int)inner};
}

INLINE context context_of(const pass *p, const packed *k, fold_arrays arrays, size_t block)
{
    context about = {splat(0), k->countdown};
    if (p->centred && k->inner == 1)
        about.centre = splat(arrays.centre[block]);
    else if (p->centred)
        about.centre = vector_permute(get(arrays.centre + block * k->inner), k->lane_columns);
    return about;
}

/* Continues `count` chains, a block apart, with their vectors from `begin` to `end`. */
INLINE void step_blocks(const pass *p, const packed *k, const rt_panel *panel, const element *at,
                        const context *about, pair *chains, size_t count, size_t begin, size_t end)
{
    vreal gone = splat_count(begin << k->packing);
    size_t inside = rt_min(end, k->vectors - k->ragged);
    for (at += begin * k->stride; begin < inside; begin++, at += k->stride, gone += k->rows) {
        UNROLLED
        for (size_t c = 0; c < count; c++)
            chains[c] = p->step(chains[c], load(at + c * panel->pitch),
                                (context){about[c].centre, k->countdown - gone});
    }
    for (; begin < end; begin++, at += k->stride) {
        vreal countdown = k->countdown - splat_count(begin << k->packing);
        UNROLLED
        for (size_t c = 0; c < count; c++) {
            /* Several blocks are taken together only where all of them can be read. */
            const element *from = at + c * panel->pitch;
            vreal x = count > 1 ? load(from) : load_before(from, panel->limit);
            chains[c] =
                step_where(p, countdown > 0, chains[c], x, (context){about[c].centre, countdown});
        }
    }
}

/* Blocks of at most one chunk, `count` at a time. Each block's chains run one after the other. */
INLINE void fold_short_blocks(const pass *p, const packed *k, const rt_panel *panel,
                              fold_arrays arrays, size_t block, pair *totals, size_t count)
{
    const element *at = (const element *)panel->data + block * panel->pitch;
    context about[FOUR];
    UNROLLED
    for (size_t c = 0; c < count; c++) {
        about[c] = context_of(p, k, arrays, block + c);
        totals[c] = nothing(p);
    }
    step_blocks(p, k, panel, at, about, totals, count, 0, rt_min(k->chain, k->vectors));
    for (size_t done = k->chain; done < k->vectors; done += k->chain) {
        pair chains[FOUR];
        UNROLLED
        for (size_t c = 0; c < count; c++)
            chains[c] = nothing(p);
        step_blocks(p, k, panel, at, about, chains, count, done,
                    rt_min(done + k->chain, k->vectors));
        UNROLLED
        for (size_t c = 0; c < count; c++)
            totals[c] = join(p, totals[c], chains[c]);
    }
}

INLINE pair fold_long_block(const pass *p, const packed *k, const rt_panel *panel,
                            fold_arrays arrays, size_t block)
{
    const element *at = (const element *)panel->data + block * panel->pitch;
    const context about = context_of(p, k, arrays, block);
    const size_t quarter = (k->vectors - k->ragged) / FOUR;
    const walk w = plan_walk(quarter, k->stride, (size_t)1 << k->packing);
    pair total = nothing(p), rest = nothing(p);
    for (size_t done = 0; done < quarter; done += k->chain)
        join_exactly(p, &total, &rest,
                     fold_chunk(p, at, about, w, done, rt_min(k->chain, quarter - done)));
    step_blocks(p, k, panel, at, &about, &rest, 1, FOUR * quarter, k->vectors);
    return join(p, total, rest);
}

/* Joins the rows that share a vector, neighbours first. The columns end in the first lanes. */
INLINE pair join_lanes(const pass *p, const packed *k, pair total)
{
    UNROLLED
    for (unsigned level = 0; 1U << level < LANES; level++) {
        vint next = lane_numbers() + (real_int)(k->inner << level);
        pair twice[2] = {total, total};
        if (k->inner == 1) {
            join_neighbours(p, twice, 2, 1U << level >= BLOCK_LANES);
            total = twice[0];
        } else if (level < k->packing) {
            total =
                join(p, total,
                     (pair){vector_permute(total.first, next), vector_permute(total.second, next)});
        }
    }
    return total;
}

enum { GROUP = (int)LANES > FOUR ? LANES : FOUR };

/* GROUP short rows. Their lanes are joined while being transposed, in join_lanes' order. */
INLINE void fold_row_group(const pass *p, const packed *k, const rt_panel *panel,
                           fold_arrays arrays, size_t row)
{
    enum { QUAD_VECTORS = FOUR / BLOCK_LANES };
    pair group[GROUP / BLOCK_LANES];
    for (size_t quad = 0; quad < GROUP / FOUR; quad++) {
        pair rows[FOUR];
        fold_short_blocks(p, k, panel, arrays, row + quad * FOUR, rows, FOUR);
        UNROLLED
        for (size_t n = FOUR; n > QUAD_VECTORS; n /= 2)
            join_neighbours(p, rows, n, false);
        UNROLLED
        for (size_t i = 0; i < QUAD_VECTORS; i++)
            group[quad * QUAD_VECTORS + i] = rows[i];
    }
    UNROLLED
    for (size_t n = GROUP / BLOCK_LANES; n > GROUP / LANES; n /= 2)
        join_neighbours(p, group, n, true);
    UNROLLED
    for (size_t i = 0; i < GROUP / LANES; i++)
        put_pair(p, arrays, row + i * LANES, group[i]);
}

INLINE void fold_narrow(const pass *p, const rt_panel *panel, fold_arrays arrays, size_t inner)
{
    const packed k = pack(panel, inner);
    const bool is_short = k.vectors <= FOUR * k.chain;
    size_t block = 0;
    if (inner == 1 && is_short) {
        size_t readable = (size_t)((const element *)panel->limit - (const element *)panel->data);
        for (; block + GROUP <= panel->blocks &&
               (block + GROUP - 1) * panel->pitch + k.vectors * LANES <= readable;
             block += GROUP)
            fold_row_group(p, &k, panel, arrays, block);
    }
    for (; block < panel->blocks; block++) {
        pair total;
        if (is_short)
            fold_short_blocks(p, &k, panel, arrays, block, &total, 1);
        else
            total = fold_long_block(p, &k, panel, arrays, block);
        put_pair(p, arrays, block * inner, join_lanes(p, &k, total));
    }
}

/* More than LANES columns: a chunk of rows at a time, left to right. The last vector overlaps the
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

INLINE void fold_any(const pass *p, const rt_panel *shared, fold_arrays arrays)
{
    const rt_panel panel = *shared; /* so that stores cannot seem to change it */
    if (panel.inner > LANES)
        fold_wide(p, &panel, arrays);
    else if (panel.inner > 1)
        fold_narrow(p, &panel, arrays, panel.inner);
    else
        fold_narrow(p, &panel, arrays, 1);
}

/* Fills whole vectors of the arrays that the pass uses; lanes past the last output hold nothing of
 * use. Where the compiler knows that the panel is one chain, the same steps are inlined. */
INLINE void fold(const pass *p, const rt_panel *panel, real *first, real *second,
                 const real *centre)
{
    if (__builtin_constant_p(panel->one_chain) && panel->one_chain) {
        const fold_arrays arrays = {first, second, centre};
        const packed k = pack(panel, 1);
        const context about = context_of(p, &k, arrays, 0);
        pair total = nothing(p);
        step_blocks(p, &k, panel, panel->data, &about, &total, 1, 0, k.vectors);
        put_pair(p, arrays, 0, join_lanes(p, &k, total));
    } else {
        p->fold_any(panel, first, second, centre);
    }
}

/* Defines NAME_pass from NAME_step and the rest of its members. */
#define PASS(name, ...)                                                                            \
    static void name##_fold(const rt_panel *, real *, real *, const real *);                       \
    static const pass name##_pass = {name##_step, name##_fold, __VA_ARGS__};                       \
    __attribute__((flatten, noinline)) static void name##_fold(const rt_panel *panel, real *first, \
                                                               real *second, const real *centre)   \
    {                                                                                              \
        fold_any(&name##_pass, panel, (fold_arrays){first, second, centre});                       \
    }

#endif
