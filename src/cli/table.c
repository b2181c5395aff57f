#include "cli/table.h"

#include "cli/must.h"

#include <stdarg.h>
#include <string.h>
#include <unistd.h>

enum { GAP = 2, TEXT_WIDTH = 80 };

static void set_bold(bool bold)
{
    const char *terminal = getenv("TERM");
    if (isatty(STDOUT_FILENO) && !getenv("NO_COLOR") && terminal && strcmp(terminal, "dumb") != 0)
        fputs(bold ? "\033[1m" : "\033[m", stdout);
}

void rt_cell(rt_table *table, const char *format, ...)
{
    if (table->count == table->capacity) {
        table->capacity = rt_max(64, 2 * table->capacity);
        table->cells = rt_must(reallocarray(table->cells, table->capacity, sizeof *table->cells));
    }
    char *text;
    va_list arguments;
    va_start(arguments, format);
    table->cells[table->count++] = rt_must(vasprintf(&text, format, arguments) < 0 ? NULL : text);
    va_end(arguments);
}

void rt_table_columns(rt_table *table, const char *headings)
{
    do {
        size_t length = strcspn(headings, "|");
        rt_cell(table, "%.*s", (int)length, headings);
        table->columns++;
        headings += length;
    } while (*headings++);
}

/* In characters, of UTF-8. */
static size_t width_of(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += ((unsigned char)*text & 0xc0) != 0x80;
    return width;
}

static bool is_right_aligned(const rt_table *table, size_t column)
{
    return table->cells[column][0] == '>';
}

static const char *text_at(const rt_table *table, size_t index)
{
    return table->cells[index] + (index < table->columns && is_right_aligned(table, index));
}

/* Padding waits for the next text, so that no line ends in blanks. Returns whether it had any. */
static bool print_row(const rt_table *table, size_t first, const size_t *widths)
{
    size_t padding = (size_t)table->indent;
    bool printed = false;
    for (size_t column = 0; column < table->columns && first + column < table->count; column++) {
        if (widths[column] == 0)
            continue;
        const char *text = text_at(table, first + column);
        size_t slack = widths[column] - width_of(text);
        size_t before = is_right_aligned(table, column) ? slack : 0;
        padding += before;
        if (*text) {
            printf("%*s%s", (int)padding, "", text);
            padding = 0;
            printed = true;
        }
        padding += slack - before + GAP;
    }
    return printed;
}

void rt_table_print(rt_table *table)
{
    size_t *widths = rt_must(calloc(table->columns, sizeof *widths));
    for (size_t i = table->count; i-- > 0;) { /* headings last: they count only above something */
        size_t *width = &widths[i % table->columns];
        if (i >= table->columns || *width > 0)
            *width = rt_max(*width, width_of(text_at(table, i)));
    }
    for (size_t first = 0; first < table->count; first += table->columns) {
        if (first == 0)
            set_bold(true);
        bool printed = print_row(table, first, widths);
        if (first == 0)
            set_bold(false);
        if (printed)
            putchar('\n');
    }
    while (table->count > 0)
        free(table->cells[--table->count]);
    free(table->cells);
    free(widths);
    *table = (rt_table){0};
}

void rt_print_wrapped(int indent, const char *text)
{
    for (int column = indent; *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > TEXT_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
}

void rt_print_heading(const char *format, ...)
{
    set_bold(true);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    set_bold(false);
    putchar('\n');
}
