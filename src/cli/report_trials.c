#include "cli/must.h"
#include "cli/report.h"
#include "cli/words.h"

#include <math.h>
#include <string.h>

typedef struct {
    const cJSON *trial;
    const char *variant;
    size_t chunk, threads;
    double time_ns; /* infinite if it was not timed */
} entry;

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_row(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = strcmp(a->variant, b->variant);
    return order ? order : compare((double)a->chunk, (double)b->chunk);
}

/* The winner, the other timed configs from the fastest, then the rest by verdict. */
static int by_standing(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order =
        rt_text_is(b->trial, "verdict", "winner") - rt_text_is(a->trial, "verdict", "winner");
    order = order ? order : compare(a->time_ns, b->time_ns);
    order =
        order ? order : strcmp(rt_text_of(a->trial, "verdict"), rt_text_of(b->trial, "verdict"));
    if (!order && rt_text_is(a->trial, "verdict", "skipped"))
        order = strcmp(rt_text_of(a->trial, "reason"), rt_text_of(b->trial, "reason"));
    order = order ? order : by_row(a, b);
    return order ? order : compare((double)a->threads, (double)b->threads);
}

/* The least thread count above `previous`; 0 if there is none. */
static size_t next_threads(const entry *entries, size_t count, size_t previous)
{
    size_t next = 0;
    for (size_t i = 0; i < count; i++)
        if (entries[i].threads > previous && (next == 0 || entries[i].threads < next))
            next = entries[i].threads;
    return next;
}

static void add_grid_cell(rt_table *table, const entry *row, size_t count, size_t threads)
{
    const entry *end = row + count;
    while (row < end && row->threads != threads)
        row++;
    const cJSON *trial = row < end ? row->trial : NULL;
    bool won = rt_text_is(trial, "verdict", "winner"), tied = rt_text_is(trial, "verdict", "tied");
    if (won || tied || rt_text_is(trial, "verdict", "slower"))
        rt_cell(table, "%s", rt_time_words(row->time_ns).text);
    else if (rt_text_is(trial, "verdict", "inaccurate"))
        rt_cell(table, "x");
    else
        rt_cell(table, "%s", rt_text_is(trial, "verdict", "failed") ? "failed" : ".");
    rt_cell(table, "%s%s", won ? "*" : tied ? "=" : "", rt_flag_of(trial, "is_default") ? "d" : "");
}

static void print_grid(entry *entries, size_t count)
{
    qsort(entries, count, sizeof *entries, by_row);
    rt_table table = {.indent = 2};
    rt_table_columns(&table, "variant|>chunk|>error");
    for (size_t threads = 0; (threads = next_threads(entries, count, threads));)
        rt_table_columns(&table, rt_words_of(">%s|", rt_count_words(threads, "thread").text).text);
    for (size_t first = 0, end = 0; first < count; first = end) {
        double error = NAN;
        for (; end < count && by_row(&entries[first], &entries[end]) == 0; end++)
            error = fmax(error, rt_number_of(entries[end].trial, "error"));
        bool repeats = first > 0 && strcmp(entries[first - 1].variant, entries[first].variant) == 0;
        rt_cell(&table, "%s", repeats ? "" : entries[first].variant);
        rt_cell(&table, "%zu", entries[first].chunk);
        rt_cell(&table, "%s", rt_figure_words(error, " eps").text);
        for (size_t threads = 0; (threads = next_threads(entries, count, threads));)
            add_grid_cell(&table, &entries[first], end - first, threads);
    }
    rt_table_print(&table);
    puts("  * winner   = tied with it   d default   x over the tolerance   . not timed");
}

/* Whether two configs that were never timed can share a line: skipped for one reason, or rejected
 * for one reason on different thread counts. */
static bool lost_alike(const entry *a, const entry *b)
{
    return isinf(a->time_ns) && isinf(b->time_ns) &&
           rt_text_is(a->trial, "verdict", rt_text_of(b->trial, "verdict")) &&
           rt_text_is(a->trial, "reason", rt_text_of(b->trial, "reason")) &&
           (rt_text_is(a->trial, "verdict", "skipped") || by_row(a, b) == 0);
}

static void print_reasons(entry *entries, size_t count)
{
    qsort(entries, count, sizeof *entries, by_standing);
    rt_table table = {.indent = 2};
    rt_table_columns(&table, "config|>time|verdict|why");
    for (size_t first = 0, end = 0; first < count; first = end) {
        const entry *loser = &entries[first];
        for (end++; end < count && lost_alike(loser, &entries[end]);)
            end++;
        if (end - first == 1)
            rt_cell(&table, "%s", rt_config_words(rt_item_of(loser->trial, "config")).text);
        else if (rt_text_is(loser->trial, "verdict", "skipped"))
            rt_cell(&table, "%zu others", end - first);
        else
            rt_cell(&table, "chunk%zu_threads*_%s", loser->chunk, loser->variant);
        rt_cell(&table, "%s", rt_time_words(rt_number_of(loser->trial, "time_ns")).text);
        rt_cell(&table, "%s", rt_text_of(loser->trial, "verdict"));
        rt_cell(&table, "%s", rt_text_of(loser->trial, "reason"));
    }
    rt_table_print(&table);
}

void rt_print_trials(const cJSON *trials)
{
    entry *entries = rt_must(calloc((size_t)cJSON_GetArraySize(trials) + 1, sizeof *entries));
    size_t count = 0;
    FOR_EACH_ITEM (trial, trials) {
        const cJSON *config = rt_item_of(trial, "config");
        entries[count++] =
            (entry){trial, rt_text_of(config, "variant"), rt_count_of(config, "chunk"),
                    rt_count_of(config, "threads"), fmin(rt_number_of(trial, "time_ns"), INFINITY)};
    }
    if (count == 0) {
        puts("  No trials are stored");
    } else {
        print_grid(entries, count);
        putchar('\n');
        print_reasons(entries, count);
    }
    free(entries);
}
