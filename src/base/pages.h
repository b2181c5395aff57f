#ifndef RT_BASE_PAGES_H
#define RT_BASE_PAGES_H

#include <stddef.h>

/* For memory that is about to be written whole. If it seems to be freshly allocated, asks for all
 * its pages at once, which takes about half the time of a fault on each. No byte changes. */
void rt_pages_provide(void *memory, size_t bytes, int threads);

#endif
