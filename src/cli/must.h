#ifndef RT_CLI_MUST_H
#define RT_CLI_MUST_H

#include <stdio.h>
#include <stdlib.h>

/* For a command's own small allocations, without which it can do nothing. The daemon's requests
 * never come this way. */
static inline void *rt_must(void *allocation)
{
    if (!allocation) {
        fputs("redtune: error: out of memory\n", stderr);
        _Exit(EXIT_FAILURE);
    }
    return allocation;
}

#endif
