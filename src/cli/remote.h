/* Requests to a daemon, through libcurl. */
#ifndef RT_CLI_REMOTE_H
#define RT_CLI_REMOTE_H

#include "cli/args.h"
#include "server/api.h"

/* Takes each piece of a body, and an empty piece now and then while nothing arrives. Returning
 * false, with the error set, ends the transfer. */
typedef struct {
    bool (*take)(void *context, const char *data, size_t size, rt_error *error);
    void *context;
} rt_sink;

typedef struct rt_remote rt_remote;

/* From --server and the options that go with it. Connects to nothing yet. */
rt_remote *rt_remote_open(const rt_args *args, rt_error *error);
void rt_remote_close(rt_remote *remote);

/* The body goes to `success` under a 2xx status, else to `failure`. False if no whole answer came;
 * the error is then RT_ERROR_UNAVAILABLE if another try might work. */
bool rt_remote_send(rt_remote *remote, const rt_request *request, rt_sink success, rt_sink failure,
                    int *status, rt_error *error);

#endif
