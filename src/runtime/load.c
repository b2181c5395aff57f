#include "runtime/load.h"

#include <stdlib.h>

typedef struct {
    bool section_matches;
    size_t fewest_differences;
    rt_error mismatch; /* of the section with the fewest */
    rt_tuned *results;
    size_t count, capacity;
} loader;

static bool take_machine(void *context, const rt_validators *validators, rt_error *error)
{
    (void)error;
    loader *load = context;
    size_t differences = rt_validators_diff(validators, rt_local_validators(), NULL);
    load->section_matches = differences == 0;
    if (differences < load->fewest_differences) {
        load->fewest_differences = differences;
        rt_validators_match(validators, rt_local_validators(), &load->mismatch);
    }
    return true;
}

bool rt_check_local_row(const rt_result_row *row, rt_error *error)
{
    rt_config config;
    return row->problem.op == RT_OP_COUNT ||
           rt_config_resolve(&row->config, &row->problem, rt_machine_isa(), &config) ||
           rt_fail(error, RT_ERROR_BAD_FILE, "%s has no variant '%s' that runs here", row->kernel,
                   row->config.variant);
}

static bool take_result(void *context, const rt_result_row *row, rt_error *error)
{
    loader *load = context;
    if (!load->section_matches || row->problem.op == RT_OP_COUNT)
        return true;
    if (!rt_check_local_row(row, error))
        return false;
    if (load->count == load->capacity) {
        load->capacity = rt_max(64, 2 * load->capacity);
        rt_tuned *grown = reallocarray(load->results, load->capacity, sizeof *grown);
        if (!grown)
            return rt_fail(error, RT_ERROR_MEMORY, "out of memory");
        load->results = grown;
    }
    load->results[load->count++] = (rt_tuned){row->problem, row->config, row->time_ns, 0};
    return true;
}

rt_index *rt_load_local_results(const char *path, rt_error *error)
{
    loader load = {.fewest_differences = SIZE_MAX};
    rt_results_visitor visitor = {take_machine, take_result, &load};
    rt_index *index = NULL;
    if (rt_results_read_path(path, &visitor, error)) {
        if (load.fewest_differences > 0)
            rt_error_set(error, RT_ERROR_CONFLICT, "%.200s: %s", path, load.mismatch.message);
        else if (!(index = rt_index_build(load.results, load.count)))
            rt_error_set(error, RT_ERROR_MEMORY, "%.200s: out of memory", path);
    }
    free(load.results);
    return index;
}
