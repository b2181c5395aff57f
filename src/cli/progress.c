#include "cli/progress.h"

#include "cli/words.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 16 };

rt_progress_view rt_progress_start(const cJSON *run, bool is_quiet)
{
    const cJSON *progress = rt_item_of(run, "progress");
    const char *terminal = getenv("TERM");
    rt_progress_view view = {
        .is_quiet = is_quiet,
        .has_bar = !is_quiet && isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb")),
        .total = rt_count_of(progress, "total"),
    };
    rt_words eta = rt_duration_words(rt_number_of(progress, "eta_seconds"));
    if (!is_quiet && view.total > 0)
        fprintf(stderr, "Run %zu: %s to %s%s%s\n", rt_count_of(run, "id"),
                rt_count_words(view.total, "problem").text,
                rt_text_is(run, "kind", "bench") ? "time" : "tune", *eta.text ? ", about " : "",
                eta.text);
    return view;
}

static rt_words activity(const cJSON *run)
{
    const cJSON *progress = rt_item_of(run, "progress"), *current = rt_item_of(progress, "current");
    if (rt_text_is(run, "state", "queued"))
        return rt_words_of("queued");
    if (rt_text_is(progress, "phase", "waiting"))
        return rt_words_of("waiting for another tuner");
    if (!current)
        return (rt_words){""};
    return rt_words_of("%s  %s", rt_problem_words(current).text, rt_text_of(progress, "phase"));
}

static void draw_bar(const rt_progress_view *view, const cJSON *run)
{
    const cJSON *progress = rt_item_of(run, "progress");
    double fraction = fmin(fmax(rt_number_of(progress, "fraction"), 0), 1);
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '.', BAR_WIDTH);
    memset(bar, '#', (size_t)(fraction * BAR_WIDTH));
    rt_words eta = rt_duration_words(rt_number_of(progress, "eta_seconds"));
    rt_words line = rt_words_of("[%s] %3.0f%%  %zu/%zu  ETA %s  %s", bar, floor(100 * fraction),
                                rt_count_of(progress, "done"), view->total,
                                *eta.text ? eta.text : "?", activity(run).text);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col > 1 ? window.ws_col - 1 : 79, line.text);
}

void rt_progress_update(rt_progress_view *view, const cJSON *run)
{
    if (view->has_bar) {
        draw_bar(view, run);
    } else if (!view->is_quiet && !view->said_waiting &&
               rt_text_is(rt_item_of(run, "progress"), "phase", "waiting")) {
        fputs("Waiting for another tuner on this machine to finish\n", stderr);
        view->said_waiting = true;
    }
}

void rt_progress_problem(const rt_progress_view *view, const cJSON *problem)
{
    if (view->is_quiet || view->has_bar)
        return;
    const cJSON *result = rt_item_of(problem, "result");
    fprintf(stderr, "[%zu/%zu] %s: %s\n", rt_count_of(problem, "index") + 1, view->total,
            rt_problem_words(problem).text,
            result ? rt_time_words(rt_number_of(result, "time_ns")).text : "failed");
}

void rt_progress_clear(const rt_progress_view *view)
{
    if (view->has_bar)
        fputs("\r\033[K", stderr);
}
