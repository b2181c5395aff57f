/* Figures as a person reads them. A figure that was not measured is empty.
 *
 * Each function returns its text by value, which lasts to the end of the caller's expression:
 * printf("%s", rt_time_words(ns).text). */
#ifndef RT_CLI_WORDS_H
#define RT_CLI_WORDS_H

#include "cli/answer.h"

typedef struct {
    char text[160];
} rt_words;

rt_words rt_words_of(const char *format, ...) RT_PRINTF(1, 2);

rt_words rt_count_words(size_t count, const char *noun);    /* 1 run, 2 runs */
rt_words rt_figure_words(double value, const char *suffix); /* three digits: 9.41, 94.1, 941 */
rt_words rt_time_words(double ns);                          /* 9.41 ms */
rt_words rt_duration_words(double seconds);                 /* 2.5 s, 3 min 20 s */
rt_words rt_bytes_words(double bytes);                      /* 32 KiB */
rt_words rt_percent_words(double fraction);
rt_words rt_date_words(const char *time);       /* 2026-01-31 12:00, in UTC as given */
rt_words rt_problem_words(const cJSON *object); /* sum f32 1x65536x1 */
rt_words rt_config_words(const cJSON *config);  /* chunk2048_threads2_avx2 */

/* The members NAME, NAME_low and NAME_high: 1.31x [1.28, 1.35]. */
rt_words rt_ratio_words(const cJSON *object, const char *name);

#endif
