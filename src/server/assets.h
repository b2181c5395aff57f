/* The dashboard's files, built into the program from web/ and the system's Chart.js. */
#ifndef RT_SERVER_ASSETS_H
#define RT_SERVER_ASSETS_H

#include <stddef.h>

typedef struct {
    const char *content_type;
    const char *bytes;
    size_t size;
    const char *etag; /* in its quotes; it changes whenever any of the files does */
} rt_asset;

/* The file at a URL's path, such as "/js/main.js"; "/" is index.html. NULL if there is none. It
 * lasts as long as the program, and any thread may ask. */
const rt_asset *rt_asset_find(const char *path);

#endif
