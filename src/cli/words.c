#include "cli/words.h"

#include "runtime/config.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

rt_words rt_words_of(const char *format, ...)
{
    rt_words words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

rt_words rt_count_words(size_t count, const char *noun)
{
    return rt_words_of("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

rt_words rt_figure_words(double value, const char *suffix)
{
    if (isnan(value))
        return (rt_words){""};
    if (value >= 1e6)
        return rt_words_of("%.1e%s", value, suffix);
    return rt_words_of("%.*f%s", value < 9.995 ? 2 : value < 99.95 ? 1 : 0, value, suffix);
}

rt_words rt_time_words(double ns)
{
    static const char *const units[] = {" ns", " us", " ms", " s"};
    size_t unit = 0;
    for (; ns >= 999.5 && unit + 1 < RT_COUNT(units); unit++)
        ns /= 1000;
    return rt_figure_words(ns, units[unit]);
}

rt_words rt_duration_words(double seconds)
{
    if (!isfinite(seconds))
        return (rt_words){""};
    if (seconds < 59.5)
        return rt_words_of("%.*f s", seconds < 9.95, seconds);
    seconds = round(seconds);
    if (seconds < 3600)
        return rt_words_of("%.0f min %.0f s", floor(seconds / 60), fmod(seconds, 60));
    return rt_words_of("%.0f h %.0f min", floor(seconds / 3600), floor(fmod(seconds, 3600) / 60));
}

rt_words rt_bytes_words(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < RT_COUNT(units); unit++)
        bytes /= 1024;
    return rt_words_of("%.*g %s", bytes < 999.5 ? 3 : 4, bytes, units[unit]);
}

rt_words rt_percent_words(double fraction)
{
    return isnan(fraction) ? (rt_words){""} : rt_words_of("%.0f%%", 100 * fraction);
}

rt_words rt_date_words(const char *time)
{
    return strlen(time) < 16 ? (rt_words){""} : rt_words_of("%.10s %.5s", time, time + 11);
}

rt_words rt_problem_words(const cJSON *object)
{
    return rt_words_of("%s %s %s", rt_text_of(object, "op"), rt_text_of(object, "dtype"),
                       rt_text_of(object, "shape"));
}

rt_words rt_config_words(const cJSON *config)
{
    rt_words words = {""};
    rt_named_config named = {.chunk = rt_count_of(config, "chunk"),
                             .threads = (int)rt_count_of(config, "threads")};
    snprintf(named.variant, sizeof named.variant, "%s", rt_text_of(config, "variant"));
    if (config)
        rt_config_format(&named, words.text);
    return words;
}

rt_words rt_ratio_words(const cJSON *object, const char *name)
{
    double value = rt_number_of(object, name);
    double low = rt_number_of(object, rt_words_of("%s_low", name).text);
    double high = rt_number_of(object, rt_words_of("%s_high", name).text);
    if (!(low < high))
        return rt_figure_words(value, "x");
    return rt_words_of("%s [%s, %s]", rt_figure_words(value, "x").text,
                       rt_figure_words(low, "").text, rt_figure_words(high, "").text);
}
