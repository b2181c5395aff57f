/* The tuner as its callers see it. It reports through callbacks and knows no database.
 *
 * Errors and tolerances count epsilons of the result type. Times are nanoseconds a call. A figure
 * that was not measured is NaN. */
#ifndef RT_TUNE_TUNE_H
#define RT_TUNE_TUNE_H

#include "base/error.h"
#include "kernels/ops.h"
#include "runtime/config.h"

#include <limits.h>
#include <stdatomic.h>

enum { RT_MAX_LIST = 64, RT_MAX_SAMPLES = 128, RT_REASON_SIZE = 256, RT_HASH_SIZE = 24 };
enum { RT_MAX_PLUGIN_VARIANTS = 16 };

/* Options */

typedef enum { RT_CACHE_WARM, RT_CACHE_COLD } rt_cache_mode;

/* Results are comparable only under the same tolerance, cache and max_threads. */
typedef struct {
    double budget_seconds; /* for each problem, all phases; 0: by the problem's size */
    double tolerance;
    rt_cache_mode cache;
    int max_threads;            /* 0: every usable CPU */
    size_t chunks[RT_MAX_LIST]; /* in place of the derived candidates, if chunk_count > 0 */
    size_t chunk_count;
    int threads[RT_MAX_LIST];
    size_t thread_count;
    uint64_t seed;   /* of the data and of the order of timing */
    bool exhaustive; /* time the whole grid */
} rt_tune_options;

rt_tune_options rt_tune_defaults(void);

/* Checks ranges, and thread counts against this machine. A max_threads that caps nothing becomes
 * 0, so that its results are not kept apart. */
bool rt_tune_options_check(rt_tune_options *options, rt_error *error);

const char *rt_cache_mode_name(rt_cache_mode mode);
bool rt_cache_mode_parse(const char *text, rt_cache_mode *mode, rt_error *error);

/* Plug-ins */

typedef struct {
    char name[RT_NAME_SIZE];
    rt_op op;
    redtune_dtype dtype;
    char hash[RT_HASH_SIZE]; /* of the file; results under another hash are stale */
    rt_named_config default_config;
    size_t chunks[RT_MAX_LIST], chunk_count;
    char variants[RT_MAX_PLUGIN_VARIANTS][RT_NAME_SIZE];
    size_t variant_count;
    bool same_bits; /* on any thread count */
    char path[PATH_MAX];
} rt_plugin;

/* All zeros is the empty list. */
typedef struct {
    rt_plugin *items;
    size_t count;
} rt_plugins;

/* Adds the plug-in at path, or every *.so in that folder. A worker describes each: none is loaded
 * in this process. On failure the error names the first bad file, and the good ones are added. */
bool rt_plugins_add(rt_plugins *plugins, const char *path, rt_error *error);

/* NULL if there is none of that name and dtype. plugins may be NULL. */
const rt_plugin *rt_plugins_find(const rt_plugins *plugins, const char *name, redtune_dtype dtype);

void rt_plugins_free(rt_plugins *plugins);

/* Tasks */

/* An estimate and its 95% interval. */
typedef struct {
    double value, low, high;
} rt_estimate;

typedef enum { RT_TASK_TUNE, RT_TASK_BENCH } rt_task_kind;

typedef struct {
    rt_task_kind kind;
    char kernel[RT_NAME_SIZE]; /* the op's name, or a plug-in's */
    rt_problem problem;
    rt_named_config config; /* bench: what to re-time; all zeros for the default */
    rt_estimate stored_ns;  /* bench: its stored time; 0 if none. low and high may be 0 or NaN */
} rt_task;

/* Makes a tuning task from a user's words. kernel names an op or one of plugins (which may be
 * NULL). A NULL dtype means f32, or the plug-in's own. Errors list the valid choices. */
bool rt_task_parse(const char *kernel, const char *dtype, const char *shape,
                   const rt_plugins *plugins, rt_task *task, rt_error *error);

/* Refuses what cannot run here: a problem that needs more than memory_limit bytes (0: no limit of
 * the caller's) or than the machine can give, an unknown kernel, a config that is not offered. */
bool rt_task_check(const rt_task *task, const rt_tune_options *options, const rt_plugins *plugins,
                   size_t memory_limit, rt_error *error);

/* The bytes that the worker will allocate. */
size_t rt_task_memory(const rt_task *task, const rt_tune_options *options);

/* The seconds that a task is expected to take: the sum over a run is its first ETA. */
double rt_task_seconds(const rt_task *task, const rt_tune_options *options);

/* "quick" and "full", ending in NULL. */
extern const char *const rt_suite_names[];

/* The suite's tasks, with shapes from this machine's caches. The caller frees *tasks. */
bool rt_suite_tasks(const char *name, rt_task **tasks, size_t *count, rt_error *error);

/* What comes back */

