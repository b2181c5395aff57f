#include "cli/client.h"

#include "base/file.h"
#include "base/log.h"
#include "cli/interrupt.h"
#include "cli/must.h"
#include "cli/paths.h"
#include "cli/words.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ANSWER_BYTES = 256 << 20, TICK_MS = 100 };

bool rt_client_open_local(rt_client *client, const rt_args *args, rt_api_options options,
                          rt_error *error)
{
    char *database = rt_database_path(args, error);
    const char **plugins = rt_arg_list(args, "plugin");
    options.database = database;
    options.plugins = plugins;
    *client = (rt_client){.args = args, .api = database ? rt_api_open(&options, error) : NULL};
    free(plugins);
    free(database);
    return client->api != NULL;
}

bool rt_client_open(rt_client *client, const rt_args *args, rt_api_mode mode, rt_error *error)
{
    const char *database = rt_arg(args, "db");
    if (!rt_arg(args, "server")) {
        if (database && mode == RT_API_READ && access(database, F_OK) != 0 && errno == ENOENT)
            rt_log(RT_LOG_WARNING, "there is no database %s; it reads as an empty one", database);
        return rt_client_open_local(client, args, (rt_api_options){.mode = mode}, error);
    }
    if (database)
        return rt_fail(error, RT_ERROR_INVALID, "give --db or --server, not both");
    if (rt_arg(args, "plugin"))
        return rt_fail(error, RT_ERROR_INVALID,
                       "a daemon loads only the plug-ins that `redtune serve --plugin` was given");
    *client = (rt_client){.args = args, .remote = rt_remote_open(args, error)};
    return client->remote != NULL;
}

void rt_client_close(rt_client *client)
{
    if (client->remote)
        rt_remote_close(client->remote);
    else
        rt_api_close(client->api);
}

typedef struct {
    char *text;
    size_t size, capacity;
} collected;

static bool collect(void *context, const char *data, size_t size, rt_error *error)
{
    collected *body = context;
    if (body->size + size > MAX_ANSWER_BYTES)
        return rt_fail(error, RT_ERROR_TOO_LARGE, "the answer is over the limit of %d bytes",
                       MAX_ANSWER_BYTES);
    if (body->size + size >= body->capacity) {
        body->capacity = rt_max(2 * body->capacity, body->size + size + 1);
        body->text = rt_must(realloc(body->text, body->capacity));
    }
    memcpy(body->text + body->size, data, size);
    body->size += size;
    body->text[body->size] = '\0';
    return true;
}

static bool pour(rt_api *api, rt_stream *stream, rt_sink sink, rt_error *error)
{
    char block[64 << 10];
    for (uint64_t seen = 0;;) {
        ssize_t size = rt_stream_read(stream, block, sizeof block, error);
        if (size < 0)
            return size == RT_STREAM_END;
        if (!sink.take(sink.context, block, (size_t)size, error))
            return false;
        if (size == 0)
            seen = rt_api_wait(api, seen, TICK_MS);
    }
}

/* Like rt_remote_send. */
static bool send_locally(rt_api *api, const rt_request *request, rt_sink success, rt_sink failure,
                         int *status, rt_error *error)
{
    rt_response response;
    rt_api_handle(api, request, &response);
    *status = response.status;
    rt_sink sink = *status / 100 == 2 ? success : failure;
    bool ok = response.stream ? pour(api, response.stream, sink, error)
                              : sink.take(sink.context, response.body ? response.body : "",
                                          response.size, error);
    rt_response_free(&response);
    return ok;
}

static rt_error_kind kind_of(int status, const cJSON *fault)
{
    if (rt_text_is(fault, "code", "invalid"))
        return RT_ERROR_INVALID;
    if (status == 404 && fault)
        return RT_ERROR_NOT_FOUND;
    bool may_pass = status == 408 || status == 429 || (status >= 502 && status <= 504);
    return may_pass ? RT_ERROR_UNAVAILABLE : RT_ERROR_IO;
}

/* The user typed an option, not a field: "budget_seconds: ..." becomes "--budget: ...". */
static void explain_fault(const rt_args *args, const cJSON *fault, int status, rt_error *error)
{
    const char *field = rt_text_of(fault, "field"), *message = rt_text_of(fault, "message");
    const char *member = strrchr(field, '.');
    rt_words name = rt_words_of("%.*s", (int)strcspn(field, "["), field);
    size_t length = strlen(field);
    rt_error_set(error, kind_of(status, fault), "%s", "");
    for (size_t i = 0; i < args->given_count && !error->message[0]; i++) {
        const rt_option *option = args->given[i].option;
        if (member ? strcmp(option->name, member + 1) != 0
                   : !option->field || strcmp(option->field, name.text) != 0)
            continue;
        rt_error_append(error, "--%s: ", option->name);
        if (strncmp(message, field, length) == 0 && strchr(": ", message[length]))
            message += length + strspn(message + length, ": ");
    }
    rt_error_append(error, "%s", message);
    if (status == 401)
        rt_error_append(error, "; set $REDTUNE_TOKEN or give --token-file");
}

