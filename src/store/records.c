#include "store/sql.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

const char *rt_time_format(double from_now, char text[RT_TIME_SIZE])
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000 + llround(from_now * 1000);
    if (ms < 0)
        ms = 0;
    time_t seconds = (time_t)(ms / 1000);
    struct tm utc;
    size_t used = strftime(text, RT_TIME_SIZE, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &utc));
    snprintf(text + used, RT_TIME_SIZE - used, ".%03dZ", (int)(ms % 1000));
    return text;
}

void rt_copy_text(char *to, size_t size, const char *from)
{
    size_t length = strnlen(from, size - 1);
    memcpy(to, from, length);
    to[length] = '\0';
}

void rt_take_subject(rt_cursor *row, rt_subject *subject)
{
    TAKE_TEXT(row, subject->op);
    subject->dtype = rt_take_dtype(row);
    subject->shape = rt_take_shape(row);
}

redtune_dtype rt_take_dtype(rt_cursor *row)
{
    redtune_dtype dtype = REDTUNE_F32;
    rt_error error;
    const char *name = rt_take_text(row);
    if (!rt_dtype_parse(name, &dtype, &error))
        rt_db_damaged(row->db, "a row has an unknown dtype");
    return dtype;
}

rt_shape rt_take_shape(rt_cursor *row)
{
    rt_shape shape;
    shape.outer = (size_t)rt_take_int(row);
    shape.length = (size_t)rt_take_int(row);
    shape.inner = (size_t)rt_take_int(row);
    return shape;
}

void rt_take_config(rt_cursor *row, rt_named_config *config)
{
    config->chunk = (size_t)rt_take_int(row);
    config->threads = (int)rt_take_int(row);
    TAKE_TEXT(row, config->variant);
}

void rt_take_conditions(rt_cursor *row, rt_conditions *conditions)
{
    conditions->tolerance = rt_take_real(row);
    conditions->cold = strcmp(rt_take_text(row), "cold") == 0;
    conditions->max_threads = (int)rt_take_int(row);
}

void rt_sql_select(rt_sql *sql, const rt_selection *selection)
{
    if (selection->machine)
        ADD(sql, " AND machine = ?", TEXT(selection->machine));
    if (selection->op)
        ADD(sql, " AND op = ?", TEXT(selection->op));
    if (selection->dtype)
        ADD(sql, " AND dtype = ?", TEXT(rt_dtypes[*selection->dtype].name));
    if (selection->shape)
        ADD(sql, " AND (" SHAPE_COLUMNS ") = (?, ?, ?)", SHAPE(*selection->shape));
    if (selection->run)
        ADD(sql, " AND run = ?", INT(selection->run));
}
