/* GET /v1/trials.csv and /v1/trials.t4.json */
#include "runtime/problem.h"
#include "server/json/utf8.h"
#include "server/options.h"
#include "server/render.h"
#include "server/routes.h"
#include "server/stream.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct trials_stream trials_stream;

typedef struct {
    const char *content_type, *filename, *opening, *closing;
    void (*add)(trials_stream *self, const rt_trial_record *trial);
} trials_format;

struct trials_stream {
    rt_stream stream;
    const trials_format *format;
    rt_selector selector;
    bool has_begun;
    rt_run_record run;
    rt_problem_record problem;
};

/* CSV */

static void add_real_cell(rt_text *out, double value)
{
    if (isfinite(value))
        rt_text_add_real(out, value);
    rt_text_add(out, ",");
}

static void add_int_cell(rt_text *out, int64_t value)
{
    rt_text_add_int(out, value);
    rt_text_add(out, ",");
}

static void add_word_cell(rt_text *out, const char *word)
{
    rt_text_add(out, word);
    rt_text_add(out, ",");
}

/* A spreadsheet may split the line at semicolons and ignore our quotes, so a formula could start
 * after one as well. Controls and broken UTF-8 become spaces. */
static void add_prose(rt_text *out, const char *text)
{
    rt_text_add(out, "\"");
    for (bool may_start = true; *text;) {
        unsigned char byte = (unsigned char)*text;
        size_t length = byte < 0x80 ? byte >= 0x20 && byte != 0x7f
                                    : rt_utf8_length((const unsigned char *)text);
        if (may_start && strchr("=+-@", byte))
            rt_text_add(out, "'");
        if (byte == '"')
            rt_text_add(out, "\"");
        rt_text_add_bytes(out, length ? text : " ", rt_max(length, 1));
        may_start = byte == ';' || (may_start && (!length || byte == ' ' || byte == '"'));
        text += rt_max(length, 1);
    }
    rt_text_add(out, "\"");
}

static void add_csv_row(trials_stream *self, const rt_trial_record *trial)
{
    rt_text *out = &self->stream.out.text;
    const rt_problem_record *problem = &self->problem;
    const rt_conditions *conditions = &self->run.options.conditions;
    add_word_cell(out, problem->machine);
    add_int_cell(out, problem->run);
    add_word_cell(out, self->run.kind);
    add_int_cell(out, problem->position);
    add_word_cell(out, problem->subject.op);
    add_word_cell(out, rt_dtypes[problem->subject.dtype].name);
    char shape[RT_SHAPE_TEXT_SIZE];
    add_word_cell(out, rt_shape_format(&problem->subject.shape, shape));
    add_int_cell(out, (int64_t)rt_subject_bytes(&problem->subject));
    add_real_cell(out, conditions->tolerance);
    add_word_cell(out, rt_conditions_cache(conditions));
    add_int_cell(out, conditions->max_threads);
    add_int_cell(out, (int64_t)trial->config.chunk);
    add_int_cell(out, trial->config.threads);
    add_word_cell(out, trial->config.variant);
    add_int_cell(out, trial->is_default);
    add_word_cell(out, trial->verdict);
    add_real_cell(out, trial->time_ns);
    add_real_cell(out, trial->error);
    int64_t samples = trial->samples_ns[0] && trial->samples_ns[1] != ']';
    for (const char *at = trial->samples_ns; *at; at++)
        samples += *at == ',';
    add_int_cell(out, samples);
    add_word_cell(out, problem->finished_at);
    add_prose(out, trial->reason);
    rt_text_add(out, "\n");
}

static const trials_format csv = {
    RT_CSV_TYPE, "trials.csv",
    "machine,run,kind,problem,op,dtype,shape,bytes,tolerance,cache,max_threads,chunk,threads,"
    "variant,is_default,verdict,time_ns,error,samples,finished_at,reason\n",
    "", add_csv_row};

/* T4 */

/* Dividing the stored digits, and not their rounded value, keeps them few. */
static double milliseconds(double ns)
{
    return round(ns * 1e4) / 1e10;
}

