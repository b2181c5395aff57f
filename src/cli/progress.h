/* A run's progress on stderr: a bar on a terminal, else a line for each finished problem. */
#ifndef RT_CLI_PROGRESS_H
#define RT_CLI_PROGRESS_H

#include "cli/answer.h"

typedef struct {
    bool is_quiet, has_bar;
    bool said_waiting;
    size_t total;
} rt_progress_view;

rt_progress_view rt_progress_start(const cJSON *run, bool is_quiet);
void rt_progress_update(rt_progress_view *view, const cJSON *run);
void rt_progress_problem(const rt_progress_view *view, const cJSON *problem);

/* Takes the bar away, so that other text can follow. */
void rt_progress_clear(const rt_progress_view *view);

#endif
