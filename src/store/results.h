/* Results. For each machine, problem and conditions one is current, and the rest are history. */
#ifndef RT_STORE_RESULTS_H
#define RT_STORE_RESULTS_H

#include "runtime/results_file.h"
#include "store/records.h"

/* A result's figures have these names in C, in SQL and in JSON. */
#define RT_FIGURES(X)                                                                              \
    X(time_ns)                                                                                     \
    X(time_low_ns)                                                                                 \
    X(time_high_ns)                                                                                \
    X(default_time_ns)                                                                             \
    X(speedup)                                                                                     \
    X(speedup_low)                                                                                 \
    X(speedup_high)                                                                                \
    X(error)                                                                                       \
    X(default_error)                                                                               \
    X(epsilon)                                                                                     \
    X(gbps)                                                                                        \
    X(default_gbps)                                                                                \
    X(limit_gbps)                                                                                  \
    X(share)                                                                                       \
    X(change)                                                                                      \
    X(change_low)                                                                                  \
    X(change_high)

#define RT_FIGURE_MEMBER(name) double name;

typedef struct {
    int64_t id;
    bool is_current;
    char kind[RT_WORD_SIZE]; /* tune, bench or import */
    char machine[RT_FINGERPRINT_SIZE];
    int64_t run, position; /* run is 0 for an import */
    rt_subject subject;
    rt_conditions conditions;
    rt_named_config config, default_config;
    char plugin_hash[RT_PLUGIN_HASH_SIZE], level[RT_WORD_SIZE];
    bool noisy, regressed;
    char created_at[RT_TIME_SIZE];
    int64_t bytes;
    RT_FIGURES(RT_FIGURE_MEMBER)
} rt_result_record;

/* A record whose every field is NULL. */
rt_result_record rt_result_blank(void);

typedef enum {
    RT_RESULT_ADDED,     /* the problem had none */
    RT_RESULT_REPLACED,  /* it is now the current one */
    RT_RESULT_HISTORY,   /* the current one stays */
    RT_RESULT_UNCHANGED, /* an import that was already there; nothing was stored */
    RT_RESULT_EFFECT_COUNT
} rt_result_effect;

/* Rounds the figures, derives bytes, gbps and default_gbps, and stores it under the rule in
 * docs/schema.md. is_fresh says that it was measured here just now, whatever the clocks say. */
rt_result_effect rt_result_add(rt_db *db, rt_result_record *result, bool is_fresh);

/* Six digits are all that a timing is worth, and all that the results file keeps. */
double rt_round_figure(double value);

bool rt_result_get(rt_db *db, int64_t id, rt_result_record *result);
bool rt_result_of_problem(rt_db *db, int64_t run, int64_t position, rt_result_record *result);
bool rt_result_current(rt_db *db, const char *machine, const rt_subject *subject,
                       const rt_conditions *conditions, rt_result_record *result);

/* Reads the cursors below, unless they say otherwise. */
bool rt_results_next(rt_cursor *rows, rt_result_record *result);

/* The highest id. Which results are current changes only when this does. */
int64_t rt_results_newest(rt_db *db);

bool rt_results_have_op(rt_db *db, const char *op);

/* History too, by id. */
rt_cursor rt_results_since(rt_db *db, int64_t id);

/* One machine's current results, or all that selection->run tuned, in the order of their subjects,
 * from the one after `after` (all zeros at first). selection->shape is not used. */
rt_cursor rt_results_exported(rt_db *db, const rt_selection *selection,
                              const rt_conditions *conditions, const rt_subject *after);

/* Every machine's current results for the subject, or with any_shape for its op and dtype, in the
 * order of their shapes. */
rt_cursor rt_results_of_subject(rt_db *db, const rt_subject *subject,
                                const rt_conditions *conditions, bool any_shape);

/* One machine's current results whose every extent is within a ratio of the subject's. */
rt_cursor rt_results_near(rt_db *db, const char *machine, const rt_subject *subject,
                          const rt_conditions *conditions, double ratio);

/* The subjects that have a result, but none that is valid on that machine. */
rt_cursor rt_subjects_stale(rt_db *db, const char *machine, const rt_conditions *conditions);
bool rt_subjects_next(rt_cursor *rows, rt_subject *subject);

#endif
