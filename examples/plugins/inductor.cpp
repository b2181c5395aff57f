/* Two plug-ins around the helpers that PyTorch's Inductor puts in the CPU code it generates:
 * WelfordHelper with -DWELFORD, and CascadeSumHelper without. build-inductor compiles both against
 * an installed PyTorch.
 *
 * Inductor fixes the chunk at 4096 and uses every thread, so that is the default here. Its chunk
 * counts vectors, not elements. */
#include <torch/csrc/inductor/cpp_prefix.h>

#include <redtune_plugin.h>

#include <iterator>
#include <utility>
#include <vector>

namespace
{

using Vector = at::vec::Vectorized<float>;
constexpr size_t lanes = Vector::size();

#ifdef WELFORD
constexpr const char *name = "inductor_welford", *op = "var_mean";
using Partial = Welford<Vector>;

template <size_t chunk> Partial accumulate(const float *x, size_t length)
{
    WelfordHelper<Vector, chunk> helper((length + lanes - 1) / lanes);
    Partial partial;
    size_t i = 0;
    for (; i + lanes <= length; i += lanes) {
        Vector values = Vector::loadu(x + i);
        partial = welford_combine(partial, values, &helper);
    }
    if (i < length) {
        Vector values = Vector::loadu(x + i, length - i);
        partial = welford_combine(partial, values, int64_t(length - i), &helper);
    }
    return welford_combine(partial, &helper);
}

Partial merge(const Partial &a, const Partial &b)
{
    return welford_combine(a, b);
}

void conclude(const redtune_plugin_call &call, size_t row, const Partial &partial)
{
    Welford<float> moments = welford_vec_reduce_all(partial);
    static_cast<float *>(call.out)[row] = moments.m2 / float(call.x.length - call.correction);
    static_cast<float *>(call.mean)[row] = moments.mean;
}
#else
constexpr const char *name = "inductor_sum", *op = "sum";
using Partial = Vector;

template <size_t chunk> Partial accumulate(const float *x, size_t length)
{
    CascadeSumHelper<Vector, chunk> helper((length + lanes - 1) / lanes);
    size_t i = 0;
    for (; i + lanes <= length; i += lanes) {
        Vector values = Vector::loadu(x + i);
        cascade_sum_combine(values, &helper);
    }
    if (i < length) {
        Vector values = Vector::loadu(x + i, length - i);
        cascade_sum_combine(values, int64_t(length - i), &helper);
    }
    return cascade_sum_final(&helper);
}

Partial merge(const Partial &a, const Partial &b)
{
    return a + b;
}

void conclude(const redtune_plugin_call &call, size_t row, const Partial &partial)
{
    static_cast<float *>(call.out)[row] =
        at::vec::vec_reduce_all<float>([](Vector &a, Vector &b) { return a + b; }, partial);
}
#endif

/* As in generated code, threads share out the rows if there are enough, and else each row. */
template <size_t chunk> void reduce(const redtune_plugin_call &call, size_t threads)
{
    const float *x = static_cast<const float *>(call.x.data);
    const size_t rows = call.x.outer, length = call.x.length;
    if (threads == 1) {
        for (size_t row = 0; row < rows; row++)
            conclude(call, row, accumulate<chunk>(x + row * length, length));
        return;
    }
    if (rows >= threads) {
#pragma omp parallel for num_threads(threads)
        for (size_t row = 0; row < rows; row++)
            conclude(call, row, accumulate<chunk>(x + row * length, length));
        return;
    }
    const size_t share = (length + threads * lanes - 1) / (threads * lanes) * lanes;
    std::vector<Partial> partials(threads);
    for (size_t row = 0; row < rows; row++) {
#pragma omp parallel for num_threads(threads)
        for (size_t thread = 0; thread < threads; thread++) {
            size_t start = std::min(thread * share, length);
            partials[thread] =
                accumulate<chunk>(x + row * length + start, std::min(share, length - start));
        }
        for (size_t thread = 1; thread < threads; thread++)
            partials[0] = merge(partials[0], partials[thread]);
        conclude(call, row, partials[0]);
    }
}

constexpr size_t chunks[] = {16, 64, 256, 1024, 4096, 16384, 65536, 0};

/* The helpers take their chunk as a template argument. */
template <size_t... i>
void dispatch(const redtune_plugin_call &call, const redtune_config &config,
              std::index_sequence<i...>)
{
    ((config.chunk == chunks[i] ? reduce<chunks[i]>(call, config.threads) : void()), ...);
}

const char *run(const redtune_plugin_call *call, const redtune_config *config)
{
    if (call->x.inner != 1)
        return "only rows are supported";
    dispatch(*call, *config, std::make_index_sequence<std::size(chunks) - 1>());
    return nullptr;
}

} // namespace

const redtune_plugin redtune_plugin_info = {
    .version = REDTUNE_PLUGIN_VERSION,
    .name = name,
    .op = op,
    .dtype = REDTUNE_F32,
    .default_config = {.chunk = 4096, .threads = 0, .variant = nullptr},
    .chunks = chunks,
    .variants = nullptr,
    .same_bits_on_any_threads = 0,
    .run = run,
};
