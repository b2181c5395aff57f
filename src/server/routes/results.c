/* /v1/results and /v1/compare */
#include "base/ascii.h"
#include "server/options.h"
#include "server/render.h"
#include "server/routes.h"
#include "store/listing.h"

#include <inttypes.h>
#include <string.h>

enum { SEARCH_SIZE = 256 };

static void read_words(rt_exchange *x, char text[SEARCH_SIZE], rt_result_filter *filter)
{
    const char *search = rt_query_text(x, "search");
    if (!search)
        return;
    rt_copy_text(text, SEARCH_SIZE, search);
    for (char *at = text; *at; at++)
        *at = rt_ascii_lower(*at);
    char *rest = text;
    for (size_t i = 0; i < RT_MAX_SEARCH_WORDS; i++)
        filter->words[i] = strtok_r(rest, " ", &rest);
    if (strlen(search) >= SEARCH_SIZE || strtok_r(rest, " ", &rest))
        rt_refuse(x, RT_ERROR_INVALID, "search", "search is past the limit of %d words or %d bytes",
                  RT_MAX_SEARCH_WORDS, SEARCH_SIZE - 1);
}

static void render_list(rt_exchange *x, rt_result_filter *filter)
{
    static const char *const directions[] = {"asc", "desc", NULL};
    int order = rt_query_choice(x, "sort", rt_result_orders, 0);
    bool descending = rt_query_choice(x, "order", directions, order == 0), sample = false;
    rt_query_bool(x, "sample", &sample);
    rt_page page = rt_query_page(x);
    if (!rt_reading(x))
        return;
    int64_t total = rt_results_count(x->db, filter);
    /* A sample's size varies, and one cut off at the limit would lack one end of the order. */
    if (sample && total > page.limit)
        filter->one_in = (total + total / 8) / page.limit + 1;
    rt_json_object(&x->out, NULL);
    rt_render_page(&x->out, page, total);
    rt_json_array(&x->out, "results");
    if (page.offset < total) {
        rt_cursor rows = rt_results_list(x->db, filter, order, descending, page);
        rt_result_record result;
        for (int64_t id; rt_ids_next(&rows, &id, 1) && rt_result_get(x->db, id, &result);)
            rt_render_result(&x->out, NULL, x->api, &result);
    }
    rt_json_end_array(&x->out);
    rt_json_end_object(&x->out);
}

void rt_get_results(rt_exchange *x)
{
    rt_selector selector = rt_query_selector(x, "all");
    rt_result_filter filter = {.selection = rt_selector_view(&selector),
                               .local = x->api->local.fingerprint};
    rt_conditions conditions = rt_plain_conditions();
    rt_query_conditions(x, selector.machine, &conditions);
    if (rt_query_text(x, "tolerance"))
        filter.tolerance = &conditions.tolerance;
    if (rt_query_text(x, "cache"))
        filter.cache = rt_conditions_cache(&conditions);
    if (rt_query_text(x, "max_threads"))
        filter.max_threads = &conditions.max_threads;
    bool stale, noisy;
    if (rt_query_bool(x, "stale", &stale))
        filter.stale = &stale;
    if (rt_query_bool(x, "noisy", &noisy))
        filter.noisy = &noisy;
    rt_query_bool(x, "history", &filter.history);
    char words[SEARCH_SIZE];
    read_words(x, words, &filter);
    render_list(x, &filter);
}

void rt_get_result(rt_exchange *x)
{
    int64_t id = rt_path_id(x, "result");
    rt_result_record result;
    if (rt_reading(x) && rt_result_get(x->db, id, &result))
        rt_render_result(&x->out, NULL, x->api, &result);
    else
        rt_refuse(x, RT_ERROR_NOT_FOUND, NULL, "there is no result %" PRId64, id);
}

void rt_get_comparison(rt_exchange *x)
{
    const char *name = rt_query_text(x, "machine"), *other_name = rt_query_text(x, "other");
    if (!other_name) {
        rt_refuse(x, RT_ERROR_INVALID, "other", "parameter 'other' is missing");
        return;
    }
    const rt_known_machine *machine = rt_find_machine(x, "machine", name ? name : "local");
    const rt_known_machine *other = rt_find_machine(x, "other", other_name);
    rt_page page = rt_query_page(x);
    if (!rt_reading(x))
        return;
    rt_json *out = &x->out;
    rt_json_object(out, NULL);
    rt_render_page(out, page, rt_pairs_count(x->db, machine->fingerprint, other->fingerprint));
    rt_render_differences(out, &machine->validators, &other->validators);
    rt_json_array(out, "problems");
    rt_cursor rows = rt_pairs_list(x->db, machine->fingerprint, other->fingerprint, page);
    rt_result_record a, b;
    for (int64_t ids[2]; rt_ids_next(&rows, ids, 2) && rt_result_get(x->db, ids[0], &a) &&
                         rt_result_get(x->db, ids[1], &b);) {
        rt_json_object(out, NULL);
        rt_json_bool(out, "same_config", rt_same_config(&a.config, &b.config));
        rt_render_result(out, "result", x->api, &a);
        rt_render_result(out, "other", x->api, &b);
        rt_json_end_object(out);
    }
    rt_json_end_array(out);
    rt_json_end_object(out);
}
