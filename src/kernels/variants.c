/* The registry of variants, and what a chunk means to each. */
#include "base/util.h"
#include "kernels/kernel.h"

#include <string.h>

#if defined(__x86_64__)
#define ISAS(X) X(portable, PORTABLE) X(avx2, AVX2) X(avx512, AVX512)
#elif defined(__aarch64__)
#define ISAS(X) X(portable, PORTABLE) X(neon, NEON)
#else
#define ISAS(X) X(portable, PORTABLE)
#endif

#define OP_BIT(id, ...) | 1U << RT_OP_##id
#define ROUNDING_OP_BIT(id, name, output, exact, cost) | (unsigned)!(exact) << RT_OP_##id
#define EVERY_DTYPE(isa)                                                                           \
    {                                                                                              \
        &rt_kernels_##isa##_f32, &rt_kernels_##isa##_f64, &rt_kernels_##isa##_f16,                 \
            &rt_kernels_##isa##_bf16                                                               \
    }

#define DEFINE_VARIANTS(isa, id)                                                                   \
    extern const rt_kernels rt_kernels_##isa##_f32, rt_kernels_##isa##_f64,                        \
        rt_kernels_##isa##_f16, rt_kernels_##isa##_bf16, rt_kernels_##isa##_f32_wide;              \
    static const rt_variant isa = {#isa, RT_ISA_##id, 0 RT_OPS(OP_BIT), false, EVERY_DTYPE(isa)};  \
    static const rt_variant isa##_wide = {#isa "_wide",                                            \
                                          RT_ISA_##id,                                             \
                                          0 RT_OPS(ROUNDING_OP_BIT),                               \
                                          false,                                                   \
                                          {&rt_kernels_##isa##_f32_wide}};
ISAS(DEFINE_VARIANTS)

static const rt_variant welford = {"welford", RT_ISA_PORTABLE, 1U << RT_OP_VAR_MEAN, true,
                                   EVERY_DTYPE(portable)};

#define LIST_VARIANTS(isa, id) &(isa), &isa##_wide,
const rt_variant *const rt_variants[] = {ISAS(LIST_VARIANTS) & welford, NULL};

#define INDEX_VARIANT(isa, id) [RT_ISA_##id] = &(isa),
const rt_variant *const rt_plain_variants[RT_ISA_COUNT] = {ISAS(INDEX_VARIANT)};

const rt_variant *rt_variant_find(const char *name)
{
    for (const rt_variant *const *variant = rt_variants; *variant; variant++)
        if (strcmp((*variant)->name, name) == 0)
            return *variant;
    return NULL;
}

/* Roundings cost half an epsilon each, and the default tolerance affords this many. */
enum { ROUNDINGS = 2 * (int)RT_DEFAULT_TOLERANCE };

/* From this many bytes a row, each row of a chain is a stream of its own to the prefetcher. Memory
 * wants one row at a time; a cache repays fewer joins. */
enum { WIDE_ROW_BYTES = 256, BEYOND_CACHE_BYTES = 24 << 20 };

static inline size_t columns_of(const rt_problem *problem)
{
    return problem->shape.inner == 1 ? 1 : rt_reduced_runs(problem).inner;
}

static inline bool has_wide_rows(const rt_problem *problem)
{
    return columns_of(problem) > 1 &&
           columns_of(problem) * rt_dtypes[problem->dtype].size >= WIDE_ROW_BYTES;
}

static inline unsigned packing_of(const rt_problem *problem, const rt_variant *variant)
{
    return rt_packing(variant->kernels[problem->dtype]->lanes, columns_of(problem));
}

/* Two join the chains, two the chunks and the rest, and up to four the lanes. A variance also
 * rounds each distance from the centre, which counts twice when squared, and twice more to finish.
 */
static inline size_t roundings_beside_a_chain(const rt_problem *problem, unsigned packing)
{
    return problem->op == RT_OP_VAR_MEAN && packing > 0 ? 12 : 8;
}

size_t rt_default_chunk(const rt_problem *problem, const rt_variant *variant)
{
    enum { WELFORD_CHUNK = 256 };
    if (variant->scalar)
        return WELFORD_CHUNK;
    unsigned packing = packing_of(problem, variant);
    size_t chain = ROUNDINGS - roundings_beside_a_chain(problem, packing);
    if (has_wide_rows(problem))
        chain = rt_input_bytes(problem) < BEYOND_CACHE_BYTES ? 2 : 1;
    return (RT_ACCUMULATORS * chain) << packing;
}

double rt_rounding_bound(const rt_problem *problem, const rt_config *config)
{
    if (rt_ops[problem->op].exact)
        return 0;
    const rt_kernels *kernels = config->variant->kernels[problem->dtype];
    size_t length = rt_reduced_runs(problem).length;
    double result_epsilon = rt_dtypes[rt_result_dtype(problem)].epsilon;
    if (config->variant->scalar)
        return 0.5 + (double)rt_min(config->chunk, length) * kernels->wide_epsilon / result_epsilon;

    unsigned packing = packing_of(problem, config->variant);
    size_t chain = rt_min(rt_chain(config->chunk, packing), (length >> packing) + 1);
    double working =
        (double)(chain + roundings_beside_a_chain(problem, packing)) / 2 * kernels->epsilon;
    return working / result_epsilon + (kernels->epsilon < result_epsilon ? 0.5 : 0);
}

unsigned rt_layout_class(const rt_problem *problem)
{
    if (has_wide_rows(problem))
        return 0;
    return 1 + rt_packing(RT_MAX_LANES, columns_of(problem));
}
