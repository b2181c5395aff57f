#include "base/ascii.h"
#include "runtime/problem.h"
#include "runtime/results_file.h"

static size_t format_validator(const char *key, const char *value, char text[RT_RESULTS_ROW_SIZE])
{
    return snprintf(text, RT_RESULTS_ROW_SIZE, "Validator,%s,%s\n", key, value);
}

size_t rt_results_format_head(const rt_validators *validators, char text[RT_RESULTS_HEAD_SIZE])
{
    size_t used = format_validator("FORMAT", RT_RESULTS_FORMAT, text);
    for (size_t i = 0; i < validators->count; i++)
        used += format_validator(validators->rows[i].key, validators->rows[i].value, text + used);
    return used;
}

size_t rt_results_format_plugin(const char *kernel, const char *hash,
                                char text[RT_RESULTS_ROW_SIZE])
{
    char key[RT_VALIDATOR_KEY_SIZE], value[RT_VALIDATOR_VALUE_SIZE];
    snprintf(key, sizeof key, RT_PLUGIN_KEY_PREFIX "%s", kernel);
    for (char *at = key; *at; at++)
        *at = rt_ascii_upper(*at);
    snprintf(value, sizeof value, RT_PLUGIN_HASH_PREFIX "%s", hash);
    return format_validator(key, value, text);
}

size_t rt_results_format_row(const rt_result_row *row, char text[RT_RESULTS_ROW_SIZE])
{
    char shape[RT_SHAPE_TEXT_SIZE], config[RT_CONFIG_TEXT_SIZE];
    return snprintf(text, RT_RESULTS_ROW_SIZE, "%s_%s,%s,%s,%.6g\n", row->kernel,
                    rt_dtypes[row->problem.dtype].name, rt_shape_format(&row->problem.shape, shape),
                    rt_config_format(&row->config, config), row->time_ns / 1e6);
}

size_t rt_results_format_untuned(const rt_problem *problem, char text[RT_RESULTS_ROW_SIZE])
{
    char shape[RT_SHAPE_TEXT_SIZE];
    return snprintf(text, RT_RESULTS_ROW_SIZE, "%s_%s,%s\n", rt_ops[problem->op].name,
                    rt_dtypes[problem->dtype].name, rt_shape_format(&problem->shape, shape));
}
