#ifndef RT_BASE_READ_FILE_H
#define RT_BASE_READ_FILE_H

#include "base/error.h"

/* The whole of a file or pipe, from malloc, with a NUL after *size bytes. "-" is standard input.
 * NULL on failure, as when it holds more than `most` bytes. */
char *rt_read_file(const char *path, size_t most, size_t *size, rt_error *error);

#endif
