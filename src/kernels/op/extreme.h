/* min and max. centre is the extreme. Vector maxima lose NaNs, so total is a plain sum, which does
 * not. */
#ifndef RT_KERNELS_OP_EXTREME_H
#define RT_KERNELS_OP_EXTREME_H

#include "kernels/op.h"

static inline bool seeks_least(const rt_call *call)
{
    return call->problem.op == RT_OP_MIN || call->problem.op == RT_OP_ARGMIN;
}

static inline pair max_step(pair so_far, vreal x, context about)
{
    (void)about;
    x = vector_held(x);
    return (pair){vector_max(so_far.first, x), so_far.second + x};
}

static inline pair min_step(pair so_far, vreal x, context about)
{
    (void)about;
    x = vector_held(x);
    return (pair){vector_min(so_far.first, x), so_far.second + x};
}

PASS(max, .first = MAXIMISES, .paired = true)

PASS(min, .first = MINIMISES, .paired = true)

INLINE bool extreme_summarise(const rt_call *call, const rt_panel *panel, summary *s)
{
    if (seeks_least(call))
        fold(&min_pass, panel, s->centre, s->total, NULL);
    else
        fold(&max_pass, panel, s->centre, s->total, NULL);
    vint marked = {0};
    for (size_t i = 0, outputs = outputs_of(panel); i < outputs; i += LANES)
        marked |= is_nan(get(s->total + i)) & present(panel, i);
    return vector_any(marked);
}

INLINE void extreme_write(const rt_call *call, const rt_panel *panel, const summary *s)
{
    for (size_t i = 0, outputs = outputs_of(panel); i < outputs; i += LANES)
        store_results(call->out, panel->output + i, get(s->centre + i), outputs_from(panel, i));
}

static partial extreme_partial(const rt_panel *panel, const summary *s, size_t i)
{
    (void)panel;
    return (partial){.centre = s->centre[i]};
}

static void extreme_merge(const rt_call *call, partial *into, const partial *next)
{
    bool no_better =
        seeks_least(call) ? next->centre >= into->centre : next->centre <= into->centre;
    if (!no_better && !isnan(into->centre)) {
        into->centre = next->centre;
        into->index = next->index;
    }
}

OUT_OF_LINE partial extreme_careful(const rt_call *call, run r)
{
    partial best = {.centre = seeks_least(call) ? INFINITY : -INFINITY};
    for (size_t i = 0; i < r.length && !isnan(best.centre); i++)
        extreme_merge(call, &best, &(partial){.centre = run_element(r, i), .index = i});
    return best;
}

static void extreme_finish(const rt_call *call, size_t output, const partial *whole)
{
    store_result(call->out, output, whole->centre);
}

static const op max_op = {
    extreme_summarise, extreme_write, extreme_partial, extreme_careful, extreme_merge,
    extreme_finish,    NULL};
#define min_op max_op

#endif
