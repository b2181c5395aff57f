/* The public reductions: check the arguments, settle the config, run. */
#include "machine/isa.h"
#include "runtime/lookup.h"
#include "runtime/problem.h"
#include "runtime/status.h"

#include <math.h>

static inline __attribute__((always_inline)) bool check_array(const rt_call *call, rt_error *error)
{
    const rt_problem *problem = &call->problem;
    const rt_shape *shape = &problem->shape;
    size_t outputs, elements;
    if ((unsigned)problem->dtype >= RT_DTYPE_COUNT)
        return rt_fail(error, RT_ERROR_INVALID, "dtype %d is not a redtune_dtype",
                       (int)problem->dtype);
    if (__builtin_mul_overflow(shape->outer, shape->inner, &outputs) ||
        __builtin_mul_overflow(outputs, shape->length, &elements) ||
        rt_max(outputs, elements) > RT_MAX_ELEMENTS)
        return rt_fail(error, RT_ERROR_INVALID,
                       "shape %zux%zux%zu is over the limit of 2^48 elements", shape->outer,
                       shape->length, shape->inner);
    if (elements && !call->data)
        return rt_fail(error, RT_ERROR_INVALID, "data is NULL");
    if (outputs && !elements && rt_ops[problem->op].exact)
        return rt_fail(error, RT_ERROR_INVALID, "%s of nothing: length is 0",
                       rt_ops[problem->op].name);
    if (!call->out && !call->mean && !call->moments &&
        (rt_ops[problem->op].output == RT_OUTPUT_MAP ? elements : outputs))
        return rt_fail(error, RT_ERROR_INVALID, "the output is NULL");
    return true;
}

static bool find_variant(const rt_problem *problem, const char *name, rt_config *config,
                         rt_error *error)
{
    rt_isa isa = rt_local_resources()->isa;
    const rt_variant *variant = rt_variant_find(name);
    if (variant && rt_isa_allows(isa, variant->isa) && rt_variant_offers(variant, problem)) {
        config->variant = variant;
        config->chunk = rt_default_chunk(problem, variant);
        return true;
    }
    rt_error_set(error, RT_ERROR_INVALID, "no variant \"%.48s\" of %s %s here; choose from", name,
                 rt_ops[problem->op].name, rt_dtypes[problem->dtype].name);
    for (const rt_variant *const *other = rt_variants; *other; other++)
        if (rt_isa_allows(isa, (*other)->isa) && rt_variant_offers(*other, problem))
            rt_error_append(error, " %s", (*other)->name);
    return false;
}

static bool settle_config(const rt_problem *problem, const redtune_config *asked, rt_config *config,
                          rt_error *error)
{
    if (asked->chunk > RT_MAX_CHUNK)
        return rt_fail(error, RT_ERROR_INVALID, "chunk %zu is over the limit of %d", asked->chunk,
                       RT_MAX_CHUNK);
    if (asked->threads < 0 || asked->threads > RT_MAX_THREADS)
        return rt_fail(error, RT_ERROR_INVALID, "threads is %d, not between 0 and %d",
                       asked->threads, RT_MAX_THREADS);
    *config = rt_default_config(problem, rt_local_resources());
    if (asked->variant && !find_variant(problem, asked->variant, config, error))
        return false;
    if (asked->chunk)
        config->chunk = asked->chunk;
    if (asked->threads)
        config->threads = asked->threads;
    return true;
}

static inline redtune_status run(const rt_call *call, const rt_config *config, rt_error *error)
{
    if (rt_reduce(call, config))
        return REDTUNE_OK;
    rt_error_set(error, RT_ERROR_MEMORY, "out of memory for partial results");
    return rt_report(error);
}

/* Inlined, so that what depends on the op is settled at build time: a tiny call feels it. */
static inline __attribute__((always_inline)) redtune_status reduce(const rt_call *call,
                                                                   const redtune_config *asked)
{
    rt_error error;
    if (!check_array(call, &error))
        return rt_report(&error);
    if (!asked) {
        const rt_config found = rt_lookup(&call->problem);
        return run(call, &found, &error);
    }
    rt_config settled;
    if (!settle_config(&call->problem, asked, &settled, &error))
        return rt_report(&error);
    return run(call, &settled, &error);
}

static rt_call call_of(rt_op op, const redtune_array *x, void *out)
{
    return (rt_call){
        .problem = {op, x->dtype, {x->outer, x->length, x->inner}}, .data = x->data, .out = out};
}

/* redtune_NAME for each op of one output and no parameters. */
#define DEFINE_VALUE(id, name)                                                                     \
    redtune_status redtune_##name(redtune_array x, void *out, const redtune_config *config)        \
    {                                                                                              \
        rt_call call = call_of(RT_OP_##id, &x, out);                                               \
        return reduce(&call, config);                                                              \
    }
#define DEFINE_INDEX DEFINE_VALUE
#define DEFINE_PAIR(id, name)
#define DEFINE_MAP(id, name)
#define DEFINE(id, name, output, ...) DEFINE_##output(id, name)
RT_OPS(DEFINE)

redtune_status redtune_var_mean(redtune_array x, double correction, void *var, void *mean,
                                const redtune_config *config)
{
    rt_error error;
    if (!isfinite(correction)) {
        rt_error_set(&error, RT_ERROR_INVALID, "correction is %g, not a finite number", correction);
        return rt_report(&error);
    }
    rt_call call = call_of(RT_OP_VAR_MEAN, &x, var);
    call.mean = mean;
    call.correction = correction;
    return reduce(&call, config);
}

redtune_status redtune_moments_update(redtune_moments *states, redtune_array x,
                                      const redtune_config *config)
{
    rt_call call = call_of(RT_OP_VAR_MEAN, &x, NULL);
    call.moments = states;
    return reduce(&call, config);
}

/* Makes each group an outer index. */
static bool split_groups(rt_shape *shape, size_t groups, double eps, rt_error *error)
{
    if (groups == 0 || shape->length % groups)
        return rt_fail(error, RT_ERROR_INVALID, "%zu channels do not divide into %zu groups",
                       shape->length, groups);
    if (!(eps >= 0 && isfinite(eps)))
        return rt_fail(error, RT_ERROR_INVALID, "eps is %g, not a finite number from 0 up", eps);
    if (__builtin_mul_overflow(shape->outer, groups, &shape->outer))
        return rt_fail(error, RT_ERROR_INVALID, "N x groups overflows");
    shape->length /= groups;
    return true;
}

redtune_status redtune_group_norm(redtune_array x, size_t groups, const void *weight,
                                  const void *bias, double eps, void *out,
                                  const redtune_config *config)
{
    rt_error error;
    rt_call call = call_of(RT_OP_GROUP_NORM, &x, out);
    if (!split_groups(&call.problem.shape, groups, eps, &error))
        return rt_report(&error);
    call.groups = groups;
    call.weight = weight;
    call.bias = bias;
    call.eps = eps;
    call.cache_bytes = rt_local_resources()->cache_bytes;
    return reduce(&call, config);
}
