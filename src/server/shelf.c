#include "server/shelf.h"

#include <stdlib.h>

typedef struct lender {
    const rt_known_machine *machine;
    rt_index *index;
    struct lender *next;
} lender;

struct rt_shelf {
    atomic_int holders;
    rt_op op;
    redtune_dtype dtype;
    rt_shelved *rows; /* sorted by shape, once sealed */
    size_t count, capacity;
    lender *lenders;
};

rt_shelf *rt_shelf_new(rt_op op, redtune_dtype dtype)
{
    rt_shelf *shelf = malloc(sizeof *shelf);
    if (shelf)
        *shelf = (rt_shelf){.holders = 1, .op = op, .dtype = dtype};
    return shelf;
}

rt_shelf *rt_shelf_hold(rt_shelf *shelf)
{
    shelf->holders++;
    return shelf;
}

void rt_shelf_release(rt_shelf *shelf)
{
    if (!shelf || --shelf->holders > 0)
        return;
    for (lender *each = shelf->lenders, *next; each; each = next) {
        next = each->next;
        rt_index_free(each->index);
        free(each);
    }
    free(shelf->rows);
    free(shelf);
}

void rt_shelf_add(rt_shelf *shelf, rt_api *api, rt_db *db, const rt_result_record *result)
{
    if (shelf->count == shelf->capacity) {
        size_t capacity = rt_max(4, shelf->capacity + shelf->capacity / 2);
        rt_shelved *rows = reallocarray(shelf->rows, capacity, sizeof *rows);
        if (!rows) {
            rt_db_fail(db, &(rt_error){RT_ERROR_MEMORY, "out of memory"});
            return;
        }
        shelf->rows = rows;
        shelf->capacity = capacity;
    }
    rt_shelved *row = &shelf->rows[shelf->count];
    *row = (rt_shelved){.shape = result->subject.shape,
                        .machine = rt_service_machine(api, db, result->machine),
                        .id = result->id,
                        .config = result->config,
                        .time_ns = result->time_ns,
                        .speedup = result->speedup,
                        .speedup_low = result->speedup_low,
                        .speedup_high = result->speedup_high,
                        .error = result->error,
                        .gbps = result->gbps,
                        .share = result->share,
                        .noisy = result->noisy};
    RT_SET_TEXT(row->created_at, result->created_at);
    shelf->count += row->machine != NULL;
}

size_t rt_shelf_size(const rt_shelf *shelf)
{
    return shelf->count;
}

static int compare_shapes(const rt_shape *a, const rt_shape *b)
{
    if (a->outer != b->outer)
        return RT_ORDER(a->outer, b->outer);
    return a->length != b->length ? RT_ORDER(a->length, b->length) : RT_ORDER(a->inner, b->inner);
}

static int by_shape(const void *left, const void *right)
{
    const rt_shelved *a = left, *b = right;
    int order = compare_shapes(&a->shape, &b->shape);
    return order ? order : RT_ORDER(a->id, b->id);
}

const rt_index *rt_shelf_index(const rt_shelf *shelf, const rt_known_machine *machine)
{
    for (const lender *each = shelf->lenders; each; each = each->next)
        if (each->machine == machine)
            return each->index;
    return NULL;
}

/* Indexes the rows of the machine that row `first` is the first of. */
static bool add_lender(rt_shelf *shelf, size_t first, rt_tuned *scratch)
{
    const rt_known_machine *machine = shelf->rows[first].machine;
    size_t count = 0;
    for (const rt_shelved *row = shelf->rows + first; row < shelf->rows + shelf->count; row++)
        if (row->machine == machine)
            scratch[count++] = (rt_tuned){
                {shelf->op, shelf->dtype, row->shape}, row->config, row->time_ns, row->id};
    lender *added = malloc(sizeof *added);
    if (!added)
        return false;
    *added = (lender){machine, rt_index_build(scratch, count), shelf->lenders};
    shelf->lenders = added;
    return added->index != NULL;
}

bool rt_shelf_seal(rt_shelf *shelf)
{
    if (shelf->count == 0)
        return true;
    qsort(shelf->rows, shelf->count, sizeof *shelf->rows, by_shape);
    if (shelf->op == RT_OP_COUNT)
        return true;
    rt_tuned *scratch = calloc(shelf->count, sizeof *scratch);
    bool ok = scratch != NULL;
    for (size_t i = 0; ok && i < shelf->count; i++)
        if (!rt_shelf_index(shelf, shelf->rows[i].machine))
            ok = add_lender(shelf, i, scratch);
    free(scratch);
    return ok;
}

const rt_shelved *rt_shelf_find(const rt_shelf *shelf, const rt_shape *shape, size_t *count)
{
    size_t begin = 0, end = shelf->count;
    while (begin < end) {
        size_t middle = begin + (end - begin) / 2;
        if (compare_shapes(&shelf->rows[middle].shape, shape) < 0)
            begin = middle + 1;
        else
            end = middle;
    }
    while (end < shelf->count && compare_shapes(&shelf->rows[end].shape, shape) == 0)
        end++;
    *count = end - begin;
    return *count ? &shelf->rows[begin] : NULL;
}
