/* An op's own code, compiled again for short rows. With their form known it has no calls and few
 * branches, and all its passes over a few rows overlap the wait for the next few. */
#ifndef RT_KERNELS_SHORT_ROWS_H
#define RT_KERNELS_SHORT_ROWS_H

#include "kernels/op.h"

/* Returns false, having written nothing, if any row needs the careful path. */
INLINE bool reduce_known_form(const op *o, const rt_call *call, const rt_panel panel)
{
    if (panel.blocks == 0 || panel.length == 0 || panel.length > RT_LONGEST_SHORT)
        __builtin_unreachable();
    summary s;
    if (o->summarise(call, &panel, &s))
        return false;
    o->write(call, &panel, &s);
    return true;
}

INLINE bool reduce_short_row(const op *o, const rt_call *call, size_t length)
{
    return reduce_known_form(o, call,
                             (rt_panel){.data = call->data,
                                        .limit = (const element *)call->data + length,
                                        .blocks = 1,
                                        .length = length,
                                        .width = 1,
                                        .pitch = length,
                                        .inner = 1,
                                        .form = RT_SHORT_ROW});
}

OUT_OF_LINE void reduce_some_rows(rt_reduce_fn *reduce, const rt_call *call, const rt_panel *rows,
                                  size_t first, size_t count)
{
    rt_panel some = *rows;
    some.data = (const element *)rows->data + first * rows->length;
    some.output += first;
    some.blocks = count;
    reduce(call, &some);
}

/* Deals outputs that came from BLOCK_LANES streams in turn back to their places, `gap` apart. */
INLINE void deal_out(void *array, size_t first, size_t gap, const char *mixed, size_t count,
                     size_t size)
{
    for (size_t i = 0; array && i < count; i++) {
        UNROLLED
        for (size_t c = 0; c < BLOCK_LANES; c++)
            memcpy((char *)array + (first + c * gap + i) * size,
                   mixed + (i * BLOCK_LANES + c) * size, size);
    }
}

/* Rows that are read abreast are neighbours or, where it repays sorting their outputs, come from
 * streams far apart, which memory serves faster. */
INLINE void reduce_short_rows(rt_op id, rt_output kind, const op *o, rt_reduce_fn *reduce,
                              const rt_call *call, const rt_panel *rows)
{
    /* Enough rows to hide a pass's latency, and so few that memory is kept busy between passes. */
    enum {
        BATCH_BYTES = 4096,
        MOST_VECTORS = 16,
        LEAST_STREAM_BYTES = 16 << 10,
        SHORTEST_TO_STREAM = 24
    };
    const size_t length = rows->length, output = rows->output, chunk = rows->chunk;
    const element *data = rows->data;
    const size_t readable = (size_t)((const element *)rows->limit - data);
    const size_t inside = readable < LANES ? 0 : rt_min(rows->blocks, (readable - LANES) / length);
    const size_t whole = inside / LANES * LANES, gap = whole / BLOCK_LANES;
    const size_t batch =
        LANES * rt_min(rt_ceil_div(BATCH_BYTES / sizeof(velement), length), MOST_VECTORS);
    const bool streams = kind != RT_OUTPUT_MAP && !call->moments && length >= SHORTEST_TO_STREAM &&
                         gap * length * sizeof(element) >= LEAST_STREAM_BYTES;

    char outs[MOST_VECTORS * LANES * sizeof(int64_t)], means[sizeof outs];
    rt_call known = *call; /* so that stores cannot seem to change it */
    known.problem.op = id;
    if (streams) {
        known.out = outs;
        known.mean = means;
    }
    for (size_t done = 0; done < whole; done += batch) {
        const size_t count = rt_min(batch, whole - done), row = streams ? done / BLOCK_LANES : done;
        const rt_panel some = {.data = data + row * length,
                               .limit = rows->limit,
                               .blocks = count,
                               .length = length,
                               .width = 1,
                               .pitch = (streams ? gap : 1) * length,
                               .inner = 1,
                               .output = streams ? 0 : output + row,
                               .chunk = chunk,
                               .form = RT_SHORT_ROWS,
                               .advance = (streams ? 1 : BLOCK_LANES) * length};
        if (!reduce_known_form(o, &known, some)) {
            for (size_t c = 0, each = count / BLOCK_LANES; c < BLOCK_LANES; c++)
                reduce_some_rows(reduce, call, rows, row + c * (streams ? gap : each), each);
        } else if (streams) {
            const size_t size = kind == RT_OUTPUT_INDEX ? sizeof(int64_t) : sizeof(result);
            deal_out(call->out, output + row, gap, outs, count / BLOCK_LANES, size);
            if (kind == RT_OUTPUT_PAIR)
                deal_out(call->mean, output + row, gap, means, count / BLOCK_LANES, size);
        }
    }
    if (whole < rows->blocks)
        reduce_some_rows(reduce, call, rows, whole, rows->blocks - whole);
}

#endif
