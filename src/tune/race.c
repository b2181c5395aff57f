#include "tune/race.h"

#include "base/random.h"
#include "tune/stats.h"

#include <math.h>
#include <stdlib.h>

/* Runners are judged again and again, so dropping one takes more than the usual two. */
#define STANDARD_ERRORS_TO_DROP 3.0
/* Rounds close in time agree more than chance would have it. So however steady a gap is, it must
 * also exceed this over the number of pairs: a small one has to last. */
#define PASSING_GAP 0.5
/* The deviation of a log ratio that is assumed until some are known. */
#define ASSUMED_DEVIATION 0.1

enum { TRUSTED_PAIRS = 4, SETTLED_PAIRS = 24 };

bool rt_race_open(rt_race *race, rt_contest *contest, double deadline)
{
    *race = (rt_race){.contest = contest,
                      .start = rt_contest_now(contest),
                      .deadline = deadline,
                      .runners = calloc(contest->count, sizeof *race->runners),
                      .field = calloc(contest->count, sizeof *race->field),
                      .leader = RT_NO_TRIAL};
    if (race->runners && race->field)
        return true;
    free(race->runners);
    free(race->field);
    return false;
}

void rt_race_enter(rt_race *race, size_t trial)
{
    race->runners[trial] =
        (rt_runner){.state = RT_RUNNER_RUNNING, .gap = INFINITY, .fastest_ns = INFINITY};
    rt_trial_reopen(&race->contest->trials[trial]);
    race->field[race->field_size++] = trial;
}

static void retire(rt_race *race, size_t position)
{
    size_t trial = race->field[position], count = 0;
    rt_runner *runner = &race->runners[trial];
    double samples[RT_MAX_ROUNDS];
    for (size_t round = 0; round < race->rounds; round++) {
        if (runner->clean_ns[round] > 0)
            samples[count++] = runner->clean_ns[round];
    }
    if (count == 0 && runner->rounds > 0)
        samples[count++] = runner->fastest_ns;
    rt_trial_set_samples(&race->contest->trials[trial], samples, count);
    runner->state = RT_RUNNER_OUT;
    race->field[position] = race->field[--race->field_size];
    if (trial == race->leader)
        race->leader = RT_NO_TRIAL;
}

static bool is_behind(const rt_runner *runner, double standard_errors)
{
    return runner->gap > standard_errors * runner->gap_error;
}

/* tie_remark follows the reason if the verdict is a tie. */
static void drop(rt_race *race, size_t position, const char *tie_remark)
{
    const rt_runner *runner = &race->runners[race->field[position]];
    rt_verdict verdict = RT_VERDICT_TIED;
    const char *remark = tie_remark;
    if (runner->gap > RT_TIE && is_behind(runner, 2)) {
        verdict = RT_VERDICT_SLOWER;
        remark = "";
    } else if (runner->gap > 10 * RT_TIE) {
        verdict = RT_VERDICT_SKIPPED;
        remark = "; the budget had no room to make sure";
    }
    if (runner->rounds > 0)
        rt_trial_close(&race->contest->trials[race->field[position]], verdict,
                       "%.2fx the leader's time after %zu%s round%s%s", exp(runner->gap),
                       runner->rounds, runner->pairs ? "" : " disturbed",
                       runner->rounds == 1 ? "" : "s", remark);
    retire(race, position);
}

/* A random order in which equal thread counts stand together: changing the team is slow. */
static void shuffle(rt_race *race)
{
    size_t *field = race->field;
    const rt_trial *trials = race->contest->trials;
    for (size_t i = race->field_size; i > 1; i--) {
        size_t other = rt_random(&race->contest->random) % i, moved = field[other];
        field[other] = field[i - 1];
        field[i - 1] = moved;
    }
    for (size_t placed = 0; placed < race->field_size;) {
        int threads = trials[field[placed]].config.threads;
        for (size_t i = placed; i < race->field_size; i++) {
            size_t moved = field[i];
            if (trials[moved].config.threads == threads) {
                field[i] = field[placed];
                field[placed++] = moved;
            }
        }
    }
}

