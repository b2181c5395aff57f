#include "cases.h"

#include "base/random.h"
#include "tune/data.h"
#include "tune/reference.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Memory with a page on either side that faults. */
typedef struct {
    char *mapping, *bytes;
    size_t mapped;
} fenced;

/* The bytes end at the upper fence or, with a gap, begin gap - 1 bytes above the lower one. */
static fenced fence(size_t size, size_t gap)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), inside = rt_round_up(size + gap, page);
    fenced f = {.mapped = inside + 2 * page};
    f.mapping = mmap(NULL, f.mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (f.mapping == MAP_FAILED || mprotect(f.mapping + page, inside, PROT_READ | PROT_WRITE))
        abort();
    f.bytes = f.mapping + page + (gap ? gap - 1 : inside - size);
    return f;
}

static size_t below(uint64_t *state, size_t bound)
{
    return rt_random(state) % rt_max(bound, 1);
}

/* From 1 to most, each octave as likely as the next; a quarter are powers of two. */
static size_t extent(uint64_t *state, size_t most)
{
    double octaves = log2((double)most + 1) * rt_random_unit(state);
    return (size_t)exp2(below(state, 4) ? octaves : floor(octaves));
}

static rt_shape draw_shape(uint64_t *state)
{
    switch (below(state, 16)) {
    case 0:
        return (rt_shape){extent(state, 3), 8000 + extent(state, 70000), 1};
    case 1:
        return (rt_shape){extent(state, 2), 1000 + extent(state, 9000), 1 + extent(state, 6)};
    case 2:
        return (rt_shape){1, 1000 + extent(state, 1500), 4 + extent(state, 40)};
    case 3:
        return (rt_shape){extent(state, 2), extent(state, 40), 200 + extent(state, 1500)};
    case 4:
        return (rt_shape){500 + extent(state, 1500), extent(state, 12), extent(state, 3)};
    case 5: /* enough to be read as streams */
        return below(state, 2) ? (rt_shape){300 + extent(state, 600), 20 + extent(state, 280), 1}
                               : (rt_shape){20 + extent(state, 30), 800 + extent(state, 3500), 1};
    case 6:
    case 7:
        return (rt_shape){extent(state, 5), extent(state, 3000), 1};
    case 8:
    case 9:
    case 10:
        return (rt_shape){8 + extent(state, 60), extent(state, 300), 1};
    default:
        return (rt_shape){extent(state, 5), extent(state, 400), extent(state, 40)};
    }
}

/* Takes the data towards the edges of the type. */
static const char *twist(void *data, const rt_problem *problem, uint64_t *state)
{
    static const int top[RT_DTYPE_COUNT] = {127, 1023, 15, 127};
    static const int bottom[RT_DTYPE_COUNT] = {-149, -1074, -24, -133};
    static const double specials[] = {NAN, INFINITY, -INFINITY, -INFINITY, 0};
    redtune_dtype dtype = problem->dtype;
    size_t count = rt_shape_elements(&problem->shape), choice = below(state, 12);
    double largest = 0x1p-100;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(rt_data_get(data, dtype, i)));

    if (choice < 3) {
        int exponent = choice == 0 ? top[dtype] - 1 - (int)below(state, 4)
                       : choice == 1
                           ? bottom[dtype] + (int)below(state, 30)
                           : bottom[dtype] + (int)below(state, top[dtype] - bottom[dtype]);
        for (size_t i = 0; i < count; i++)
            rt_data_set(data, dtype, i,
                        ldexp(rt_data_get(data, dtype, i), exponent - ilogb(largest)));
        return "rescaled";
    }
    if (choice == 3) {
        for (size_t n = extent(state, 20); n > 0; n--)
            rt_data_set(data, dtype, below(state, count), specials[below(state, 5)]);
        return "with special values";
    }
    if (choice == 4) {
        double special = specials[2 + below(state, 3)];
        for (size_t i = below(state, 2) * below(state, count), end = count - below(state, 2);
             i < end; i++)
            rt_data_set(data, dtype, i, special);
        return "with a run of zeros or -infinity";
    }
    if (choice == 5) {
        double ulp = ldexp(rt_dtypes[dtype].epsilon, ilogb(largest));
        for (size_t i = 0, rarity = 1 + extent(state, 1000); i < count; i++)
            rt_data_set(data, dtype, i, largest - (below(state, rarity) ? 0 : ulp));
        return "flattened to one ulp";
    }
    if (choice == 6) {
        for (size_t i = 0; i < count; i++)
            rt_data_set(data, dtype, i, -rt_data_get(data, dtype, i));
        return "negated";
    }
    return "as it is";
}

enum { INPUT, OUT, MEAN, WEIGHT, BIAS, ARRAYS };

