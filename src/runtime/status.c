#include "runtime/status.h"

static _Thread_local rt_error last_error;

redtune_status rt_report(const rt_error *error)
{
    last_error = *error;
    switch (error->kind) {
    case RT_ERROR_MEMORY:
        return REDTUNE_OUT_OF_MEMORY;
    case RT_ERROR_IO:
    case RT_ERROR_NOT_FOUND:
        return REDTUNE_IO_ERROR;
    case RT_ERROR_BAD_FILE:
    case RT_ERROR_TOO_LARGE:
        return REDTUNE_BAD_FILE;
    case RT_ERROR_CONFLICT:
        return REDTUNE_VALIDATOR_MISMATCH;
    default:
        return REDTUNE_INVALID_ARGUMENT;
    }
}

const char *redtune_last_error(void)
{
    return last_error.message;
}

const char *redtune_version(void)
{
    return PACKAGE_VERSION;
}
