#include "tune/search.h"

#include "tune/race.h"
#include "tune/stats.h"

#include <math.h>
#include <string.h>

/* A grid this small is timed whole, if that is cheap. */
enum { SMALL_GRID = 64 };

/* The share of the time that is kept for the confirmation. */
#define CONFIRMATION 0.3

/* Shares of the search's time. */
#define MOST_FOR_WHOLE_GRID 0.1
#define MOST_FOR_ONE_SAMPLE 0.15
#define LAST_ENTRY 0.6

/* A variant this much slower than the leader is not explored. */
#define HOPELESS 1.3

static double duration(const rt_race *race)
{
    return race->deadline - race->start;
}

static double octaves(double a, double b)
{
    return fabs(log2(a / b));
}

static bool is_waiting(const rt_race *race, size_t trial)
{
    return race->runners[trial].state == RT_RUNNER_WAITING &&
           rt_trial_is_open(&race->contest->trials[trial]);
}

/* The admitted trial of this variant that is nearest in chunk and threads. */
static size_t nearest(const rt_race *race, rt_named_config wanted)
{
    size_t best = RT_NO_TRIAL;
    double least = INFINITY;
    for (size_t i = 0; i < race->contest->count; i++) {
        const rt_trial *trial = &race->contest->trials[i];
        bool admitted = is_waiting(race, i) || race->runners[i].state != RT_RUNNER_WAITING;
        if (!admitted || rt_trial_is_rejected(trial) || !rt_same_variant(&trial->config, &wanted))
            continue;
        double distance = octaves((double)trial->config.chunk, (double)wanted.chunk) +
                          4 * octaves(trial->config.threads, wanted.threads);
        if (distance < least) {
            least = distance;
            best = i;
        }
    }
    return best;
}

static void enter(rt_race *race, size_t trial)
{
    if (trial != RT_NO_TRIAL && is_waiting(race, trial) &&
        rt_contest_cost(race->contest, trial) <= MOST_FOR_ONE_SAMPLE * duration(race))
        rt_race_enter(race, trial);
}

/* Trials are grouped by variant. Returns where the next group starts. */
static size_t next_variant(const rt_contest *contest, size_t first)
{
    size_t next = first + 1;
    while (next < contest->count &&
           rt_same_variant(&contest->trials[next].config, &contest->trials[first].config))
        next++;
    return next;
}

static size_t nearest_of_variant(const rt_race *race, size_t member, rt_named_config centre)
{
    memcpy(centre.variant, race->contest->trials[member].config.variant, sizeof centre.variant);
    return nearest(race, centre);
}

/* Every variant at the centre, and lines through it in steps of 2x threads and 4x chunk. */
static void enter_coarse(rt_race *race, rt_named_config centre)
{
    for (size_t i = 0; i < race->contest->count; i = next_variant(race->contest, i))
        enter(race, nearest_of_variant(race, i, centre));
    for (int step = -12; step <= 12; step++) {
        rt_named_config point = centre;
        point.threads = (int)fmax(1, ldexp(centre.threads, step));
        enter(race, nearest(race, point));
        point = centre;
        point.chunk = (size_t)fmax(1, ldexp((double)centre.chunk, 2 * step));
        enter(race, nearest(race, point));
    }
}

static bool is_neighbour(const rt_named_config *a, const rt_named_config *b)
{
    if (!rt_same_variant(a, b))
        return false;
    if (a->threads == b->threads)
        return octaves((double)a->chunk, (double)b->chunk) <= 2;
    return a->chunk == b->chunk && octaves(a->threads, b->threads) <= 1;
}

static void enter_neighbours(rt_race *race, size_t centre)
{
    const rt_trial *trials = race->contest->trials;
    for (size_t i = 0; i < race->contest->count; i++) {
        if (is_waiting(race, i) && is_neighbour(&trials[i].config, &trials[centre].config))
            enter(race, i);
    }
}

static double fastest_ns(const rt_race *race, size_t trial)
{
    return race->runners[trial].rounds > 0 ? race->runners[trial].fastest_ns : INFINITY;
}

/* If the variant of this trial, its best so far, has a chance: its like of the leader, and the
 * trial's neighbours. */
static void explore_variant(rt_race *race, size_t best)
{
    const rt_trial *trials = race->contest->trials;
    double ns = fastest_ns(race, best), lead_ns = fastest_ns(race, race->leader);
    /* It may have been timed only on poor threads, so it is held against its like there too. */
    double like_ns = fastest_ns(race, nearest_of_variant(race, race->leader, trials[best].config));
    if (ns < HOPELESS * HOPELESS * (isfinite(like_ns) ? like_ns : lead_ns))
        enter(race, nearest_of_variant(race, best, trials[race->leader].config));
    if (ns < HOPELESS * lead_ns)
        enter_neighbours(race, best);
}

