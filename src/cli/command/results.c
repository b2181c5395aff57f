#include "cli/commands.h"
#include "cli/report.h"
#include "cli/words.h"
#include "tune/tune.h"

static rt_words conditions(const cJSON *result)
{
    double tolerance = rt_number_of(result, "tolerance");
    size_t most_threads = rt_count_of(result, "max_threads");
    rt_words all = rt_words_of(
        "%s%s%s",
        tolerance != rt_tune_defaults().tolerance ? rt_words_of(", %g eps", tolerance).text : "",
        rt_text_is(result, "cache", "cold") ? ", cold" : "",
        most_threads ? rt_words_of(", up to %s", rt_count_words(most_threads, "thread").text).text
                     : "");
    return rt_words_of("%s", *all.text ? all.text + 2 : "");
}

static void print(const cJSON *page)
{
    const cJSON *results = rt_item_of(page, "results");
    const char *first = rt_text_of(cJSON_GetArrayItem(results, 0), "machine");
    bool one_machine = true, all_current = true;
    FOR_EACH_ITEM (result, results) {
        one_machine &= rt_text_is(result, "machine", first);
        all_current &= rt_flag_of(result, "current");
    }
    rt_table table = {0};
    rt_table_columns(&table, "stored (UTC)|kind|machine|>run");
    rt_result_columns(&table);
    rt_table_columns(&table, "conditions");
    FOR_EACH_ITEM (result, results) {
        rt_cell(&table, "%s",
                all_current ? "" : rt_date_words(rt_text_of(result, "created_at")).text);
        rt_cell(&table, "%s",
                all_current                     ? ""
                : rt_flag_of(result, "current") ? "served"
                                                : rt_text_of(result, "kind"));
        rt_cell(&table, "%s", one_machine ? "" : rt_text_of(result, "machine"));
        rt_cell(&table, "%.0zu", rt_count_of(result, "run"));
        rt_result_cells(&table, result, result);
        rt_cell(&table, "%s", conditions(result).text);
    }
    rt_table_print(&table);
    rt_print_page_note(page, "results");
}

static bool run(const rt_args *args, rt_error *error)
{
    rt_api_call call = rt_get("/v1/results");
    rt_api_call_set_options(&call, args);
    return rt_show(args, RT_API_READ, &call, print, error);
}

static const rt_option options[] = {
    {"shape", RT_TEXT, "SHAPE", "shape", .help = "Only this shape"},
    {"stale", RT_FLAG, .field = "stale", .help = "Only those that are not valid here"},
    {"noisy", RT_FLAG, .field = "noisy", .help = "Only those whose timing was disturbed"},
    {"history", RT_FLAG, .field = "history", .help = "Include replaced results and bench timings"},
    {"sort", RT_TEXT, "KEY", "sort",
     .help = "problem, bytes, time_ns, speedup, error, gbps, share, chunk, threads or created_at"},
    {"order", RT_CHOICE, "asc|desc", "order", .help = "The direction of --sort"},
    {0},
};

const rt_command rt_command_results = {
    .name = "results",
    .summary = "List stored results",
    .description = "Lists the results of every machine, newest first.",
    .examples = "redtune results --op sum --sort speedup --order desc\n"
                "redtune results --op sum --shape 65536 --history\n",
    .groups = {rt_filter_options, options, rt_page_options, rt_plugin_options, rt_common_options},
    .run = run,
};
