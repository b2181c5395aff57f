#include "cli/commands.h"
#include "cli/report.h"
#include "cli/words.h"

#include <stdio.h>
#include <string.h>

static rt_words standing(const cJSON *machine)
{
    rt_words words = rt_words_of("%s", rt_flag_of(machine, "local") ? "local" : "differs in");
    FOR_EACH_ITEM (difference, rt_item_of(machine, "differences"))
        words = rt_words_of("%s %s", words.text, rt_text_of(difference, "key"));
    return words;
}

static void print_list(const cJSON *page)
{
    rt_table table = {0};
    rt_table_columns(&table, "machine|CPU|ISA|usable|>results|");
    FOR_EACH_ITEM (machine, rt_item_of(page, "machines")) {
        const cJSON *validators = rt_item_of(machine, "validators");
        rt_cell(&table, "%s", rt_text_of(machine, "fingerprint"));
        rt_cell(&table, "%s", rt_text_of(validators, "CPU_MODEL"));
        rt_cell(&table, "%s", rt_text_of(validators, "ISA"));
        rt_cell(&table, "%s", rt_text_of(validators, "USABLE_CPUS"));
        rt_cell(&table, "%zu", rt_count_of(machine, "results"));
        rt_cell(&table, "%s", standing(machine).text);
    }
    rt_table_print(&table);
    rt_print_page_note(page, "machines");
}

static void print_one(const cJSON *machine)
{
    if (rt_item_of(machine, "hardware")) {
        rt_print_hardware(rt_item_of(machine, "hardware"));
        putchar('\n');
    }
    rt_print_heading("Machine %s: %s", rt_text_of(machine, "fingerprint"),
                     rt_count_words(rt_count_of(machine, "results"), "result").text);
    rt_print_validators(rt_item_of(machine, "validators"));
    if (!rt_flag_of(machine, "local")) {
        putchar('\n');
        rt_print_heading("Differences from the local machine");
        rt_print_differences(rt_item_of(machine, "differences"));
    }
    rt_print_bandwidth(rt_item_of(machine, "bandwidth"));
}

static bool run(const rt_args *args, rt_error *error)
{
    if (args->operand_count == 0) {
        rt_api_call call = rt_get("/v1/machines");
        rt_api_call_set_options(&call, args);
        return rt_show(args, RT_API_READ, &call, print_list, error);
    }
    const char *name = rt_machine_name(args->operands[0]);
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789")])
        return rt_fail(error, RT_ERROR_INVALID, "'%s' is not a fingerprint, 'local' or 'this'",
                       name);
    rt_api_call call = rt_get("/v1/machines/%s", name);
    return rt_show(args, RT_API_READ, &call, print_one, error);
}

const rt_command rt_command_machines = {
    .name = "machines",
    .summary = "List the machines that have results, or describe one",
    .description = "Lists machines by fingerprint. Hosts whose validators all match are one "
                   "machine. Given a fingerprint, shows how that machine differs from the local "
                   "one.",
    .examples = "redtune machines\nredtune machines local\n",
    .operands = "[MACHINE]",
    .most_operands = 1,
    .groups = {rt_page_options, rt_common_options},
    .run = run,
};
