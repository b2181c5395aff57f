/* sum and mean. total is the sum. */
#ifndef RT_KERNELS_OP_SUM_H
#define RT_KERNELS_OP_SUM_H

#include "kernels/op.h"

static inline pair sum_step(pair so_far, vreal x, context about)
{
    (void)about;
    so_far.first += x;
    return so_far;
}

PASS(sum, .first = ADDS)

INLINE bool sum_summarise(const rt_call *call, const rt_panel *panel, summary *s)
{
    (void)call;
    fold(&sum_pass, panel, s->total, NULL, NULL);
    vint marked = {0};
    for (size_t i = 0, outputs = outputs_of(panel); i < outputs; i += LANES)
        marked |= mark(panel, s, i, not_finite(get(s->total + i)));
    return vector_any(marked);
}

INLINE void sum_write(const rt_call *call, const rt_panel *panel, const summary *s)
{
    for (size_t i = 0, outputs = outputs_of(panel); i < outputs; i += LANES) {
        vreal sums = get(s->total + i);
        if (call->problem.op == RT_OP_MEAN)
            sums /= splat_count(panel->length);
        store_results(call->out, panel->output + i, sums, outputs_from(panel, i));
    }
}

static partial total_partial(const rt_panel *panel, const summary *s, size_t i)
{
    (void)panel;
    return (partial){.total = s->total[i]};
}

/* In blocks, since long double has few bits to spare over a long run. */
INLINE partial add_carefully(run r, bool squares)
{
    enum { BLOCK = 256 };
    wide total = 0;
    for (size_t begin = 0; begin < r.length && !isnan(total); begin += BLOCK) {
        wide part = 0;
        for (size_t i = begin, end = rt_min(begin + BLOCK, r.length); i < end; i++)
            part += squares ? run_element(r, i) * run_element(r, i) : run_element(r, i);
        total += part;
    }
    return (partial){.total = total};
}

OUT_OF_LINE partial sum_careful(const rt_call *call, run r)
{
    (void)call;
    return add_carefully(r, false);
}

static void add_totals(const rt_call *call, partial *into, const partial *next)
{
    (void)call;
    into->total += next->total;
}

static void sum_finish(const rt_call *call, size_t output, const partial *whole)
{
    wide divisor = call->problem.op == RT_OP_MEAN ? (wide)whole->count : 1;
    store_result(call->out, output, whole->total / divisor);
}

static const op sum_op = {sum_summarise, sum_write,  total_partial, sum_careful,
                          add_totals,    sum_finish, NULL};
#define mean_op sum_op

#endif
