/* The lock that keeps two tuners on one machine, of any users, from timing at once. */
#ifndef RT_TUNE_LOCK_H
#define RT_TUNE_LOCK_H

#include "base/error.h"

/* Waits for the lock, and holds it until the process ends. $REDTUNE_LOCK names another file. */
bool rt_timing_lock(rt_error *error);

#endif
