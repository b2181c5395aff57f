/* One build of the kernels: each file in element/ ends by including this, once for each ISA. */
#include "kernels/op/argmax.h"
#include "kernels/op/extreme.h"
#include "kernels/op/group_norm.h"
#include "kernels/op/logsumexp.h"
#include "kernels/op/norm2.h"
#include "kernels/op/sum.h"
#include "kernels/op/var_mean.h"

#define OP_ENTRY(id, name, ...) &name##_op,
static const op *const ops[RT_OP_COUNT] = {RT_OPS(OP_ENTRY)};

OUT_OF_LINE void summarise_carefully(const rt_call *call, const rt_panel *panel, size_t i,
                                     partial *p)
{
    run r = {panel->data, panel->length, panel->inner, panel->chunk};
    if (r.length)
        r.data += i / panel->width * panel->pitch + i % panel->width;
    *p = ops[call->problem.op]->careful(call, r);
    p->count = panel->length;
    p->index += panel->start;
}

OUT_OF_LINE void reduce_panel(const rt_call *call, const rt_panel *panel)
{
    const op *o = ops[call->problem.op];
    summary s;
    if (!panel->scalar) {
        bool marked = o->summarise(call, panel, &s);
        o->write(call, panel, &s);
        if (!marked)
            return;
    }
    for (size_t i = 0; i < outputs_of(panel); i++) {
        if (panel->scalar || isnan(s.total[i])) {
            partial whole;
            summarise_carefully(call, panel, i, &whole);
            o->finish(call, panel->output + i, &whole);
        }
    }
}

OUT_OF_LINE void summarise_panel(const rt_call *call, const rt_panel *panel, summary *s)
{
    ops[call->problem.op]->summarise(call, panel, s);
}

/* The functions from here to DEFINE_OP are compiled once for each op, which they then inline. */

/* Returns false, having written nothing, if any row needs the careful path. */
INLINE bool reduce_known_form(const op *o, const rt_call *call, rt_form form, const element *at,
                              size_t rows, size_t length, size_t output)
{
    if (rows == 0 || length == 0 || length > RT_LONGEST_ONE_CHAIN)
        __builtin_unreachable();
    const rt_panel panel = {.data = at,
                            .limit = at + rows * length,
                            .blocks = rows,
                            .length = length,
                            .width = 1,
                            .pitch = length,
                            .inner = 1,
                            .output = output,
                            .chunk = RT_MAX_CHUNK,
                            .form = form};
    summary s;
    if (o->summarise(call, &panel, &s))
        return false;
    o->write(call, &panel, &s);
    return true;
}

OUT_OF_LINE void reduce_some_rows(const rt_call *call, const rt_panel *rows, size_t first,
                                  size_t count)
{
    rt_panel some = *rows;
    some.data = (const element *)rows->data + first * rows->length;
    some.output += first;
    some.blocks = count;
    reduce_panel(call, &some);
}

INLINE void reduce_short_rows(rt_op id, const op *o, const rt_call *call, const rt_panel *rows)
{
    /* Enough rows to hide a pass's latency, and so few that memory is kept busy between passes. */
    enum { BATCH_BYTES = 4096, MOST_VECTORS = 16 };
    rt_call known = *call; /* so that stores cannot seem to change it */
    known.problem.op = id;
    const element *data = rows->data;
    const size_t length = rows->length, output = rows->output;
    const size_t readable = (size_t)((const element *)rows->limit - data);
    const size_t inside = readable < LANES ? 0 : rt_min(rows->blocks, (readable - LANES) / length);
    const size_t batch = rt_min(rt_ceil_div(BATCH_BYTES / sizeof(velement), length), MOST_VECTORS);
    size_t row = 0;
    for (size_t vectors; (vectors = rt_min(batch, (inside - row) / LANES)); row += vectors * LANES)
        if (!reduce_known_form(o, &known, RT_SHORT_ROWS, data + row * length, vectors * LANES,
                               length, output + row))
            reduce_some_rows(call, rows, row, vectors * LANES);
    if (row < rows->blocks)
        reduce_some_rows(call, rows, row, rows->blocks - row);
}

