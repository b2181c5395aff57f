#ifndef RT_BASE_PRINTABLE_H
#define RT_BASE_PRINTABLE_H

/* Replaces with '?' every character that a terminal would obey: the C0 and C1 controls and DEL. */
static inline char *rt_make_printable(char *text)
{
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
            at[0] = at[1] = '?';
        else if (at[0] < 0x20 || at[0] == 0x7f)
            at[0] = '?';
    }
    return text;
}

#endif
