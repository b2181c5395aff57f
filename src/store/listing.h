/* Lists of results for people: filtered, sorted and paged. They yield ids, so that sorting moves
 * no whole rows. */
#ifndef RT_STORE_LISTING_H
#define RT_STORE_LISTING_H

#include "store/records.h"

enum { RT_MAX_SEARCH_WORDS = 8 };

/* A field that is NULL or 0 matches everything. */
typedef struct {
    rt_selection selection;
    const double *tolerance;
    const char *cache;
    const int *max_threads;
    const char *words[RT_MAX_SEARCH_WORDS]; /* each must be part of op, dtype, shape or variant */
    const bool *noisy, *stale;
    const char *local; /* the machine that stale refers to */
    bool history;      /* not only current results */
    int64_t one_in;    /* a fixed pseudo-random sample of about that share */
} rt_result_filter;

/* What a list can be sorted by, ending in NULL. */
extern const char *const rt_result_orders[];

int64_t rt_results_count(rt_db *db, const rt_result_filter *filter);

/* order is a position in rt_result_orders. NULLs come last, and ties by id. */
rt_cursor rt_results_list(rt_db *db, const rt_result_filter *filter, int order, bool descending,
                          rt_page page);

/* Pairs of current results for the same problem and conditions. */
int64_t rt_pairs_count(rt_db *db, const char *machine, const char *other);
rt_cursor rt_pairs_list(rt_db *db, const char *machine, const char *other, rt_page page);

/* Reads one id from a list of results, or two from a list of pairs. */
bool rt_ids_next(rt_cursor *rows, int64_t *ids, size_t count);

#endif
