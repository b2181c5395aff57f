/* Letter case that does not follow the host program's locale, where 'I' may not pair with 'i'. */
#ifndef RT_BASE_ASCII_H
#define RT_BASE_ASCII_H

#include <stdbool.h>

static inline char rt_ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline char rt_ascii_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

/* Ignores letter case. */
static inline bool rt_ascii_same(const char *a, const char *b)
{
    for (; *a && rt_ascii_lower(*a) == rt_ascii_lower(*b); a++)
        b++;
    return *a == *b;
}

#endif
