#include "server/exchange.h"

#include <stdarg.h>

bool rt_refuse_with(rt_exchange *x, const char *field, const rt_error *error)
{
    if (!rt_refused(x)) {
        x->error = *error;
        RT_SET_TEXT(x->field, field ? field : "");
    }
    return false;
}

bool rt_refuse(rt_exchange *x, rt_error_kind kind, const char *field, const char *format, ...)
{
    rt_error error = {.kind = kind};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    return rt_refuse_with(x, field, &error);
}

rt_db *rt_reading(rt_exchange *x)
{
    if (rt_refused(x))
        return NULL;
    if (!x->db)
        x->db = rt_store_read(x->api->store, &x->error);
    return x->db;
}

rt_db *rt_writing(rt_exchange *x)
{
    if (rt_conclude(x))
        x->db = rt_store_write(x->api->store, &x->error);
    return x->db;
}

bool rt_conclude(rt_exchange *x)
{
    if (x->db) {
        /* A fault of the database outranks a refusal, which it may well have caused. */
        if (!rt_db_ok(x->db))
            x->field[0] = '\0';
        else if (rt_refused(x))
            rt_db_fail(x->db, &x->error);
        rt_db_end(x->db, &x->error);
        x->db = NULL;
    }
    return !rt_refused(x);
}
