/* What the driver asks of any op on a panel of any form. Each is compiled once for each op. */
#ifndef RT_KERNELS_PANEL_H
#define RT_KERNELS_PANEL_H

#include "kernels/op.h"

/* The op's summarise, out of line. */
typedef bool summariser(const rt_call *call, const rt_panel *panel, summary *s);

INLINE partial careful_partial(const op *o, const rt_call *call, const rt_panel *panel, size_t i)
{
    run r = {panel->data, panel->length, panel->inner, panel->chunk};
    if (r.length)
        r.data += i / panel->width * panel->pitch + i % panel->width;
    return o->careful(call, r);
}

INLINE void reduce_panel(const op *o, summariser *summarise, const rt_call *call,
                         const rt_panel *shared)
{
    const rt_panel panel = in_any_form(shared);
    summary s;
    if (!panel.scalar) {
        bool marked = summarise(call, shared, &s);
        o->write(call, &panel, &s);
        if (!marked)
            return;
    }
    for (size_t i = 0; i < outputs_of(&panel); i++) {
        if (panel.scalar || isnan(s.total[i])) {
            partial whole = careful_partial(o, call, &panel, i);
            whole.count = panel.length;
            o->finish(call, panel.output + i, &whole);
        }
    }
}

INLINE void merge(const op *o, const rt_call *call, partial *into, const partial *next)
{
    o->merge(call, into, next);
    into->count += next->count;
}

INLINE void accumulate_panel(const op *o, summariser *summarise, const rt_call *call,
                             const rt_panel *shared, partial *each, bool first)
{
    const rt_panel panel = in_any_form(shared);
    summary s;
    if (!panel.scalar)
        summarise(call, shared, &s);
    for (size_t i = 0; i < outputs_of(&panel); i++) {
        partial next = panel.scalar || isnan(s.total[i]) ? careful_partial(o, call, &panel, i)
                                                         : o->partial_of(&panel, &s, i);
        next.count = panel.length;
        next.index += panel.start;
        if (first)
            each[i] = next;
        else
            merge(o, call, &each[i], &next);
    }
}

INLINE void conclude_panel(const op *o, const rt_call *call, const rt_panel *panel, partial *each,
                           size_t spans, size_t stride)
{
    const size_t width = panel->width;
    for (size_t span = 1; span < spans; span++)
        for (size_t i = 0; i < width; i++)
            merge(o, call, &each[i], &each[span * stride + i]);
    for (size_t i = 0; i < width && !o->map; i++)
        o->finish(call, panel->output + i, &each[i]);
}

#endif
