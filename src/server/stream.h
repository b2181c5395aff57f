/* Private to src/server: responses made a batch at a time. No transaction outlasts a batch, so a
 * slow reader holds nothing back. */
#ifndef RT_SERVER_STREAM_H
#define RT_SERVER_STREAM_H

#include "server/exchange.h"

enum { RT_BATCH_BYTES = 64 << 10 };

#define RT_CSV_TYPE "text/csv; charset=utf-8"

/* The first member of each kind of stream. */
struct rt_stream {
    rt_api *api;
    /* Adds the next batch to out, and sets ended after the last. Only events may add nothing. */
    bool (*refill)(rt_stream *stream, rt_error *error);
    void (*release)(rt_stream *stream); /* may be NULL */
    rt_json out;
    size_t sent;
    bool ended;
};

static inline bool rt_batch_is_full(const rt_stream *stream)
{
    return stream->out.text.size >= RT_BATCH_BYTES || stream->out.text.failed;
}

/* Makes a copy of the `size` bytes at stream the response. Its first batch is made at once, so that
 * an early failure still gets its status. */
void rt_respond_with_stream(rt_exchange *x, rt_stream *stream, size_t size,
                            const char *content_type, const char *filename);

#endif
