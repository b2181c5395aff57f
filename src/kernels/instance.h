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

/* Output i's partial: from the summary if there is one that vouches for it. */
static partial partial_for(const rt_call *call, const rt_panel *panel, const summary *s, size_t i)
{
    const op *o = ops[call->problem.op];
    partial p;
    if (s && !isnan(s->total[i])) {
        p = o->partial_of(panel, s, i);
    } else {
        size_t offset = i / panel->width * panel->pitch + i % panel->width;
        run r = {panel->data, panel->length, panel->inner, panel->chunk};
        if (r.length)
            r.data += offset;
        p = o->careful(call, r);
    }
    p.count = panel->length;
    p.index += panel->start;
    return p;
}

static void reduce_panel(const rt_call *call, const rt_panel *panel)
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
            partial whole = partial_for(call, panel, NULL, i);
            o->finish(call, panel->output + i, &whole);
        }
    }
}

INLINE rt_panel one_chain_panel(const rt_call *call, size_t length)
{
    if (length == 0 || length > RT_LONGEST_ONE_CHAIN)
        __builtin_unreachable();
    return (rt_panel){.data = call->data,
                      .limit = (const element *)call->data + length,
                      .blocks = 1,
                      .length = length,
                      .width = 1,
                      .pitch = length,
                      .inner = 1,
                      .chunk = RT_MAX_CHUNK,
                      .one_chain = true};
}

/* An op's own code, compiled again for a panel whose shape is known but for its length. */
#define DEFINE_ONE_CHAIN(id, name, ...)                                                            \
    __attribute__((flatten)) static bool name##_one_chain(const rt_call *call, size_t length)      \
    {                                                                                              \
        const rt_panel row = one_chain_panel(call, length);                                        \
        summary s;                                                                                 \
        if (call->problem.op != RT_OP_##id)                                                        \
            __builtin_unreachable();                                                               \
        if (name##_op.summarise(call, &row, &s))                                                   \
            return false;                                                                          \
        name##_op.write(call, &row, &s);                                                           \
        return true;                                                                               \
    }
RT_OPS(DEFINE_ONE_CHAIN)
#define ONE_CHAIN_ENTRY(id, name, ...) name##_one_chain,

static void merge(const rt_call *call, partial *into, const partial *next)
{
    ops[call->problem.op]->merge(call, into, next);
    into->count += next->count;
}

static void accumulate_panel(const rt_call *call, const rt_panel *panel, void *partials, bool first)
{
    partial *each = partials;
    summary s;
    if (!panel->scalar)
        ops[call->problem.op]->summarise(call, panel, &s);
    for (size_t i = 0; i < outputs_of(panel); i++) {
        partial next = partial_for(call, panel, panel->scalar ? NULL : &s, i);
        if (first)
            each[i] = next;
        else
            merge(call, &each[i], &next);
    }
}

static void conclude_panel(const rt_call *call, const rt_panel *panel, void *partials, size_t spans,
                           size_t stride)
{
    const op *o = ops[call->problem.op];
    partial *each = partials;
    for (size_t span = 1; span < spans; span++)
        for (size_t i = 0; i < panel->width; i++)
            merge(call, &each[i], &each[span * stride + i]);
    for (size_t i = 0; i < panel->width && !o->map; i++)
        o->finish(call, panel->output + i, &each[i]);
}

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
    .reduce = reduce_panel,
    .reduce_one_chain = {RT_OPS(ONE_CHAIN_ENTRY)},
    .accumulate = accumulate_panel,
    .conclude = conclude_panel,
    .map = map_panel,
    .read = read_bytes,
};
