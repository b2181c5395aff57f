/* Loads a plug-in. Only a worker may. */
#ifndef RT_TUNE_LOADER_H
#define RT_TUNE_LOADER_H

#include "tune/protocol.h"

#include <redtune_plugin.h>

/* Loads plugin->path for good, checks what it declares and fills in the rest of plugin. NULL on
 * failure. */
const redtune_plugin *rt_plugin_load(rt_plugin *plugin, rt_status *status, rt_error *error);

#endif
