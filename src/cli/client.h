/* A command's way to the routes: in this process on a database, or over HTTP to a daemon. Either
 * way the same code answers, so the output is the same. */
#ifndef RT_CLI_CLIENT_H
#define RT_CLI_CLIENT_H

#include "cli/answer.h"
#include "cli/remote.h"

typedef struct {
    const rt_args *args;
    rt_api *api; /* one of these two is set */
    rt_remote *remote;
} rt_client;

/* The daemon if there is a --server, else the database. On success, end with rt_client_close. */
bool rt_client_open(rt_client *client, const rt_args *args, rt_api_mode mode, rt_error *error);

/* The database, whether or not there is a --server. Of the options, this sets the database and the
 * plug-ins. */
bool rt_client_open_local(rt_client *client, const rt_args *args, rt_api_options options,
                          rt_error *error);
void rt_client_close(rt_client *client);

/* A request, with room for its parts. It points to the strings that it is given. */
typedef struct {
    const char *method;
    char path[160];
    rt_parameter query[24];
    size_t query_count;
    const char *body;
    size_t body_size;
} rt_api_call;

rt_api_call rt_get(const char *format, ...) RT_PRINTF(1, 2);
rt_api_call rt_post(const char *body, size_t size, const char *format, ...) RT_PRINTF(3, 4);
void rt_api_call_set(rt_api_call *call, const char *name, const char *value);

/* Each option that names a field becomes a parameter of the call, or a member of a JSON body. */
void rt_api_call_set_options(rt_api_call *call, const rt_args *args);
cJSON *rt_options_as_json(const rt_args *args);

/* Turns the word "this" into the fingerprint of the machine that the command runs on. */
const char *rt_machine_name(const char *given);

/* Makes the call about the machine that the command runs on, where a daemon would otherwise answer
 * about its own. Returns whether it did. */
bool rt_api_call_for_caller(rt_api_call *call, const rt_args *args);

/* Rewords the failure of such a call, if the daemon does not know the caller. Returns false. */
bool rt_fail_for_caller(rt_error *error);

/* A status other than 2xx fails, with the server's message. */
bool rt_client_stream(rt_client *client, const rt_api_call *call, rt_sink sink, rt_error *error);

/* The whole body, from malloc, with a NUL after it; or NULL. */
char *rt_client_fetch(rt_client *client, const rt_api_call *call, size_t *size, rt_error *error);

/* The caller deletes the answer. */
cJSON *rt_client_ask(rt_client *client, const rt_api_call *call, rt_error *error);

/* The list in the member `name`, from every page. */
cJSON *rt_client_ask_all(rt_client *client, const rt_api_call *call, const char *name,
                         rt_error *error);

/* Prints the body under --json, and otherwise hands the answer to `print`. */
bool rt_client_show(rt_client *client, const rt_api_call *call, void (*print)(const cJSON *answer),
                    rt_error *error);

/* Opens a client, shows one call and closes it: all that most commands do. */
bool rt_show(const rt_args *args, rt_api_mode mode, const rt_api_call *call,
             void (*print)(const cJSON *answer), rt_error *error);

/* Writes the body to a file, by rename; to stdout if path is NULL or "-". */
bool rt_client_save(rt_client *client, const rt_api_call *call, const char *path, mode_t mode,
                    rt_error *error);

#endif
