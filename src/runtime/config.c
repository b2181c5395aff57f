#include "runtime/config.h"

#include "kernels/reduce.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool rt_name_is_valid(const char *text)
{
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_");
    return *text >= 'a' && *text <= 'z' && text[length] == '\0' && length < RT_NAME_SIZE;
}

/* Reads LABEL, a number and '_', and moves past them. Returns 0 if they are not there. */
static size_t take_field(const char **at, const char *label)
{
    size_t length = strlen(label);
    if (strncasecmp(*at, label, length) != 0 || !isdigit((unsigned char)(*at)[length]))
        return 0;
    char *end;
    size_t value = strtoull(*at + length, &end, 10);
    if (*end != '_')
        return 0;
    *at = end + 1;
    return value;
}

bool rt_config_parse(const char *text, rt_named_config *config, rt_error *error)
{
    const char *at = text;
    size_t chunk = take_field(&at, "chunk"), threads = take_field(&at, "threads");
    *config = (rt_named_config){0};
    for (size_t i = 0; at[i] && i < RT_NAME_SIZE - 1; i++)
        config->variant[i] = (char)(at[i] >= 'A' && at[i] <= 'Z' ? at[i] - 'A' + 'a' : at[i]);
    if (!chunk || !threads || strlen(at) >= RT_NAME_SIZE || !rt_name_is_valid(config->variant))
        return rt_fail(error, RT_ERROR_INVALID,
                       "bad config '%.96s'; write it like chunk256_threads2_avx2", text);
    if (chunk > RT_MAX_CHUNK || threads > RT_MAX_THREADS)
        return rt_fail(error, RT_ERROR_INVALID,
                       "config '%.96s' is past the limits of chunk %d and %d threads", text,
                       RT_MAX_CHUNK, RT_MAX_THREADS);
    config->chunk = chunk;
    config->threads = (int)threads;
    return true;
}

const char *rt_config_format(const rt_named_config *config, char text[RT_CONFIG_TEXT_SIZE])
{
    snprintf(text, RT_CONFIG_TEXT_SIZE, "chunk%zu_threads%d_%s", config->chunk, config->threads,
             config->variant);
    return text;
}
