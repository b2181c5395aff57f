/* A plug-in: a plain OpenMP sum that adds each chunk in float, and the chunks in double.
 *
 *     cc -O2 -fopenmp -shared -fPIC $(pkg-config --cflags redtune) openmp_sum.c -o openmp_sum.so
 *     redtune tune --plugin openmp_sum.so --op openmp_sum --shape 1048576 */
#include <redtune_plugin.h>

static float sum_row(const float *x, size_t length, size_t chunk, int threads)
{
    double total = 0;
#pragma omp parallel for num_threads(threads) if (threads > 1) reduction(+ : total)
    for (size_t start = 0; start < length; start += chunk) {
        size_t end = length - start < chunk ? length : start + chunk;
        float part = 0;
#pragma omp simd reduction(+ : part)
        for (size_t i = start; i < end; i++)
            part += x[i];
        total += part;
    }
    return (float)total;
}

static const char *run(const redtune_plugin_call *call, const redtune_config *config)
{
    if (call->x.inner != 1)
        return "only rows are supported";
    const float *x = call->x.data;
    float *out = call->out;
    for (size_t row = 0; row < call->x.outer; row++)
        out[row] =
            sum_row(x + row * call->x.length, call->x.length, config->chunk, config->threads);
    return NULL;
}

const redtune_plugin redtune_plugin_info = {
    .version = REDTUNE_PLUGIN_VERSION,
    .name = "openmp_sum",
    .op = "sum",
    .dtype = REDTUNE_F32,
    .default_config = {.chunk = 32},
    .chunks = (const size_t[]){16, 32, 64, 128, 256, 1024, 4096, 0},
    .run = run,
};
