/* A pass is one step, applied to every element, that leaves one or two values for each output.
 *
 * A chunk is four short chains of steps. Chunks are added up with their roundings kept, so the
 * error depends on the chunk and not on the length. */
#ifndef RT_KERNELS_FOLD_PASS_H
#define RT_KERNELS_FOLD_PASS_H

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
    bool bounds_itself; /* its step ignores lanes whose countdown has run out */
} pass;

/* Arrays of one value for each output, with a vector to spare. */
typedef struct {
    real *first, *second;
    const real *centre;
} fold_arrays;

/* A copy that stores cannot seem to change, and whose form the compiler knows. */
INLINE rt_panel in_any_form(const rt_panel *shared)
{
    rt_panel panel = *shared;
    panel.form = RT_ANY_FORM;
    return panel;
}

INLINE pair nothing(const pass *p)
{
    return (pair){splat(p->first == ADDS        ? 0
                        : p->first == MAXIMISES ? -INFINITY
                                                : INFINITY),
                  splat(0)};
}

/* Nothing, for a first step. Unlike 0, -0 leaves every number as it is, so the compiler drops the
 * addition. */
INLINE pair seed(const pass *p)
{
    const pair none = nothing(p);
    return (pair){p->first == ADDS ? -none.first : none.first, -none.second};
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

INLINE void step_chains(const pass *p, pair chains[FOUR], const element **at, context *about,
                        walk w)
{
    UNROLLED
    for (size_t c = 0; c < FOUR; c++)
        chains[c] = p->step(chains[c], load(*at + c * w.gap),
                            (context){about->centre, about->countdown - (real)c * w.gap_rows});
    *at += w.advance;
    about->countdown -= w.advance_rows;
}

/* Steps [done, done + steps) of the walk from `at`, whose context is `about`. steps is not 0. */
INLINE pair fold_chunk(const pass *p, const element *at, context about, walk w, size_t done,
                       size_t steps)
{
    pair chains[FOUR] = {nothing(p), nothing(p), nothing(p), nothing(p)};
    about.countdown -= splat_count(done) * w.advance_rows;
    at += done * w.advance;
    /* Two sums keep the adders full, so the first step's own code, with no addition, pays. */
    const bool starts_apart = p->first == ADDS && p->paired;
    if (starts_apart) {
        UNROLLED
        for (size_t c = 0; c < FOUR; c++)
            chains[c] = seed(p);
        step_chains(p, chains, &at, &about, w);
        steps--;
    } else if (steps == 0) {
        __builtin_unreachable();
    }
    for (; steps > 0; steps--)
        step_chains(p, chains, &at, &about, w);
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

#endif
