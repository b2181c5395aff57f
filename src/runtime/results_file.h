/* The results file and the untuned file. docs/results-file.md states the format.
 *
 *     Validator,FORMAT,v1
 *     Validator,ISA,avx2
 *     Validator,PLUGIN_MY_SUM,hash_5f0c9a1e
 *     var_mean_f32,32x2097152x1,chunk2048_threads2_avx2,9.41
 *     my_sum_f32,1x65536x1,chunk512_threads1_plain,0.0112
 *
 * Files may be joined, so each block of validators opens a section of its own. A PLUGIN_ row may
 * stand anywhere in a section before its kernel's results, and bears on those alone. A CONDITIONS
 * row bears on the results below it in its section. Neither is a validator of the machine. */
#ifndef RT_RUNTIME_RESULTS_FILE_H
#define RT_RUNTIME_RESULTS_FILE_H

#include "runtime/config.h"
#include "runtime/validators.h"

#include <stdio.h>

#define RT_RESULTS_FORMAT "v1"
#define RT_PLUGIN_KEY_PREFIX "PLUGIN_"
#define RT_PLUGIN_HASH_PREFIX "hash_" /* keeps a spreadsheet from seeing a number in 5e10 */

enum {
    RT_PLUGIN_HASH_SIZE = 72,
    RT_CONDITIONS_SIZE = 96,
    RT_RESULTS_ROW_SIZE = 320,
    RT_RESULTS_HEAD_SIZE = (RT_MAX_VALIDATORS + 1) * RT_RESULTS_ROW_SIZE,
};

typedef struct {
    char kernel[RT_NAME_SIZE]; /* an op's name or a plug-in's */
    rt_problem problem;        /* op is RT_OP_COUNT for a plug-in: the file does not say */
    char plugin_hash[RT_PLUGIN_HASH_SIZE]; /* letters and digits; empty for a built-in op */
    char conditions[RT_CONDITIONS_SIZE];   /* of the tuning, in lower case; empty if not stated */
    rt_named_config config;
    double time_ns; /* positive and finite */
} rt_result_row;

/* A callback that returns false stops the reading, and its error gains the line number. */
typedef struct {
    /* Opens each section, even an empty one. NULL reads a list of problems instead: an untuned
     * file or a results file, whose rows then have only kernel and problem. */
    bool (*machine)(void *context, const rt_validators *validators, rt_error *error);
    bool (*row)(void *context, const rt_result_row *row, rt_error *error);
    void *context;
} rt_results_visitor;

/* These read in constant memory. A broken file fails with RT_ERROR_BAD_FILE and "line N: cause",
 * after the callbacks have seen the rows above that line. */
bool rt_results_read(FILE *file, const rt_results_visitor *visitor, rt_error *error);
bool rt_results_read_text(const char *text, size_t size, const rt_results_visitor *visitor,
                          rt_error *error);
/* Its errors begin with the path. */
bool rt_results_read_path(const char *path, const rt_results_visitor *visitor, rt_error *error);

/* Each of these writes whole lines and a NUL, and returns their length. */
size_t rt_results_format_head(const rt_validators *validators, char text[RT_RESULTS_HEAD_SIZE]);
size_t rt_results_format_plugin(const char *kernel, const char *hash,
                                char text[RT_RESULTS_ROW_SIZE]);
/* Times keep six digits; reading a row and writing it again gives the same text. */
size_t rt_results_format_row(const rt_result_row *row, char text[RT_RESULTS_ROW_SIZE]);
size_t rt_results_format_untuned(const rt_problem *problem, char text[RT_RESULTS_ROW_SIZE]);

#endif
