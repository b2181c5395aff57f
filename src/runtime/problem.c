#include "runtime/problem.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

bool rt_op_parse(const char *text, rt_op *op, rt_error *error)
{
    for (int i = 0; i < RT_OP_COUNT; i++) {
        if (strcasecmp(text, rt_ops[i].name) == 0) {
            *op = (rt_op)i;
            return true;
        }
    }
    rt_error_set(error, RT_ERROR_INVALID, "unknown op '%.64s'; choose from", text);
    for (int i = 0; i < RT_OP_COUNT; i++)
        rt_error_append(error, "%s %s", i ? "," : "", rt_ops[i].name);
    return false;
}

bool rt_dtype_parse(const char *text, redtune_dtype *dtype, rt_error *error)
{
    for (int i = 0; i < RT_DTYPE_COUNT; i++) {
        if (strcasecmp(text, rt_dtypes[i].name) == 0) {
            *dtype = (redtune_dtype)i;
            return true;
        }
    }
    rt_error_set(error, RT_ERROR_INVALID, "unknown dtype '%.64s'; choose from", text);
    for (int i = 0; i < RT_DTYPE_COUNT; i++)
        rt_error_append(error, "%s %s", i ? "," : "", rt_dtypes[i].name);
    return false;
}

bool rt_shape_parse(const char *text, rt_shape *shape, rt_error *error)
{
    size_t extents[3] = {1, 1, 1}, count = 0, elements = 1;
    for (const char *at = text; count < 3 && isdigit((unsigned char)*at);) {
        char *end;
        size_t extent = strtoull(at, &end, 10);
        if (extent == 0)
            break;
        if (extent > RT_MAX_ELEMENTS / elements)
            return rt_fail(error, RT_ERROR_INVALID, "shape '%.64s' has more than 2^48 elements",
                           text);
        elements *= extents[count++] = extent;
        if (*end == '\0') {
            *shape = count == 1 ? (rt_shape){1, extent, 1}
                                : (rt_shape){extents[0], extents[1], extents[2]};
            return true;
        }
        if (*end != 'x' && *end != 'X')
            break;
        at = end + 1;
    }
    return rt_fail(
        error, RT_ERROR_INVALID,
        "bad shape '%.64s'; write N, RxN or OUTERxLENGTHxINNER with whole numbers from 1, "
        "such as 32x2097152",
        text);
}

const char *rt_shape_format(const rt_shape *shape, char text[RT_SHAPE_TEXT_SIZE])
{
    snprintf(text, RT_SHAPE_TEXT_SIZE, "%zux%zux%zu", shape->outer, shape->length, shape->inner);
    return text;
}
