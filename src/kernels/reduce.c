/* The driver: cuts a call into panels and shares them among threads.
 *
 * Outputs are independent, so they are shared out in any way that suits the threads. Cuts along the
 * length decide the bits, so they depend on the shape alone: a long output is cut into pieces that
 * stay in cache, runs of pieces form spans, and the spans' partials are merged in order. */
#include "base/pages.h"
#include "base/parallel.h"
#include "base/util.h"
#include "kernels/kernel.h"

#include <stdlib.h>

enum {
    PANEL_INPUT_BYTES = 32 << 10, /* of whole outputs, for a second pass to find in L1 */
    ONE_PASS_INPUT_BYTES = 256 << 10,
    /* Long streams read memory fastest, but many threads need many pieces. */
    LEAST_PIECE_BYTES = 64 << 10,
    MOST_PIECE_BYTES = 256 << 10,
    PIECES_ENOUGH = 16,
    SHORTEST_PIECE = 1024, /* rows; fewer would not pay for a merge */
    MOST_SPANS = 1024,
    MOST_PARTIALS = 1 << 16, /* alive at once, which bounds the extra memory */
    NARROWEST_SLICE = 4 * RT_MAX_LANES,
};

/* A unit is one outer index and one slice of its columns. */
typedef struct {
    const rt_call *call;
    const rt_kernels *kernels;
    const rt_op_kernels *op;
    rt_panel whole;
    size_t element_size;
    size_t slices, widest_slice;
    size_t piece, span, spans; /* the first two in rows */
    size_t first_unit;         /* of the batch that the partials belong to */
    char *partials;
} plan;

static rt_panel unit_panel(const plan *p, size_t unit)
{
    rt_panel panel = p->whole;
    size_t block = unit, column = 0;
    if (p->slices > 1) {
        size_t slice = unit % p->slices, groups = rt_ceil_div(panel.inner, RT_MAX_LANES);
        block = unit / p->slices;
        column = rt_share_start(groups, p->slices, slice) * RT_MAX_LANES;
        size_t end = rt_share_start(groups, p->slices, slice + 1) * RT_MAX_LANES;
        panel.width = rt_min(end, panel.inner) - column;
    }
    panel.blocks = 1;
    panel.output = block * panel.inner + column;
    if (panel.length)
        panel.data = (const char *)panel.data + (block * panel.pitch + column) * p->element_size;
    return panel;
}

static rt_panel rows_of(const plan *p, rt_panel panel, size_t start, size_t most)
{
    panel.data = (const char *)panel.data + start * panel.inner * p->element_size;
    panel.start = start;
    panel.length = rt_min(most, panel.length - start);
    return panel;
}

static void reduce_short_rows(const void *context, size_t begin, size_t end)
{
    const plan *p = context;
    rt_panel rows = p->whole;
    rows.data = (const char *)rows.data + begin * rows.pitch * p->element_size;
    rows.blocks = end - begin;
    rows.output = begin;
    p->op->reduce_short_rows(p->call, &rows);
}

static void reduce_units(const void *context, size_t begin, size_t end)
{
    const plan *p = context;
    size_t blocks = 1;
    if (p->slices == 1) {
        size_t bytes =
            rt_ops[p->call->problem.op].cost == 1 ? ONE_PASS_INPUT_BYTES : PANEL_INPUT_BYTES;
        blocks = rt_min(bytes / rt_max(p->whole.pitch * p->element_size, 1),
                        p->kernels->panel_outputs / p->whole.inner);
        blocks =
            blocks > p->kernels->lanes ? blocks - blocks % p->kernels->lanes : rt_max(blocks, 1);
    }
    for (size_t unit = begin; unit < end; unit += blocks) {
        rt_panel panel = unit_panel(p, unit);
        panel.blocks = rt_min(blocks, end - unit);
        p->op->reduce(p->call, &panel);
    }
}

