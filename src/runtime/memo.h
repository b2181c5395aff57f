/* Remembers the configs of recent problems, for all threads. A hit writes nothing, so it costs the
 * same on 384 cores as on one.
 *
 * Each slot is a sequence lock: its count is odd while it is being written, and a reader who sees
 * the count change has a miss. Slots hold values and no pointer into the loaded results, which can
 * therefore be freed without waiting for readers. */
#ifndef RT_RUNTIME_MEMO_H
#define RT_RUNTIME_MEMO_H

#include "kernels/reduce.h"
#include "runtime/problem_hash.h"

#include <stdalign.h>
#include <stdatomic.h>

enum { RT_MEMO_SET_BITS = 12, RT_MEMO_WAYS = 4, RT_MEMO_KERNEL_BITS = 16 };

typedef struct {
    alignas(64) _Atomic uint64_t sequence;
    _Atomic uint64_t tag; /* the epoch, op and dtype */
    _Atomic size_t outer, length, inner, chunk;
    const rt_variant *_Atomic variant;
    _Atomic int threads;
} rt_memo_slot;

/* All zeros is empty. Pages that no problem falls on are never touched. */
typedef struct {
    rt_memo_slot sets[1 << RT_MEMO_SET_BITS][RT_MEMO_WAYS];
} rt_memo;

#define RT_MEMO_GET(field) atomic_load_explicit(&(field), memory_order_acquire)
#define RT_MEMO_SET(field, value) atomic_store_explicit(&(field), value, memory_order_release)

static inline rt_memo_slot *rt_memo_set(rt_memo *memo, const rt_problem *problem)
{
    return memo->sets[rt_problem_hash(problem) >> (64 - RT_MEMO_SET_BITS)];
}

/* Epochs count from 1, and a new one forgets everything. */
static inline bool rt_memo_find(rt_memo *memo, uint64_t epoch, const rt_problem *problem,
                                rt_config *config)
{
    uint64_t tag = epoch << RT_MEMO_KERNEL_BITS | rt_problem_kernel(problem);
    rt_memo_slot *set = rt_memo_set(memo, problem);
    for (rt_memo_slot *slot = set; slot < set + RT_MEMO_WAYS; slot++) {
        uint64_t sequence = RT_MEMO_GET(slot->sequence);
        if (RT_MEMO_GET(slot->length) != problem->shape.length || RT_MEMO_GET(slot->tag) != tag ||
            RT_MEMO_GET(slot->outer) != problem->shape.outer ||
            RT_MEMO_GET(slot->inner) != problem->shape.inner)
            continue;
        config->chunk = RT_MEMO_GET(slot->chunk);
        config->threads = RT_MEMO_GET(slot->threads);
        config->variant = RT_MEMO_GET(slot->variant);
        return sequence % 2 == 0 && RT_MEMO_GET(slot->sequence) == sequence;
    }
    return false;
}

/* Takes a slot of an old epoch, else the one written least often. Gives way to another writer. */
static inline void rt_memo_keep(rt_memo *memo, uint64_t epoch, const rt_problem *problem,
                                const rt_config *config)
{
    rt_memo_slot *set = rt_memo_set(memo, problem), *slot = set;
    for (rt_memo_slot *other = set; other < set + RT_MEMO_WAYS; other++) {
        bool vacant = RT_MEMO_GET(other->tag) >> RT_MEMO_KERNEL_BITS != epoch;
        if (vacant || RT_MEMO_GET(other->sequence) < RT_MEMO_GET(slot->sequence))
            slot = other;
        if (vacant)
            break;
    }
    uint64_t sequence = RT_MEMO_GET(slot->sequence);
    if (sequence % 2 || !atomic_compare_exchange_strong(&slot->sequence, &sequence, sequence + 1))
        return;
    RT_MEMO_SET(slot->tag, epoch << RT_MEMO_KERNEL_BITS | rt_problem_kernel(problem));
    RT_MEMO_SET(slot->outer, problem->shape.outer);
    RT_MEMO_SET(slot->length, problem->shape.length);
    RT_MEMO_SET(slot->inner, problem->shape.inner);
    RT_MEMO_SET(slot->chunk, config->chunk);
    RT_MEMO_SET(slot->threads, config->threads);
    RT_MEMO_SET(slot->variant, config->variant);
    RT_MEMO_SET(slot->sequence, sequence + 2);
}

#endif
