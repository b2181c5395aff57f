/* GET /v1/runs/{id}/events. Each batch is read from the database, so a stream needs no backlog and
 * can follow a run of another process. */
#include "server/queue.h"
#include "server/render.h"
#include "server/routes.h"
#include "server/stream.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    rt_stream stream;
    int64_t run, next_position;
    bool may_be_abandoned;
    char *last_progress;
} event_stream;

static void begin_event(rt_json *out, const char *name)
{
    rt_text_printf(&out->text, "event: %s\ndata: ", name);
    out->needs_comma = false;
}

/* Returns false if the batch filled up first. */
static bool add_problems(event_stream *self, rt_db *db, const rt_run_record *run)
{
    rt_json *out = &self->stream.out;
    rt_cursor rows = rt_problems_list(db, run->id, self->next_position, RT_ALL_ROWS);
    for (rt_problem_record problem; rt_problems_next(&rows, &problem);) {
        if (rt_batch_is_full(&self->stream))
            return false;
        if (strcmp(problem.state, "pending") != 0) {
            begin_event(out, "problem");
            rt_render_problem(out, NULL, self->stream.api, db, &problem);
            rt_text_add(&out->text, "\n\n");
            self->next_position = problem.position + 1;
        } else if (rt_run_is_active(run->state)) {
            break;
        }
    }
    return true;
}

static void add_run(event_stream *self, rt_run_record *run)
{
    rt_json *out = &self->stream.out, now = {0};
    rt_render_run(&now, NULL, self->stream.api, run);
    out->text.failed |= now.text.failed;
    self->stream.ended = !rt_run_is_active(run->state);
    if (!now.text.failed &&
        (!self->last_progress || strcmp(self->last_progress, now.text.data) != 0)) {
        begin_event(out, self->stream.ended ? "end" : "progress");
        rt_text_printf(&out->text, "%s\n\n", now.text.data);
    }
    free(self->last_progress);
    self->last_progress = now.text.data;
}

static bool refill(rt_stream *stream, rt_error *error)
{
    event_stream *self = (event_stream *)stream;
    if (self->may_be_abandoned)
        rt_service_reap(stream->api);
    rt_db *db = rt_store_read(stream->api->store, error);
    if (!db)
        return false;
    rt_run_record run;
    if (!rt_run_get(db, self->run, &run))
        stream->ended = true;
    else if (add_problems(self, db, &run))
        add_run(self, &run);
    stream->ended |= rt_queue_is_stopping(stream->api->queue);
    return rt_db_end(db, error);
}

static void release(rt_stream *stream)
{
    free(((event_stream *)stream)->last_progress);
}

void rt_get_events(rt_exchange *x)
{
    int64_t from = rt_query_int(x, "from", 0, INT64_MAX, 0);
    rt_run_record run;
    if (!rt_find_run(x, &run))
        return;
    event_stream events = {{.refill = refill, .release = release},
                           .run = run.id,
                           .next_position = from,
                           .may_be_abandoned = strcmp(run.origin, "command") == 0};
    rt_respond_with_stream(x, &events.stream, sizeof events, "text/event-stream", NULL);
}
