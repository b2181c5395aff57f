/* What `tune` and `bench` share: they post a run, follow it and print how it went. */
#ifndef RT_CLI_LAUNCH_H
#define RT_CLI_LAUNCH_H

#include "cli/client.h"

extern const rt_option rt_problem_options[], rt_launch_options[];

/* The body of POST /v1/runs that the options ask for, or NULL. */
cJSON *rt_run_request(const rt_args *args, rt_error *error);

/* Deletes the request. Fails unless every problem was finished well; Ctrl-C cancels the run. */
bool rt_launch(const rt_args *args, cJSON *request, rt_error *error);

/* Prints a run's table, or its body under --json. Fails as rt_launch does. */
bool rt_print_verdict(rt_client *client, size_t id, rt_error *error);

#endif
