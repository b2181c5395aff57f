#ifndef RT_SERVER_JSON_UTF8_H
#define RT_SERVER_JSON_UTF8_H

#include <stddef.h>

/* The length of the character that starts at a byte of 0x80 or more, or 0 if it is not UTF-8. The
 * text must end in NUL. */
static inline size_t rt_utf8_length(const unsigned char *at)
{
    if (at[0] < 0xc2 || at[0] > 0xf4)
        return 0;
    /* The second byte's range rules out overlong forms, surrogates and what is past U+10FFFF. */
    unsigned low = at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80;
    unsigned high = at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf;
    if (at[1] < low || at[1] > high)
        return 0;
    size_t length = at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
    for (size_t i = 2; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

#endif
