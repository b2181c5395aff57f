/* Builds requests, from the command line's options. */
#include "cli/client.h"
#include "cli/must.h"
#include "cli/words.h"
#include "runtime/validators.h"

#include <stdarg.h>
#include <string.h>

rt_api_call rt_get(const char *format, ...)
{
    rt_api_call call = {.method = "GET"};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call.path, sizeof call.path, format, arguments);
    va_end(arguments);
    return call;
}

rt_api_call rt_post(const char *body, size_t size, const char *format, ...)
{
    rt_api_call call = {.method = "POST", .body = body, .body_size = size};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call.path, sizeof call.path, format, arguments);
    va_end(arguments);
    return call;
}

void rt_api_call_set(rt_api_call *call, const char *name, const char *value)
{
    size_t i = 0;
    while (i < call->query_count && strcmp(call->query[i].name, name) != 0)
        i++;
    if (i == RT_COUNT(call->query))
        abort(); /* no command has so many options */
    call->query[i] = (rt_parameter){name, value};
    call->query_count = rt_max(call->query_count, i + 1);
}

const char *rt_machine_name(const char *given)
{
    static char fingerprint[RT_FINGERPRINT_SIZE];
    return strcasecmp(given, "this") == 0
               ? rt_validators_fingerprint(rt_local_validators(), fingerprint)
               : given;
}

bool rt_api_call_for_caller(rt_api_call *call, const rt_args *args)
{
    if (!rt_arg(args, "server") || rt_arg(args, "machine"))
        return false;
    rt_api_call_set(call, "machine", rt_machine_name("this"));
    return true;
}

bool rt_fail_for_caller(rt_error *error)
{
    if (error->kind == RT_ERROR_NOT_FOUND && strstr(error->message, rt_machine_name("this")))
        rt_error_set(error, RT_ERROR_NOT_FOUND,
                     "the daemon has no results for this machine, %s: tune here and push them, or "
                     "choose a --machine from `redtune machines`",
                     rt_machine_name("this"));
    return false;
}

void rt_api_call_set_options(rt_api_call *call, const rt_args *args)
{
    for (size_t i = 0; i < args->given_count; i++) {
        const rt_option *option = args->given[i].option;
        const char *text = option->kind == RT_FLAG ? "true" : args->given[i].text;
        if (option->field)
            rt_api_call_set(call, option->field,
                            strcmp(option->field, "machine") == 0 ? rt_machine_name(text) : text);
    }
}

/* Raw, because cJSON drops the last digits of a large number. */
static cJSON *number_at(const char *text, char **end)
{
    return cJSON_CreateRaw(rt_words_of("%.17g", strtod(text, end)).text);
}

static cJSON *value_of(const rt_argument *given)
{
    switch (given->option->kind) {
    case RT_FLAG:
        return cJSON_CreateTrue();
    case RT_NUMBER:
    case RT_INTEGER:
        return number_at(given->text, NULL);
    case RT_INTEGERS: {
        cJSON *list = cJSON_CreateArray();
        char *end;
        for (const char *at = given->text; at; at = *end ? end + 1 : NULL)
            cJSON_AddItemToArray(list, rt_must(number_at(at, &end)));
        return list;
    }
    default:
        return cJSON_CreateString(given->text);
    }
}

cJSON *rt_options_as_json(const rt_args *args)
{
    cJSON *body = rt_must(cJSON_CreateObject());
    for (size_t i = 0; i < args->given_count; i++) {
        const char *field = args->given[i].option->field;
        if (field && !rt_item_of(body, field))
            cJSON_AddItemToObject(body, field, rt_must(value_of(&args->given[i])));
    }
    return body;
}
