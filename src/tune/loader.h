/* Loads a plug-in. Only a worker may. */
#ifndef RT_TUNE_LOADER_H
#define RT_TUNE_LOADER_H

#include "tune/subject.h"

/* Makes the subject of plugin->path, for good; checks what it declares; and fills in the rest of
 * plugin. */
bool rt_plugin_load(rt_plugin *plugin, rt_subject *subject, rt_error *error);

#endif
