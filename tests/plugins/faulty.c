/* A plug-in for the tests. It sums rightly, but for the fault that each chunk stands for. Macros
 * spoil its declaration. */
#include <redtune_plugin.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef NAME
#define NAME "faulty"
#endif
#ifndef DECLARED_VERSION
#define DECLARED_VERSION REDTUNE_PLUGIN_VERSION
#endif
#ifndef OP
#define OP "sum"
#endif
#ifndef DEFAULT_CHUNK
#define DEFAULT_CHUNK SLOW
#endif

enum {
    SLOW = 1,
    FAST,
    CRASHES,
    EXITS,
    ANSWERS_WRONGLY,
    ANSWERS_NOTHING,
    REFUSES,
    WRITES_ITS_INPUT,
    LOSES_DIGITS,
    SKIPS_LATE_ROWS,
    HANGS,
};

__attribute__((constructor)) static void on_load(void)
{
    puts("a plug-in's chatter");
#ifdef CRASH_ON_LOAD
    raise(SIGSEGV);
#endif
}

static float sum_row(const float *x, size_t length, size_t chunk)
{
    volatile double total = 0;
    for (int pass = 0; pass < (chunk == SLOW ? 8 : 1); pass++) {
        total = 0;
        for (size_t i = 0; i < length; i++)
            total = chunk == LOSES_DIGITS ? (float)(total + x[i]) : total + x[i];
    }
    return (float)(chunk == ANSWERS_WRONGLY ? 2 * total : total);
}

static const char *run(const redtune_plugin_call *call, const redtune_config *config)
{
    if (getenv("OMP_THREAD_LIMIT"))
        return "its threads would be cut";
    if (config->chunk == CRASHES)
        raise(SIGSEGV);
    if (config->chunk == EXITS)
        _exit(3);
    if (config->chunk == REFUSES)
        return "not \033[1mtoday";
    if (config->chunk == WRITES_ITS_INPUT)
        *(volatile float *)call->x.data = 0;
    while (config->chunk == HANGS)
        pause();
    size_t rows = config->chunk == ANSWERS_NOTHING ? 0 : call->x.outer;
    if (config->chunk == SKIPS_LATE_ROWS && rows > 4096)
        rows = 4096;
    for (size_t row = 0; row < rows; row++)
        ((float *)call->out)[row] = sum_row((const float *)call->x.data + row * call->x.length,
                                            call->x.length, config->chunk);
    return NULL;
}

const redtune_plugin redtune_plugin_info = {
    .version = DECLARED_VERSION,
    .name = NAME,
    .op = OP,
    .dtype = REDTUNE_F32,
    .default_config = {.chunk = DEFAULT_CHUNK, .threads = 1},
    .chunks = (const size_t[]){SLOW, FAST, CRASHES, EXITS, ANSWERS_WRONGLY, ANSWERS_NOTHING,
                               REFUSES, WRITES_ITS_INPUT, LOSES_DIGITS, SKIPS_LATE_ROWS, HANGS, 0},
    .run = run,
};
