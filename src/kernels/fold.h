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
    vreal sign;      /* 0 or -0, the same for the whole panel */
    vreal countdown; /* the panel's length less its position */
} context;

/* Must be a constant, so that its step is inlined and what it does not use is dropped. */
typedef struct {
    pair (*step)(pair so_far, vreal x, context about);
    bool maximises; /* first is a maximum; otherwise, and for second, steps add */
    bool paired;    /* it uses second */
    bool centred;   /* it uses centre */
} pass;

/* Arrays of one value for each output, with a vector to spare. */
typedef struct {
    real *first, *second;
    const real *centre;
    real sign;
} fold_arrays;

INLINE pair nothing(const pass *p)
{
    return (pair){splat(p->maximises ? -INFINITY : 0), splat(0)};
}

INLINE pair join(const pass *p, pair a, pair b)
{
    return (pair){p->maximises ? vector_max(a.first, b.first) : a.first + b.first,
                  p->paired ? a.second + b.second : splat(0)};
}

/* Joins a chunk to the total, and what that rounds off to lost. */
INLINE void join_exactly(const pass *p, pair *total, pair *lost, pair chunk)
{
    pair sum = join(p, *total, chunk);
    if (!p->maximises)
        lost->first += chunk.first - (sum.first - total->first);
    if (!p->maximises && p->paired)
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

/* steps is at least 1. Moves the contexts on. */
INLINE void run_chains(const pass *p, pair chains[FOUR], context about[FOUR], const element *at,
                       walk w, size_t steps)
{
    UNROLLED
    for (size_t c = 0; c < FOUR; c++)
        chains[c] = nothing(p);
    for (; steps > 0; steps--, at += w.advance) {
        UNROLLED
        for (size_t c = 0; c < FOUR; c++) {
            chains[c] = p->step(chains[c], load(at + c * w.gap), about[c]);
            about[c].countdown -= w.advance_rows;
        }
    }
}

/* Steps [done, done + steps) of the walk from `at`, whose context is `about`. */
INLINE pair fold_chunk(const pass *p, const element *at, context about, walk w, size_t done,
                       size_t steps)
{
    pair chains[FOUR];
    context each[FOUR];
    UNROLLED
    for (size_t c = 0; c < FOUR; c++) {
        each[c] = about;
        each[c].countdown -= splat_count(done) * w.advance_rows + (real)c * w.gap_rows;
    }
    run_chains(p, chains, each, at + done * w.advance, w, steps);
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

/* Halves the number of vectors, each of which then holds twice the rows. */
INLINE void join_neighbours(const pass *p, pair *rows, size_t count, bool by_blocks)
{
    vreal (*pick)(vreal, vreal, bool) = by_blocks ? vector_blocks : vector_items;
    UNROLLED
    for (size_t i = 0; i < count / 2; i++) {
        pair a = rows[2 * i], b = rows[2 * i + 1];
        rows[i] = join(p, (pair){pick(a.first, b.first, false), pick(a.second, b.second, false)},
                       (pair){pick(a.first, b.first, true), pick(a.second, b.second, true)});
    }
}

/* Rows that are one chain each, four at a time. Their lanes are joined while being transposed, in
 * the order that fold_narrow uses. Returns how many rows it did, leaving the last few. */
INLINE size_t fold_short_rows(const pass *p, const rt_panel *panel, fold_arrays arrays)
{
    enum { GROUP = (int)LANES > FOUR ? LANES : FOUR, QUAD_VECTORS = FOUR / BLOCK_LANES };
    const size_t whole = panel->length / LANES, ragged = panel->length % LANES;
    const size_t pitch = panel->pitch, reach = (GROUP - 1) * pitch + (whole + !!ragged) * LANES;
    const element *at = panel->data, *limit = panel->limit;
    const walk w = {.gap = pitch, .advance = LANES, .advance_rows = LANES};
    const vreal countdown =
        splat_count(panel->length) - __builtin_convertvector(lane_numbers(), vreal);
    size_t row = 0;
    for (; row + GROUP <= panel->blocks && reach <= (size_t)(limit - at); row += GROUP) {
        pair group[GROUP / BLOCK_LANES];
        UNROLLED
        for (size_t quad = 0; quad < GROUP / FOUR; quad++, at += FOUR * pitch) {
            pair rows[FOUR];
            context about[FOUR];
            UNROLLED
            for (size_t c = 0; c < FOUR; c++) {
                real centre = p->centred ? arrays.centre[row + quad * FOUR + c] : 0;
                about[c] = (context){splat(centre), splat(arrays.sign), countdown};
            }
            run_chains(p, rows, about, at, w, whole);
            if (ragged) {
                UNROLLED
                for (size_t c = 0; c < FOUR; c++) {
                    vreal x = load(at + c * pitch + whole * LANES);
                    rows[c] = step_where(p, first_lanes(ragged), rows[c], x, about[c]);
                }
            }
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
    return row;
}

/* Up to LANES columns, a single one included. A vector holds as many rows as fit, to a power of
 * two; any lanes left over belong to the next vector and are ignored. */
INLINE void fold_narrow(const pass *p, const rt_panel *panel, fold_arrays arrays, size_t inner,
                        size_t block)
{
    const unsigned packing = rt_packing(LANES, inner);
    const size_t length = panel->length, rows = (size_t)1 << packing, stride = inner << packing;
    const size_t chain = rt_chain(panel->chunk, packing);
    /* The vectors that lie wholly inside the block. */
    const size_t whole = (length >> packing) - (stride < LANES && length >= rows);
    const size_t quarter = length > chain << packing ? whole / FOUR : 0;
    const walk w = plan_walk(quarter, stride, rows);
    const vint lane_rows = inner == 1 ? lane_numbers() : lane_quotients(0, inner);
    const vint lane_columns = lane_numbers() - lane_rows * (real_int)inner;
    const vreal countdown = splat_count(length) - __builtin_convertvector(lane_rows, vreal);

    for (; block < panel->blocks; block++) {
        const element *at = (const element *)panel->data + block * panel->pitch;
        context about = {splat(0), splat(arrays.sign), countdown};
        if (p->centred && inner == 1)
            about.centre = splat(arrays.centre[block]);
        else if (p->centred)
            about.centre = vector_permute(get(arrays.centre + block * inner), lane_columns);

        pair total = nothing(p), rest = nothing(p);
        for (size_t done = 0; done < quarter; done += chain)
            join_exactly(p, &total, &rest,
                         fold_chunk(p, at, about, w, done, rt_min(chain, quarter - done)));

        size_t vector = FOUR * quarter;
        about.countdown -= splat_count(vector << packing);
        for (; vector < whole; vector++, about.countdown -= splat_count(rows))
            rest = p->step(rest, load(at + vector * stride), about);
        for (; vector << packing < length; vector++, about.countdown -= splat_count(rows))
            rest = step_where(p, about.countdown > 0, rest,
                              load_before(at + vector * stride, panel->limit), about);

        total = join(p, total, rest);
        UNROLLED
        for (unsigned level = 0; 1U << level < LANES; level++) {
            vint next = lane_numbers() + (real_int)(inner << level);
            if (level < packing)
                total = join(
                    p, total,
                    (pair){vector_permute(total.first, next), vector_permute(total.second, next)});
        }
        put_pair(p, arrays, block * inner, total);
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
        context about = {splat(0), splat(arrays.sign), splat_count(length)};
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

/* Fills whole vectors of the arrays; lanes past the last output hold nothing of use. */
INLINE void fold(const pass *p, const rt_panel *shared, fold_arrays arrays)
{
    const rt_panel panel = *shared; /* so that stores cannot seem to change it */
    if (panel.inner > LANES) {
        fold_wide(p, &panel, arrays);
    } else if (panel.inner > 1) {
        fold_narrow(p, &panel, arrays, panel.inner, 0);
    } else {
        size_t done = 0;
        if (panel.blocks >= LANES &&
            panel.length <= rt_chain(panel.chunk, rt_packing(LANES, 1)) * LANES)
            done = fold_short_rows(p, &panel, arrays);
        fold_narrow(p, &panel, arrays, 1, done);
    }
}

/* For the function that calls fold: one copy of it, with the step inlined. */
#define FOLDER static __attribute__((flatten, noinline))

#endif
