#include "server/routes.h"

#include "base/clock.h"
#include "server/metrics.h"

#include <stdlib.h>
#include <string.h>

#define PAGED "limit, offset"
#define CONDITIONS "tolerance, cache, max_threads"
#define SELECTION "machine, op, dtype, shape, run"

/* A body that is not needed is ignored: some clients send {} with every POST. */
enum { IGNORED_BODY = 1024 };

const rt_route rt_routes[RT_ROUTE_COUNT] = {
    {"GET", "/v1/health", rt_get_health, .is_quick = true},
    {"GET", "/v1/best", rt_get_best, "op, dtype, shape, machine, " CONDITIONS, .is_quick = true},
    {"GET", "/v1/openapi.json", rt_get_openapi, .is_quick = true},
    {"GET", "/v1/kernels", .handle = rt_get_kernels},
    {"GET", "/v1/hardware", .handle = rt_get_hardware},
    {"GET", "/v1/machines", rt_get_machines, .parameters = PAGED},
    {"GET", "/v1/machines/{fingerprint}", .handle = rt_get_machine},
    {"GET", "/v1/runs", rt_get_runs, .parameters = "state, kind, " PAGED},
    {"POST", "/v1/runs", rt_post_run, .schema = "RunRequest", .max_body = RT_MAX_JSON_BODY},
    {"GET", "/v1/runs/{id}", .handle = rt_get_run},
    {"GET", "/v1/runs/{id}/problems", rt_get_problems, .parameters = PAGED},
    {"GET", "/v1/runs/{id}/trials", rt_get_trials, .parameters = "problem, " PAGED},
    {"GET", "/v1/runs/{id}/events", rt_get_events, .parameters = "from"},
    {"POST", "/v1/runs/{id}/cancel", rt_post_cancel, .max_body = IGNORED_BODY},
    {"GET", "/v1/results", rt_get_results,
     .parameters = SELECTION ", " CONDITIONS ", search, stale, noisy, history, sample, sort, "
                             "order, " PAGED},
    {"GET", "/v1/results/{id}", .handle = rt_get_result},
    {"GET", "/v1/compare", rt_get_comparison, .parameters = "machine, other, " PAGED},
    {"GET", "/v1/results.csv", rt_get_results_csv,
     .parameters = "machine, op, dtype, run, " CONDITIONS},
    {"GET", "/v1/trials.csv", rt_get_trials_csv, .parameters = SELECTION},
    {"GET", "/v1/trials.t4.json", rt_get_trials_t4, .parameters = SELECTION},
    {"POST", "/v1/import", rt_post_import, .max_body = RT_MAX_IMPORT_BODY},
    {"GET", "/v1/bundle", rt_get_bundle, .parameters = "after"},
    {"POST", "/v1/bundle", rt_post_bundle, .schema = "Bundle", .max_body = RT_MAX_BUNDLE_BODY},
    {"POST", "/v1/prune", rt_post_prune, .schema = "PruneRequest", .max_body = RT_MAX_JSON_BODY},
    {"POST", "/v1/backup", rt_post_backup, .max_body = IGNORED_BODY},
    {"GET", "/metrics", .handle = rt_get_metrics},
};

static bool matches(const char *pattern, const char *path)
{
    while (*pattern) {
        if (*pattern == '{') {
            size_t length = strcspn(path, "/");
            if (length == 0)
                return false;
            path += length;
            pattern = strchr(pattern, '}') + 1;
        } else if (*pattern++ != *path++) {
            return false;
        }
    }
    return *path == '\0';
}

static const rt_route *find_route(const char *method, const char *path)
{
    if (strcmp(method, "HEAD") == 0)
        method = "GET";
    for (const rt_route *route = rt_routes; route < rt_routes + RT_ROUTE_COUNT; route++)
        if (matches(route->path, path) && strcmp(route->method, method) == 0)
            return route;
    return NULL;
}

rt_route_info rt_api_route(const char *method, const char *path)
{
    const rt_route *route = find_route(method, path);
    if (!route)
        return (rt_route_info){0};
    return (rt_route_info){true, strcmp(route->method, "POST") == 0, !route->is_quick,
                           route->max_body};
}

/* Errors */

void rt_response_free(rt_response *response)
{
    free(response->body);
    rt_stream_free(response->stream);
    response->body = NULL;
    response->stream = NULL;
}

static void respond_with_error(rt_response *response, int status, const char *code,
                               const char *message, const char *field)
{
    rt_json out = {0};
    rt_json_object(&out, NULL);
    rt_json_object(&out, "error");
    rt_json_string(&out, "code", code);
    rt_json_string(&out, "message", message);
    if (*field)
        rt_json_string(&out, "field", field);
    rt_text_add(&out.text, "}}\n");
    *response = (rt_response){.status = status,
                              .content_type = "application/json",
                              .body = out.text.data,
                              .size = out.text.size};
}

void rt_response_error(rt_response *response, int status, const char *code, const char *message)
{
    respond_with_error(response, status, code, message, "");
}

