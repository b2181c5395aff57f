#include "server/plan.h"

#include <stdlib.h>
#include <string.h>

/* Largest first, so that dealing them out in turn balances the shards. */
static int by_problem(const rt_planned *a, const rt_planned *b)
{
    const rt_subject *s = &a->subject, *t = &b->subject;
    const int orders[] = {
        RT_ORDER(rt_subject_bytes(t), rt_subject_bytes(s)),
        strcmp(s->op, t->op),
        RT_ORDER(s->dtype, t->dtype),
        RT_ORDER(s->shape.outer, t->shape.outer),
        RT_ORDER(s->shape.length, t->shape.length),
        RT_ORDER(a->config.chunk, b->config.chunk),
        RT_ORDER(a->config.threads, b->config.threads),
        strcmp(a->config.variant, b->config.variant),
    };
    for (size_t i = 0; i < RT_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static int by_index(const void *a, const void *b)
{
    return RT_ORDER(((const rt_planned *)a)->index, ((const rt_planned *)b)->index);
}

static int by_problem_then_index(const void *a, const void *b)
{
    int order = by_problem(a, b);
    return order ? order : by_index(a, b);
}

static bool parse_shard(const char *text, unsigned long *index, unsigned long *count)
{
    char *end;
    if (strlen(text) >= RT_WORD_SIZE || text[strspn(text, "0123456789/")])
        return false;
    *index = strtoul(text, &end, 10);
    *count = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    return !*end && *index >= 1 && *index <= *count;
}

void rt_plan_take_shard(rt_exchange *x, rt_plan *plan)
{
    const char *text = rt_member_string(x->body, "shard", NULL);
    unsigned long shard = 1, shards = 1;
    if (text && !parse_shard(text, &shard, &shards)) {
        rt_refuse(x, RT_ERROR_INVALID, "shard", "bad shard '%.32s'; write I/N with I from 1 to N",
                  text);
        return;
    }
    if (text)
        snprintf(plan->run.shard, sizeof plan->run.shard, "%lu/%lu", shard, shards);
    qsort(plan->problems, plan->count, sizeof *plan->problems, by_problem_then_index);
    size_t kept = 0, distinct = 0;
    rt_planned previous = {0};
    for (size_t i = 0; i < plan->count; i++) {
        bool repeats = i && by_problem(&previous, &plan->problems[i]) == 0;
        previous = plan->problems[i];
        if (!repeats && distinct++ % shards == shard - 1)
            plan->problems[kept++] = previous;
    }
    plan->count = kept;
    qsort(plan->problems, plan->count, sizeof *plan->problems, by_index);
    if (!kept)
        RT_SET_TEXT(plan->run.message, "this shard has no problems");
}