static void add_measurement(rt_json *out, const char *name, double value, const char *unit)
{
    if (!isfinite(value))
        return;
    rt_json_object(out, NULL);
    rt_json_string(out, "name", name);
    rt_json_real(out, "value", value);
    rt_json_string(out, "unit", unit);
    rt_json_end_object(out);
}

static const char *invalidity(const char *verdict)
{
    return strcmp(verdict, "inaccurate") == 0 ? "correctness"
           : strcmp(verdict, "failed") == 0   ? "runtime"
           : strcmp(verdict, "skipped") == 0  ? "constraints"
                                              : "correct";
}

static void add_t4_result(trials_stream *self, const rt_trial_record *trial)
{
    rt_json *out = &self->stream.out;
    rt_json_object(out, NULL);
    rt_json_string(out, "timestamp", self->problem.finished_at);
    rt_json_object(out, "configuration");
    rt_json_string(out, "machine", self->problem.machine);
    rt_json_int(out, "run", self->problem.run);
    rt_render_subject(out, &self->problem.subject);
    rt_json_int(out, "chunk", (int64_t)trial->config.chunk);
    rt_json_int(out, "threads", trial->config.threads);
    rt_json_string(out, "variant", trial->config.variant);
    rt_json_end_object(out);
    rt_json_raw(out, "objectives", "[\"time\"]");
    rt_json_object(out, "times");
    rt_json_array(out, "runtimes");
    const char *at = trial->samples_ns;
    for (double ns; rt_next_number(&at, &ns);)
        rt_json_real(out, NULL, milliseconds(ns));
    rt_json_end_array(out);
    rt_json_end_object(out);
    const char *verdict = invalidity(trial->verdict);
    rt_json_string(out, "invalidity", verdict);
    rt_json_int(out, "correctness", strcmp(verdict, "correct") == 0);
    rt_json_array(out, "measurements");
    add_measurement(out, "time", milliseconds(trial->time_ns), "ms");
    add_measurement(out, "error", trial->error, "epsilon");
    rt_json_end_array(out);
    rt_json_end_object(out);
}

static const trials_format t4 = {"application/json", "trials.t4.json",
                                 "{\"schema_version\":\"1.0.0\",\"metadata\":{\"timeunit\":"
                                 "\"milliseconds\",\"tool\":\"" PACKAGE_STRING "\"},\"results\":[",
                                 "]}\n", add_t4_result};

/* Both */

static bool refill(rt_stream *stream, rt_error *error)
{
    trials_stream *self = (trials_stream *)stream;
    rt_db *db = rt_store_read(stream->api->store, error);
    if (!db)
        return false;
    if (!self->has_begun)
        rt_text_add(&stream->out.text, self->format->opening);
    self->has_begun = true;
    rt_selection selection = rt_selector_view(&self->selector);
    rt_cursor problems = rt_problems_tried(db, &selection, &self->problem);
    while (!rt_batch_is_full(stream) && !stream->ended) {
        stream->ended = !rt_problems_next(&problems, &self->problem);
        if (stream->ended)
            break;
        if (self->run.id != self->problem.run)
            rt_run_get(db, self->problem.run, &self->run);
        rt_cursor rows = rt_trials_list(db, self->problem.id, RT_ALL_ROWS);
        for (rt_trial_record trial; rt_trials_next(&rows, &trial);)
            self->format->add(self, &trial);
    }
    if (stream->ended)
        rt_text_add(&stream->out.text, self->format->closing);
    return rt_db_end(db, error);
}

static void export_trials(rt_exchange *x, const trials_format *format)
{
    trials_stream export = {{.refill = refill}, format, .selector = rt_query_selector(x, "all")};
    rt_respond_with_stream(x, &export.stream, sizeof export, format->content_type,
                           format->filename);
}

void rt_get_trials_csv(rt_exchange *x)
{
    export_trials(x, &csv);
}

void rt_get_trials_t4(rt_exchange *x)
{
    export_trials(x, &t4);
}