/* A task is one span of one of the batch's units. */
static void *task_partials(const plan *p, size_t task)
{
    return p->partials + task * p->widest_slice * p->kernels->partial_size;
}

static void accumulate_tasks(const void *context, size_t begin, size_t end)
{
    const plan *p = context;
    for (size_t task = begin; task < end; task++) {
        rt_panel unit = unit_panel(p, p->first_unit + task / p->spans);
        size_t first = task % p->spans * p->span, last = rt_min(first + p->span, unit.length);
        for (size_t start = first; start < last; start += p->piece) {
            rt_panel piece = rows_of(p, unit, start, p->piece);
            p->op->accumulate(p->call, &piece, task_partials(p, task), start == first);
        }
    }
}

static void conclude_units(const void *context, size_t begin, size_t end)
{
    const plan *p = context;
    for (size_t i = begin; i < end; i++) {
        rt_panel unit = unit_panel(p, p->first_unit + i);
        p->op->conclude(p->call, &unit, task_partials(p, i * p->spans), p->spans, p->widest_slice);
    }
}

static void map_tasks(const void *context, size_t begin, size_t end)
{
    const plan *p = context;
    for (size_t task = begin; task < end; task++) {
        size_t span = task % p->spans;
        rt_panel unit = unit_panel(p, p->first_unit + task / p->spans);
        rt_panel part = rows_of(p, unit, span * p->span, p->span);
        p->op->map(p->call, &part, task_partials(p, task - span));
    }
}

static void cut_length(plan *p)
{
    enum { PIECE_MULTIPLE = RT_ACCUMULATORS * RT_MAX_LANES };
    size_t length = p->whole.length, inner = p->whole.inner;
    size_t bytes =
        rt_min(rt_max(p->whole.pitch * p->element_size / PIECES_ENOUGH, LEAST_PIECE_BYTES),
               MOST_PIECE_BYTES);
    size_t longest = rt_max(bytes / p->element_size / inner, SHORTEST_PIECE);
    p->piece = p->span = length;
    p->spans = 1;
    if (length <= longest)
        return;
    size_t pieces = rt_round_up(rt_ceil_div(length, longest), 2);
    size_t most_spans =
        rt_min(MOST_SPANS, MOST_PARTIALS / rt_min(inner, p->kernels->panel_outputs));
    p->piece = rt_round_up(rt_ceil_div(length, pieces), PIECE_MULTIPLE);
    p->span = p->piece * rt_ceil_div(pieces, most_spans);
    p->spans = rt_ceil_div(length, p->span);
}

/* As few slices as fit a panel, or more where threads would otherwise get uneven shares. */
static void cut_columns(plan *p, size_t threads)
{
    enum { TASKS_TO_EVEN_OUT = 8 };
    size_t inner = p->whole.inner, tasks = p->whole.blocks * p->spans;
    p->slices = rt_ceil_div(inner, p->kernels->panel_outputs);
    while (tasks * p->slices % threads && tasks * p->slices < TASKS_TO_EVEN_OUT * threads &&
           p->slices < inner / NARROWEST_SLICE)
        p->slices++;
    p->widest_slice = rt_min(inner, rt_round_up(rt_ceil_div(inner, p->slices), RT_MAX_LANES));
}

static bool reduce_in_spans(plan *p, int threads)
{
    enum { MERGES_FOR_A_THREAD = 1024 };
    bool maps = rt_ops[p->call->problem.op].output == RT_OUTPUT_MAP;
    size_t units = p->whole.blocks * p->slices, unit_partials = p->spans * p->widest_slice;
    size_t batch = rt_min(units, MOST_PARTIALS / unit_partials);
    if (maps) { /* its second pass should find the batch in cache, if every thread has work */
        size_t cached = p->call->cache_bytes / 2 / (p->whole.length * p->element_size);
        batch = rt_min(batch, rt_max(cached, rt_ceil_div((size_t)threads, p->spans)));
    }
    p->partials = malloc(batch * unit_partials * p->kernels->partial_size);
    if (!p->partials)
        return false;
    for (p->first_unit = 0; p->first_unit < units; p->first_unit += batch) {
        size_t count = rt_min(batch, units - p->first_unit);
        bool many = count * unit_partials > MERGES_FOR_A_THREAD || count >= 2 * (size_t)threads;
        rt_parallel_for(threads, count * p->spans, accumulate_tasks, p);
        rt_parallel_for(many ? threads : 1, count, conclude_units, p);
        if (maps)
            rt_parallel_for(threads, count * p->spans, map_tasks, p);
    }
    free(p->partials);
    return true;
}

