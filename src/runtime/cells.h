/* Cuts a file into lines and cells, however an editor or a spreadsheet has saved it: any line end,
 * byte-order marks, quotes, padding, and commas, semicolons or tabs. Each line is judged alone,
 * because files saved in different ways may have been joined. */
#ifndef RT_RUNTIME_CELLS_H
#define RT_RUNTIME_CELLS_H

#include "base/error.h"

#include <csv.h>
#include <stdio.h>

enum { RT_MAX_CELLS = 5, RT_MAX_LINE = 32768 };

typedef struct {
    size_t line;                    /* from 1 */
    size_t count;                   /* without the empty cells at either end; 0 at the file's end */
    const char *text[RT_MAX_CELLS]; /* the first cells, trimmed; "" past count */
    char delimiter;

    FILE *file;
    struct csv_parser parser;
    size_t seen, used;
    char raw[RT_MAX_LINE + 1], kept[RT_MAX_LINE + RT_MAX_CELLS];
} rt_cells;

void rt_cells_open(rt_cells *cells, FILE *file);
void rt_cells_close(rt_cells *cells);

/* Moves to the next line that is neither empty nor a # comment. */
bool rt_cells_next(rt_cells *cells, rt_error *error);

/* Reads a number with a decimal point or comma and perhaps grouped thousands, in the C locale. */
bool rt_cells_number(const rt_cells *cells, size_t position, double *number, rt_error *error);

#endif