static bool explain(const rt_args *args, int status, const collected *body, rt_error *error)
{
    cJSON *answer = rt_answer_parse(body->text, body->size, error);
    const cJSON *fault = rt_item_of(answer, "error");
    if (*rt_text_of(fault, "message"))
        explain_fault(args, fault, status, error);
    else
        rt_error_set(error, kind_of(status, NULL),
                     "the server answered with status %d; is it a redtune daemon?", status);
    cJSON_Delete(answer);
    return false;
}

bool rt_client_stream(rt_client *client, const rt_api_call *call, rt_sink sink, rt_error *error)
{
    rt_request request = {call->method,      call->path, call->query,
                          call->query_count, call->body, call->body_size};
    collected fault = {0};
    rt_sink failure = {collect, &fault};
    int status;
    bool ok = client->remote
                  ? rt_remote_send(client->remote, &request, sink, failure, &status, error)
                  : send_locally(client->api, &request, sink, failure, &status, error);
    ok = ok && (status / 100 == 2 || explain(client->args, status, &fault, error));
    free(fault.text);
    return ok;
}

char *rt_client_fetch(rt_client *client, const rt_api_call *call, size_t *size, rt_error *error)
{
    collected body = {0};
    if (!collect(&body, "", 0, error) ||
        !rt_client_stream(client, call, (rt_sink){collect, &body}, error)) {
        free(body.text);
        return NULL;
    }
    *size = body.size;
    return body.text;
}

cJSON *rt_client_ask(rt_client *client, const rt_api_call *call, rt_error *error)
{
    size_t size;
    char *body = rt_client_fetch(client, call, &size, error);
    cJSON *answer = body ? rt_answer_parse(body, size, error) : NULL;
    free(body);
    return answer;
}

cJSON *rt_client_ask_all(rt_client *client, const rt_api_call *call, const char *name,
                         rt_error *error)
{
    cJSON *all = rt_must(cJSON_CreateArray());
    for (size_t count = 0;;) {
        rt_words offset = rt_words_of("%zu", count);
        rt_api_call next = *call;
        rt_api_call_set(&next, "limit", "1000");
        rt_api_call_set(&next, "offset", offset.text);
        cJSON *page = rt_client_ask(client, &next, error);
        if (!page) {
            cJSON_Delete(all);
            return NULL;
        }
        size_t before = count, total = rt_count_of(page, "total");
        for (cJSON *item; (item = cJSON_DetachItemFromArray(rt_item_of(page, name), 0)); count++)
            cJSON_AddItemToArray(all, item);
        cJSON_Delete(page);
        if (count == before || count >= total)
            return all;
    }
}

bool rt_client_show(rt_client *client, const rt_api_call *call, void (*print)(const cJSON *answer),
                    rt_error *error)
{
    size_t size;
    char *body = rt_client_fetch(client, call, &size, error);
    cJSON *answer = body ? rt_answer_parse(body, size, error) : NULL;
    bool ok = answer != NULL;
    if (ok && rt_arg(client->args, "json"))
        printf("%s%s", body, body[size - 1] == '\n' ? "" : "\n");
    else if (ok)
        print(answer);
    cJSON_Delete(answer);
    free(body);
    return ok;
}

bool rt_show(const rt_args *args, rt_api_mode mode, const rt_api_call *call,
             void (*print)(const cJSON *answer), rt_error *error)
{
    rt_client client;
    if (!rt_client_open(&client, args, mode, error))
        return false;
    bool ok = rt_client_show(&client, call, print, error);
    rt_client_close(&client);
    return ok;
}

static bool write_to(void *stream, const char *data, size_t size, rt_error *error)
{
    if (rt_interrupted())
        return rt_fail(error, RT_ERROR_CONFLICT, "interrupted; nothing was written");
    return fwrite(data, 1, size, stream) == size ||
           rt_fail(error, RT_ERROR_IO, "cannot write the output: %s", strerror(errno));
}

bool rt_client_save(rt_client *client, const rt_api_call *call, const char *path, mode_t mode,
                    rt_error *error)
{
    if (!path || strcmp(path, "-") == 0)
        return rt_client_stream(client, call, (rt_sink){write_to, stdout}, error);
    rt_new_file file;
    rt_interrupt_catch();
    if (!rt_check_output(client->args, path, error) || !rt_new_file_open(&file, path, mode, error))
        return false;
    if (rt_client_stream(client, call, (rt_sink){write_to, file.stream}, error))
        return rt_new_file_commit(&file, error);
    rt_new_file_abandon(&file);
    return false;
}
