#include "cli/answer.h"

#include "base/printable.h"

#include <string.h>

static void make_printable(cJSON *item)
{
    if (item->string)
        rt_make_printable(item->string);
    if (item->valuestring)
        rt_make_printable(item->valuestring);
    for (cJSON *child = item->child; child; child = child->next)
        make_printable(child);
}

cJSON *rt_answer_parse(const char *text, size_t size, rt_error *error)
{
    cJSON *answer = cJSON_ParseWithLength(text, size);
    if (cJSON_IsObject(answer)) {
        make_printable(answer);
        return answer;
    }
    cJSON_Delete(answer);
    rt_error_set(error, RT_ERROR_IO, "the answer is not JSON; is that server a redtune daemon?");
    return NULL;
}

cJSON *rt_item_of(const cJSON *object, const char *name)
{
    cJSON *member = cJSON_GetObjectItemCaseSensitive(object, name);
    return cJSON_IsNull(member) ? NULL : member;
}

const char *rt_text_of(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(rt_item_of(object, name));
    return text ? text : "";
}

double rt_number_of(const cJSON *object, const char *name)
{
    return cJSON_GetNumberValue(rt_item_of(object, name));
}

size_t rt_count_of(const cJSON *object, const char *name)
{
    double number = rt_number_of(object, name);
    return number >= 0 && number < 0x1p63 ? (size_t)number : 0;
}

bool rt_flag_of(const cJSON *object, const char *name)
{
    return cJSON_IsTrue(rt_item_of(object, name));
}

bool rt_text_is(const cJSON *object, const char *name, const char *text)
{
    return strcmp(rt_text_of(object, name), text) == 0;
}
