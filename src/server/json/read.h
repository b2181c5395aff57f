/* Reads request bodies with cJSON, refusing what cJSON would let through or quietly change. */
#ifndef RT_SERVER_JSON_READ_H
#define RT_SERVER_JSON_READ_H

#include "base/error.h"

#include <cJSON.h>
#include <stdint.h>

/* The second bounds a tree's memory, at about 100 bytes a value. */
enum { RT_MAX_JSON_DEPTH = 16, RT_MAX_JSON_VALUES = 1000000 };

/* text need not end in NUL. Free the tree with cJSON_Delete. */
cJSON *rt_json_parse(const char *text, size_t size, rt_error *error);

/* These are for a tree that has passed rt_schema_check. A member that is absent or null gives NULL
 * or the fallback. */
const cJSON *rt_member(const cJSON *object, const char *key);
const char *rt_member_string(const cJSON *object, const char *key, const char *fallback);
double rt_member_real(const cJSON *object, const char *key, double fallback);
int64_t rt_member_int(const cJSON *object, const char *key, int64_t fallback);
bool rt_member_flag(const cJSON *object, const char *key);

#define RT_EACH(item, parent)                                                                      \
    for (const cJSON *(item) = rt_first_child(parent); item; (item) = (item)->next)

static inline const cJSON *rt_first_child(const cJSON *parent)
{
    return parent ? parent->child : NULL;
}

#endif
