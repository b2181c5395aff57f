/* Whatever reads as a results file must, when written, read again and then write the same. */
#include "runtime/results_file.h"
#include "fuzz.h"

static bool write_head(void *out, const rt_validators *validators, rt_error *error)
{
    (void)error;
    char text[RT_RESULTS_HEAD_SIZE];
    fwrite(text, 1, rt_results_format_head(validators, text), out);
    for (size_t i = 0; i < validators->count; i++)
        require(!strchr("=+-@", *validators->rows[i].value));
    rt_resources resources = rt_validators_resources(validators);
    require(resources.usable_cores >= 1 && resources.usable_cores <= resources.usable_cpus);
    return true;
}

static bool write_row(void *out, const rt_result_row *row, rt_error *error)
{
    (void)error;
    char text[RT_RESULTS_ROW_SIZE];
    require(row->time_ns > 0 && row->config.chunk > 0 && row->config.threads > 0);
    if (row->problem.op == RT_OP_COUNT)
        fwrite(text, 1, rt_results_format_plugin(row->kernel, row->plugin_hash, text), out);
    fwrite(text, 1, rt_results_format_row(row, text), out);
    return true;
}

static bool check_problem(void *context, const rt_result_row *row, rt_error *error)
{
    (void)context, (void)error;
    require(rt_name_is_valid(row->kernel) && rt_shape_elements(&row->problem.shape) > 0);
    return true;
}

/* NULL if the text is refused. */
static char *rewrite(const char *text, size_t size)
{
    char *written = NULL;
    size_t length;
    FILE *out = open_memstream(&written, &length);
    rt_error error;
    bool ok =
        rt_results_read_text(text, size, &(rt_results_visitor){write_head, write_row, out}, &error);
    fclose(out);
    if (ok)
        return written;
    require(error.kind == RT_ERROR_BAD_FILE && strncmp(error.message, "line ", 5) == 0);
    for (const char *at = error.message; *at; at++)
        require(*at >= ' ' && *at <= '~');
    free(written);
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    rt_error error;
    bool is_list =
        rt_results_read_text(text, size, &(rt_results_visitor){.row = check_problem}, &error);
    char *once = rewrite(text, size);
    if (once) {
        char *twice = rewrite(once, strlen(once));
        require(is_list && twice && strcmp(once, twice) == 0);
        free(twice);
    }
    free(once);
    return 0;
}