static void enter_fine(rt_race *race)
{
    const rt_contest *contest = race->contest;
    enter_neighbours(race, race->leader);
    for (size_t first = 0, end; first < contest->count; first = end) {
        end = next_variant(contest, first);
        size_t best = first;
        for (size_t i = first; i < end; i++) {
            if (fastest_ns(race, i) < fastest_ns(race, best))
                best = i;
        }
        if (race->leader < first || race->leader >= end)
            explore_variant(race, best);
    }
}

/* What thread count is best can change with the machine's state, which outlasts the few rounds
 * that drop a runner. So the leader's likes on other threads run again. */
static void give_second_chances(rt_race *race)
{
    const rt_trial *trials = race->contest->trials, *leader = &trials[race->leader];
    for (size_t i = 0; i < race->contest->count; i++) {
        if (race->runners[i].state == RT_RUNNER_OUT && !rt_trial_is_rejected(&trials[i]) &&
            trials[i].config.threads != leader->config.threads &&
            is_neighbour(&trials[i].config, &leader->config))
            rt_race_enter(race, i);
    }
}

static bool whole_grid_is_cheap(const rt_race *race)
{
    size_t count = 0;
    double cost = 0;
    for (size_t i = 0; i < race->contest->count; i++) {
        if (is_waiting(race, i)) {
            count++;
            cost += rt_contest_cost(race->contest, i);
        }
    }
    return count <= SMALL_GRID && cost <= MOST_FOR_WHOLE_GRID * duration(race);
}

static void run(rt_race *race)
{
    bool second_chances_given = false;
    while (rt_race_advance(race) && race->leader != RT_NO_TRIAL) {
        double elapsed = (rt_contest_now(race->contest) - race->start) / duration(race);
        if (race->rounds >= 2 && elapsed < LAST_ENTRY)
            enter_fine(race);
        bool half_done = elapsed > 0.5 || race->rounds > RT_MAX_ROUNDS / 2;
        if (!second_chances_given && (half_done || rt_race_is_settled(race))) {
            second_chances_given = true;
            if (elapsed < LAST_ENTRY)
                give_second_chances(race);
        }
        if (race->rounds >= 2 && rt_race_is_settled(race))
            return;
    }
}

/* What must be left for the confirmation. */
static double reserve(const rt_contest *contest, double deadline)
{
    double left = fmax(0, deadline - rt_contest_now(contest));
    double round = 2.5 * rt_contest_cost(contest, contest->default_trial);
    return fmin(fmax(CONFIRMATION * left, 2 * RT_MIN_SAMPLES * round), 0.7 * left);
}

/* The pick if there is no time for a race. */
static size_t cheapest_open(const rt_contest *contest)
{
    size_t best = RT_NO_TRIAL;
    for (size_t i = 0; i < contest->count; i++) {
        if (!rt_trial_is_open(&contest->trials[i]))
            continue;
        if (i == contest->default_trial)
            return i;
        if (best == RT_NO_TRIAL || rt_contest_cost(contest, i) < rt_contest_cost(contest, best))
            best = i;
    }
    return best;
}

bool rt_search(rt_contest *contest, bool exhaustive, double deadline, size_t *pick)
{
    rt_race race;
    if (!rt_race_open(&race, contest, deadline - reserve(contest, deadline)))
        return false;
    if (exhaustive || whole_grid_is_cheap(&race)) {
        for (size_t i = 0; i < contest->count; i++) {
            if (is_waiting(&race, i))
                rt_race_enter(&race, i);
        }
    } else {
        enter_coarse(&race, contest->trials[contest->default_trial].config);
    }
    run(&race);
    double most = MOST_FOR_ONE_SAMPLE * duration(&race);
    *pick = rt_race_close(&race);
    if (*pick == RT_NO_TRIAL)
        *pick = cheapest_open(contest);
    for (size_t i = 0; i < contest->count; i++) {
        if (i != *pick && rt_trial_is_open(&contest->trials[i]))
            rt_trial_close(&contest->trials[i], RT_VERDICT_SKIPPED, "%s",
                           rt_contest_cost(contest, i) > most
                               ? "the budget had no room to time it"
                               : "not timed: the search found faster configs elsewhere");
    }
    return true;
}
