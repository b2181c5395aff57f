/* A shape or config that parses is within the limits, and parses the same once formatted. */
#include "fuzz.h"
#include "kernels/reduce.h"
#include "runtime/config.h"
#include "runtime/problem.h"

static void try_shape(const char *text)
{
    rt_shape shape, again;
    rt_error error;
    char formatted[RT_SHAPE_TEXT_SIZE];
    if (!rt_shape_parse(text, &shape, &error))
        return;
    double elements = (double)shape.outer * (double)shape.length * (double)shape.inner;
    require(elements >= 1 && elements <= (double)RT_MAX_ELEMENTS);
    require(rt_shape_parse(rt_shape_format(&shape, formatted), &again, &error));
    require(memcmp(&shape, &again, sizeof shape) == 0);
}

static void try_config(const char *text)
{
    rt_named_config config, again;
    rt_error error;
    char formatted[RT_CONFIG_TEXT_SIZE];
    if (!rt_config_parse(text, &config, &error))
        return;
    require(config.chunk >= 1 && config.chunk <= RT_MAX_CHUNK);
    require(config.threads >= 1 && config.threads <= RT_MAX_THREADS);
    require(rt_config_parse(rt_config_format(&config, formatted), &again, &error));
    require(again.chunk == config.chunk && again.threads == config.threads);
    require(strcmp(again.variant, config.variant) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = copy_as_text(data, size);
    try_shape(text);
    try_config(text);
    rt_problem problem;
    rt_error error;
    require(!rt_op_parse(text, &problem.op, &error) || problem.op < RT_OP_COUNT);
    require(!rt_dtype_parse(text, &problem.dtype, &error) || rt_dtypes[problem.dtype].size > 0);
    free(text);
    return 0;
}