/* Returns false if nobody could be timed before the deadline. */
static bool run_round(rt_race *race)
{
    rt_contest *contest = race->contest;
    bool ran = false;
    shuffle(race);
    for (size_t i = 0; i < race->field_size; i++) {
        size_t trial = race->field[i];
        if (rt_contest_now(contest) + rt_contest_cost(contest, trial) > race->deadline)
            continue;
        rt_runner *runner = &race->runners[trial];
        rt_sample sample = rt_contest_measure(contest, trial);
        ran = true;
        runner->rounds += !isnan(sample.ns);
        runner->fastest_ns = fmin(runner->fastest_ns, sample.ns);
        runner->clean_ns[race->rounds] = sample.disturbed ? 0 : (float)sample.ns;
    }
    race->rounds++;
    for (size_t i = race->field_size; i-- > 0;) {
        if (rt_trial_is_rejected(&contest->trials[race->field[i]]))
            retire(race, i);
    }
    return ran;
}

/* Sets the gap to the leader, and leaves in gap_error the deviation of one pair. */
static void compare(const rt_race *race, rt_runner *runner)
{
    const rt_runner *leader = &race->runners[race->leader];
    double gaps[RT_MAX_ROUNDS];
    runner->pairs = 0;
    for (size_t round = 0; round < race->rounds; round++) {
        if (runner->clean_ns[round] > 0 && leader->clean_ns[round] > 0)
            gaps[runner->pairs++] = logf(runner->clean_ns[round] / leader->clean_ns[round]);
    }
    /* Noise only adds time, so of a few samples the fastest says most. */
    rt_trimmed gap = {log(runner->fastest_ns / leader->fastest_ns), 0};
    if (runner->pairs >= TRUSTED_PAIRS)
        gap = rt_trimmed_mean(gaps, runner->pairs);
    runner->gap = gap.mean;
    runner->gap_error = gap.deviation;
}

/* Compares all with the leader, and returns the one furthest ahead. */
static size_t compare_field(rt_race *race)
{
    size_t best = race->leader;
    for (size_t i = 0; i < race->field_size; i++)
        compare(race, &race->runners[race->field[i]]);
    for (size_t i = 0; i < race->field_size; i++) {
        if (race->runners[race->field[i]].gap < race->runners[best].gap)
            best = race->field[i];
    }
    return best;
}

/* A few pairs may agree by luck, so each runner's deviation is drawn towards the field's. */
static void estimate_errors(rt_race *race)
{
    double deviations[RT_MAX_LIST];
    size_t known = 0;
    for (size_t i = 0; i < race->field_size && known < RT_COUNT(deviations); i++) {
        const rt_runner *runner = &race->runners[race->field[i]];
        if (runner->pairs >= TRUSTED_PAIRS && race->field[i] != race->leader)
            deviations[known++] = runner->gap_error;
    }
    double usual = known ? rt_median(deviations, known) : ASSUMED_DEVIATION;
    for (size_t i = 0; i < race->field_size; i++) {
        rt_runner *runner = &race->runners[race->field[i]];
        double pairs = (double)runner->pairs, own = runner->gap_error;
        if (runner->pairs < TRUSTED_PAIRS)
            own = fmax(2 * usual, 2 * ASSUMED_DEVIATION);
        double variance = (pairs * own * own + 4 * usual * usual) / (pairs + 4);
        runner->gap_error = pairs > 0 ? sqrt(variance / pairs) * (1 + 2 / pairs) : INFINITY;
    }
}

