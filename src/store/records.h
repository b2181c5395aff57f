/* What the tables' records share. In a record, NULL is an empty text, a NaN, or a chunk of 0. */
#ifndef RT_STORE_RECORDS_H
#define RT_STORE_RECORDS_H

#include "kernels/ops.h"
#include "runtime/config.h"
#include "store/store.h"

#include <string.h>

enum { RT_WORD_SIZE = 16, RT_TIME_SIZE = 32, RT_MESSAGE_SIZE = 512 };

/* A problem under the name that it is stored by, which may be a plug-in's. */
typedef struct {
    char op[RT_NAME_SIZE];
    redtune_dtype dtype;
    rt_shape shape;
} rt_subject;

static inline size_t rt_subject_bytes(const rt_subject *subject)
{
    return rt_shape_elements(&subject->shape) * rt_dtypes[subject->dtype].size;
}

/* Results under different conditions are kept apart. */
typedef struct {
    double tolerance;
    bool cold;
    int max_threads;
} rt_conditions;

static inline bool rt_conditions_equal(const rt_conditions *a, const rt_conditions *b)
{
    return a->tolerance == b->tolerance && a->cold == b->cold && a->max_threads == b->max_threads;
}

static inline const char *rt_conditions_cache(const rt_conditions *conditions)
{
    return conditions->cold ? "cold" : "warm";
}

static inline bool rt_same_config(const rt_named_config *a, const rt_named_config *b)
{
    return a->chunk == b->chunk && a->threads == b->threads && strcmp(a->variant, b->variant) == 0;
}

/* A field that is NULL or 0 matches everything. */
typedef struct {
    const char *machine, *op;
    const redtune_dtype *dtype;
    const rt_shape *shape;
    int64_t run;
} rt_selection;

/* UTC, that many seconds from now, as the tables hold it: 2026-01-31T12:00:00.000Z. Returns text.
 */
const char *rt_time_format(double from_now, char text[RT_TIME_SIZE]);

/* Copies as much as fits. */
void rt_copy_text(char *to, size_t size, const char *from);
#define RT_SET_TEXT(array, text) rt_copy_text(array, sizeof(array), text)

#endif
