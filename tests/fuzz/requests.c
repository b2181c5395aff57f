/* Sends "METHOD PATH?QUERY\nBODY" to the routes, over a real database whose queue never starts.
 * No request may be the server's fault, and every JSON answer must parse. */
#include "fuzz.h"
#include "server/api.h"

#include "../unit/scratch.h"

#include <cJSON.h>

enum { MAX_PARAMETERS = 16, REQUESTS_PER_DATABASE = 500 };

static rt_api *api;
static char *folder;

static void close_database(void)
{
    rt_api_close(api);
    scratch_remove(folder);
}

/* Later requests meet what earlier ones stored, but the queue must not stay full. */
static void renew_database(void)
{
    if (api)
        close_database();
    else
        atexit(close_database);
    folder = scratch_make();
    rt_error error;
    rt_api_options options = {.database = scratch_path(folder, "fuzz.db"), .mode = RT_API_DAEMON};
    api = rt_api_open(&options, &error);
    require(api);
}

static void check(rt_response *response)
{
    if (response->status == 500)
        fputs(response->body, stderr);
    require(response->status >= 200 && response->status != 500);
    if (response->stream) {
        char buffer[4096];
        rt_error error;
        ssize_t got;
        do
            got = rt_stream_read(response->stream, buffer, sizeof buffer, &error);
        while (got > 0);
        require(got != RT_STREAM_FAILED);
    } else if (strstr(response->content_type, "json")) {
        cJSON *json = cJSON_ParseWithOpts(response->body, NULL, true);
        require(json && (response->status < 400 || cJSON_HasObjectItem(json, "error")));
        cJSON_Delete(json);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static unsigned served;
    if (served++ % REQUESTS_PER_DATABASE == 0)
        renew_database();

    const uint8_t *line_end = memchr(data, '\n', size);
    size_t head_size = line_end ? (size_t)(line_end - data) + 1 : size;
    char *head = copy_as_text(data, head_size - (line_end != NULL)), *rest = head;
    rt_parameter query[MAX_PARAMETERS];
    rt_request request = {
        .method = strsep(&rest, " "),
        .query = query,
        .body = (const char *)data + head_size,
        .body_size = size - head_size,
    };
    request.path = rest ? strsep(&rest, "?") : "";
    while (rest && request.query_count < MAX_PARAMETERS) {
        char *value = strsep(&rest, "&"), *name = strsep(&value, "=");
        query[request.query_count++] = (rt_parameter){name, value};
    }

    rt_response response;
    rt_api_handle(api, &request, &response);
    check(&response);
    rt_response_free(&response);
    free(head);
    return 0;
}
