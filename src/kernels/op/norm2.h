/* total is the sum of squares. */
#ifndef RT_KERNELS_OP_NORM2_H
#define RT_KERNELS_OP_NORM2_H

#include "kernels/op/squares.h"
#include "kernels/op/sum.h"

static inline pair norm2_step(pair so_far, vreal x, context about)
{
    (void)about;
    so_far.first = vector_fma(x, x, so_far.first);
    return so_far;
}

PASS(norm2, .first = ADDS)

INLINE bool norm2_summarise(const rt_call *call, const rt_panel *panel, summary *s)
{
    static const real zeros[PANEL + LANES];
    (void)call;
    fold(&norm2_pass, panel, s->total, NULL, NULL);
    vint outside = {0};
    for (size_t i = 0, outputs = outputs_of(panel); i < outputs; i += LANES)
        outside |= ~squares_in_range(get(s->total + i)) & present(panel, i);
    return vector_any(outside) && mark_lost_squares(panel, s, zeros);
}

INLINE void norm2_write(const rt_call *call, const rt_panel *panel, const summary *s)
{
    for (size_t i = 0, outputs = outputs_of(panel); i < outputs; i += LANES)
        store_results(call->out, panel->output + i, vector_sqrt(get(s->total + i)),
                      outputs_from(panel, i));
}

OUT_OF_LINE partial norm2_careful(const rt_call *call, run r)
{
    (void)call;
    return add_carefully(r, true);
}

static void norm2_finish(const rt_call *call, size_t output, const partial *whole)
{
    store_result(call->out, output, WIDE(sqrt)(whole->total));
}

static const op norm2_op = {norm2_summarise, norm2_write,  total_partial, norm2_careful,
                            add_totals,      norm2_finish, NULL};

#endif
