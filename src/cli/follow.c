#include "cli/follow.h"

#include "base/log.h"
#include "cli/interrupt.h"
#include "cli/must.h"
#include "cli/progress.h"
#include "cli/words.h"

#include <string.h>

enum { MAX_RETRIES = 6 };

typedef struct {
    rt_progress_view view;
    size_t next_problem;
    bool has_news, has_ended;
    char event[16];
    size_t length;
    char line[16 << 10]; /* far more than any event's data */
} follower;

static void on_event(follower *self, const cJSON *data)
{
    self->has_news = true;
    if (strcmp(self->event, "problem") == 0) {
        self->next_problem = rt_count_of(data, "index") + 1;
        rt_progress_problem(&self->view, data);
    } else if (strcmp(self->event, "progress") == 0) {
        rt_progress_update(&self->view, data);
    } else if (strcmp(self->event, "end") == 0) {
        self->has_ended = true;
    }
}

static void on_line(follower *self)
{
    self->line[self->length] = '\0';
    if (sscanf(self->line, "event: %15s", self->event) == 1 || strncmp(self->line, "data:", 5) != 0)
        return;
    rt_error ignored;
    cJSON *data = rt_answer_parse(self->line + 5, self->length - 5, &ignored);
    if (data)
        on_event(self, data);
    cJSON_Delete(data);
}

static bool take(void *context, const char *data, size_t size, rt_error *error)
{
    follower *self = context;
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\n') {
            on_line(self);
            self->length = 0;
        } else if (self->length + 1 < sizeof self->line) {
            self->line[self->length++] = data[i];
        }
    }
    return !rt_interrupted() || rt_fail(error, RT_ERROR_CONFLICT, "interrupted");
}

bool rt_follow(rt_client *client, const cJSON *run, rt_error *error)
{
    size_t id = rt_count_of(run, "id");
    follower self = {.view = rt_progress_start(run, rt_arg(client->args, "quiet") != NULL)};
    for (unsigned retry = 0;; retry++) {
        rt_words from = rt_words_of("%zu", self.next_problem);
        rt_api_call call = rt_get("/v1/runs/%zu/events", id);
        rt_api_call_set(&call, "from", from.text);
        self.length = 0;
        self.has_news = false;
        if (rt_client_stream(client, &call, (rt_sink){take, &self}, error))
            rt_error_set(error, RT_ERROR_UNAVAILABLE, "the daemon stopped");
        rt_progress_clear(&self.view);
        if (self.has_ended || rt_interrupted())
            return true;
        if (self.has_news)
            retry = 0;
        if (error->kind != RT_ERROR_UNAVAILABLE || retry == MAX_RETRIES)
            break;
        if (retry == 0)
            rt_log(RT_LOG_WARNING, "%s; waiting for it to come back", error->message);
        if (!rt_back_off(retry))
            return true;
    }
    rt_error_append(error, "; `redtune runs %zu --follow` takes up the run again", id);
    return false;
}
