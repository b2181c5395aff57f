#include "server/assets.h"

#include "base/embedded.h"
#include "base/util.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Written by the rule in web/Makefile.inc. The files' names are their paths. */
extern const rt_embedded rt_web_files[];
extern const char rt_web_etag[];

static const struct {
    const char *extension, *content_type;
} content_types[] = {
    {".css", "text/css; charset=utf-8"},
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

static rt_asset *assets; /* one for each of rt_web_files */
static size_t asset_count;

static const char *content_type_of(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < RT_COUNT(content_types); i++) {
        if (strcmp(extension, content_types[i].extension) == 0)
            return content_types[i].content_type;
    }
    return "application/octet-stream";
}

static void describe_assets(void)
{
    size_t count = 1;
    while (rt_web_files[count].name)
        count++;
    assets = calloc(count, sizeof *assets);
    for (; assets && asset_count < count; asset_count++) {
        const rt_embedded *file = &rt_web_files[asset_count];
        assets[asset_count] =
            (rt_asset){content_type_of(file->name), file->data, file->size, rt_web_etag};
    }
}

const rt_asset *rt_asset_find(const char *path)
{
    /* The transport asks on every request, and those for the API should not pay for the search. */
    if (strncmp(path, "/v1/", strlen("/v1/")) == 0)
        return NULL;

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe_assets);
    if (strcmp(path, "/") == 0)
        path = "/index.html";
    for (size_t i = 0; i < asset_count; i++) {
        if (strcmp(path, rt_web_files[i].name) == 0)
            return &assets[i];
    }
    return NULL;
}
