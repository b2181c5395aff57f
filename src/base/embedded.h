/* Files built into the program. scripts/embed writes a table of these, ending in a NULL name. */
#ifndef RT_BASE_EMBEDDED_H
#define RT_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *name;
    const char *data; /* a NUL follows its `size` bytes */
    size_t size;
} rt_embedded;

#endif