/* To an exact op a chunk only says which rows are short, and how many rows of columns to read at a
 * time. */
static inline size_t chunk_of(const rt_problem *problem, const rt_config *config)
{
    if (!rt_ops[problem->op].exact)
        return config->chunk;
    if (problem->shape.inner > 1)
        return rt_default_chunk(problem, config->variant);
    /* A row that is read alone needs four chains of its own to hide their latency. */
    enum { MANY_ROWS = 256 };
    bool few_or_searched =
        problem->shape.outer < MANY_ROWS || rt_ops[problem->op].output == RT_OUTPUT_INDEX;
    if (few_or_searched && problem->shape.length > RT_LONGEST_UNSEARCHED)
        return 1;
    return RT_MAX_CHUNK;
}

__attribute__((noinline)) static bool reduce_panels(const rt_call *call, const rt_config *config)
{
    const rt_problem *problem = &call->problem;
    const rt_shape shape = rt_reduced_runs(problem);
    const size_t outputs = shape.outer * shape.inner, bytes = rt_input_bytes(problem);
    if (outputs == 0 || (bytes == 0 && rt_ops[problem->op].output == RT_OUTPUT_MAP))
        return true;
    if (rt_ops[problem->op].output == RT_OUTPUT_MAP && rt_outgrows_cache(call))
        rt_pages_provide(call->out, bytes, config->threads);
    plan p;
    p.call = call;
    p.kernels = config->variant->kernels[problem->dtype];
    p.op = &p.kernels->ops[problem->op];
    p.element_size = rt_dtypes[problem->dtype].size;
    p.whole = (rt_panel){
        .data = call->data,
        .limit = bytes ? (const char *)call->data + bytes : NULL,
        .blocks = shape.outer,
        .length = shape.length,
        .width = shape.inner,
        .pitch = shape.length * shape.inner,
        .inner = shape.inner,
        .chunk = chunk_of(problem, config),
        .scalar = config->variant->scalar || shape.length == 0,
    };
    if (shape.inner == 1 && shape.outer > p.kernels->lanes && !p.whole.scalar &&
        rt_is_short(shape.length, p.whole.chunk, rt_packing(p.kernels->lanes, 1))) {
        rt_parallel_for(config->threads, shape.outer, reduce_short_rows, &p);
        return true;
    }
    /* What the cuts would come to, without their divisions. */
    if (bytes <= PANEL_INPUT_BYTES && outputs <= p.kernels->panel_outputs && config->threads == 1) {
        p.op->reduce(call, &p.whole);
        return true;
    }
    cut_length(&p);
    cut_columns(&p, (size_t)config->threads);
    if (p.piece < shape.length)
        return reduce_in_spans(&p, config->threads);
    rt_parallel_for(config->threads, shape.outer * p.slices, reduce_units, &p);
    return true;
}

bool rt_reduce(const rt_call *call, const rt_config *config)
{
    const rt_kernels *kernels = config->variant->kernels[call->problem.dtype];
    const rt_shape shape = rt_reduced_runs(&call->problem);
    if (shape.outer == 1 && shape.inner == 1 && !config->variant->scalar &&
        rt_is_one_chain(shape.length, chunk_of(&call->problem, config),
                        rt_packing(kernels->lanes, 1)) &&
        kernels->ops[call->problem.op].reduce_short_row(call, shape.length))
        return true;
    return reduce_panels(call, config);
}
