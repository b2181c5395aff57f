/* Aligned tables and wrapped text on stdout. */
#ifndef RT_CLI_TABLE_H
#define RT_CLI_TABLE_H

#include "base/util.h"

#include <stdbool.h>

/* All zeros is an empty table. Give the columns, then the cells row by row. */
typedef struct {
    char **cells; /* the first row holds the headings */
    size_t count, capacity, columns;
    int indent;
} rt_table;

/* Adds the columns that '|' separates. A heading that starts with '>' is of a right-aligned column.
 * If all headings are empty, none is printed. */
void rt_table_columns(rt_table *table, const char *headings);

void rt_cell(rt_table *table, const char *format, ...) RT_PRINTF(2, 3);

/* Prints it, without the columns whose cells are all empty, and empties it. */
void rt_table_print(rt_table *table);

/* Prints text and a newline in 80 columns. The cursor is at `indent`, as further lines will be. */
void rt_print_wrapped(int indent, const char *text);

/* A line in bold, on a terminal. */
void rt_print_heading(const char *format, ...) RT_PRINTF(1, 2);

#endif
