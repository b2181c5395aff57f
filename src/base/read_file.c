#include "base/read_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_all(FILE *file, const char *path, size_t most, char **text, size_t *size,
                     rt_error *error)
{
    size_t capacity = 0;
    for (*size = 0; *size == capacity;) {
        if (capacity > most)
            return rt_fail(error, RT_ERROR_TOO_LARGE, "%s is over the limit of %zu bytes", path,
                           most);
        capacity = rt_min(rt_max(2 * capacity, 4096), most + 1);
        char *grown = realloc(*text, capacity);
        if (!grown)
            return rt_fail(error, RT_ERROR_MEMORY, "no memory to read %s", path);
        *text = grown;
        *size += fread(*text + *size, 1, capacity - *size, file);
    }
    if (ferror(file))
        return rt_fail(error, RT_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
    (*text)[*size] = '\0';
    return true;
}

char *rt_read_file(const char *path, size_t most, size_t *size, rt_error *error)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!file) {
        rt_error_set(error, RT_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    char *text = NULL;
    if (!read_all(file, path, most, &text, size, error)) {
        free(text);
        text = NULL;
    }
    if (file != stdin)
        fclose(file);
    return text;
}
