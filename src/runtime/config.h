/* A config as it is stored and shown. Its variant is a name, which may be another machine's or a
 * plug-in's. */
#ifndef RT_RUNTIME_CONFIG_H
#define RT_RUNTIME_CONFIG_H

#include "base/error.h"

enum { RT_NAME_SIZE = 48, RT_CONFIG_TEXT_SIZE = 96 };

typedef struct {
    size_t chunk;
    int threads;
    char variant[RT_NAME_SIZE];
} rt_named_config;

/* Whether text can name a kernel or variant: a lower-case letter, then those, digits or '_'. */
bool rt_name_is_valid(const char *text);

/* Takes chunk2048_threads2_avx2, in any letter case. */
bool rt_config_parse(const char *text, rt_named_config *config, rt_error *error);

/* Returns text. */
const char *rt_config_format(const rt_named_config *config, char text[RT_CONFIG_TEXT_SIZE]);

#endif
