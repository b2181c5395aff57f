#include "base/ascii.h"
#include "base/printable.h"
#include "runtime/cells.h"
#include "runtime/problem.h"
#include "runtime/results_file.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLUGINS = 256 };

typedef struct {
    char kernel[RT_NAME_SIZE], hash[RT_PLUGIN_HASH_SIZE];
} plugin;

typedef struct {
    const rt_results_visitor *visitor;
    rt_error *error;
    rt_cells cells;
    enum { BEFORE_ANY, IN_HEAD, IN_ROWS } place;
    bool has_format;
    rt_validators validators;
    char conditions[RT_CONDITIONS_SIZE];
    size_t plugin_count;
    plugin plugins[MAX_PLUGINS];
    /* A line that is no row of ours passes as a title if the start of a file follows it. */
    size_t stray_line;
    char stray[48];
} reader;

#define bad(in, ...) rt_fail((in)->error, RT_ERROR_BAD_FILE, __VA_ARGS__)

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

/* Copies length bytes in lower case, if they fit. */
static bool copy_lower(char *to, size_t size, const char *from, size_t length)
{
    if (length >= size)
        return false;
    for (size_t i = 0; i < length; i++)
        to[i] = rt_ascii_lower(from[i]);
    to[length] = '\0';
    return true;
}

static bool refuse_stray(reader *in)
{
    in->cells.line = in->stray_line;
    return bad(in, "'%s' starts neither a Validator row nor a row like sum_f32,1x4096x1%s",
               in->stray, in->visitor->machine ? ",chunk256_threads1_avx2,0.0002" : "");
}

static bool end_head(reader *in)
{
    in->place = IN_ROWS;
    if (!in->visitor->machine)
        return true;
    if (!in->has_format)
        return bad(in, "the validators above lack Validator,FORMAT," RT_RESULTS_FORMAT);
    if (in->validators.count == 0)
        return bad(in, "no validator above names a machine");
    return in->visitor->machine(in->visitor->context, &in->validators, in->error);
}

static bool begin_section(reader *in)
{
    if (in->place == IN_HEAD && !end_head(in))
        return false;
    in->place = IN_HEAD;
    in->has_format = false;
    in->conditions[0] = '\0';
    in->validators.count = in->plugin_count = in->stray_line = 0;
    return true;
}

static plugin *find_plugin(reader *in, const char *kernel)
{
    for (size_t i = in->plugin_count; i-- > 0;)
        if (strcmp(in->plugins[i].kernel, kernel) == 0)
            return &in->plugins[i];
    return NULL;
}

static bool take_plugin(reader *in, const char *name, const char *hash)
{
    plugin read;
    if (starts_with(hash, RT_PLUGIN_HASH_PREFIX))
        hash += strlen(RT_PLUGIN_HASH_PREFIX);
    if (!copy_lower(read.kernel, sizeof read.kernel, name, strlen(name)) ||
        !rt_name_is_valid(read.kernel))
        return bad(in, "bad plug-in name '%.64s'", name);
    if (!*hash || !copy_lower(read.hash, sizeof read.hash, hash, strlen(hash)) ||
        read.hash[strspn(read.hash, "abcdefghijklmnopqrstuvwxyz0123456789")])
        return bad(in, "bad hash '%.80s' for plug-in %s", hash, read.kernel);
    plugin *slot = find_plugin(in, read.kernel);
    if (!slot && in->plugin_count == MAX_PLUGINS)
        return bad(in, "more than %d plug-ins for one machine", MAX_PLUGINS);
    *(slot ? slot : &in->plugins[in->plugin_count++]) = read;
    return true;
}

static bool take_validator(reader *in)
{
    const char *key = in->cells.text[1], *value = in->cells.text[2];
    if (in->cells.count != 3)
        return bad(in, "a validator has 3 cells (Validator, name, value), not %zu",
                   in->cells.count);
    bool is_format = rt_ascii_same(key, "FORMAT");
    bool is_plugin = starts_with(key, RT_PLUGIN_KEY_PREFIX);
    bool is_conditions = rt_ascii_same(key, "CONDITIONS");
    bool begins = in->place == BEFORE_ANY ||
                  (in->place == IN_ROWS && !is_plugin && !is_conditions) ||
                  (is_format && in->has_format);
    if (begins && !begin_section(in))
        return false;
    if (in->stray_line)
        return refuse_stray(in);
    if (is_plugin)
        return take_plugin(in, key + strlen(RT_PLUGIN_KEY_PREFIX), value);
    if (is_conditions)
        return copy_lower(in->conditions, sizeof in->conditions, value, strlen(value)) ||
               bad(in, "CONDITIONS is longer than %d characters", RT_CONDITIONS_SIZE - 1);
    if (!is_format)
        return rt_validators_add(&in->validators, key, value, in->error);
    in->has_format = true;
    return rt_ascii_same(value, RT_RESULTS_FORMAT) ||
           bad(in, "FORMAT is '%.32s', and this release reads " RT_RESULTS_FORMAT, value);
}

static bool parse_problem(reader *in, rt_result_row *row)
{
    const char *name = in->cells.text[0], *last = strrchr(name, '_');
    if (!last || !copy_lower(row->kernel, sizeof row->kernel, name, last - name) ||
        !rt_name_is_valid(row->kernel))
        return bad(in, "bad op and dtype '%.64s'; write them like var_mean_f32", name);
    if (!rt_dtype_parse(last + 1, &row->problem.dtype, in->error))
        return false;
    if (!rt_op_parse(row->kernel, &row->problem.op, in->error)) {
        const plugin *known = find_plugin(in, row->kernel);
        if (!known && in->visitor->machine)
            return false;
        row->problem.op = RT_OP_COUNT;
        if (known)
            memcpy(row->plugin_hash, known->hash, sizeof row->plugin_hash);
    }
    return rt_shape_parse(in->cells.text[1], &row->problem.shape, in->error);
}

