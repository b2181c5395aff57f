/* The race, the search and the confirmation, on a simulated clock with seeded noise. */
#include "unit.h"

#include "../../bench/simulation.h"
#include "base/random.h"
#include "tune/confirm.h"
#include "tune/search.h"
#include "tune/stats.h"

#include <math.h>

static simulation machine;

static rt_figures tune(double seconds, bool exhaustive)
{
    size_t pick;
    rt_figures figures;
    assert_true(rt_search(&machine.contest, exhaustive, seconds, &pick));
    assert_true(rt_decide(&machine.contest, pick, seconds, &figures));
    size_t winners = 0;
    for (size_t i = 0; i < machine.contest.count; i++) {
        assert_true(machine.trials[i].reason[0]);
        winners += machine.trials[i].verdict == RT_VERDICT_WINNER;
    }
    assert_int_equal(winners, 1);
    assert_int_equal(machine.trials[figures.trial].verdict, RT_VERDICT_WINNER);
    return figures;
}

static void add(size_t chunk, int threads, double true_ns)
{
    simulation_add(&machine, (rt_named_config){chunk, threads, "plain"}, true_ns);
}

static size_t count_timed(void)
{
    size_t timed = 0;
    for (size_t i = 0; i < machine.contest.count; i++)
        timed += machine.trials[i].sample_count > 0;
    return timed;
}

/* The tiny budget leaves only a few pairs, where luck can do most. */
static const double budgets[] = {0.005, 0.05};

static void identical_candidates_seldom_show_a_gain(void **state)
{
    (void)state;
    enum { TUNINGS = 300 };
    for (size_t setting = 0; setting < 2 * RT_COUNT(budgets); setting++) {
        int gains = 0;
        for (uint64_t seed = 0; seed < TUNINGS; seed++) {
            simulation_start(&machine, seed, setting % 2);
            for (size_t i = 0; i < 12; i++)
                add((size_t)64 << i, 1, 50e3);
            rt_figures figures = tune(budgets[setting / 2], false);
            gains += figures.trial != 0 || figures.speedup.value != 1;
        }
        print_message("false gains: %d of %d\n", gains, TUNINGS);
        assert_true(gains <= TUNINGS * 5 / 100);
    }
}

static void intervals_cover_the_true_speedup(void **state)
{
    (void)state;
    enum { TUNINGS = 300 };
    for (size_t setting = 0; setting < 2 * RT_COUNT(budgets); setting++) {
        int gains = 0, covered = 0;
        for (uint64_t seed = 0; seed < TUNINGS; seed++) {
            simulation_start(&machine, seed, setting % 2);
            add(32, 1, 60e3);
            for (size_t i = 0; i < 8; i++)
                add((size_t)64 << i, 1, 40e3 + 10e3 * rt_random_unit(&machine.random));
            rt_figures figures = tune(budgets[setting / 2], false);
            double truth = machine.true_ns[0] / machine.true_ns[figures.trial];
            gains += figures.trial != 0;
            covered +=
                figures.trial != 0 && figures.speedup.low <= truth && truth <= figures.speedup.high;
        }
        print_message("covered: %d of %d\n", covered, gains);
        assert_true(gains > TUNINGS / 4 && covered * 10 >= gains * 9);
    }
}

static void a_large_space_is_searched_in_part_and_well(void **state)
{
    (void)state;
    enum { TUNINGS = 60 };
    for (int hog = 0; hog < 2; hog++) {
        int good = 0;
        for (uint64_t seed = 0; seed < TUNINGS; seed++) {
            simulation_start(&machine, seed, hog);
            simulation_add_large_space(&machine);
            good += simulation_regret(&machine, tune(1, false).trial) <= (hog ? 0.05 : 0.03);
            assert_true(count_timed() < machine.contest.count / 2);
            assert_true(machine.clock < 1.05);
        }
        print_message("low regret: %d of %d\n", good, TUNINGS);
        assert_true(good * 100 >= TUNINGS * (hog ? 90 : 95));
    }
}

static void an_exhaustive_search_times_everything(void **state)
{
    (void)state;
    simulation_start(&machine, 1, false);
    simulation_add_large_space(&machine);
    tune(100, true);
    assert_int_equal(count_timed(), machine.contest.count);
}

static rt_sample measure_exactly(void *context, size_t trial)
{
    (void)context;
    machine.clock += 1e-4;
    return (rt_sample){machine.true_ns[trial], false};
}

static void start_without_noise(rt_sample (*measure)(void *, size_t))
{
    simulation_start(&machine, 1, false);
    machine.contest.watch.measure = measure;
}

static void a_tie_goes_to_fewer_threads_then_the_lower_error(void **state)
{
    (void)state;
    start_without_noise(measure_exactly);
    add(256, 8, 2000);
    add(512, 4, 1000);
    add(512, 2, 1005);
    add(512, 1, 1100);
    assert_int_equal(tune(1, false).trial, 2);
    assert_contains(machine.trials[1].reason, "a tie goes to fewer threads");
    assert_int_equal(machine.trials[3].verdict, RT_VERDICT_SLOWER);

    start_without_noise(measure_exactly);
    add(256, 1, 2000);
    add(1024, 1, 1000);
    add(512, 1, 1000);
    add(128, 1, 1100);
    assert_int_equal(tune(1, false).trial, 2);
}