typedef enum {
    RT_VERDICT_WINNER,
    RT_VERDICT_TIED,       /* not told apart from the winner */
    RT_VERDICT_SLOWER,     /* significantly */
    RT_VERDICT_INACCURATE, /* its measured error or its rounding bound is over the tolerance */
    RT_VERDICT_FAILED,     /* crashed, hung, refused or answered wrongly */
    RT_VERDICT_SKIPPED,    /* the budget ran out first, or the search passed it by */
    RT_VERDICT_COUNT
} rt_verdict;

/* "winner", "tied", "slower", "inaccurate", "failed", "skipped". */
const char *rt_verdict_name(rt_verdict verdict);

typedef struct {
    rt_named_config config;
    bool is_default;
    rt_verdict verdict;
    char reason[RT_REASON_SIZE]; /* one line, such as "1.31x the leader's time after 4 rounds" */
    double error;                /* the worst over the hard data; may be infinite */
    double time_ns;              /* the median of the samples */
    size_t sample_count;
    float samples_ns[RT_MAX_SAMPLES]; /* of winner and default: the fresh, confirming ones */
} rt_trial;

/* For a bench task, config is the one re-timed. */
typedef struct {
    rt_named_config config, default_config;
    rt_estimate time_ns;
    double default_time_ns;
    rt_estimate speedup; /* over the default; exactly 1, 1, 1 where the default stays */
    double error, default_error;
    double epsilon;    /* of the result type: error x epsilon is the relative error */
    double gbps;       /* input bytes a nanosecond */
    double limit_gbps; /* a plain read of the same bytes, timed beside the winner */
    double share;      /* gbps / limit_gbps */
    int level;         /* where the input lives: see rt_level_name */
    bool noisy;
    char plugin_hash[RT_HASH_SIZE]; /* empty for a built-in */
    rt_estimate change;             /* bench: the time now over the stored one */
    bool regressed;                 /* bench: significantly slower, or over the tolerance */
} rt_result;

/* The end of one task. The pointers last until the callback returns. */
typedef struct {
    const rt_result *result; /* NULL if the task failed */
    const char *message;     /* why it failed; beside a result, a remark for the user or "" */
    const rt_trial *trials;  /* a failed task may have some too */
    size_t trial_count;
    double seconds;
} rt_outcome;

enum { RT_LEVEL_L1 = 1, RT_LEVEL_L2, RT_LEVEL_L3, RT_LEVEL_MEMORY };

/* "L1", "L2", "L3", "memory". */
const char *rt_level_name(int level);

typedef struct {
    int level;
    int threads;
    size_t bytes; /* the working set, all threads together */
    double gbps;
} rt_bandwidth;

/* Running */

typedef enum {
    RT_PHASE_WAITING, /* for another tuner, which holds the machine's timing lock */
    RT_PHASE_BANDWIDTH,
    RT_PHASE_ACCURACY,
    RT_PHASE_SEARCH,
    RT_PHASE_CONFIRM,
    RT_PHASE_COUNT
} rt_phase;

/* "waiting", "bandwidth", "accuracy", "search", "confirm". */
const char *rt_phase_name(rt_phase phase);

typedef struct {
    size_t task; /* an index into the job's tasks */
    rt_phase phase;
    double fraction; /* of the whole job, by expected time; never falls */
    double eta_seconds;
} rt_progress;

/* Callbacks run on the thread that called rt_tune_run. Any may be NULL. One that returns false,
 * having set the error, ends the job. */
typedef struct {
    const rt_task *tasks;
    size_t task_count;
    rt_tune_options options;
    const rt_plugins *plugins;     /* may be NULL */
    const rt_bandwidth *bandwidth; /* as stored for this machine: these levels are not remeasured */
    size_t bandwidth_count;
    const atomic_bool *cancel; /* may be NULL; set it from any thread or a signal handler */

    void *context;
    /* At the start of each task, then five times a second. */
    void (*on_progress)(void *context, const rt_progress *progress);
    /* Rows to add to those stored. */
    bool (*on_bandwidth)(void *context, const rt_bandwidth *rows, size_t count, rt_error *error);
    /* Once for each task, in order, while nothing is being timed. A cancelled task has none. */
    bool (*on_outcome)(void *context, size_t task, const rt_outcome *outcome, rt_error *error);
} rt_tune_job;

typedef enum { RT_TUNE_DONE, RT_TUNE_CANCELLED, RT_TUNE_FAILED } rt_tune_status;

/* Runs each task in a worker process. A task that fails gets its outcome and the job goes on:
 * RT_TUNE_FAILED, with the error set, means that the job itself could not. Workers ignore the
 * terminal's signals, and die with the calling thread. SIGCHLD must not be ignored. */
rt_tune_status rt_tune_run(const rt_tune_job *job, rt_error *error);

/* The worker is this program, run again with this one argument. */
#define RT_WORKER_COMMAND "worker"

/* What main must call, before anything else, on that command. Returns the exit status. */
int rt_worker_main(void);

#endif
