#include "cli/report.h"

#include "cli/words.h"

#include <stdio.h>

void rt_result_columns(rt_table *table)
{
    rt_table_columns(table, "problem|>chunk|>threads|variant|>time|vs stored [95%]|speed-up [95%]|"
                            ">error|>GB/s|>of limit|");
}

static rt_words remarks(const cJSON *result)
{
    const char *said[] = {
        result ? "" : " failed",
        rt_flag_of(result, "regressed") ? " REGRESSED" : "",
        rt_flag_of(result, "noisy") ? " noisy" : "",
        rt_flag_of(result, "stale") ? " stale" : "",
        rt_text_is(result, "kind", "import") ? " imported" : "",
    };
    rt_words all = rt_words_of("%s%s%s%s%s", said[0], said[1], said[2], said[3], said[4]);
    return rt_words_of("%s", all.text + (*all.text == ' '));
}

void rt_result_cells(rt_table *table, const cJSON *problem, const cJSON *result)
{
    const cJSON *config = rt_item_of(result, "config");
    bool is_default = cJSON_Compare(config, rt_item_of(result, "default_config"), true);
    rt_cell(table, "%s", rt_problem_words(problem).text);
    rt_cell(table, "%.0zu", rt_count_of(config, "chunk"));
    rt_cell(table, "%.0zu", rt_count_of(config, "threads"));
    rt_cell(table, "%s", rt_text_of(config, "variant"));
    rt_cell(table, "%s", rt_time_words(rt_number_of(result, "time_ns")).text);
    rt_cell(table, "%s", rt_ratio_words(result, "change").text);
    rt_cell(table, "%s", is_default ? "the default" : rt_ratio_words(result, "speedup").text);
    rt_cell(table, "%s", rt_figure_words(rt_number_of(result, "error"), " eps").text);
    rt_cell(table, "%s", rt_figure_words(rt_number_of(result, "gbps"), "").text);
    rt_cell(table, "%s", rt_percent_words(rt_number_of(result, "share")).text);
    rt_cell(table, "%s", remarks(result).text);
}

static void print_summary(const cJSON *run, double seconds)
{
    const cJSON *progress = rt_item_of(run, "progress");
    size_t done = rt_count_of(progress, "done"), total = rt_count_of(progress, "total");
    printf("Run %zu %s", rt_count_of(run, "id"), rt_text_of(run, "state"));
    if (total > 0) {
        printf(": %s%s, %s, %s", done < total ? rt_words_of("%zu of ", done).text : "",
               rt_count_words(total, "problem").text,
               rt_count_words(rt_count_of(run, "trials"), "trial").text,
               rt_duration_words(seconds).text);
    }
    if (rt_count_of(progress, "failed"))
        printf("; %zu failed", rt_count_of(progress, "failed"));
    if (rt_count_of(progress, "regressed"))
        printf("; %zu regressed", rt_count_of(progress, "regressed"));
    printf("%s%s\n", rt_item_of(run, "message") ? "; " : "", rt_text_of(run, "message"));
}

void rt_print_outcomes(const cJSON *run, const cJSON *problems)
{
    rt_table table = {0};
    rt_result_columns(&table);
    double seconds = 0;
    FOR_EACH_ITEM (problem, problems) {
        if (rt_text_is(problem, "state", "pending"))
            continue;
        rt_result_cells(&table, problem, rt_item_of(problem, "result"));
        seconds += rt_item_of(problem, "seconds") ? rt_number_of(problem, "seconds") : 0;
    }
    bool has_rows = table.count > table.columns;
    rt_table_print(&table);
    if (has_rows)
        putchar('\n');
    FOR_EACH_ITEM (problem, problems) {
        if (*rt_text_of(problem, "message"))
            printf("%s: %s\n", rt_problem_words(problem).text, rt_text_of(problem, "message"));
    }
    print_summary(run, seconds);
}

void rt_print_differences(const cJSON *differences)
{
    rt_table table = {.indent = 2};
    rt_table_columns(&table, "validator|stored|here");
    FOR_EACH_ITEM (row, differences) {
        rt_cell(&table, "%s", rt_text_of(row, "key"));
        rt_cell(&table, "%s", rt_item_of(row, "stored") ? rt_text_of(row, "stored") : "(none)");
        rt_cell(&table, "%s", rt_item_of(row, "current") ? rt_text_of(row, "current") : "(none)");
    }
    rt_table_print(&table);
}

void rt_print_imported(const cJSON *imported)
{
    static const char *const counts[][2] = {{"added", "added"},
                                            {"replaced", "replaced an older one"},
                                            {"kept_as_history", "kept as history"},
                                            {"unchanged", "already stored"}};
    fputs(rt_count_words(rt_count_of(imported, "results"), "result").text, stdout);
    const char *separator = ": ";
    for (size_t i = 0; i < RT_COUNT(counts); i++) {
        if (!rt_count_of(imported, counts[i][0]))
            continue;
        printf("%s%zu %s", separator, rt_count_of(imported, counts[i][0]), counts[i][1]);
        separator = ", ";
    }
    if (rt_count_of(imported, "trials"))
        printf("; %s added", rt_count_words(rt_count_of(imported, "trials"), "trial").text);
    putchar('\n');
}

void rt_print_page_note(const cJSON *page, const char *name)
{
    size_t count = (size_t)cJSON_GetArraySize(rt_item_of(page, name));
    size_t offset = rt_count_of(page, "offset"), total = rt_count_of(page, "total");
    if (count == 0)
        printf("No %s%s\n", name, total ? " past that offset" : "");
    else if (offset + count < total)
        printf("\n%zu to %zu of %zu; --offset %zu gives the next\n", offset + 1, offset + count,
               total, offset + count);
}
