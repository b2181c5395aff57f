/* Turns an exchange's outcome into a response with its headers, and logs it. */
#include "base/clock.h"
#include "base/log.h"
#include "server/http/exchange.h"

#include <netdb.h>
#include <stdio.h>
#include <string.h>

static const char page_policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

enum { REFUSALS_LOGGED_A_SECOND = 20 };

/* Anyone can be refused, so anyone could otherwise fill the disk that the log is on. */
static bool may_log_refusal(rt_server *server)
{
    int64_t second = rt_now_ns() / 1000000000;
    if (atomic_exchange(&server->refusal_second, second) != second)
        server->refusals_that_second = 0;
    return atomic_fetch_add(&server->refusals_that_second, 1) < REFUSALS_LOGGED_A_SECOND ||
           rt_log_enabled(RT_LOG_DEBUG);
}

/* The query is left out: someone may have put a token there by mistake. */
static void log_answer(const rt_http_exchange *exchange, int status)
{
    bool refused = exchange->refusal.status != 0;
    rt_log_level level = refused || status >= 500     ? RT_LOG_WARNING
                         : exchange->now.route.writes ? RT_LOG_INFO
                                                      : RT_LOG_DEBUG;
    if (!rt_log_enabled(level) || (refused && !may_log_refusal(exchange->server)))
        return;
    char peer[NI_MAXHOST] = "?";
    const struct sockaddr *address =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr;
    getnameinfo(address, sizeof(struct sockaddr_storage), peer, sizeof peer, NULL, 0,
                NI_NUMERICHOST);
    rt_log(level, "%s %.16s %.200s %d%s%s", peer, exchange->now.request.method,
           exchange->now.request.path, status, refused ? ": " : "",
           refused ? exchange->refusal.message : "");
}

static struct MHD_Response *asset_response(const rt_http_exchange *exchange, int *status)
{
    const rt_asset *asset = exchange->now.asset;
    const char *cached =
        MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, "If-None-Match");
    *status = cached && strstr(cached, asset->etag) ? 304 : 200;
    struct MHD_Response *response =
        MHD_create_response_from_buffer(asset->size, (void *)asset->bytes, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return NULL;
    MHD_add_response_header(response, "Content-Type", asset->content_type);
    MHD_add_response_header(response, "ETag", asset->etag);
    MHD_add_response_header(response, "Cache-Control", "no-cache");
    MHD_add_response_header(response, "Content-Security-Policy", page_policy);
    MHD_add_response_header(response, "Referrer-Policy", "no-referrer");
    MHD_add_response_header(response, "Cross-Origin-Opener-Policy", "same-origin");
    return response;
}

static void add_api_headers(struct MHD_Response *response, const rt_response *answer)
{
    MHD_add_response_header(response, "Content-Type", answer->content_type);
    MHD_add_response_header(response, "Cache-Control", "no-store");
    MHD_add_response_header(response, "Content-Security-Policy", "default-src 'none'");
    if (answer->filename) {
        char disposition[128];
        snprintf(disposition, sizeof disposition, "attachment; filename=\"%s\"", answer->filename);
        MHD_add_response_header(response, "Content-Disposition", disposition);
    }
    if (answer->allow)
        MHD_add_response_header(response, "Allow", answer->allow);
    if (answer->status == 401)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer realm=\"redtune\"");
    if (answer->status == 503)
        MHD_add_response_header(response, "Retry-After", "1");
}

static struct MHD_Response *api_response(rt_http_exchange *exchange, int *status)
{
    rt_response *answer = &exchange->now.response;
    const rt_refusal *refusal = &exchange->refusal;
    struct MHD_Response *response = answer->stream ? rt_relay_start(exchange) : NULL;
    if (refusal->status) {
        rt_response_free(answer);
        rt_response_error(answer, refusal->status, refusal->code, refusal->message);
        rt_api_count_refusal(exchange->server->api, refusal->status);
    }
    if (!response) /* the exchange keeps the body until it is completed */
        response =
            MHD_create_response_from_buffer(answer->size, answer->body, MHD_RESPMEM_PERSISTENT);
    if (response)
        add_api_headers(response, answer);
    *status = answer->status;
    return response;
}

enum MHD_Result rt_http_reply(rt_http_exchange *exchange)
{
    int status;
    struct MHD_Response *response = exchange->now.asset && !exchange->refusal.status
                                        ? asset_response(exchange, &status)
                                        : api_response(exchange, &status);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    if (exchange->seat.is_spare)
        MHD_add_response_header(response, "Connection", "close");
    log_answer(exchange, status);
    enum MHD_Result queued = MHD_queue_response(exchange->connection, (unsigned)status, response);
    MHD_destroy_response(response);
    return queued;
}