static void rank(rt_race *race)
{
    for (size_t i = 0; i < race->field_size && race->leader == RT_NO_TRIAL; i++) {
        if (race->runners[race->field[i]].rounds > 0)
            race->leader = race->field[i];
    }
    if (race->leader == RT_NO_TRIAL)
        return;
    /* Paired comparisons need not be transitive, so the lead changes hands only so often. */
    for (size_t best = compare_field(race), turn = 0; best != race->leader && turn < 3; turn++) {
        race->leader = best;
        best = compare_field(race);
    }
    estimate_errors(race);
}

/* Drops the hindmost until the time left would let the rest run twice as many rounds again. */
static void thin_field(rt_race *race)
{
    double left = race->deadline - rt_contest_now(race->contest);
    while (race->field_size > 2) {
        double needed = 0, worst_gap = 0;
        size_t worst = RT_NO_TRIAL;
        for (size_t i = 0; i < race->field_size; i++) {
            const rt_runner *runner = &race->runners[race->field[i]];
            needed += 2 * (double)runner->rounds * rt_contest_cost(race->contest, race->field[i]);
            /* One that was seldom timed undisturbed gets some benefit of the doubt. */
            double gap = runner->gap - (runner->pairs ? 0 : log(2));
            if (runner->rounds > 0 && gap > worst_gap) {
                worst = i;
                worst_gap = gap;
            }
        }
        if (needed <= left || worst == RT_NO_TRIAL)
            return;
        drop(race, worst, "; dropped to save time");
    }
}

bool rt_race_advance(rt_race *race)
{
    bool going = true;
    for (size_t rounds = 1 + race->rounds / 12; going && rounds > 0; rounds--)
        going = race->rounds < RT_MAX_ROUNDS && run_round(race);
    rank(race);
    if (race->leader == RT_NO_TRIAL)
        return going;
    for (size_t i = race->field_size; i-- > 0;) {
        const rt_runner *runner = &race->runners[race->field[i]];
        if (runner->gap > fmax(RT_TIE, PASSING_GAP / (double)rt_max(runner->pairs, 1)) &&
            is_behind(runner, STANDARD_ERRORS_TO_DROP))
            drop(race, i, "");
    }
    if (going)
        thin_field(race);
    return going;
}

bool rt_race_is_settled(const rt_race *race)
{
    for (size_t i = 0; i < race->field_size; i++) {
        const rt_runner *runner = &race->runners[race->field[i]];
        bool known = runner->pairs >= SETTLED_PAIRS && runner->gap_error < RT_TIE / 5;
        if (race->field[i] != race->leader && !known)
            return false;
    }
    return true;
}

static bool is_preferred(const rt_trial *trial, const rt_runner *runner, const rt_trial *pick)
{
    if (runner->pairs < TRUSTED_PAIRS || runner->gap > RT_TIE)
        return false;
    if (trial->config.threads != pick->config.threads)
        return trial->config.threads < pick->config.threads;
    /* Both are within the tolerance, so less error is worth no time that can be measured. */
    return trial->error < pick->error && runner->gap < RT_TIE / 2 && !is_behind(runner, 1);
}

size_t rt_race_close(rt_race *race)
{
    const rt_trial *trials = race->contest->trials;
    size_t pick = race->leader;
    for (size_t i = 0; i < race->field_size && pick != RT_NO_TRIAL; i++) {
        size_t trial = race->field[i];
        if (is_preferred(&trials[trial], &race->runners[trial], &trials[pick]))
            pick = trial;
    }
    while (race->field_size > 0) {
        const rt_trial *trial = &trials[race->field[0]];
        if (race->field[0] == pick)
            retire(race, 0);
        else if (pick != RT_NO_TRIAL && trial->config.threads > trials[pick].config.threads)
            drop(race, 0, "; a tie goes to fewer threads");
        else if (race->field[0] == race->leader)
            drop(race, 0, "; a tie goes to the lower error");
        else
            drop(race, 0, ", which is no clear difference");
    }
    free(race->runners);
    free(race->field);
    return pick;
}