static void a_gain_under_one_percent_leaves_the_default(void **state)
{
    (void)state;
    start_without_noise(measure_exactly);
    add(256, 1, 1005);
    add(512, 1, 1000);
    rt_figures figures = tune(1, false);
    assert_int_equal(figures.trial, 0);
    assert_true(figures.speedup.low == 1 && figures.speedup.high == 1);
    assert_true(figures.time_ns.value == 1005 && !figures.noisy);
}

static void an_inaccurate_default_loses_to_a_slower_config(void **state)
{
    (void)state;
    start_without_noise(measure_exactly);
    add(4096, 1, 1000);
    add(256, 1, 2000);
    rt_trial_close(&machine.trials[0], RT_VERDICT_INACCURATE, "too large a chunk");
    rt_figures figures = tune(1, false);
    assert_int_equal(figures.trial, 1);
    assert_true(figures.speedup.value == 0.5);
    assert_int_equal(machine.trials[0].verdict, RT_VERDICT_INACCURATE);
}

static rt_sample disturb_two_threads_at_first(void *context, size_t trial)
{
    rt_sample sample = measure_exactly(context, trial);
    if (machine.trials[trial].config.threads == 2 && machine.clock < 0.02)
        return (rt_sample){50 * sample.ns, true};
    return sample;
}

static void a_burst_of_disturbance_drops_nobody(void **state)
{
    (void)state;
    start_without_noise(disturb_two_threads_at_first);
    add(256, 1, 2000);
    add(256, 2, 1000);
    rt_figures figures = tune(1, false);
    assert_int_equal(figures.trial, 1);
    assert_true(figures.speedup.value == 2 && !figures.noisy);
}

static rt_sample disturb_always(void *context, size_t trial)
{
    return (rt_sample){measure_exactly(context, trial).ns, true};
}

static void lasting_disturbance_marks_the_result(void **state)
{
    (void)state;
    start_without_noise(disturb_always);
    add(256, 1, 2000);
    add(512, 1, 1000);
    rt_figures figures = tune(0.1, false);
    assert_int_equal(figures.trial, 1);
    assert_true(figures.noisy && machine.clock < 0.101);
}

static rt_sample fail_the_best_when_alone(void *context, size_t trial)
{
    if (trial != 1 || machine.trials[2].sample_count == 0)
        return measure_exactly(context, trial);
    rt_trial_close(&machine.trials[trial], RT_VERDICT_FAILED, "refused");
    return (rt_sample){NAN, false};
}

static void a_pick_that_fails_late_gives_way_to_the_next(void **state)
{
    (void)state;
    start_without_noise(fail_the_best_when_alone);
    add(256, 1, 3000);
    add(512, 1, 1000);
    add(128, 1, 2000);
    assert_int_equal(tune(1, false).trial, 2);
    assert_int_equal(machine.trials[1].verdict, RT_VERDICT_FAILED);
}

static void with_no_time_the_default_is_still_timed(void **state)
{
    (void)state;
    start_without_noise(measure_exactly);
    add(256, 1, 2000);
    add(512, 1, 1000);
    assert_int_equal(tune(0, false).trial, 0);
    assert_int_equal(machine.trials[0].sample_count, RT_MIN_SAMPLES);
    assert_int_equal(machine.trials[1].verdict, RT_VERDICT_SKIPPED);
}

/* The ranks are those of the sign test's tables. */
static void median_intervals_use_the_right_ranks(void **state)
{
    (void)state;
    const size_t ranks[][2] = {{6, 1}, {9, 2}, {12, 3}, {20, 6}, {100, 40}};
    double values[100];
    for (size_t i = 0; i < RT_COUNT(ranks); i++) {
        size_t count = ranks[i][0];
        for (size_t k = 0; k < count; k++)
            values[k] = (double)(count - k);
        rt_estimate found = rt_median_interval(values, count);
        assert_true(found.value == (double)(count + 1) / 2);
        assert_int_equal(found.low, ranks[i][1]);
        assert_int_equal(found.high, count + 1 - ranks[i][1]);
    }
    assert_true(isnan(rt_median_interval(values, RT_MIN_SAMPLES - 1).low));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identical_candidates_seldom_show_a_gain),
        cmocka_unit_test(intervals_cover_the_true_speedup),
        cmocka_unit_test(a_large_space_is_searched_in_part_and_well),
        cmocka_unit_test(an_exhaustive_search_times_everything),
        cmocka_unit_test(a_tie_goes_to_fewer_threads_then_the_lower_error),
        cmocka_unit_test(a_gain_under_one_percent_leaves_the_default),
        cmocka_unit_test(an_inaccurate_default_loses_to_a_slower_config),
        cmocka_unit_test(a_burst_of_disturbance_drops_nobody),
        cmocka_unit_test(lasting_disturbance_marks_the_result),
        cmocka_unit_test(a_pick_that_fails_late_gives_way_to_the_next),
        cmocka_unit_test(with_no_time_the_default_is_still_timed),
        cmocka_unit_test(median_intervals_use_the_right_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
