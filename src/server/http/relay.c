/* Sends a stream: a pool thread fills a block whenever the client has taken the last one, so a
 * slow reader costs one block of memory and no thread. */
#include "base/clock.h"
#include "base/log.h"
#include "server/http/exchange.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 128 << 10 };

/* A suspended connection does not see its client leave: only a write finds that out. */
static const int64_t heartbeat_ns = 2000000000;
static const char heartbeat[] = ": heartbeat\n\n";

typedef struct {
    rt_server *server;
    rt_stream *stream;
    bool is_events;
    rt_job job;
    int64_t filled_at;
    ssize_t size; /* of what the block holds, or RT_STREAM_END or RT_STREAM_FAILED */
    size_t sent;
    char block[BLOCK_SIZE];
} relay;

/* A download that is cut short must not look whole. */
static ssize_t cut_short(const relay *self)
{
    return self->is_events ? RT_STREAM_END : RT_STREAM_FAILED;
}

static bool fill(void *context, bool stopping)
{
    relay *self = context;
    rt_error error;
    self->sent = 0;
    if (stopping) {
        self->size = cut_short(self);
        return true;
    }
    self->size = rt_stream_read(self->stream, self->block, sizeof self->block, &error);
    if (self->size == RT_STREAM_FAILED)
        rt_log(RT_LOG_ERROR, "a stream broke off: %s", error.message);
    if (self->size == 0) {
        if (rt_now_ns() - self->filled_at < heartbeat_ns)
            return false;
        self->size = sizeof heartbeat - 1;
        memcpy(self->block, heartbeat, sizeof heartbeat);
    }
    self->filled_at = rt_now_ns();
    return true;
}

static ssize_t take(void *context, uint64_t position, char *buffer, size_t capacity)
{
    (void)position;
    relay *self = context;
    if (self->size == (ssize_t)self->sent) {
        if (rt_pool_submit(self->server->pool, &self->job))
            return 0; /* suspended, so this does not spin */
        self->size = cut_short(self);
    }
    if (self->size < 0)
        return self->size == RT_STREAM_END ? MHD_CONTENT_READER_END_OF_STREAM
                                           : MHD_CONTENT_READER_END_WITH_ERROR;
    size_t size = rt_min(capacity, (size_t)self->size - self->sent);
    memcpy(buffer, self->block + self->sent, size);
    self->sent += size;
    return (ssize_t)size;
}

static void finish(void *context)
{
    relay *self = context;
    self->server->streams--;
    rt_stream_free(self->stream);
    free(self);
}

struct MHD_Response *rt_relay_start(rt_http_exchange *exchange)
{
    rt_server *server = exchange->server;
    rt_response *answer = &exchange->now.response;
    bool has_token = exchange->now.has_token;
    size_t limit = rt_ceil_div(server->options.max_streams, has_token ? 1 : 2);
    relay *self = ++server->streams <= limit ? malloc(sizeof *self) : NULL;
    struct MHD_Response *response =
        self ? MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 32 << 10, take, self, finish)
             : NULL;
    if (!response) {
        server->streams--;
        free(self);
        rt_http_refuse(&exchange->refusal, 503, "too_many_streams",
                       "the limit of %zu open downloads and event streams%s is reached", limit,
                       has_token ? "" : " without the token");
        return NULL;
    }
    self->server = server;
    self->stream = answer->stream;
    self->is_events = strstr(answer->content_type, "text/event-stream") != NULL;
    self->job = (rt_job){.run = fill, .context = self, .connection = exchange->connection};
    self->filled_at = rt_now_ns();
    self->size = 0;
    self->sent = 0;
    answer->stream = NULL;
    rt_seat_hold(&exchange->seat);
    rt_http_exchange_count(exchange);
    /* A chunked answer to HEAD would get a chunk terminator, which garbles the next answer. */
    if (strcmp(exchange->now.request.method, "HEAD") == 0)
        MHD_set_response_options(response, MHD_RF_HTTP_1_0_COMPATIBLE_STRICT, MHD_RO_END);
    if (self->is_events)
        MHD_add_response_header(response, "X-Accel-Buffering", "no"); /* for nginx in front */
    return response;
}
