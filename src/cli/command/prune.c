#include "cli/client.h"
#include "cli/commands.h"
#include "cli/must.h"
#include "cli/paths.h"
#include "cli/words.h"

#include <string.h>

static void print(const cJSON *pruned)
{
    printf("%s %s of %s", rt_flag_of(pruned, "dry_run") ? "Would drop" : "Dropped",
           rt_count_words(rt_count_of(pruned, "trials"), "trial").text,
           rt_count_words(rt_count_of(pruned, "runs"), "run").text);
    if (rt_count_of(pruned, "freed_bytes"))
        printf(", which freed %s", rt_bytes_words(rt_number_of(pruned, "freed_bytes")).text);
    putchar('\n');
}

static bool run(const rt_args *args, rt_error *error)
{
    if (rt_arg(args, "db") && !rt_check_database_exists(args, error))
        return false;
    cJSON *request = rt_options_as_json(args);
    char *body = rt_must(cJSON_PrintUnformatted(request));
    rt_api_call call = rt_post(body, strlen(body), "/v1/prune");
    bool ok = rt_show(args, RT_API_WRITE, &call, print, error);
    free(body);
    cJSON_Delete(request);
    return ok;
}

static const rt_option options[] = {
    {"older-than", RT_NUMBER, "DAYS", "older_than_days",
     .help = "Drop the trials of runs that ended this long ago. Default: 30"},
    {"keep-current", RT_FLAG, .field = "keep_current",
     .help = "Spare the trials behind the results that are being served"},
    {"dry-run", RT_FLAG, .field = "dry_run", .help = "Only count what would be dropped"},
    {0},
};

const rt_command rt_command_prune = {
    .name = "prune",
    .summary = "Drop old trials; results stay",
    .description = "Drops the trials of old runs, which are most of a database. Every run and "
                   "result stays.",
    .examples = "redtune prune --older-than 90 --dry-run\n",
    .groups = {options, rt_common_options},
    .run = run,
};
