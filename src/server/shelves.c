#include "server/shelves.h"

#include "base/clock.h"
#include "runtime/problem.h"
#include "server/options.h"

#include <stdlib.h>

enum {
    RECHECK_NS = 500000,
    MAX_FOLLOWED = 64,    /* after more new results than this, every shelf is dropped unseen */
    FIRST_DEMAND = 32,    /* requests that make a first shelf worth its memory */
    ROWS_A_REQUEST = 20,  /* shelving this many rows costs about one answer from the database */
    MAX_SHELVED = 250000, /* rows on all shelves, at about 400 bytes each */
};

typedef struct {
    rt_shelf *shelf;
    int64_t changed_at; /* a shelf made when the newest result was older than this is out of date */
    size_t misses;      /* since the last attempt to build it */
    size_t last_size;
} slot;

struct rt_shelves {
    rt_api *api;
    atomic_bool is_closing;

    pthread_mutex_t mutex; /* guards all below */
    slot slots[RT_OP_COUNT][RT_DTYPE_COUNT];
    size_t rows;
    int64_t newest, checked_ns;
    pthread_t builder;
    bool has_builder, is_building;
    rt_op wanted_op;
    redtune_dtype wanted_dtype;
};

rt_shelves *rt_shelves_new(rt_api *api)
{
    rt_shelves *shelves = calloc(1, sizeof *shelves);
    if (shelves) {
        shelves->api = api;
        pthread_mutex_init(&shelves->mutex, NULL);
    }
    return shelves;
}

static void drop(rt_shelves *shelves, slot *place, int64_t changed_at)
{
    if (place->shelf)
        shelves->rows -= rt_shelf_size(place->shelf);
    rt_shelf_release(place->shelf);
    place->shelf = NULL;
    place->changed_at = changed_at;
}

static void drop_all(rt_shelves *shelves, int64_t changed_at)
{
    for (int op = 0; op < RT_OP_COUNT; op++)
        for (int dtype = 0; dtype < RT_DTYPE_COUNT; dtype++)
            drop(shelves, &shelves->slots[op][dtype], changed_at);
}

void rt_shelves_free(rt_shelves *shelves)
{
    if (!shelves)
        return;
    shelves->is_closing = true;
    if (shelves->has_builder)
        pthread_join(shelves->builder, NULL);
    drop_all(shelves, 0);
    pthread_mutex_destroy(&shelves->mutex);
    free(shelves);
}

void rt_shelves_recheck(rt_shelves *shelves)
{
    pthread_mutex_lock(&shelves->mutex);
    shelves->checked_ns = 0;
    pthread_mutex_unlock(&shelves->mutex);
}

/* Drops the shelves that new results have outdated. False if the database cannot say. */
static bool catch_up(rt_shelves *shelves)
{
    rt_error ignored;
    rt_db *db = rt_store_read(shelves->api->store, &ignored);
    if (!db)
        return false;
    int64_t newest = rt_results_newest(db);
    if (newest < shelves->newest || newest - shelves->newest > MAX_FOLLOWED) {
        drop_all(shelves, newest);
    } else if (newest > shelves->newest) {
        rt_cursor rows = rt_results_since(db, shelves->newest);
        rt_op op;
        for (rt_result_record row; rt_results_next(&rows, &row);)
            if (row.is_current && rt_op_parse(row.subject.op, &op, &ignored))
                drop(shelves, &shelves->slots[op][row.subject.dtype], row.id);
    }
    if (!rt_db_end(db, &ignored))
        return false;
    shelves->newest = newest;
    return true;
}

/* Returns whether it read them all. */
static bool fill(rt_shelves *shelves, rt_shelf *shelf, size_t room, int64_t *newest)
{
    rt_error ignored;
    rt_db *db = rt_store_read(shelves->api->store, &ignored);
    if (!db)
        return false;
    *newest = rt_results_newest(db);
    rt_subject subject = {.dtype = shelves->wanted_dtype};
    RT_SET_TEXT(subject.op, rt_ops[shelves->wanted_op].name);
    rt_conditions plain = rt_plain_conditions();
    rt_cursor rows = rt_results_of_subject(db, &subject, &plain, true);
    bool fits = true;
    for (rt_result_record row; fits && rt_results_next(&rows, &row);) {
        rt_shelf_add(shelf, shelves->api, db, &row);
        fits = rt_shelf_size(shelf) <= room && !shelves->is_closing;
    }
    return rt_db_end(db, &ignored) && fits;
}

static void *build(void *context)
{
    rt_shelves *shelves = context;
    pthread_mutex_lock(&shelves->mutex);
    size_t room = MAX_SHELVED - shelves->rows;
    pthread_mutex_unlock(&shelves->mutex);

    int64_t newest = 0;
    rt_shelf *shelf = rt_shelf_new(shelves->wanted_op, shelves->wanted_dtype);
    bool whole = shelf && fill(shelves, shelf, room, &newest) && rt_shelf_seal(shelf);

    pthread_mutex_lock(&shelves->mutex);
    slot *place = &shelves->slots[shelves->wanted_op][shelves->wanted_dtype];
    place->misses = 0;
    place->last_size = whole ? rt_shelf_size(shelf) : (size_t)MAX_SHELVED * 10;
    if (whole && newest >= place->changed_at) {
        place->shelf = rt_shelf_hold(shelf);
        shelves->rows += rt_shelf_size(shelf);
    }
    shelves->is_building = false;
    pthread_mutex_unlock(&shelves->mutex);
    rt_shelf_release(shelf);
    return NULL;
}

static void start_building(rt_shelves *shelves, rt_op op, redtune_dtype dtype)
{
    if (shelves->has_builder)
        pthread_join(shelves->builder, NULL);
    shelves->wanted_op = op;
    shelves->wanted_dtype = dtype;
    shelves->has_builder = shelves->is_building =
        pthread_create(&shelves->builder, NULL, build, shelves) == 0;
}

rt_shelf *rt_shelves_take(rt_shelves *shelves, rt_op op, redtune_dtype dtype)
{
    slot *place = &shelves->slots[op][dtype];
    pthread_mutex_lock(&shelves->mutex);
    int64_t now = rt_now_ns();
    bool is_checked = now - shelves->checked_ns < RECHECK_NS;
    if (place->shelf && !is_checked && catch_up(shelves)) {
        shelves->checked_ns = now;
        is_checked = true;
    }
    rt_shelf *shelf = place->shelf && is_checked ? rt_shelf_hold(place->shelf) : NULL;
    /* A shelf is built only after its absence has cost as much, so churn at most doubles the work.
     */
    if (!place->shelf && ++place->misses >= FIRST_DEMAND + place->last_size / ROWS_A_REQUEST &&
        !shelves->is_building && catch_up(shelves))
        start_building(shelves, op, dtype);
    pthread_mutex_unlock(&shelves->mutex);
    return shelf;
}
