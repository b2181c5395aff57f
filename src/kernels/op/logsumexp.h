/* centre is the maximum. The sum of exp(x - centre) is detail in a summary, and total in a partial.
 * An infinite centre is the answer. */
#ifndef RT_KERNELS_OP_LOGSUMEXP_H
#define RT_KERNELS_OP_LOGSUMEXP_H

#include "kernels/op/exp_log.h"
#include "kernels/op/extreme.h"

static inline pair exp_step(pair so_far, vreal x, context about)
{
    so_far.first = add_exp(so_far.first, x - about.centre);
    return so_far;
}

PASS(exp, .first = ADDS, .centred = true)

INLINE bool logsumexp_summarise(const rt_call *call, const rt_panel *panel, summary *s)
{
    bool marked = extreme_summarise(call, panel, s);
    fold(&exp_pass, panel, s->detail, NULL, s->centre);
    return marked;
}

INLINE void logsumexp_write(const rt_call *call, const rt_panel *panel, const summary *s)
{
    for (size_t i = 0, outputs = outputs_of(panel); i < outputs; i += LANES) {
        vreal top = get(s->centre + i);
        store_results(call->out, panel->output + i,
                      choose(not_finite(top), top, add_log(top, get(s->detail + i))),
                      outputs_from(panel, i));
    }
}

static partial logsumexp_partial(const rt_panel *panel, const summary *s, size_t i)
{
    (void)panel;
    return (partial){.centre = s->centre[i], .total = isfinite(s->centre[i]) ? s->detail[i] : 0};
}

OUT_OF_LINE partial logsumexp_careful(const rt_call *call, run r)
{
    partial sum = {.centre = extreme_careful(call, r).centre};
    for (size_t i = 0; i < r.length && isfinite(sum.centre); i++)
        sum.total += WIDE(exp)(run_element(r, i) - sum.centre);
    return sum;
}

static void logsumexp_merge(const rt_call *call, partial *into, const partial *next)
{
    wide rise = next->centre - into->centre;
    extreme_merge(call, into, next);
    if (rise > 0)
        into->total = into->total * WIDE(exp)(-rise) + next->total;
    else if (rise <= 0)
        into->total += next->total * WIDE(exp)(rise);
}

static void logsumexp_finish(const rt_call *call, size_t output, const partial *whole)
{
    wide top = whole->centre;
    store_result(call->out, output, isfinite(top) ? top + WIDE(log)(whole->total) : top);
}

static const op logsumexp_op = {logsumexp_summarise,
                                logsumexp_write,
                                logsumexp_partial,
                                logsumexp_careful,
                                logsumexp_merge,
                                logsumexp_finish,
                                NULL};

#endif
