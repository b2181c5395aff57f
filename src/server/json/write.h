/* Writes JSON as it goes. cJSON's printer is not used, since it loses digits.
 *
 * Each function adds one member, or with a NULL key one element. */
#ifndef RT_SERVER_JSON_WRITE_H
#define RT_SERVER_JSON_WRITE_H

#include "server/text.h"

/* All zeros is ready to use. */
typedef struct {
    rt_text text;
    bool needs_comma;
} rt_json;

void rt_json_object(rt_json *json, const char *key);
void rt_json_end_object(rt_json *json);
void rt_json_array(rt_json *json, const char *key);
void rt_json_end_array(rt_json *json);

/* NULL is null. Bytes that are not UTF-8 become U+FFFD. */
void rt_json_string(rt_json *json, const char *key, const char *value);
/* An empty string is null too. */
void rt_json_optional_string(rt_json *json, const char *key, const char *value);

void rt_json_int(rt_json *json, const char *key, int64_t value);
void rt_json_optional_int(rt_json *json, const char *key, int64_t value, bool is_present);
/* What is not finite is null. */
void rt_json_real(rt_json *json, const char *key, double value);
void rt_json_bool(rt_json *json, const char *key, bool value);

/* value is JSON already. NULL is null. */
void rt_json_raw(rt_json *json, const char *key, const char *value);

#endif
