#include "cli/report.h"
#include "cli/words.h"

#include <stdio.h>
#include <string.h>

static rt_words counted(const cJSON *object, const char *name, const char *noun)
{
    return rt_count_words(rt_count_of(object, name), noun);
}

void rt_print_hardware(const cJSON *hardware)
{
    rt_table table = {0};
    rt_table_columns(&table, "|");
    rt_cell(&table, "CPU");
    rt_cell(&table, "%s%s", rt_text_of(hardware, "cpu_model"),
            rt_flag_of(hardware, "simulated") ? " (a simulated topology)" : "");
    rt_cell(&table, "ISA");
    rt_cell(&table, "%s", rt_text_of(hardware, "isa"));
    rt_cell(&table, "topology");
    rt_cell(&table, "%s, %s, %s, %s", counted(hardware, "packages", "package").text,
            counted(hardware, "numa_nodes", "NUMA node").text,
            counted(hardware, "cores", "core").text, counted(hardware, "pus", "PU").text);
    const cJSON *kinds = rt_item_of(hardware, "core_kinds");
    FOR_EACH_ITEM (kind, cJSON_GetArraySize(kinds) > 1 ? kinds : NULL) {
        rt_cell(&table, "  %s", rt_text_of(kind, "name"));
        rt_cell(&table, "%s, %s", counted(kind, "cores", "core").text,
                counted(kind, "pus", "PU").text);
    }
    rt_cell(&table, "usable");
    rt_cell(&table, "%s on %s%s", counted(hardware, "usable_cpus", "CPU").text,
            counted(hardware, "usable_cores", "core").text,
            rt_item_of(hardware, "cpu_quota")
                ? rt_words_of(", under a quota of %g", rt_number_of(hardware, "cpu_quota")).text
                : "");
    FOR_EACH_ITEM (cache, rt_item_of(hardware, "caches")) {
        rt_cell(&table, "%s cache", rt_text_of(cache, "level"));
        rt_cell(&table, "%zu x %s", rt_count_of(cache, "count"),
                rt_bytes_words(rt_number_of(cache, "bytes")).text);
    }
    rt_cell(&table, "memory");
    rt_cell(&table, "%s", rt_bytes_words(rt_number_of(hardware, "memory_bytes")).text);
    rt_table_print(&table);
}

void rt_print_validators(const cJSON *validators)
{
    rt_table table = {.indent = 2};
    rt_table_columns(&table, "|");
    FOR_EACH_ITEM (row, cJSON_IsObject(validators) ? validators : NULL) {
        rt_cell(&table, "%s", row->string);
        rt_cell(&table, "%s", rt_text_of(validators, row->string));
    }
    rt_table_print(&table);
}

void rt_print_bandwidth(const cJSON *rows)
{
    if (cJSON_GetArraySize(rows) == 0)
        return;
    putchar('\n');
    rt_print_heading("Read bandwidth");
    rt_table table = {.indent = 2};
    rt_table_columns(&table, "level|>threads|>working set|>GB/s");
    const char *previous = "";
    FOR_EACH_ITEM (row, rows) {
        const char *level = rt_text_of(row, "level");
        rt_cell(&table, "%s", strcmp(level, previous) == 0 ? "" : level);
        rt_cell(&table, "%zu", rt_count_of(row, "threads"));
        rt_cell(&table, "%s", rt_bytes_words(rt_number_of(row, "bytes")).text);
        rt_cell(&table, "%s", rt_figure_words(rt_number_of(row, "gbps"), "").text);
        previous = level;
    }
    rt_table_print(&table);
}
