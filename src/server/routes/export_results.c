/* GET /v1/results.csv. Rows come in the order of their machines and problems, whatever the order
 * they were stored in, so equal results make equal files. */
#include "runtime/problem.h"
#include "server/options.h"
#include "server/routes.h"
#include "server/stream.h"
#include "store/machines.h"

#include <string.h>

typedef struct {
    rt_stream stream;
    rt_selector selector; /* its machine is the one being written */
    rt_conditions conditions;
    bool every_machine, has_any_head, has_head;
    rt_subject last;
    char plugin[RT_NAME_SIZE], plugin_hash[RT_PLUGIN_HASH_SIZE]; /* of the last PLUGIN_ row */
} results_stream;

static void add_head(results_stream *self, const rt_known_machine *machine)
{
    char text[RT_RESULTS_HEAD_SIZE];
    rt_text *out = &self->stream.out.text;
    rt_text_add_bytes(out, text, rt_results_format_head(&machine->validators, text));
    rt_conditions plain = rt_plain_conditions();
    if (!rt_conditions_equal(&self->conditions, &plain))
        rt_text_printf(out, "Validator,CONDITIONS,%s\n",
                       rt_conditions_format(&self->conditions, text));
    self->has_any_head = self->has_head = true;
    self->plugin[0] = '\0';
}

static void add_row(results_stream *self, const rt_result_record *result)
{
    const rt_subject *subject = &result->subject;
    rt_text *out = &self->stream.out.text;
    char text[RT_RESULTS_ROW_SIZE];
    /* A section holds one build of each plug-in. */
    if (!self->has_head || (strcmp(self->plugin, subject->op) == 0 &&
                            strcmp(self->plugin_hash, result->plugin_hash) != 0))
        add_head(self, self->selector.machine);
    if (result->plugin_hash[0] && strcmp(self->plugin, subject->op) != 0) {
        rt_text_add_bytes(out, text,
                          rt_results_format_plugin(subject->op, result->plugin_hash, text));
        RT_SET_TEXT(self->plugin, subject->op);
        RT_SET_TEXT(self->plugin_hash, result->plugin_hash);
    }
    rt_result_row row = {.problem = {RT_OP_COUNT, subject->dtype, subject->shape},
                         .config = result->config,
                         .time_ns = result->time_ns};
    RT_SET_TEXT(row.kernel, subject->op);
    rt_text_add_bytes(out, text, rt_results_format_row(&row, text));
}

/* Returns false if the batch filled up first. */
static bool add_rows(results_stream *self, rt_db *db)
{
    rt_selection selection = rt_selector_view(&self->selector);
    rt_cursor rows = rt_results_exported(db, &selection, &self->conditions, &self->last);
    for (rt_result_record result; rt_results_next(&rows, &result);) {
        if (!rt_service_plugin_differs(self->stream.api, &result))
            add_row(self, &result);
        self->last = result.subject;
        if (rt_batch_is_full(&self->stream))
            return false;
    }
    return true;
}

static bool next_machine(results_stream *self, rt_db *db)
{
    const rt_known_machine *machine = self->selector.machine;
    char fingerprint[RT_FINGERPRINT_SIZE];
    if (!self->every_machine ||
        !rt_machine_after(db, machine ? machine->fingerprint : "", fingerprint))
        return false;
    self->selector.machine = rt_service_machine(self->stream.api, db, fingerprint);
    self->has_head = false;
    self->last = (rt_subject){0};
    return self->selector.machine != NULL;
}

static bool refill(rt_stream *stream, rt_error *error)
{
    results_stream *self = (results_stream *)stream;
    rt_db *db = rt_store_read(stream->api->store, error);
    if (!db)
        return false;
    while (!stream->ended && (!self->selector.machine || add_rows(self, db)))
        stream->ended = !next_machine(self, db);
    /* With no rows it is still a results file. */
    if (stream->ended && !self->has_any_head)
        add_head(self, self->every_machine ? &stream->api->local : self->selector.machine);
    return rt_db_end(db, error);
}

void rt_get_results_csv(rt_exchange *x)
{
    results_stream export = {{.refill = refill}, .conditions = rt_plain_conditions()};
    export.selector = rt_query_selector(x, rt_query_text(x, "run") ? "all" : "local");
    export.every_machine = !export.selector.machine;
    rt_run_record run;
    if (export.selector.run && rt_reading(x) && rt_run_get(x->db, export.selector.run, &run))
        export.conditions = run.options.conditions;
    rt_query_conditions(x, export.selector.machine, &export.conditions);
    rt_respond_with_stream(x, &export.stream, sizeof export, RT_CSV_TYPE, "results.csv");
}