INLINE void merge(const op *o, const rt_call *call, partial *into, const partial *next)
{
    o->merge(call, into, next);
    into->count += next->count;
}

INLINE void accumulate_panel(const op *o, const rt_call *call, const rt_panel *shared,
                             partial *each, bool first)
{
    const rt_panel panel = *shared;
    summary s;
    if (!panel.scalar)
        summarise_panel(call, shared, &s);
    for (size_t i = 0; i < outputs_of(&panel); i++) {
        partial next;
        if (panel.scalar || isnan(s.total[i])) {
            partial careful;
            summarise_carefully(call, shared, i, &careful);
            next = careful;
        } else {
            next = o->partial_of(&panel, &s, i);
            next.count = panel.length;
            next.index += panel.start;
        }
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

#define DEFINE_OP(id, name, ...)                                                                   \
    FLATTENED bool name##_short_row(const rt_call *call, size_t length)                            \
    {                                                                                              \
        if (call->problem.op != RT_OP_##id)                                                        \
            __builtin_unreachable();                                                               \
        return reduce_known_form(&name##_op, call, RT_SHORT_ROW, call->data, 1, length, 0);        \
    }                                                                                              \
    FLATTENED void name##_short_rows(const rt_call *call, const rt_panel *rows)                    \
    {                                                                                              \
        reduce_short_rows(RT_OP_##id, &name##_op, call, rows);                                     \
    }                                                                                              \
    FLATTENED void name##_accumulate(const rt_call *call, const rt_panel *panel, void *partials,   \
                                     bool first)                                                   \
    {                                                                                              \
        accumulate_panel(&name##_op, call, panel, partials, first);                                \
    }                                                                                              \
    FLATTENED void name##_conclude(const rt_call *call, const rt_panel *panel, void *partials,     \
                                   size_t spans, size_t stride)                                    \
    {                                                                                              \
        conclude_panel(&name##_op, call, panel, partials, spans, stride);                          \
    }
RT_OPS(DEFINE_OP)
#define OP_KERNELS(id, name, ...)                                                                  \
    {reduce_panel, name##_short_rows, name##_short_row, name##_accumulate, name##_conclude},

static void map_panel(const rt_call *call, const rt_panel *panel, const void *whole)
{
    ops[call->problem.op]->map(call, panel, whole);
}

/* In four streams, as the kernels read. */
static unsigned read_bytes(const void *data, size_t bytes)
{
    const char *at = data;
    const size_t gap = bytes / FOUR / sizeof(vbits) * sizeof(vbits);
    vbits seen[FOUR] = {{0}};
    for (size_t i = 0; i < gap; i += sizeof(vbits)) {
        UNROLLED
        for (size_t c = 0; c < FOUR; c++) {
            vbits bits;
            memcpy(&bits, at + c * gap + i, sizeof bits);
            seen[c] |= bits;
        }
    }
    unsigned any = vector_any((seen[0] | seen[1] | seen[2] | seen[3]) != 0);
    for (size_t i = FOUR * gap; i < bytes; i++)
        any |= (unsigned char)at[i];
    return any;
}

#define PASTE_NAME(isa, element) rt_kernels_##isa##_##element
#define KERNELS_NAME(isa, element) PASTE_NAME(isa, element)

const rt_kernels KERNELS_NAME(ISA, ELEMENT) = {
    .lanes = LANES,
    .panel_outputs = PANEL,
    .partial_size = sizeof(partial),
    .epsilon = REAL_LIMIT(EPSILON),
    .wide_epsilon = WIDE_EPSILON,
    .ops = {RT_OPS(OP_KERNELS)},
    .map = map_panel,
    .read = read_bytes,
};
