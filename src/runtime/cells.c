#include "runtime/cells.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

void rt_cells_open(rt_cells *cells, FILE *file)
{
    cells->file = file;
    cells->line = 0;
    csv_init(&cells->parser, CSV_STRICT | CSV_STRICT_FINI);
}

void rt_cells_close(rt_cells *cells)
{
    csv_free(&cells->parser);
}

/* Fills cells->raw, and sets *last if the file ends with it. */
static bool read_line(rt_cells *cells, bool *last, rt_error *error)
{
    size_t length = 0;
    int c;
    cells->line++;
    while ((c = getc_unlocked(cells->file)) != EOF && c != '\n' && c != '\r') {
        if (c == '\0')
            return rt_fail(error, RT_ERROR_BAD_FILE,
                           "binary data or UTF-16; save the file as CSV in UTF-8");
        if (length == RT_MAX_LINE)
            return rt_fail(error, RT_ERROR_BAD_FILE, "longer than %d bytes", RT_MAX_LINE);
        cells->raw[length++] = (char)c;
    }
    cells->raw[length] = '\0';
    if (c == '\r' && (c = getc_unlocked(cells->file)) != '\n')
        ungetc(c, cells->file);
    *last = c == EOF;
    if (*last && ferror(cells->file))
        return rt_fail(error, RT_ERROR_IO, "%s", strerror(errno));
    return true;
}

/* Byte-order marks and no-break or zero-width spaces become spaces, to be trimmed like others. */
static void blank_invisibles(char *line)
{
    static const char *const invisibles[] = {"\xef\xbb\xbf", "\xc2\xa0", "\xe2\x80\xaf",
                                             "\xe2\x80\x8b", "\x1a"};
    char *to = line;
    for (const char *from = line; *from; to++) {
        size_t length = 0;
        for (size_t i = 0; (*from < ' ' || *from > '~') && i < RT_COUNT(invisibles); i++)
            if (strncmp(from, invisibles[i], strlen(invisibles[i])) == 0)
                length = strlen(invisibles[i]);
        *to = (char)(length ? ' ' : *from);
        from += rt_max(1, length);
    }
    *to = '\0';
}

/* The first one outside quotes. Tabs beside a comma or semicolon are only padding. */
static char find_delimiter(const char *line)
{
    bool quoted = false;
    for (; *line; line++) {
        quoted ^= *line == '"';
        if (!quoted && strchr(",;\t", *line)) {
            char next = line[strspn(line, " \t")];
            return (char)(next == ',' || next == ';' ? next : '\t');
        }
    }
    return ',';
}

static int is_padding(unsigned char c)
{
    return c == ' ' || c == '\t';
}

static int is_space(unsigned char c)
{
    return c == ' ';
}

static void keep_cell(void *data, size_t length, void *context)
{
    rt_cells *cells = context;
    const char *text = data;
    for (; length && is_padding(*text); length--)
        text++;
    while (length && is_padding(text[length - 1]))
        length--;
    if (length && cells->seen < RT_MAX_CELLS) {
        char *kept = memcpy(cells->kept + cells->used, text, length);
        kept[length] = '\0';
        cells->used += length + 1;
        cells->text[cells->seen] = kept;
    }
    cells->seen += length || cells->seen;
    if (length)
        cells->count = cells->seen;
}

static bool split(rt_cells *cells, const char *line, rt_error *error)
{
    struct csv_parser *parser = &cells->parser;
    size_t length = strlen(line);
    cells->delimiter = find_delimiter(line);
    csv_set_delim(parser, cells->delimiter);
    csv_set_space_func(parser, cells->delimiter == '\t' ? is_space : is_padding);
    if (csv_parse(parser, line, length, keep_cell, NULL, cells) == length &&
        csv_fini(parser, keep_cell, NULL, cells) == 0)
        return true;
    if (csv_error(parser) == CSV_ENOMEM)
        return rt_fail(error, RT_ERROR_MEMORY, "out of memory");
    return rt_fail(error, RT_ERROR_BAD_FILE, "a quote is misplaced or not closed");
}

bool rt_cells_next(rt_cells *cells, rt_error *error)
{
    for (bool last = false;;) {
        cells->count = cells->seen = cells->used = 0;
        for (size_t i = 0; i < RT_MAX_CELLS; i++)
            cells->text[i] = "";
        if (last)
            return true;
        if (!read_line(cells, &last, error))
            return false;
        blank_invisibles(cells->raw);
        const char *line = cells->raw + strspn(cells->raw, " \t");
        if (*line != '#' && !split(cells, line, error))
            return false;
        if (cells->count && *cells->text[0] != '#')
            return true;
    }
}

/* The length of a whole number whose thousands are grouped by `mark`; 0 if text starts with none.
 */
static size_t grouped_length(const char *text, char mark)
{
    size_t lead = strspn(text, DIGITS), length = lead;
    while (text[length] == mark && strspn(text + length + 1, DIGITS) == 3)
        length += 4;
    return *text != '0' && lead >= 1 && lead <= 3 && length > lead ? length : 0;
}

/* The mark that groups the thousands, or 0. A lone point or comma is taken as the decimal mark. */
static char grouping_mark(const char *text)
{
    for (const char *mark = ",. '"; *mark; mark++) {
        size_t length = grouped_length(text, *mark);
        bool decimals = text[length] != *mark && (text[length] == '.' || text[length] == ',');
        bool lone = strchr(",.", *mark) && strchr(text, *mark) == strrchr(text, *mark);
        if (length && (decimals || (!text[length] && !lone)))
            return *mark;
    }
    return 0;
}

bool rt_cells_number(const rt_cells *cells, size_t position, double *number, rt_error *error)
{
    const char *text = cells->text[position];
    char plain[64], mark = grouping_mark(text), *end;
    if (!mark && cells->delimiter != ';' && *text && grouped_length(text, ',') == strlen(text))
        return rt_fail(error, RT_ERROR_BAD_FILE,
                       "the comma in '%s' may mark thousands or decimals; use a decimal point",
                       text);
    size_t used = 0;
    for (const char *at = text; *at && used < sizeof plain - 1; at++)
        if (*at != mark)
            plain[used++] = (char)(*at == ',' ? '.' : *at);
    plain[used] = '\0';
    *number = strtod(plain, &end);
    if (!used || *end || strlen(text) >= sizeof plain || plain[strspn(plain, DIGITS ".eE+-")])
        return rt_fail(error, RT_ERROR_BAD_FILE, "'%.64s' is not a number", text);
    return true;
}
