/* /v1/hardware and /v1/machines */
#include "store/machines.h"
#include "server/render.h"
#include "server/routes.h"
#include "store/listing.h"

void rt_get_hardware(rt_exchange *x)
{
    if (!rt_reading(x))
        return;
    const rt_known_machine *local = &x->api->local;
    rt_json_object(&x->out, NULL);
    rt_json_string(&x->out, "machine", local->fingerprint);
    rt_render_validators(&x->out, &local->validators);
    rt_render_hardware(&x->out, rt_machine_local());
    rt_render_bandwidth(&x->out, x->db, local->fingerprint);
    rt_json_end_object(&x->out);
}

static void render_summary(rt_exchange *x, const rt_known_machine *machine)
{
    rt_result_filter its = {.selection.machine = machine->fingerprint};
    rt_render_standing(&x->out, x->api, machine->fingerprint, &machine->validators);
    rt_render_validators(&x->out, &machine->validators);
    rt_json_int(&x->out, "results", rt_results_count(x->db, &its));
}

static void render_listed(rt_exchange *x, const rt_known_machine *machine)
{
    rt_json_object(&x->out, NULL);
    render_summary(x, machine);
    rt_json_end_object(&x->out);
}

void rt_get_machines(rt_exchange *x)
{
    rt_page page = rt_query_page(x);
    if (!rt_reading(x))
        return;
    const rt_known_machine *local = &x->api->local;
    rt_json_object(&x->out, NULL);
    rt_render_page(&x->out, page, 1 + rt_machines_count(x->db, local->fingerprint));
    rt_json_array(&x->out, "machines");
    if (page.offset == 0) {
        render_listed(x, local);
        page.limit--;
    } else {
        page.offset--;
    }
    rt_cursor rows = rt_machines_list(x->db, local->fingerprint, page);
    for (char fingerprint[RT_FINGERPRINT_SIZE]; rt_machines_next(&rows, fingerprint);) {
        const rt_known_machine *machine = rt_find_machine(x, NULL, fingerprint);
        if (machine)
            render_listed(x, machine);
    }
    rt_json_end_array(&x->out);
    rt_json_end_object(&x->out);
}

void rt_get_machine(rt_exchange *x)
{
    const rt_known_machine *machine = rt_find_machine(x, NULL, x->argument);
    if (!rt_reading(x))
        return;
    rt_json_object(&x->out, NULL);
    render_summary(x, machine);
    rt_render_machine_facts(&x->out, x->api, x->db, machine);
    rt_json_end_object(&x->out);
}
