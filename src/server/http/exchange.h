/* One request and its answer: what the parts of the server share. */
#ifndef RT_SERVER_HTTP_EXCHANGE_H
#define RT_SERVER_HTTP_EXCHANGE_H

#include "server/assets.h"
#include "server/http/pool.h"
#include "server/http/seats.h"
#include "server/http/server.h"

#include <microhttpd.h>

struct rt_server {
    rt_api *api;
    rt_server_options options;
    struct MHD_Daemon *daemon;
    rt_pool *pool;
    rt_pool *upload_pool; /* imports queue for the one writer: apart, they delay nothing else */
    rt_seats seats;
    pthread_t ticker;
    atomic_bool is_serving;
    atomic_size_t streams, body_bytes;
    _Atomic int64_t refusal_second, refusals_that_second;
    atomic_size_t unfinished; /* exchanges that went to a pool or began a stream */
};

enum { RT_MAX_PARAMETERS = 32 };

typedef enum { RT_STAGE_NEW, RT_STAGE_RECEIVING, RT_STAGE_HANDLED } rt_stage;

/* One for each connection, reused by its requests in turn. */
typedef struct {
    rt_server *server;
    struct MHD_Connection *connection;
    rt_seat seat;
    rt_parameter query[RT_MAX_PARAMETERS];
    rt_refusal refusal;
    struct rt_http_exchange_state {
        rt_stage stage;
        rt_request request;
        rt_route_info route;
        const rt_asset *asset;
        bool has_token, is_counted;
        char *body;
        size_t body_capacity, received;
        rt_job job;
        rt_response response;
    } now;
} rt_http_exchange;

/* libmicrohttpd's callbacks, in the order in which it calls them. */
void rt_on_connection(void *context, struct MHD_Connection *connection, void **slot,
                      enum MHD_ConnectionNotificationCode event);
void *rt_on_target(void *server, const char *target, struct MHD_Connection *connection);
enum MHD_Result rt_on_request(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *data,
                              size_t *data_size, void **slot);
void rt_on_completed(void *server, struct MHD_Connection *connection, void **slot,
                     enum MHD_RequestTerminationCode how);

/* Queues the refusal if there is one, else the asset, else the response. */
enum MHD_Result rt_http_reply(rt_http_exchange *exchange);

/* Takes over the response's stream, unless it fills the refusal and returns NULL. */
struct MHD_Response *rt_relay_start(rt_http_exchange *exchange);

/* Makes rt_server_stop wait a moment for this exchange. */
void rt_http_exchange_count(rt_http_exchange *exchange);

#endif
