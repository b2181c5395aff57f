#include "base/log.h"

#include "base/printable.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>
#include <time.h>

static const char *const level_names[] = {"error", "warning", "info", "debug"};
static rt_log_level threshold = RT_LOG_WARNING;
static bool timed;

bool rt_log_level_parse(const char *text, rt_log_level *level, rt_error *error)
{
    for (size_t i = 0; i < RT_COUNT(level_names); i++) {
        if (strcasecmp(text, level_names[i]) == 0) {
            *level = (rt_log_level)i;
            return true;
        }
    }
    return rt_fail(error, RT_ERROR_INVALID,
                   "unknown log level '%s'; choose from error, warning, info, debug", text);
}

void rt_log_start(rt_log_level level)
{
    threshold = level;
    timed = true;
}

bool rt_log_enabled(rt_log_level level)
{
    return level <= threshold;
}

void rt_log(rt_log_level level, const char *format, ...)
{
    if (!rt_log_enabled(level))
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    rt_make_printable(message);
    if (!timed) {
        fprintf(stderr, "redtune: %s: %s\n", level_names[level], message);
        return;
    }
    struct timespec now;
    struct tm utc;
    char stamp[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    fprintf(stderr, "%s.%03ldZ %-7s %s\n", stamp, now.tv_nsec / 1000000, level_names[level],
            message);
}
