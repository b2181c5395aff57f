/* Reads the JSON of an answer. A missing member reads as empty, so no answer can crash a command.
 */
#ifndef RT_CLI_ANSWER_H
#define RT_CLI_ANSWER_H

#include "base/error.h"

#include <cJSON.h>

/* Every string in the tree is safe to print on a terminal. NULL if text is not a JSON object. */
cJSON *rt_answer_parse(const char *text, size_t size, rt_error *error);

cJSON *rt_item_of(const cJSON *object, const char *name);      /* NULL if absent or null */
const char *rt_text_of(const cJSON *object, const char *name); /* "" */
double rt_number_of(const cJSON *object, const char *name);    /* NaN */
size_t rt_count_of(const cJSON *object, const char *name);     /* 0 */
bool rt_flag_of(const cJSON *object, const char *name);        /* false */
bool rt_text_is(const cJSON *object, const char *name, const char *text);

#define FOR_EACH_ITEM(item, list)                                                                  \
    for (cJSON * (item) = cJSON_GetArrayItem(list, 0); item; (item) = (item)->next)

#endif