static void respond_with_refusal(rt_exchange *x)
{
    static const struct {
        int status;
        const char *code;
    } kinds[] = {
        [RT_ERROR_INVALID] = {400, "invalid"},      [RT_ERROR_BAD_FILE] = {400, "bad_file"},
        [RT_ERROR_NOT_FOUND] = {404, "not_found"},  [RT_ERROR_CONFLICT] = {409, "conflict"},
        [RT_ERROR_TOO_LARGE] = {413, "too_large"},  [RT_ERROR_UNAVAILABLE] = {503, "unavailable"},
        [RT_ERROR_MEMORY] = {503, "out_of_memory"}, [RT_ERROR_IO] = {500, "storage"},
    };
    free(x->out.text.data);
    rt_response_free(x->response);
    respond_with_error(x->response, kinds[x->error.kind].status, kinds[x->error.kind].code,
                       x->error.message, x->field);
    if (x->response->status >= 500 && x->api->mode == RT_API_DAEMON)
        rt_service_log(x->api, true, "%s %s: %s", x->request->method, x->request->path,
                       x->error.message);
}

static void respond_without_route(const rt_request *request, rt_response *response)
{
    bool gets = find_route("GET", request->path), posts = find_route("POST", request->path);
    const char *allow = !posts ? "GET, HEAD" : gets ? "GET, HEAD, POST" : "POST";
    char message[256];
    if (gets || posts) {
        snprintf(message, sizeof message, "%.128s takes %s, not %.16s", request->path, allow,
                 request->method);
        rt_response_error(response, 405, "method_not_allowed", message);
        response->allow = allow;
    } else {
        snprintf(message, sizeof message, "there is no route %.128s; /v1/openapi.json lists them",
                 request->path);
        rt_response_error(response, 404, "not_found", message);
    }
}

/* Dispatch */

static bool is_listed(const char *list, const char *name)
{
    size_t length = strlen(name);
    while (list && *list) {
        size_t span = strcspn(list, ",");
        if (span == length && memcmp(list, name, length) == 0)
            return true;
        list += span + (list[span] ? 2 : 0);
    }
    return false;
}

static bool check_parameters(rt_exchange *x, const rt_route *route)
{
    const rt_parameter *query = x->request->query;
    for (size_t i = 0; i < x->request->query_count; i++) {
        const char *name = query[i].name;
        if (!is_listed(route->parameters, name))
            return rt_refuse(x, RT_ERROR_INVALID, name, "unknown parameter '%.64s'; %s takes %s",
                             name, route->path, route->parameters ? route->parameters : "none");
        for (size_t j = 0; j < i; j++)
            if (strcmp(query[j].name, name) == 0)
                return rt_refuse(x, RT_ERROR_INVALID, name, "parameter '%s' is given twice", name);
    }
    return true;
}

static void run_route(rt_exchange *x, const rt_route *route)
{
    const rt_request *request = x->request;
    if (!check_parameters(x, route))
        return;
    /* A command reads its own user's files, and must be able to import whatever it exported. */
    if (x->api->mode == RT_API_DAEMON && request->body_size > route->max_body) {
        rt_refuse(x, RT_ERROR_TOO_LARGE, NULL, "the body is past the limit of %zu bytes",
                  route->max_body);
        return;
    }
    const char *brace = strchr(route->path, '{');
    if (brace) {
        const char *segment = request->path + (brace - route->path);
        rt_copy_text(x->argument, rt_min(sizeof x->argument, strcspn(segment, "/") + 1), segment);
    }
    cJSON *body = NULL;
    if (route->schema) {
        body = request->body_size ? rt_json_parse(request->body, request->body_size, &x->error)
                                  : rt_json_parse("{}", 2, &x->error);
        if (body)
            rt_schema_check(route->schema, body, x->field, &x->error);
    }
    x->body = body;
    if (!rt_refused(x))
        route->handle(x);
    rt_conclude(x);
    cJSON_Delete(body);
}

static void respond(rt_api *api, const rt_route *route, const rt_request *request,
                    rt_response *response)
{
    *response = (rt_response){.status = 200, .content_type = "application/json"};
    rt_exchange x = {.api = api, .request = request, .response = response};
    run_route(&x, route);
    if (x.out.needs_comma) /* a JSON value has ended */
        rt_text_add(&x.out.text, "\n");
    if (x.out.text.failed)
        rt_refuse(&x, RT_ERROR_MEMORY, NULL, "out of memory");
    if (rt_refused(&x)) {
        respond_with_refusal(&x);
    } else {
        response->body = x.out.text.data;
        response->size = x.out.text.size;
    }
}

void rt_api_handle(rt_api *api, const rt_request *request, rt_response *response)
{
    int64_t start = rt_now_ns();
    const rt_route *route = find_route(request->method, request->path);
    if (route)
        respond(api, route, request, response);
    else
        respond_without_route(request, response);
    rt_metrics_count(api->metrics, route, response->status, rt_now_ns() - start);
}
