#include "base/ascii.h"
#include "runtime/problem.h"
#include "server/exchange.h"
#include "store/runs.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *rt_query_text(const rt_exchange *x, const char *name)
{
    for (size_t i = 0; i < x->request->query_count; i++) {
        const rt_parameter *parameter = &x->request->query[i];
        if (strcmp(parameter->name, name) == 0)
            return parameter->value ? parameter->value : "";
    }
    return NULL;
}

static bool parse_whole(const char *text, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end && !errno;
}

int64_t rt_query_int(rt_exchange *x, const char *name, int64_t least, int64_t most,
                     int64_t fallback)
{
    const char *text = rt_query_text(x, name);
    int64_t value;
    if (!text)
        return fallback;
    if (parse_whole(text, &value) && value >= least && value <= most)
        return value;
    if (most == INT64_MAX)
        rt_refuse(x, RT_ERROR_INVALID, name, "bad %s '%.64s'; write a whole number from %" PRId64,
                  name, text, least);
    else
        rt_refuse(x, RT_ERROR_INVALID, name,
                  "bad %s '%.64s'; write a whole number from %" PRId64 " to %" PRId64, name, text,
                  least, most);
    return fallback;
}

int rt_query_choice(rt_exchange *x, const char *name, const char *const *choices, int fallback)
{
    const char *text = rt_query_text(x, name);
    if (!text)
        return fallback;
    for (int i = 0; choices[i]; i++)
        if (strcasecmp(text, choices[i]) == 0)
            return i;
    rt_error error;
    rt_error_set(&error, RT_ERROR_INVALID, "unknown %s '%.64s'; choose from", name, text);
    for (int i = 0; choices[i]; i++)
        rt_error_append(&error, "%s %s", i ? "," : "", choices[i]);
    rt_refuse_with(x, name, &error);
    return fallback;
}

bool rt_query_bool(rt_exchange *x, const char *name, bool *value)
{
    static const char *const words[] = {"false", "true", "0", "1", NULL};
    const char *text = rt_query_text(x, name);
    if (text)
        *value = !*text || rt_query_choice(x, name, words, 0) % 2;
    return text;
}

rt_page rt_query_page(rt_exchange *x)
{
    return (rt_page){rt_query_int(x, "offset", 0, INT64_MAX, 0),
                     rt_query_int(x, "limit", 1, RT_MAX_PAGE, 100)};
}

int64_t rt_path_id(rt_exchange *x, const char *what)
{
    int64_t id;
    if (parse_whole(x->argument, &id))
        return id;
    rt_refuse(x, RT_ERROR_NOT_FOUND, NULL, "there is no %s '%s'", what, x->argument);
    return 0;
}

const rt_known_machine *rt_find_machine(rt_exchange *x, const char *field, const char *name)
{
    if (strcmp(name, "local") == 0)
        return &x->api->local;
    const rt_known_machine *machine = rt_service_machine(x->api, NULL, name);
    if (!machine && rt_reading(x))
        machine = rt_service_machine(x->api, x->db, name);
    if (!machine)
        rt_refuse(x, RT_ERROR_NOT_FOUND, field,
                  "nothing is stored for a machine '%.64s'; /v1/machines lists the known ones",
                  name);
    return machine;
}

static bool is_plugin_name(rt_exchange *x, const char *name, bool may_scan)
{
    for (size_t i = 0; i < x->api->plugins.count; i++)
        if (strcmp(x->api->plugins.items[i].name, name) == 0)
            return true;
    return rt_reading(x) &&
           (rt_results_have_op(x->db, name) || (may_scan && rt_problems_have_op(x->db, name)));
}

bool rt_query_op(rt_exchange *x, char op[RT_NAME_SIZE], bool may_scan)
{
    const char *text = rt_query_text(x, "op");
    if (!text)
        return false;
    rt_copy_text(op, RT_NAME_SIZE, text);
    for (char *at = op; *at; at++)
        *at = rt_ascii_lower(*at);
    rt_op built_in;
    rt_error error;
    if (rt_op_parse(text, &built_in, &error) ||
        (strlen(text) < RT_NAME_SIZE && is_plugin_name(x, op, may_scan)))
        return true;
    for (size_t i = 0; i < x->api->plugins.count; i++)
        rt_error_append(&error, ", %s", x->api->plugins.items[i].name);
    return rt_refuse_with(x, "op", &error);
}

bool rt_query_dtype(rt_exchange *x, redtune_dtype *dtype)
{
    const char *text = rt_query_text(x, "dtype");
    rt_error error;
    return text && (rt_dtype_parse(text, dtype, &error) || rt_refuse_with(x, "dtype", &error));
}

bool rt_query_shape(rt_exchange *x, rt_shape *shape)
{
    const char *text = rt_query_text(x, "shape");
    rt_error error;
    return text && (rt_shape_parse(text, shape, &error) || rt_refuse_with(x, "shape", &error));
}

void rt_query_conditions(rt_exchange *x, const rt_known_machine *machine, rt_conditions *conditions)
{
    const char *text = rt_query_text(x, "tolerance");
    if (text) {
        char *end;
        conditions->tolerance = strtod(text, &end);
        if (*end || !(conditions->tolerance > 0) || !isfinite(conditions->tolerance))
            rt_refuse(x, RT_ERROR_INVALID, "tolerance",
                      "bad tolerance '%.64s'; write a positive number of epsilons", text);
    }
    static const char *const modes[] = {"warm", "cold", NULL};
    conditions->cold = rt_query_choice(x, "cache", modes, conditions->cold);
    conditions->max_threads =
        (int)rt_query_int(x, "max_threads", 0, RT_MAX_THREADS, conditions->max_threads);
    /* As in tuning, a cap that caps nothing is none. */
    if (machine && conditions->max_threads >= machine->resources.usable_cpus)
        conditions->max_threads = 0;
}

rt_selector rt_query_selector(rt_exchange *x, const char *default_machine)
{
    rt_selector selector = {0};
    const char *machine = rt_query_text(x, "machine");
    if (!machine)
        machine = default_machine;
    if (strcmp(machine, "all") != 0)
        selector.machine = rt_find_machine(x, "machine", machine);
    rt_query_op(x, selector.op, true);
    selector.has_dtype = rt_query_dtype(x, &selector.dtype);
    selector.has_shape = rt_query_shape(x, &selector.shape);
    selector.run = rt_query_int(x, "run", 1, INT64_MAX, 0);
    rt_run_record run;
    if (selector.run && rt_reading(x) && !rt_run_get(x->db, selector.run, &run))
        rt_refuse(x, RT_ERROR_NOT_FOUND, "run", "there is no run %" PRId64, selector.run);
    return selector;
}

rt_selection rt_selector_view(const rt_selector *selector)
{
    return (rt_selection){.machine = selector->machine ? selector->machine->fingerprint : NULL,
                          .op = selector->op[0] ? selector->op : NULL,
                          .dtype = selector->has_dtype ? &selector->dtype : NULL,
                          .shape = selector->has_shape ? &selector->shape : NULL,
                          .run = selector->run};
}
