/* Turns the options that name problems into a run's request. */
#include "cli/launch.h"
#include "cli/must.h"
#include "runtime/problem.h"
#include "runtime/results_file.h"

#include <string.h>

enum { MAX_COMBINATIONS = 100000 };

const rt_option rt_problem_options[] = {
    {"op", RT_TEXTS, "OP", .help = "Ops or plug-ins, separated by commas; see `redtune kernels`"},
    {"dtype", RT_TEXTS, "DTYPE", .help = "Types: f32, f64, f16, bf16. Default: f32"},
    {"shape", RT_TEXTS, "SHAPE",
     .help = "Shapes: N, RxN or OUTERxLENGTHxINNER. Every op is paired with every type and shape"},
    {"suite", RT_TEXT, "quick|full", "suite", .help = "Problems sized to this machine's caches"},
    {"from", RT_TEXT, "FILE", .help = "The problems in an untuned file or a results file"},
    {"shard", RT_TEXT, "I/N", "shard",
     .help = "Only the I-th of N shares of the problems, counting from 1"},
    {0},
};

static void add_problem(cJSON *problems, const char *op, const char *dtype, const char *shape)
{
    cJSON *problem = rt_must(cJSON_CreateObject());
    rt_must(cJSON_AddStringToObject(problem, "op", op));
    if (dtype)
        rt_must(cJSON_AddStringToObject(problem, "dtype", dtype));
    rt_must(cJSON_AddStringToObject(problem, "shape", shape));
    cJSON_AddItemToArray(problems, problem);
}

static bool add_row(void *problems, const rt_result_row *row, rt_error *error)
{
    (void)error;
    char shape[RT_SHAPE_TEXT_SIZE];
    add_problem(problems, row->kernel, rt_dtypes[row->problem.dtype].name,
                rt_shape_format(&row->problem.shape, shape));
    return true;
}

static bool add_file(cJSON *problems, const char *path, rt_error *error)
{
    rt_results_visitor visitor = {.row = add_row, .context = problems};
    return strcmp(path, "-") == 0 ? rt_results_read(stdin, &visitor, error)
                                  : rt_results_read_path(path, &visitor, error);
}

/* The words of every use of the option, which commas separate. */
static cJSON *words_of(const rt_args *args, const char *name)
{
    cJSON *words = rt_must(cJSON_CreateArray());
    const char **values = rt_arg_list(args, name);
    for (const char **value = values; *value; value++) {
        char *copy = rt_must(strdup(*value)), *rest = copy;
        while (rest)
            cJSON_AddItemToArray(words, rt_must(cJSON_CreateString(
                                            (rest += strspn(rest, " "), strsep(&rest, ",")))));
        free(copy);
    }
    free(values);
    return words;
}

static bool add_combinations(cJSON *problems, const rt_args *args, rt_error *error)
{
    if (!rt_arg(args, "op"))
        return rt_fail(error, RT_ERROR_INVALID, "--op is missing; `redtune kernels` lists the ops");
    if (!rt_arg(args, "shape"))
        return rt_fail(error, RT_ERROR_INVALID,
                       "--shape is missing; write N, RxN or OUTERxLENGTHxINNER");
    cJSON *ops = words_of(args, "op"), *dtypes = words_of(args, "dtype");
    cJSON *shapes = words_of(args, "shape");
    if (!rt_arg(args, "dtype"))
        cJSON_AddItemToArray(dtypes, rt_must(cJSON_CreateNull()));
    bool ok =
        1.0 * cJSON_GetArraySize(ops) * cJSON_GetArraySize(dtypes) * cJSON_GetArraySize(shapes) <=
        MAX_COMBINATIONS;
    FOR_EACH_ITEM (op, ok ? ops : NULL)
        FOR_EACH_ITEM (dtype, dtypes)
            FOR_EACH_ITEM (shape, shapes)
                add_problem(problems, op->valuestring, dtype->valuestring, shape->valuestring);
    cJSON_Delete(ops);
    cJSON_Delete(dtypes);
    cJSON_Delete(shapes);
    return ok || rt_fail(error, RT_ERROR_INVALID, "those lists make more than %d problems",
                         MAX_COMBINATIONS);
}

cJSON *rt_run_request(const rt_args *args, rt_error *error)
{
    bool is_named = rt_arg(args, "op") || rt_arg(args, "dtype") || rt_arg(args, "shape");
    const char *file = rt_arg(args, "from");
    if (is_named + !!file + !!rt_arg(args, "suite") + !!rt_arg(args, "stale") > 1) {
        rt_error_set(error, RT_ERROR_INVALID,
                     "name the problems in one way: --op, --dtype and --shape; --suite; --from; or "
                     "--stale");
        return NULL;
    }
    cJSON *request = rt_options_as_json(args);
    if (!is_named && !file)
        return request;
    cJSON *problems = rt_must(cJSON_AddArrayToObject(request, "problems"));
    if (file ? add_file(problems, file, error) : add_combinations(problems, args, error))
        return request;
    cJSON_Delete(request);
    return NULL;
}