static bool parse_outcome(reader *in, rt_result_row *row)
{
    double milliseconds;
    if (!rt_config_parse(in->cells.text[2], &row->config, in->error) ||
        !rt_cells_number(&in->cells, 3, &milliseconds, in->error))
        return false;
    row->time_ns = milliseconds * 1e6;
    return (milliseconds >= 1e-9 && milliseconds <= 1e12) ||
           bad(in, "time '%s' is not from 1e-9 to 1e12 milliseconds", in->cells.text[3]);
}

static bool take_row(reader *in)
{
    bool wants_results = in->visitor->machine;
    size_t count = in->cells.count;
    if (in->place == BEFORE_ANY && wants_results)
        return bad(in, "%s",
                   count == 2 ? "this is a list of untuned problems, not of results"
                              : "a result stands above the Validator rows");
    if (in->place != BEFORE_ANY && in->stray_line)
        return refuse_stray(in);
    if (in->place != IN_ROWS && !end_head(in))
        return false;
    in->stray_line = 0;
    if (wants_results && count != 4)
        return bad(in, "a result has 4 cells (op_dtype, shape, config, milliseconds), not %zu",
                   count);
    if (count != 2 && count != 4)
        return bad(in, "a problem has 2 cells (op_dtype, shape), not %zu", count);
    rt_result_row row = {0};
    memcpy(row.conditions, in->conditions, sizeof row.conditions);
    return parse_problem(in, &row) && (!wants_results || parse_outcome(in, &row)) &&
           in->visitor->row(in->visitor->context, &row, in->error);
}

/* One sign is enough, so that a row with a typing error is refused and not taken for a title. */
static bool resembles_row(const rt_cells *cells)
{
    const char *last = strrchr(cells->text[0], '_'), *shape = cells->text[1];
    for (int i = 0; last && i < RT_DTYPE_COUNT; i++)
        if (rt_ascii_same(last + 1, rt_dtypes[i].name))
            return true;
    size_t digits = strspn(shape, "0123456789");
    return (digits && (rt_ascii_lower(shape[digits]) == 'x' || (last && !shape[digits]))) ||
           (starts_with(cells->text[2], "chunk") && isdigit((unsigned char)cells->text[2][5]));
}

static bool take_line(reader *in)
{
    if (rt_ascii_same(in->cells.text[0], "Validator"))
        return take_validator(in);
    if (resembles_row(&in->cells))
        return take_row(in);
    bool names_columns = rt_ascii_same(in->cells.text[1], "shape");
    if (!names_columns && !in->stray_line) {
        in->stray_line = in->cells.line;
        snprintf(in->stray, sizeof in->stray, "%s", in->cells.text[0]);
    }
    return true;
}

static bool take_lines(reader *in)
{
    do {
        if (!rt_cells_next(&in->cells, in->error) || (in->cells.count && !take_line(in)))
            return false;
    } while (in->cells.count);
    if (in->stray_line)
        return refuse_stray(in);
    if (in->place == BEFORE_ANY && in->visitor->machine)
        return bad(in, "the file has no Validator rows and no results");
    return in->place != IN_HEAD || end_head(in);
}

/* Also makes it safe to print: it may quote the file, in any encoding. */
static void add_line_number(rt_error *error, size_t line)
{
    rt_error cause = *error;
    for (char *at = rt_make_printable(cause.message); *at; at++)
        if ((unsigned char)*at > '~')
            *at = '?';
    rt_error_set(error, cause.kind == RT_ERROR_INVALID ? RT_ERROR_BAD_FILE : cause.kind,
                 "line %zu: %s", line, cause.message);
}

bool rt_results_read(FILE *file, const rt_results_visitor *visitor, rt_error *error)
{
    /* The host program's locale may have a decimal comma, or other pairs of letters. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    reader *in = calloc(1, sizeof *in);
    bool ok = plain && in;
    if (ok) {
        locale_t host = uselocale(plain);
        in->visitor = visitor;
        in->error = error;
        rt_cells_open(&in->cells, file);
        ok = take_lines(in);
        if (!ok && !ferror(file))
            add_line_number(error, in->cells.line);
        rt_cells_close(&in->cells);
        uselocale(host);
    } else {
        rt_error_set(error, RT_ERROR_MEMORY, "out of memory");
    }
    if (plain)
        freelocale(plain);
    free(in);
    return ok;
}

static bool read_and_close(FILE *file, const rt_results_visitor *visitor, rt_error *error)
{
    if (!file)
        return rt_fail(error, RT_ERROR_IO, "%s", strerror(errno));
    bool ok = rt_results_read(file, visitor, error);
    fclose(file);
    return ok;
}

bool rt_results_read_text(const char *text, size_t size, const rt_results_visitor *visitor,
                          rt_error *error)
{
    return read_and_close(fmemopen((void *)(size ? text : ""), size, "r"), visitor, error);
}

bool rt_results_read_path(const char *path, const rt_results_visitor *visitor, rt_error *error)
{
    rt_error cause;
    return read_and_close(fopen(path, "re"), visitor, &cause) ||
           rt_fail(error, cause.kind, "%.200s: %s", path, cause.message);
}
