/* POST /v1/import */
#include "runtime/load.h"
#include "server/options.h"
#include "server/routes.h"
#include "server/routes/intake.h"

typedef struct {
    rt_db *db;
    rt_intake intake;
    rt_result_record result; /* what the rows of a section have in common */
    bool is_local;           /* the section is */
} importer;

static bool on_machine(void *context, const rt_validators *validators, rt_error *error)
{
    importer *self = context;
    const char *fingerprint = rt_intake_machine(&self->intake, self->db, validators, NULL, error);
    self->is_local = rt_validators_diff(validators, rt_local_validators(), NULL) == 0;
    if (fingerprint)
        RT_SET_TEXT(self->result.machine, fingerprint);
    return fingerprint != NULL;
}

static bool on_row(void *context, const rt_result_row *row, rt_error *error)
{
    importer *self = context;
    rt_result_record result = self->result;
    if (self->is_local && !rt_check_local_row(row, error))
        return false;
    if (row->conditions[0] && !rt_conditions_parse(row->conditions, &result.conditions, error))
        return false;
    RT_SET_TEXT(result.subject.op, row->kernel);
    result.subject.dtype = row->problem.dtype;
    result.subject.shape = row->problem.shape;
    result.config = row->config;
    RT_SET_TEXT(result.plugin_hash, row->plugin_hash);
    result.time_ns = row->time_ns;
    return rt_intake_result(&self->intake, self->db, &result, error);
}

void rt_post_import(rt_exchange *x)
{
    importer self = {.db = rt_writing(x), .result = rt_result_blank()};
    if (!self.db)
        return;
    RT_SET_TEXT(self.result.kind, "import");
    self.result.conditions = rt_plain_conditions();
    rt_time_format(0, self.result.created_at);
    const rt_request *request = x->request;
    rt_error error;
    if (rt_results_read_text(request->body_size ? request->body : "", request->body_size,
                             &(rt_results_visitor){on_machine, on_row, &self}, &error))
        rt_intake_conclude(&self.intake, x);
    else
        rt_refuse_with(x, NULL, &error);
}
