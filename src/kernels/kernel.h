/* The contract between the driver, which cuts a call into panels, and one build of the kernels. */
#ifndef RT_KERNELS_KERNEL_H
#define RT_KERNELS_KERNEL_H

#include "kernels/reduce.h"

enum {
    RT_PANEL_BYTES = 4096, /* a panel's outputs fill at most this much with one accumulator each */
    RT_MAX_LANES = 16,
    RT_LONGEST_SHORT = 4096,
    RT_LONGEST_UNSEARCHED = 256, /* past it, an index is found by searching its row */
    RT_ACCUMULATORS = 4,         /* the chains of additions that share a chunk */
};

/* A short row is one for which rt_is_short. RT_SHORT_ROWS come in multiples of the lanes, and an
 * RT_SHORT_ROW is also one chain. */
typedef enum { RT_ANY_FORM, RT_SHORT_ROW, RT_SHORT_ROWS } rt_form;

/* A blocks x length x width part of the input, small enough to be read again from cache. Its
 * outputs are consecutive: it spans all of inner, or is one block at least RT_MAX_LANES wide. */
typedef struct {
    const void *data;
    const void *limit; /* the end of the whole input, which no load may pass */
    size_t blocks, length, width;
    size_t pitch, inner; /* in elements, from block to block and from row to row */
    size_t output;       /* the index of the first */
    size_t start;        /* the first row's position along the whole length */
    size_t chunk;
    bool scalar; /* take the careful path throughout */
    rt_form form;
    size_t advance; /* RT_SHORT_ROWS: pitch parts the rows read abreast, and this one set from the
                       next */
} rt_panel;

typedef void rt_reduce_fn(const rt_call *call, const rt_panel *panel);

/* One op's functions. A partial is one output's state after part of its length. No output's bits
 * depend on the others in its panel. */
typedef struct {
    /* Writes the outputs of a panel that holds their whole length. */
    rt_reduce_fn *reduce;

    /* The same, in a fraction of the time, for a panel of any number of short rows. */
    rt_reduce_fn *reduce_short_rows;

    /* And for a call whose input is an RT_SHORT_ROW. Returns false, having written nothing, where
     * the careful path is needed. */
    bool (*reduce_short_row)(const rt_call *call, size_t length);

    /* Sets one partial for each output, or merges the panel into those of the rows before it. */
    void (*accumulate)(const rt_call *call, const rt_panel *panel, void *partials, bool first);

    /* Merges `spans` arrays of partials, `stride` apart, into the first. Then writes the outputs,
     * unless the op is a map. */
    void (*conclude)(const rt_call *call, const rt_panel *panel, void *partials, size_t spans,
                     size_t stride);

    /* A map's second pass, over part of one row. */
    void (*map)(const rt_call *call, const rt_panel *panel, const void *partial);
} rt_op_kernels;

/* Every op, for one ISA and element type. */
typedef struct rt_kernels {
    size_t lanes;
    size_t panel_outputs;
    size_t partial_size;
    double epsilon, wide_epsilon; /* of the vector accumulators, and of partials */
    rt_op_kernels ops[RT_OP_COUNT];

    /* Returns whether any byte is set. */
    unsigned (*read)(const void *data, size_t bytes);
} rt_kernels;

/* Whether a map writes a separate output that is larger than the cache. */
static inline bool rt_outgrows_cache(const rt_call *call)
{
    return call->cache_bytes && call->out != call->data &&
           rt_input_bytes(&call->problem) > call->cache_bytes;
}

/* The rows of `inner` columns that share a vector are 2 to this power. */
static inline unsigned rt_packing(size_t lanes, size_t inner)
{
    unsigned packing = (unsigned)__builtin_ctzll(lanes);
    for (size_t columns = 1; columns < inner && packing > 0; columns *= 2)
        packing--;
    return packing;
}

/* How many elements a chunk adds into one accumulator lane. */
static inline size_t rt_chain(size_t chunk, unsigned packing)
{
    size_t chain = (chunk >> packing) / RT_ACCUMULATORS;
    return chain ? chain : 1;
}

/* A short output has its chains one after the other, and no chunks to join. The roundings that this
 * saves afford it that many more chains, or a lone chain that much longer. */
enum { RT_SPARE_ROUNDINGS = 4 };

static inline bool rt_is_short(size_t length, size_t chunk, unsigned packing)
{
    return length - 1 < RT_LONGEST_SHORT &&
           (length - 1) >> packing < rt_chain(chunk, packing) * (1 + RT_SPARE_ROUNDINGS);
}

static inline bool rt_is_one_chain(size_t length, size_t chunk, unsigned packing)
{
    return length - 1 < RT_LONGEST_SHORT &&
           (length - 1) >> packing < rt_chain(chunk, packing) + RT_SPARE_ROUNDINGS;
}

#endif
