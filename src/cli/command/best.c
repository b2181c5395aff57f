#include "cli/commands.h"
#include "cli/report.h"
#include "cli/words.h"

#include <stdio.h>
#include <string.h>

static void add_row(rt_table *table, const char *label, const char *value, const char *remark)
{
    if (!*value)
        return;
    rt_cell(table, "%s", label);
    rt_cell(table, "%s%s", value, remark);
}

static void print(const cJSON *best)
{
    const cJSON *config = rt_item_of(best, "config"), *mismatch = rt_item_of(best, "mismatch");
    rt_words share = rt_percent_words(rt_number_of(best, "share"));
    rt_table table = {0};
    rt_table_columns(&table, "|");
    add_row(&table, "problem", rt_problem_words(best).text, "");
    add_row(&table, "source", rt_text_of(best, "source"), "");
    const char *reason = rt_text_of(best, "reason");
    bool goes_without_saying = rt_text_is(best, "source", "tuned") && !strchr(reason, ';');
    add_row(&table, "why", goes_without_saying ? "" : reason, "");
    add_row(&table, "nearest", rt_text_of(best, "nearest_shape"), "");
    add_row(&table, "chunk", rt_words_of("%zu", rt_count_of(config, "chunk")).text, "");
    add_row(&table, "threads", rt_words_of("%zu", rt_count_of(config, "threads")).text, "");
    add_row(&table, "variant", rt_text_of(config, "variant"), "");
    add_row(&table, "time", rt_time_words(rt_number_of(best, "time_ns")).text,
            rt_flag_of(best, "noisy") ? " (noisy)" : "");
    add_row(&table, "speed-up", rt_ratio_words(best, "speedup").text, " over the default");
    add_row(&table, "error", rt_figure_words(rt_number_of(best, "error"), " eps").text, "");
    add_row(&table, "speed", rt_figure_words(rt_number_of(best, "gbps"), " GB/s").text,
            *share.text ? rt_words_of(", %s of a plain read", share.text).text : "");
    add_row(&table, "stored", rt_date_words(rt_text_of(best, "created_at")).text, " UTC");
    add_row(&table, "machine", rt_text_of(best, "machine"), "");
    rt_table_print(&table);
    if (mismatch) {
        printf("\nThe result of %s is kept but not used:\n", rt_text_of(mismatch, "machine"));
        rt_print_differences(rt_item_of(mismatch, "differences"));
    }
}

static bool run(const rt_args *args, rt_error *error)
{
    if (!rt_arg(args, "op") || !rt_arg(args, "shape"))
        return rt_fail(error, RT_ERROR_INVALID,
                       "best needs --op and --shape, as in --op sum --shape 32x65536");
    rt_api_call call = rt_get("/v1/best");
    bool is_for_caller = rt_api_call_for_caller(&call, args);
    rt_api_call_set_options(&call, args);
    return rt_show(args, RT_API_READ, &call, print, error) ||
           (is_for_caller && rt_fail_for_caller(error));
}

static const rt_option options[] = {
    {"op", RT_TEXT, "OP", "op", .help = "An op or a plug-in; see `redtune kernels`"},
    {"dtype", RT_TEXT, "DTYPE", "dtype", .help = "f32, f64, f16 or bf16. Default: f32"},
    {"shape", RT_TEXT, "SHAPE", "shape", .help = "N, RxN or OUTERxLENGTHxINNER"},
    {"machine", RT_TEXT, "MACHINE", "machine",
     .help = "A fingerprint, or 'local' for the machine that answers. Default: the one that asks"},
    {0},
};

const rt_command rt_command_best = {
    .name = "best",
    .summary = "Show the config to use for a problem",
    .description = "Shows the tuned config of a problem; failing that, the config of a near tuned "
                   "shape, or the default. It says which, and why.",
    .examples = "redtune best --op var_mean --dtype f32 --shape 32x2097152\n",
    .groups = {options, rt_condition_options, rt_plugin_options, rt_common_options},
    .run = run,
};
