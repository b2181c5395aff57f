#include "runtime/nearest.h"

#include "machine/isa.h"
#include "runtime/problem_hash.h"
#include "runtime/shape_tree.h"

#include <stdlib.h>
#include <string.h>

/* Results can lend to one another only within a family: one op, dtype and layout class. */
typedef struct {
    uint64_t family;
    rt_shape shape;
    const rt_tuned *result;
} entry;

/* A family takes the same range of both entries and nodes. */
struct rt_index {
    size_t count;
    rt_tuned *results;
    entry *entries;       /* sorted by family, then shape */
    rt_shape_node *nodes; /* one tree a family, labelled with positions in entries */
};

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static entry entry_of(const rt_problem *problem, const rt_tuned *result)
{
    return (entry){rt_problem_kernel(problem) << 32 | rt_layout_class(problem), problem->shape,
                   result};
}

static int by_problem(const entry *a, const entry *b)
{
    if (a->family != b->family)
        return ORDER(a->family, b->family);
    if (a->shape.outer != b->shape.outer)
        return ORDER(a->shape.outer, b->shape.outer);
    if (a->shape.length != b->shape.length)
        return ORDER(a->shape.length, b->shape.length);
    return ORDER(a->shape.inner, b->shape.inner);
}

static int by_problem_then_merit(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = by_problem(a, b);
    if (order == 0)
        order = ORDER(a->result->time_ns, b->result->time_ns);
    return order ? order : ORDER(a->result, b->result);
}

/* The position of the first entry that is not below key. */
static size_t lower_bound(const rt_index *index, const entry *key)
{
    size_t begin = 0;
    for (size_t end = index->count; begin < end;) {
        size_t middle = begin + (end - begin) / 2;
        if (by_problem(&index->entries[middle], key) < 0)
            begin = middle + 1;
        else
            end = middle;
    }
    return begin;
}

static size_t family_start(const rt_index *index, uint64_t family)
{
    return lower_bound(index, &(entry){.family = family});
}

static void fill(rt_index *index, const rt_tuned *results, size_t count)
{
    entry *entries = index->entries;
    for (size_t i = 0; i < count; i++)
        entries[i] = entry_of(&results[i].problem, &results[i]);
    qsort(entries, count, sizeof *entries, by_problem_then_merit);
    for (size_t i = 0; i < count; i++) {
        if (index->count && by_problem(&entries[index->count - 1], &entries[i]) == 0)
            continue;
        size_t kept = index->count++;
        index->results[kept] = *entries[i].result;
        index->nodes[kept] = rt_shape_node_of(&entries[i].shape, (uint32_t)kept);
        entries[kept] = (entry){entries[i].family, entries[i].shape, &index->results[kept]};
    }
    for (size_t begin = 0, end; begin < index->count; begin = end) {
        end = family_start(index, entries[begin].family + 1);
        rt_shape_tree_build(index->nodes + begin, end - begin);
    }
}

rt_index *rt_index_build(const rt_tuned *results, size_t count)
{
    rt_index *index = count < UINT32_MAX ? calloc(1, sizeof *index) : NULL;
    if (!index)
        return NULL;
    index->results = calloc(count + 1, sizeof *index->results);
    index->entries = calloc(count + 1, sizeof *index->entries);
    index->nodes = calloc(count + 1, sizeof *index->nodes);
    if (!index->results || !index->entries || !index->nodes) {
        rt_index_free(index);
        return NULL;
    }
    fill(index, results, count);
    return index;
}

void rt_index_free(rt_index *index)
{
    if (!index)
        return;
    free(index->results);
    free(index->entries);
    free(index->nodes);
    free(index);
}

bool rt_config_resolve(const rt_named_config *named, const rt_problem *problem, rt_isa isa,
                       rt_config *config)
{
    const rt_variant *variant = rt_variant_find(named->variant);
    *config = (rt_config){named->chunk, named->threads, variant};
    return variant && rt_isa_allows(isa, variant->isa) && rt_variant_offers(variant, problem);
}

static const rt_tuned *find_lender(const rt_index *index, const rt_problem *problem,
                                   uint64_t family, rt_isa isa)
{
    size_t begin = family_start(index, family), end = family_start(index, family + 1);
    const rt_shape_node *node =
        rt_shape_tree_nearest(index->nodes + begin, end - begin, &problem->shape);
    if (!node)
        return NULL;
    const rt_tuned *lender = &index->results[node->label];
    rt_config config;
    bool safe = rt_config_resolve(&lender->config, problem, isa, &config) &&
                rt_rounding_bound(problem, &config) <= RT_DEFAULT_TOLERANCE;
    return safe ? lender : NULL;
}

rt_choice rt_choose(const rt_index *index, const rt_problem *problem, const rt_resources *resources)
{
    if (index && rt_shape_elements(&problem->shape) > 0) {
        entry key = entry_of(problem, NULL);
        size_t at = lower_bound(index, &key);
        if (at < index->count && by_problem(&index->entries[at], &key) == 0)
            return (rt_choice){REDTUNE_SOURCE_TUNED, index->results[at].config,
                               &index->results[at]};
        const rt_tuned *lender = find_lender(index, problem, key.family, resources->isa);
        if (lender)
            return (rt_choice){REDTUNE_SOURCE_NEAREST, lender->config, lender};
    }
    rt_config config = rt_default_config(problem, resources);
    rt_choice choice = {REDTUNE_SOURCE_DEFAULT, {config.chunk, config.threads, ""}, NULL};
    memcpy(choice.config.variant, config.variant->name,
           strnlen(config.variant->name, RT_NAME_SIZE - 1));
    return choice;
}

const char *rt_source_name(redtune_source source)
{
    static const char *const names[] = {
        [REDTUNE_SOURCE_DEFAULT] = "default",
        [REDTUNE_SOURCE_NEAREST] = "nearest",
        [REDTUNE_SOURCE_TUNED] = "tuned",
    };
    return names[source];
}
