#include "runtime/lookup.h"

#include "base/printable.h"
#include "runtime/load.h"
#include "runtime/memo.h"
#include "runtime/problem.h"
#include "runtime/status.h"
#include "runtime/untuned.h"
#include "runtime/validators.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* With nothing loaded and nothing to record, the default is quicker to work out than to look up.
 * Otherwise each load begins a new epoch of the memo. */
enum { NOT_STARTED, DEFAULTS_ONLY };
static _Atomic uint64_t epoch = NOT_STARTED;
static rt_memo memo;

/* Set once, before the first epoch. */
static rt_resources resources;
static rt_untuned *untuned;

/* Held for reading on a miss of the memo, and for writing to swap the results or to fork. */
static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static rt_index *loaded;
static rt_error load_failure;
static uint64_t last_epoch = DEFAULTS_ONLY;

static void install(rt_index *index, const rt_error *failure)
{
    pthread_rwlock_wrlock(&lock);
    rt_index *replaced = failure ? NULL : loaded;
    loaded = failure ? loaded : index;
    load_failure = failure ? *failure : (rt_error){0};
    atomic_store(&epoch, loaded || untuned ? ++last_epoch : DEFAULTS_ONLY);
    pthread_rwlock_unlock(&lock);
    rt_index_free(replaced);
}

static bool load(const char *path, rt_error *error)
{
    rt_index *index = path ? rt_load_local_results(path, error) : NULL;
    bool ok = index || !path;
    install(index, ok ? NULL : error);
    return ok;
}

static void lock_for_fork(void)
{
    pthread_rwlock_wrlock(&lock);
}

static void unlock_in_parent(void)
{
    pthread_rwlock_unlock(&lock);
}

static void renew_lock_in_child(void)
{
    lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

/* Registered on loading, because a child forked halfway through start would register them twice. */
__attribute__((constructor)) static void guard_fork(void)
{
    pthread_atfork(lock_for_fork, unlock_in_parent, renew_lock_in_child);
}

/* NULL if empty, or in a set-user-ID program. */
static const char *setting(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

static void cap_cpus(const char *name)
{
    const char *value = setting(name);
    size_t cap = value ? strtoull(value, NULL, 10) : 0;
    if (cap > 0) {
        resources.usable_cpus = (int)rt_min(resources.usable_cpus, cap);
        resources.usable_cores = (int)rt_min(resources.usable_cores, cap);
    }
}

static void start(void)
{
    int host_errno = errno;
    resources = rt_validators_resources(rt_local_validators());
    cap_cpus("OMP_NUM_THREADS");
    cap_cpus("OMP_THREAD_LIMIT");
    const char *untuned_path = setting("REDTUNE_UNTUNED");
    untuned = untuned_path ? rt_untuned_open(untuned_path) : NULL;
    rt_error error;
    load(setting("REDTUNE_RESULTS"), &error);
    errno = host_errno;
}

const rt_resources *rt_local_resources(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (atomic_load_explicit(&epoch, memory_order_acquire) == NOT_STARTED)
        pthread_once(&once, start);
    return &resources;
}

/* Needs the lock. */
static rt_choice choose(const rt_problem *problem, rt_config *config)
{
    rt_choice choice = rt_choose(loaded, problem, &resources);
    rt_config_resolve(&choice.config, problem, resources.isa, config);
    config->threads = (int)rt_min(config->threads, resources.usable_cpus);
    return choice;
}

__attribute__((noinline)) static rt_config look_up_afresh(const rt_problem *problem)
{
    rt_local_resources();
    int host_errno = errno;
    pthread_rwlock_rdlock(&lock);
    rt_config config;
    bool tuned = choose(problem, &config).source == REDTUNE_SOURCE_TUNED;
    if (untuned && !tuned && rt_shape_elements(&problem->shape) > 0)
        rt_untuned_record(untuned, problem);
    rt_memo_keep(&memo, atomic_load(&epoch), problem, &config);
    pthread_rwlock_unlock(&lock);
    errno = host_errno;
    return config;
}

rt_config rt_lookup(const rt_problem *problem)
{
    uint64_t now = atomic_load_explicit(&epoch, memory_order_acquire);
    if (now == DEFAULTS_ONLY)
        return rt_default_config(problem, &resources);
    rt_config config;
    if (now != NOT_STARTED && rt_memo_find(&memo, now, problem, &config))
        return config;
    return look_up_afresh(problem);
}

redtune_status redtune_load_results(const char *path)
{
    rt_local_resources();
    rt_error error;
    return load(path, &error) ? REDTUNE_OK : rt_report(&error);
}

static bool name_problem(const char *op, redtune_array x, rt_problem *problem, rt_error *error)
{
    *problem = (rt_problem){.dtype = x.dtype, .shape = {x.outer, x.length, x.inner}};
    if ((unsigned)x.dtype >= RT_DTYPE_COUNT)
        return rt_fail(error, RT_ERROR_INVALID, "unknown dtype %d", (int)x.dtype);
    if ((double)x.outer * (double)x.length * (double)x.inner > (double)RT_MAX_ELEMENTS)
        return rt_fail(error, RT_ERROR_INVALID, "the shape has more than 2^48 elements");
    return rt_op_parse(op ? op : "", &problem->op, error);
}

/* Needs the lock. */
static void give_reason(const rt_problem *problem, const rt_choice *chosen, const rt_config *config,
                        redtune_choice *choice)
{
    FILE *text = fmemopen(choice->reason, sizeof choice->reason - 1, "w");
    if (!text)
        return;
    char shape[RT_SHAPE_TEXT_SIZE];
    if (chosen->from)
        fprintf(text, "%s %s",
                chosen->source == REDTUNE_SOURCE_TUNED ? "tuned for" : "borrowed from",
                rt_shape_format(&chosen->from->problem.shape, shape));
    else
        fputs(loaded ? "no result for this shape, and none near it that is safe to borrow"
                     : "no results are loaded",
              text);
    if (config->threads < chosen->config.threads)
        fprintf(text, "; its %d threads are cut to the %d allowed", chosen->config.threads,
                config->threads);
    if (chosen->from && rt_rounding_bound(problem, config) > RT_DEFAULT_TOLERANCE)
        fputs("; its chunk may err by more than the default tolerance", text);
    if (load_failure.kind)
        fprintf(text, "; refused %s", load_failure.message);
    rt_error failure;
    if (untuned && !rt_untuned_check(untuned, &failure))
        fprintf(text, "; %s", failure.message);
    fclose(text);
    rt_make_printable(choice->reason);
}

redtune_status redtune_explain(const char *op, redtune_array x, redtune_choice *choice)
{
    rt_problem problem;
    rt_error error = {RT_ERROR_INVALID, "choice is NULL"};
    if (!choice || !name_problem(op, x, &problem, &error))
        return rt_report(&error);
    rt_local_resources();
    pthread_rwlock_rdlock(&lock);
    rt_config config;
    rt_choice chosen = choose(&problem, &config);
    rt_shape from = chosen.from ? chosen.from->problem.shape : (rt_shape){0};
    *choice = (redtune_choice){
        .source = chosen.source,
        .config = {config.chunk, config.threads, config.variant->name},
        .outer = from.outer,
        .length = from.length,
        .inner = from.inner,
    };
    give_reason(&problem, &chosen, &config, choice);
    pthread_rwlock_unlock(&lock);
    return REDTUNE_OK;
}
