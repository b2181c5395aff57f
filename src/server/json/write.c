#include "server/json/write.h"

#include "server/json/utf8.h"

#include <math.h>

static void add_quoted(rt_text *text, const char *value)
{
    rt_text_add_bytes(text, "\"", 1);
    for (const unsigned char *at = (const unsigned char *)value; *at;) {
        const unsigned char *start = at;
        while (*at >= 0x20 && *at < 0x7f && *at != '"' && *at != '\\')
            at++;
        rt_text_add_bytes(text, (const char *)start, (size_t)(at - start));
        if (!*at)
            break;
        size_t length = *at < 0x80 ? 1 : rt_utf8_length(at);
        if (*at == '"' || *at == '\\')
            rt_text_printf(text, "\\%c", *at);
        else if (*at < 0x80)
            rt_text_printf(text, "\\u%04x", *at);
        else if (length && at[0] == 0xc2 && at[1] < 0xa0) /* terminals obey the C1 controls too */
            rt_text_printf(text, "\\u%04x", at[1]);
        else if (length)
            rt_text_add_bytes(text, (const char *)at, length);
        else
            rt_text_add(text, "\\ufffd");
        at += rt_max(length, 1);
    }
    rt_text_add_bytes(text, "\"", 1);
}

static rt_text *begin(rt_json *json, const char *key)
{
    if (json->needs_comma)
        rt_text_add_bytes(&json->text, ",", 1);
    json->needs_comma = true;
    if (key) {
        add_quoted(&json->text, key);
        rt_text_add_bytes(&json->text, ":", 1);
    }
    return &json->text;
}

void rt_json_raw(rt_json *json, const char *key, const char *value)
{
    rt_text_add(begin(json, key), value ? value : "null");
}

void rt_json_object(rt_json *json, const char *key)
{
    rt_json_raw(json, key, "{");
    json->needs_comma = false;
}

void rt_json_end_object(rt_json *json)
{
    rt_text_add(&json->text, "}");
    json->needs_comma = true;
}

void rt_json_array(rt_json *json, const char *key)
{
    rt_json_raw(json, key, "[");
    json->needs_comma = false;
}

void rt_json_end_array(rt_json *json)
{
    rt_text_add(&json->text, "]");
    json->needs_comma = true;
}

void rt_json_string(rt_json *json, const char *key, const char *value)
{
    if (value)
        add_quoted(begin(json, key), value);
    else
        rt_json_raw(json, key, NULL);
}

void rt_json_optional_string(rt_json *json, const char *key, const char *value)
{
    rt_json_string(json, key, value && *value ? value : NULL);
}

void rt_json_int(rt_json *json, const char *key, int64_t value)
{
    rt_text_add_int(begin(json, key), value);
}

void rt_json_optional_int(rt_json *json, const char *key, int64_t value, bool is_present)
{
    if (is_present)
        rt_json_int(json, key, value);
    else
        rt_json_raw(json, key, NULL);
}

void rt_json_real(rt_json *json, const char *key, double value)
{
    if (isfinite(value))
        rt_text_add_real(begin(json, key), value);
    else
        rt_json_raw(json, key, NULL);
}

void rt_json_bool(rt_json *json, const char *key, bool value)
{
    rt_json_raw(json, key, value ? "true" : "false");
}
