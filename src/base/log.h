/* The program's log: one line an event on stderr, safe from any thread. libredtune never logs. */
#ifndef RT_BASE_LOG_H
#define RT_BASE_LOG_H

#include "base/error.h"

typedef enum { RT_LOG_ERROR, RT_LOG_WARNING, RT_LOG_INFO, RT_LOG_DEBUG } rt_log_level;

bool rt_log_level_parse(const char *text, rt_log_level *level, rt_error *error);

/* Until this is called, as in every command but `serve`, only errors and warnings are written, and
 * without a time. Call it before starting threads. */
void rt_log_start(rt_log_level level);

bool rt_log_enabled(rt_log_level level);

/* Control characters are replaced, so text from a request cannot forge a line. */
void rt_log(rt_log_level level, const char *format, ...) RT_PRINTF(2, 3);

#endif
