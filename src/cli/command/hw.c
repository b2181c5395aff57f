#include "cli/commands.h"
#include "cli/report.h"

#include <stdio.h>

static void print(const cJSON *hardware)
{
    rt_print_hardware(hardware);
    putchar('\n');
    rt_print_heading("Validators of machine %s", rt_text_of(hardware, "machine"));
    rt_print_validators(rt_item_of(hardware, "validators"));
    rt_print_bandwidth(rt_item_of(hardware, "bandwidth"));
}

static bool run(const rt_args *args, rt_error *error)
{
    rt_api_call call = rt_get("/v1/hardware");
    return rt_show(args, RT_API_READ, &call, print, error);
}

const rt_command rt_command_hw = {
    .name = "hw",
    .summary = "Describe this machine",
    .description =
        "Shows the topology, the CPUs that are usable under the affinity and the cgroup, "
        "the validators that results are filed under, and the read bandwidth that runs "
        "have measured. With --server it describes the daemon's machine.",
    .examples = "redtune hw\n",
    .groups = {rt_common_options},
    .run = run,
};