static rt_call call_on(rt_call call, const fenced arrays[ARRAYS], bool weighted, bool biased)
{
    call.data = arrays[INPUT].bytes;
    call.out = arrays[OUT].bytes;
    call.mean = rt_ops[call.problem.op].output == RT_OUTPUT_PAIR ? arrays[MEAN].bytes : NULL;
    call.weight = weighted ? arrays[WEIGHT].bytes : NULL;
    call.bias = biased ? arrays[BIAS].bytes : NULL;
    return call;
}

/* Which NaN comes out is not promised. */
static bool same_values(const rt_problem *problem, const void *a, const void *b)
{
    redtune_dtype dtype = rt_result_dtype(problem);
    size_t size = rt_dtypes[dtype].size;
    for (size_t at = 0; at < rt_output_bytes(problem); at += size)
        if (memcmp((const char *)a + at, (const char *)b + at, size) != 0 &&
            !(isnan(rt_data_get(a, dtype, at / size)) && isnan(rt_data_get(b, dtype, at / size))))
            return false;
    return true;
}

bool check_random_call(const rt_variant *variant, rt_op op, uint64_t seed, double *worst,
                       rt_error *failure)
{
    static const double corrections[] = {0, 1, 1, 2.5}, epsilons[] = {0, 1e-5, 1e-5, 1e-30};
    uint64_t state = seed * RT_OP_COUNT + op;
    rt_call call = {
        .problem = {op, (redtune_dtype)below(&state, RT_DTYPE_COUNT), draw_shape(&state)}};
    const rt_problem *problem = &call.problem;
    if (!rt_variant_offers(variant, problem))
        call.problem.dtype = REDTUNE_F32;
    call.correction = corrections[below(&state, 4)];
    call.eps = epsilons[below(&state, 4)];
    call.groups = extent(&state, 4);
    call.cache_bytes = below(&state, 2) << 12;
    bool maps = rt_ops[op].output == RT_OUTPUT_MAP;
    bool weighted = maps && below(&state, 2), biased = maps && below(&state, 2);
    rt_data_kind kind = (rt_data_kind)below(&state, RT_DATA_COUNT);
    rt_config config = {rt_default_chunk(problem, variant), 1, variant};
    if (below(&state, 4) == 0)
        config.chunk = extent(&state, config.chunk);

    rt_problem channels = {
        op, problem->dtype, {1, maps ? call.groups * problem->shape.length : 1, 1}};
    size_t sizes[ARRAYS] = {rt_input_bytes(problem), rt_output_bytes(problem),
                            rt_output_bytes(problem), rt_input_bytes(&channels),
                            rt_input_bytes(&channels)};
    fenced first[ARRAYS], second[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        first[i] = fence(sizes[i], 0);
        second[i] = fence(sizes[i], extent(&state, 64));
    }
    rt_data_fill(first[INPUT].bytes, problem, kind, seed, 1);
    const char *twisted = twist(first[INPUT].bytes, problem, &state);
    rt_data_fill(first[WEIGHT].bytes, &channels, RT_DATA_NORMAL, seed + 1, 1);
    rt_data_fill(first[BIAS].bytes, &channels, RT_DATA_NORMAL, seed + 2, 1);
    for (int i = 0; i < ARRAYS; i++)
        memcpy(second[i].bytes, first[i].bytes, sizes[i]);

    rt_call once = call_on(call, first, weighted, biased);
    rt_call again = call_on(call, second, weighted, biased);
    if (maps && below(&state, 2))
        again.out = second[INPUT].bytes;
    rt_config threaded = {config.chunk, 2 + (int)below(&state, 4), variant};
    bool same = rt_reduce(&once, &config) && rt_reduce(&again, &threaded) &&
                same_values(problem, once.out, again.out) &&
                (!once.mean || same_values(problem, once.mean, again.mean));
    double error = rt_call_error(&once);
    double tolerance = fmin(RT_DEFAULT_TOLERANCE, rt_rounding_bound(problem, &config) + 1e-3);
    *worst = fmax(*worst, error);
    for (int i = 0; i < ARRAYS; i++) {
        munmap(first[i].mapping, first[i].mapped);
        munmap(second[i].mapping, second[i].mapped);
    }
    if (same && error <= tolerance)
        return true;
    return rt_fail(
        failure, RT_ERROR_INVALID,
        "%s %s %zux%zux%zu on %s, chunk %zu, seed %llu (%s, %s): error %g of %g, %s bits",
        rt_ops[op].name, rt_dtypes[problem->dtype].name, problem->shape.outer,
        problem->shape.length, problem->shape.inner, variant->name, config.chunk,
        (unsigned long long)seed, rt_data_name(kind), twisted, error, tolerance,
        same ? "the same" : "different");
}
