#include "server/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 1000 };

bool rt_text_grow(rt_text *text, size_t more)
{
    size_t capacity = rt_max(FIRST_CAPACITY, 2 * (text->size + more));
    char *data = text->failed ? NULL : realloc(text->data, capacity);
    text->failed = !data;
    if (data) {
        text->data = data;
        text->capacity = capacity;
    }
    return !text->failed;
}

void rt_text_printf(rt_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string;
    int size = vasprintf(&string, format, arguments);
    va_end(arguments);
    if (size < 0) {
        text->failed = true;
        return;
    }
    rt_text_add_bytes(text, string, (size_t)size);
    free(string);
}

/* Adds digits x 10^-decimals. */
static void add_decimal(rt_text *text, bool negative, uint64_t digits, int decimals)
{
    char buffer[48], *end = buffer + sizeof buffer, *at = end;
    for (int place = 0; digits || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place)
            *--at = '.';
        *--at = (char)('0' + digits % 10);
    }
    if (negative)
        *--at = '-';
    rt_text_add_bytes(text, at, (size_t)(end - at));
}

void rt_text_add_int(rt_text *text, int64_t value)
{
    add_decimal(text, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 0);
}

void rt_text_add_real(rt_text *text, double value)
{
    /* Stored figures have few digits, and printf would take most of a request's time. digits and
     * scale are both exact, so their quotient rounds just as reading the decimal does. */
    double size = fabs(value), scale = 1;
    for (int decimals = 0; decimals <= 10 && size * scale < 1e15; decimals++) {
        int64_t digits = (int64_t)(size * scale + 0.5); /* NOLINT(bugprone-incorrect-roundings) */
        if ((double)digits / scale == size) {
            add_decimal(text, value < 0, (uint64_t)digits, decimals);
            return;
        }
        scale *= 10;
    }
    char buffer[RT_REAL_TEXT_SIZE];
    rt_text_add(text, rt_real_format(value, buffer));
}

const char *rt_real_format(double value, char text[RT_REAL_TEXT_SIZE])
{
    snprintf(text, RT_REAL_TEXT_SIZE, "%.15g", value);
    if (strtod(text, NULL) != value)
        snprintf(text, RT_REAL_TEXT_SIZE, "%.17g", value);
    return text;
}
