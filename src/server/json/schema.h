/* Holds request bodies to the schemas in openapi.json, so that the description is the check. */
#ifndef RT_SERVER_JSON_SCHEMA_H
#define RT_SERVER_JSON_SCHEMA_H

#include "base/embedded.h"
#include "server/json/read.h"

enum { RT_FIELD_SIZE = 128 };

extern const rt_embedded rt_openapi_file[];

/* name is one of components.schemas. Beyond what the schema says, a field may not repeat, a number
 * must be finite and an integer below 2^53. On failure field is the path to the value at fault,
 * such as problems[2].shape, or empty for the body itself. */
bool rt_schema_check(const char *name, const cJSON *body, char field[RT_FIELD_SIZE],
                     rt_error *error);

#endif
