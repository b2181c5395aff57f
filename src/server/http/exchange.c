/* Receives a request, checks it, and hands it to its route. */
#include "server/http/exchange.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A refused body up to this size is read and dropped, so that its sender gets the answer and
     * not a reset. A larger one is refused on its Content-Length. */
    DRAIN_BYTES = 4 << 20,
    MAX_BUFFERED_BYTES = 1 << 30, /* of all bodies together */
    UPLOAD_BYTES = 4096,          /* a larger body goes to the upload pool */
};

static void drop_body(rt_http_exchange *exchange)
{
    if (exchange->now.body_capacity)
        exchange->server->body_bytes -= exchange->now.body_capacity;
    free(exchange->now.body);
    exchange->now.body = NULL;
    exchange->now.body_capacity = 0;
}

static void reset(rt_http_exchange *exchange)
{
    drop_body(exchange);
    rt_response_free(&exchange->now.response);
    if (exchange->now.is_counted)
        exchange->server->unfinished--;
    exchange->now = (struct rt_http_exchange_state){0};
    exchange->refusal.status = 0;
}

void rt_http_exchange_count(rt_http_exchange *exchange)
{
    if (!exchange->now.is_counted)
        exchange->server->unfinished++;
    exchange->now.is_counted = true;
}

void rt_on_connection(void *context, struct MHD_Connection *connection, void **slot,
                      enum MHD_ConnectionNotificationCode event)
{
    rt_server *server = context;
    rt_http_exchange *exchange = *slot;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *slot = exchange = calloc(1, sizeof *exchange);
        if (!exchange)
            return;
        exchange->server = server;
        exchange->connection = connection;
        int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        rt_seat_take(&server->seats, &exchange->seat, fd);
    } else if (exchange) {
        reset(exchange);
        rt_seat_leave(&server->seats, &exchange->seat);
        free(exchange);
        *slot = NULL;
    }
}

/* Sees the URL before it is decoded, when %00 would cut it short and %2F would become a slash. */
void *rt_on_target(void *server, const char *target, struct MHD_Connection *connection)
{
    (void)server;
    rt_http_exchange *exchange =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (!exchange || !target || !strchr(target, '%'))
        return exchange;
    const char *slash = strcasestr(target, "%2f");
    if (strstr(target, "%00") || (slash && slash < strchrnul(target, '?')))
        rt_http_refuse(&exchange->refusal, 400, "bad_url",
                       "a URL may not hold %%00, nor its path %%2F");
    return exchange;
}

void rt_on_completed(void *server, struct MHD_Connection *connection, void **slot,
                     enum MHD_RequestTerminationCode how)
{
    (void)server, (void)connection, (void)how;
    rt_http_exchange *exchange = *slot;
    if (!exchange)
        return;
    reset(exchange);
    rt_seat_release(&exchange->seat);
}

typedef struct {
    rt_credentials credentials;
    const char *length, *encoding, *expect;
    const char *repeated; /* a header that came twice */
} headers;

static enum MHD_Result note_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   size_t name_size, const char *value, size_t value_size)
{
    (void)kind, (void)value_size;
    headers *sent = context;
    const struct {
        const char *name;
        const char **value;
    } wanted[] = {
        {"Host", &sent->credentials.host},
        {"Origin", &sent->credentials.origin},
        {"Authorization", &sent->credentials.authorization},
        {"Sec-Fetch-Site", &sent->credentials.fetch_site},
        {"Sec-Fetch-Mode", &sent->credentials.fetch_mode},
        {"Content-Length", &sent->length},
        {"Transfer-Encoding", &sent->encoding},
        {"Expect", &sent->expect},
    };
    for (size_t i = 0; i < RT_COUNT(wanted); i++) {
        if (strncasecmp(name, wanted[i].name, name_size + 1) != 0)
            continue;
        if (*wanted[i].value)
            sent->repeated = wanted[i].name;
        *wanted[i].value = value;
        break;
    }
    return MHD_YES;
}

static enum MHD_Result note_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                      const char *value)
{
    (void)kind;
    rt_http_exchange *exchange = context;
    size_t *count = &exchange->now.request.query_count;
    if (*count == RT_MAX_PARAMETERS) {
        rt_http_refuse(&exchange->refusal, 400, "too_many_parameters",
                       "the query is over the limit of %d parameters", RT_MAX_PARAMETERS);
        return MHD_NO;
    }
    if (*name || value)
        exchange->query[(*count)++] = (rt_parameter){name, value};
    return MHD_YES;
}

static bool check_size(rt_http_exchange *exchange, size_t size)
{
    const rt_route_info *route = &exchange->now.route;
    return !route->exists || size <= route->max_body ||
           rt_http_refuse(&exchange->refusal, 413, "too_large",
                          "the body is over this route's limit of %zu bytes", route->max_body);
}

