/* What the layers above see of the kernels: their variants, and one function that runs a config. */
#ifndef RT_KERNELS_REDUCE_H
#define RT_KERNELS_REDUCE_H

#include "base/isa.h"
#include "kernels/ops.h"

/* Changes whenever a kernel's speed or bits do, which makes stored results stale. */
#define RT_KERNEL_REVISION "r1"

/* In epsilons of the result type. */
#define RT_DEFAULT_TOLERANCE 8.0

enum { RT_MAX_CHUNK = 1 << 20, RT_MAX_THREADS = 4096 };

/* A named code path. It may run where the machine supports its ISA. */
typedef struct {
    const char *name;
    rt_isa isa;
    unsigned ops;                                     /* a bit for each that it offers */
    bool scalar;                                      /* it takes the careful path throughout */
    const struct rt_kernels *kernels[RT_DTYPE_COUNT]; /* NULL: not offered */
} rt_variant;

/* Every variant in this build, ending in NULL. */
extern const rt_variant *const rt_variants[];

/* NULL if this build has none of that name. Each ISA's plain variant has the ISA's name. */
const rt_variant *rt_variant_find(const char *name);

static inline bool rt_variant_offers(const rt_variant *variant, const rt_problem *problem)
{
    return variant->ops >> problem->op & 1 && variant->kernels[problem->dtype];
}

extern const rt_variant *const rt_plain_variants[RT_ISA_COUNT];

/* The ISA's plain variant, which offers everything; the portable one if this build lacks it. */
static inline const rt_variant *rt_plain_variant(rt_isa isa)
{
    return rt_plain_variants[rt_plain_variants[isa] ? isa : RT_ISA_PORTABLE];
}

/* A config with every field set. */
typedef struct {
    size_t chunk;
    int threads;
    const rt_variant *variant;
} rt_config;

/* A chunk whose rounding bound is within the default tolerance; it depends on the layout. Smaller
 * and larger powers of two are the ones worth trying. */
size_t rt_default_chunk(const rt_problem *problem, const rt_variant *variant);

/* The error, in epsilons, that the config's longest chain of additions can reach when every
 * rounding goes the same way. Test data seldom gets there, so a tuner must hold this to the
 * tolerance too. */
double rt_rounding_bound(const rt_problem *problem, const rt_config *config);

/* Problems of one layout take the same path through a kernel, so a chunk means the same for them.
 */
unsigned rt_layout_class(const rt_problem *problem);

/* One call's operands. Those that the op does not name stay 0. */
typedef struct {
    rt_problem problem;
    const void *data;
    void *out;                 /* var_mean: the variance, or NULL */
    void *mean;                /* var_mean; may be NULL */
    redtune_moments *moments;  /* var_mean: states to update, in place of out and mean */
    double correction;         /* var_mean */
    size_t groups;             /* group_norm: the outer indexes that one weight array spans */
    const void *weight, *bias; /* group_norm: groups x length values each, or NULL */
    double eps;                /* group_norm */
    size_t cache_bytes;        /* the cache that the threads share, for blocking; 0 if not known */
} rt_call;

/* Runs a valid call. Returns false only if memory ran out. */
bool rt_reduce(const rt_call *call, const rt_config *config);

/* Reads the bytes and does next to nothing with them: the limit that kernels are held against.
 * One team makes all the passes. */
void rt_plain_read(const void *data, size_t bytes, size_t passes, int threads, rt_isa isa);

#endif
