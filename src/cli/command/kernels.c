#include "cli/commands.h"
#include "cli/report.h"
#include "cli/words.h"

#include <stdio.h>

static rt_words joined(const cJSON *list)
{
    rt_words words = {""};
    FOR_EACH_ITEM (item, list) {
        if (cJSON_IsString(item))
            words = rt_words_of("%s%s%s", words.text, *words.text ? " " : "", item->valuestring);
    }
    return words;
}

static void print_plugins(const cJSON *plugins)
{
    if (cJSON_GetArraySize(plugins) == 0)
        return;
    rt_table table = {0};
    rt_table_columns(&table, "plug-in|computes|default config|hash");
    FOR_EACH_ITEM (plugin, plugins) {
        rt_cell(&table, "%s", rt_text_of(plugin, "name"));
        rt_cell(&table, "%s %s", rt_text_of(plugin, "op"), rt_text_of(plugin, "dtype"));
        rt_cell(&table, "%s", rt_config_words(rt_item_of(plugin, "default_config")).text);
        rt_cell(&table, "%s", rt_text_of(plugin, "hash"));
    }
    putchar('\n');
    rt_table_print(&table);
}

static void print(const cJSON *kernels)
{
    rt_table table = {0};
    rt_table_columns(&table, "op|types|variants that run here");
    FOR_EACH_ITEM (op, rt_item_of(kernels, "ops")) {
        rt_cell(&table, "%s", rt_text_of(op, "name"));
        rt_cell(&table, "%s", joined(rt_item_of(op, "dtypes")).text);
        rt_cell(&table, "%s", joined(rt_item_of(op, "variants")).text);
    }
    rt_table_print(&table);
    print_plugins(rt_item_of(kernels, "plugins"));
    putchar('\n');
    rt_table_columns(&table, "suite|>problems|>expected time");
    FOR_EACH_ITEM (suite, rt_item_of(kernels, "suites")) {
        rt_cell(&table, "%s", rt_text_of(suite, "name"));
        rt_cell(&table, "%zu", rt_count_of(suite, "problems"));
        rt_cell(&table, "%s", rt_duration_words(rt_number_of(suite, "seconds")).text);
    }
    rt_table_print(&table);
}

static bool run(const rt_args *args, rt_error *error)
{
    rt_api_call call = rt_get("/v1/kernels");
    return rt_show(args, RT_API_READ, &call, print, error);
}

const rt_command rt_command_kernels = {
    .name = "kernels",
    .summary = "List the ops, plug-ins and suites that can be tuned",
    .description = "Lists each op with its types and variants, the plug-ins, and the suites.",
    .examples = "redtune kernels\nredtune kernels --plugin ./my_sum.so\n",
    .groups = {rt_plugin_options, rt_common_options},
    .run = run,
};