static bool admit(rt_http_exchange *exchange, const headers *sent, size_t length)
{
    struct rt_http_exchange_state *now = &exchange->now;
    const rt_server_options *options = &exchange->server->options;
    if (exchange->seat.is_spare)
        return rt_http_refuse(&exchange->refusal, 503, "too_many_connections",
                              "the limit of %zu connections is reached", options->max_connections);
    if (sent->repeated)
        return rt_http_refuse(&exchange->refusal, 400, "bad_header", "the header %s came twice",
                              sent->repeated);
    rt_access access = now->route.writes ? RT_ACCESS_WRITE
                       : now->asset      ? RT_ACCESS_PUBLIC
                                         : RT_ACCESS_READ;
    return rt_guard_admit(&options->guard, &sent->credentials, access, &now->has_token,
                          &exchange->refusal) &&
           check_size(exchange, length);
}

/* An answer queued on this first call ends keep-alive, so most refusals wait for the last. */
static enum MHD_Result begin(rt_http_exchange *exchange, const char *method, const char *path)
{
    struct rt_http_exchange_state *now = &exchange->now;
    now->stage = RT_STAGE_RECEIVING;
    now->request = (rt_request){.method = method, .path = path, .query = exchange->query};
    now->route = rt_api_route(method, path);
    if (!now->route.exists && (strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0))
        now->asset = rt_asset_find(path);

    headers sent = {0};
    MHD_get_connection_values_n(exchange->connection, MHD_HEADER_KIND, note_header, &sent);
    size_t length = sent.length ? strtoull(sent.length, NULL, 10) : 0;
    if (sent.encoding && (sent.length || strcasecmp(sent.encoding, "chunked") != 0)) {
        rt_http_refuse(&exchange->refusal, 400, "bad_header",
                       "Transfer-Encoding must be 'chunked', and come without a Content-Length");
        return rt_http_reply(exchange);
    }
    if (!exchange->refusal.status && admit(exchange, &sent, length))
        MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, note_parameter,
                                  exchange);
    if (exchange->refusal.status)
        return length > DRAIN_BYTES || sent.expect ? rt_http_reply(exchange) : MHD_YES;
    if (now->has_token)
        rt_seat_hold(&exchange->seat);
    return MHD_YES;
}

static bool reserve(rt_http_exchange *exchange, size_t size)
{
    struct rt_http_exchange_state *now = &exchange->now;
    if (size <= now->body_capacity)
        return true;
    size_t capacity = rt_min(rt_max(size, 2 * now->body_capacity), now->route.max_body);
    size_t more = capacity - now->body_capacity;
    size_t total = atomic_fetch_add(&exchange->server->body_bytes, more) + more;
    now->body_capacity = capacity;
    char *grown = total <= MAX_BUFFERED_BYTES ? realloc(now->body, capacity) : NULL;
    if (!grown)
        return rt_http_refuse(&exchange->refusal, 503, "busy",
                              "the limit of %d bytes for all uploads under way is reached",
                              MAX_BUFFERED_BYTES);
    now->body = grown;
    return true;
}

/* No answer can be queued in mid-upload: a refused body is counted and dropped, up to a point. */
static enum MHD_Result receive(rt_http_exchange *exchange, const char *data, size_t size)
{
    struct rt_http_exchange_state *now = &exchange->now;
    now->received += size;
    if (now->route.exists && !exchange->refusal.status && check_size(exchange, now->received) &&
        reserve(exchange, now->received)) {
        memcpy(now->body + now->received - size, data, size);
        return MHD_YES;
    }
    drop_body(exchange);
    return now->received <= now->route.max_body + DRAIN_BYTES ? MHD_YES : MHD_NO;
}

static bool handle(void *context, bool stopping)
{
    rt_http_exchange *exchange = context;
    struct rt_http_exchange_state *now = &exchange->now;
    now->request.body = now->body;
    now->request.body_size = now->body ? now->received : 0;
    if (stopping)
        rt_http_refuse(&exchange->refusal, 503, "stopping", "the daemon is stopping");
    else
        rt_api_handle(exchange->server->api, &now->request, &now->response);
    drop_body(exchange);
    return true;
}

static enum MHD_Result dispatch(rt_http_exchange *exchange)
{
    struct rt_http_exchange_state *now = &exchange->now;
    now->stage = RT_STAGE_HANDLED;
    if (exchange->refusal.status || now->asset)
        return rt_http_reply(exchange);
    if (now->route.slow) {
        rt_server *server = exchange->server;
        now->job = (rt_job){.run = handle, .context = exchange, .connection = exchange->connection};
        rt_http_exchange_count(exchange);
        if (rt_pool_submit(now->received > UPLOAD_BYTES ? server->upload_pool : server->pool,
                           &now->job))
            return MHD_YES;
    }
    handle(exchange, now->route.slow);
    return rt_http_reply(exchange);
}

enum MHD_Result rt_on_request(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *data,
                              size_t *data_size, void **slot)
{
    (void)server, (void)connection, (void)version;
    rt_http_exchange *exchange = *slot;
    if (!exchange)
        return MHD_NO;
    if (exchange->now.stage == RT_STAGE_NEW)
        return begin(exchange, method, path);
    if (exchange->now.stage == RT_STAGE_HANDLED) /* a pool has resumed the connection */
        return rt_http_reply(exchange);
    size_t size = *data_size;
    *data_size = 0;
    return size ? receive(exchange, data, size) : dispatch(exchange);
}
