#include "base/read_file.h"
#include "cli/commands.h"
#include "cli/must.h"
#include "cli/report.h"
#include "runtime/results_file.h"

#include <stdint.h>

typedef struct {
    const char *path;
    char *text;
    size_t size;
} results_file;

static void print(const cJSON *imported)
{
    rt_print_imported(imported);
    FOR_EACH_ITEM (machine, rt_item_of(imported, "machines")) {
        if (rt_flag_of(machine, "local"))
            continue;
        printf("Those of machine %s are kept for it, and not used here:\n",
               rt_text_of(machine, "fingerprint"));
        rt_print_differences(rt_item_of(machine, "differences"));
    }
}

static bool blame(const results_file *file, rt_error *error)
{
    rt_error cause = *error;
    return rt_fail(error, cause.kind == RT_ERROR_INVALID ? RT_ERROR_BAD_FILE : cause.kind, "%s: %s",
                   file->path, cause.message);
}

static bool accept_machine(void *context, const rt_validators *validators, rt_error *error)
{
    (void)context, (void)validators, (void)error;
    return true;
}

static bool accept_row(void *context, const rt_result_row *row, rt_error *error)
{
    (void)context, (void)row, (void)error;
    return true;
}

/* The route takes one file, all or nothing. So that a broken file among several keeps the others
 * out too, all are checked before the first is sent. */
static bool load(const rt_args *args, results_file *file, rt_error *error)
{
    static const rt_results_visitor checker = {accept_machine, accept_row, NULL};
    bool is_alone = args->operand_count == 1;
    size_t most =
        rt_arg(args, "server") ? rt_api_route("POST", "/v1/import").max_body : SIZE_MAX / 2;
    file->text = rt_read_file(file->path, most, &file->size, error);
    return file->text &&
           (is_alone || rt_results_read_text(file->text, file->size, &checker, error) ||
            blame(file, error));
}

static bool send_all(const rt_args *args, const results_file *files, size_t count, rt_error *error)
{
    rt_client client;
    if (!rt_client_open(&client, args, RT_API_WRITE, error))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        rt_api_call call = rt_post(files[i].text, files[i].size, "/v1/import");
        ok = rt_client_show(&client, &call, print, error) || blame(&files[i], error);
    }
    rt_client_close(&client);
    return ok;
}

static bool run(const rt_args *args, rt_error *error)
{
    size_t count = args->operand_count;
    results_file *files = rt_must(calloc(count, sizeof *files));
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        files[i].path = args->operands[i];
        ok = load(args, &files[i], error);
    }
    ok = ok && send_all(args, files, count, error);
    for (size_t i = 0; i < count; i++)
        free(files[i].text);
    free(files);
    return ok;
}

const rt_command rt_command_import = {
    .name = "import",
    .summary = "Take in results files",
    .description = "Files results under the validators that their file states. If any file is "
                   "broken, nothing is taken. Importing a file twice changes nothing. The FILE - "
                   "is standard input.",
    .examples = "redtune import node1.csv node2.csv\n",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .groups = {rt_common_options},
    .run = run,
};
