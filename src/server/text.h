/* Text that grows. All zeros is the empty text. If memory runs out, failed says so. */
#ifndef RT_SERVER_TEXT_H
#define RT_SERVER_TEXT_H

#include "base/util.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    char *data; /* from malloc, with a NUL after `size` bytes; NULL until something is added */
    size_t size, capacity;
    bool failed;
} rt_text;

bool rt_text_grow(rt_text *text, size_t more);

/* Inline, because most additions are a constant byte or two. */
static inline void rt_text_add_bytes(rt_text *text, const char *bytes, size_t size)
{
    if (text->size + size >= text->capacity && !rt_text_grow(text, size))
        return;
    memcpy(text->data + text->size, bytes, size);
    text->size += size;
    text->data[text->size] = '\0';
}

static inline void rt_text_add(rt_text *text, const char *string)
{
    rt_text_add_bytes(text, string, strlen(string));
}

void rt_text_printf(rt_text *text, const char *format, ...) RT_PRINTF(2, 3);
void rt_text_add_int(rt_text *text, int64_t value);

/* A finite value, in few digits that read back as the same double. */
void rt_text_add_real(rt_text *text, double value);

enum { RT_REAL_TEXT_SIZE = 32 };

/* The same promise, by printf. Returns text. */
const char *rt_real_format(double value, char text[RT_REAL_TEXT_SIZE]);

#endif
