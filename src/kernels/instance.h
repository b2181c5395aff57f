/* One build of the kernels: each file in element/ ends by including this, once for each ISA. */
#include "kernels/op/argmax.h"
#include "kernels/op/extreme.h"
#include "kernels/op/group_norm.h"
#include "kernels/op/logsumexp.h"
#include "kernels/op/norm2.h"
#include "kernels/op/sum.h"
#include "kernels/op/var_mean.h"
#include "kernels/panel.h"
#include "kernels/short_rows.h"

#define DEFINE_OP(id, name, output, ...)                                                           \
    FLATTENED bool name##_summarise_any(const rt_call *call, const rt_panel *shared, summary *s)   \
    {                                                                                              \
        const rt_panel panel = in_any_form(shared);                                                \
        return name##_op.summarise(call, &panel, s);                                               \
    }                                                                                              \
    FLATTENED void name##_reduce(const rt_call *call, const rt_panel *panel)                       \
    {                                                                                              \
        reduce_panel(&name##_op, name##_summarise_any, call, panel);                               \
    }                                                                                              \
    FLATTENED void name##_short_rows(const rt_call *call, const rt_panel *rows)                    \
    {                                                                                              \
        reduce_short_rows(RT_OP_##id, RT_OUTPUT_##output, &name##_op, name##_reduce, call, rows);  \
    }                                                                                              \
    FLATTENED bool name##_short_row(const rt_call *call, size_t length)                            \
    {                                                                                              \
        if (call->problem.op != RT_OP_##id)                                                        \
            __builtin_unreachable();                                                               \
        return reduce_short_row(&name##_op, call, length);                                         \
    }                                                                                              \
    FLATTENED void name##_accumulate(const rt_call *call, const rt_panel *panel, void *partials,   \
                                     bool first)                                                   \
    {                                                                                              \
        accumulate_panel(&name##_op, name##_summarise_any, call, panel, partials, first);          \
    }                                                                                              \
    FLATTENED void name##_conclude(const rt_call *call, const rt_panel *panel, void *partials,     \
                                   size_t spans, size_t stride)                                    \
    {                                                                                              \
        conclude_panel(&name##_op, call, panel, partials, spans, stride);                          \
    }                                                                                              \
    static void name##_map_part(const rt_call *call, const rt_panel *panel, const void *whole)     \
    {                                                                                              \
        if (name##_op.map)                                                                         \
            name##_op.map(call, panel, whole);                                                     \
    }
RT_OPS(DEFINE_OP)
#define OP_KERNELS(id, name, ...)                                                                  \
    {name##_reduce,     name##_short_rows, name##_short_row,                                       \
     name##_accumulate, name##_conclude,   name##_map_part},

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
    .read = read_bytes,
};
