/* The routes of server/api.h, and the dashboard, over HTTP.
 *
 * A few event loops answer the quick routes themselves. Slow routes and the reading of streams go
 * to pools of threads, with the connection suspended meanwhile. */
#ifndef RT_SERVER_HTTP_SERVER_H
#define RT_SERVER_HTTP_SERVER_H

#include "server/api.h"
#include "server/http/guard.h"

enum { RT_DEFAULT_CONNECTIONS = 1000, RT_DEFAULT_STREAMS = 128, RT_DEFAULT_IDLE_SECONDS = 30 };

typedef struct {
    rt_guard guard;
    const char *tls_certificate, *tls_key; /* PEM text, if guard.has_tls; must outlive the server */
    size_t max_connections;
    size_t max_streams; /* downloads and event streams; half are kept for holders of the token */
    size_t idle_seconds;
} rt_server_options;

typedef struct rt_server rt_server;

/* Listens and serves. Sets options->guard.address.port to the port in use. */
rt_server *rt_server_start(rt_api *api, rt_server_options *options, rt_error *error);

/* Stops the api's queue, ends open streams, lets answers under way finish, and frees the server. */
void rt_server_stop(rt_server *server);

#endif
