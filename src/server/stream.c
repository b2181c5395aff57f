#include "server/stream.h"

#include <stdlib.h>
#include <string.h>

static bool refill(rt_stream *stream, rt_error *error)
{
    stream->sent = stream->out.text.size = 0;
    return stream->refill(stream, error) &&
           (!stream->out.text.failed || rt_fail(error, RT_ERROR_MEMORY, "out of memory"));
}

void rt_respond_with_stream(rt_exchange *x, rt_stream *stream, size_t size,
                            const char *content_type, const char *filename)
{
    rt_stream *copy = rt_conclude(x) ? malloc(size) : NULL;
    if (!copy) {
        rt_refuse(x, RT_ERROR_MEMORY, NULL, "out of memory");
        if (stream->release)
            stream->release(stream);
        return;
    }
    memcpy(copy, stream, size);
    copy->api = x->api;
    x->response->stream = copy;
    x->response->content_type = content_type;
    x->response->filename = filename;
    refill(copy, &x->error);
}

ssize_t rt_stream_read(rt_stream *stream, char *buffer, size_t size, rt_error *error)
{
    const rt_text *text = &stream->out.text;
    if (stream->sent == text->size && !stream->ended && !refill(stream, error))
        return RT_STREAM_FAILED;
    if (stream->sent == text->size)
        return stream->ended ? RT_STREAM_END : 0;
    size = rt_min(size, text->size - stream->sent);
    memcpy(buffer, text->data + stream->sent, size);
    stream->sent += size;
    return (ssize_t)size;
}

void rt_stream_free(rt_stream *stream)
{
    if (!stream)
        return;
    if (stream->release)
        stream->release(stream);
    free(stream->out.text.data);
    free(stream);
}
