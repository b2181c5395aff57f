/* A function that can fail returns false (or NULL) and says why in the caller's rt_error. */
#ifndef RT_BASE_ERROR_H
#define RT_BASE_ERROR_H

#include "base/util.h"

#include <stdbool.h>

/* Whose fault it was. Each interface maps this to its own codes: exit status, HTTP, library. */
typedef enum {
    RT_ERROR_NONE,
    RT_ERROR_INVALID,     /* a bad argument or request */
    RT_ERROR_BAD_FILE,    /* a file or body that does not parse */
    RT_ERROR_NOT_FOUND,   /* no such run, machine or route */
    RT_ERROR_CONFLICT,    /* not possible in the present state */
    RT_ERROR_TOO_LARGE,   /* past a stated limit */
    RT_ERROR_UNAVAILABLE, /* busy or full; may work later */
    RT_ERROR_MEMORY,
    RT_ERROR_IO,
} rt_error_kind;

typedef struct {
    rt_error_kind kind;
    char message[512]; /* one line that names the cause, with no full stop */
} rt_error;

void rt_error_set(rt_error *error, rt_error_kind kind, const char *format, ...) RT_PRINTF(3, 4);

/* Adds to the message, as far as it fits. */
void rt_error_append(rt_error *error, const char *format, ...) RT_PRINTF(2, 3);

/* For `return rt_fail(...)`. A macro, so that analysers see the false. */
#define rt_fail(...) (rt_error_set(__VA_ARGS__), false)

#endif
