/* Parts of answers that several commands print. */
#ifndef RT_CLI_REPORT_H
#define RT_CLI_REPORT_H

#include "cli/client.h"
#include "cli/table.h"

/* A result as cells of a table: problem, config, time, speed-up, error and share of the limit. */
void rt_result_columns(rt_table *table);
void rt_result_cells(rt_table *table, const cJSON *problem, const cJSON *result);

/* A table of a run's finished problems, their messages, and a line on the run. */
void rt_print_outcomes(const cJSON *run, const cJSON *problems);

/* The chunk by threads grid of one problem's trials, and why each loser lost. */
void rt_print_trials(const cJSON *trials);

void rt_print_hardware(const cJSON *hardware);
void rt_print_validators(const cJSON *validators);
void rt_print_bandwidth(const cJSON *rows);

/* Each validator that differs, with both values. */
void rt_print_differences(const cJSON *differences);

/* What an import or a push changed. */
void rt_print_imported(const cJSON *imported);

/* Says how to see the rest, if the page is not the whole list. */
void rt_print_page_note(const cJSON *page, const char *name);

#endif
