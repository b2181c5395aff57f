/* How the library's public functions fail. */
#ifndef RT_RUNTIME_STATUS_H
#define RT_RUNTIME_STATUS_H

#include "base/error.h"

#include <redtune.h>

/* Keeps the message for redtune_last_error, and returns the status for the error's kind. */
redtune_status rt_report(const rt_error *error);

#endif
