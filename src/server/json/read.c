#include "server/json/read.h"

#include "server/json/utf8.h"

#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static bool malformed(rt_error *error, size_t offset, const char *cause)
{
    return rt_fail(error, RT_ERROR_BAD_FILE, "the body is not valid JSON: %s at byte %zu", cause,
                   offset);
}

static bool is_hex_quad(const char *text)
{
    for (int i = 0; i < 4; i++)
        if (!isxdigit((unsigned char)text[i]))
            return false;
    return true;
}

/* One pass that takes no memory, so that what is past a limit is refused before a tree is built. */
static bool screen(const char *text, size_t size, rt_error *error)
{
    const unsigned char *bytes = (const unsigned char *)text;
    bool in_string = false;
    int depth = 0, values = 1;
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = bytes[i];
        if (byte >= 0x80) {
            size_t length = rt_utf8_length(bytes + i);
            if (!length)
                return malformed(error, i, "text that is not UTF-8");
            i += length - 1;
        } else if (byte < 0x20 && (in_string || (byte != '\t' && byte != '\n' && byte != '\r'))) {
            return malformed(error, i, "a control character");
        } else if (byte == '"') {
            in_string = !in_string;
        } else if (in_string) {
            /* cJSON reads a \u that lacks its digits as \u0000, and cuts the string there. */
            if (byte == '\\' && text[i + 1] == 'u' &&
                (strncmp(text + i + 2, "0000", 4) == 0 || !is_hex_quad(text + i + 2)))
                return malformed(error, i, "a \\u0000 or a broken \\u");
            i += byte == '\\' && (text[i + 1] == '"' || text[i + 1] == '\\');
        } else {
            bool opens = byte == '[' || byte == '{';
            depth += opens - (byte == ']' || byte == '}');
            values += opens || byte == ',';
            if (depth > RT_MAX_JSON_DEPTH)
                return rt_fail(error, RT_ERROR_INVALID,
                               "the body's nesting is past the limit of %d levels",
                               RT_MAX_JSON_DEPTH);
            if (values > RT_MAX_JSON_VALUES)
                return rt_fail(error, RT_ERROR_TOO_LARGE,
                               "the body is past the limit of %d JSON values", RT_MAX_JSON_VALUES);
        }
    }
    return true;
}

static cJSON *parse(const char *text, size_t size, rt_error *error)
{
    /* Every parse writes cJSON's global error position. */
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    const char *end = text;
    pthread_mutex_lock(&mutex);
    cJSON *tree = cJSON_ParseWithLengthOpts(text, size + 1, &end, true);
    pthread_mutex_unlock(&mutex);
    size_t offset = (size_t)(end - text);
    if (!tree)
        malformed(error, offset, offset >= size ? "it ends early" : "unexpected text");
    return tree;
}

cJSON *rt_json_parse(const char *text, size_t size, rt_error *error)
{
    char *copy = malloc(size + 1);
    if (!copy) {
        rt_error_set(error, RT_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    memcpy(copy, text, size);
    copy[size] = '\0';
    cJSON *tree = screen(copy, size, error) ? parse(copy, size, error) : NULL;
    free(copy);
    return tree;
}

const cJSON *rt_member(const cJSON *object, const char *key)
{
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNull(member) ? NULL : member;
}

const char *rt_member_string(const cJSON *object, const char *key, const char *fallback)
{
    const char *value = cJSON_GetStringValue(rt_member(object, key));
    return value ? value : fallback;
}

double rt_member_real(const cJSON *object, const char *key, double fallback)
{
    const cJSON *member = rt_member(object, key);
    return member ? member->valuedouble : fallback;
}

int64_t rt_member_int(const cJSON *object, const char *key, int64_t fallback)
{
    const cJSON *member = rt_member(object, key);
    return member ? (int64_t)member->valuedouble : fallback;
}

bool rt_member_flag(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(rt_member(object, key));
}
