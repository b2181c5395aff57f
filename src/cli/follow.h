/* Watches a run to its end. */
#ifndef RT_CLI_FOLLOW_H
#define RT_CLI_FOLLOW_H

#include "cli/client.h"

/* Shows progress on stderr. Returns when the run has ended or the user interrupts, and rides out a
 * restart of the daemon. */
bool rt_follow(rt_client *client, const cJSON *run, rt_error *error);

#endif
