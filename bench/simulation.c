#include "simulation.h"

#include "base/random.h"

#include <math.h>
#include <stdio.h>

/* Times are in seconds. */
#define BATCH 100e-6
#define JITTER 0.02 /* of a batch of that length */
#define DRIFT 0.03
#define DRIFT_TIME 0.1
#define DELAYS_A_SECOND 300.0
#define LEAST_DELAY 10e-6
#define MEAN_BURST 0.05
#define NOTICED 0.8 /* the share of real disturbances that the operating system reports */
#define STARTING_A_THREAD 10e-6

static double uniform(simulation *machine, double low, double high)
{
    return low + (high - low) * rt_random_unit(&machine->random);
}

static double exponential(simulation *machine)
{
    return -log(1 - uniform(machine, 0, 1));
}

static double normal(simulation *machine)
{
    double radius = sqrt(2 * exponential(machine));
    return radius * cos(uniform(machine, 0, 2 * M_PI));
}

static void advance(simulation *machine, double seconds)
{
    double memory = exp(-seconds / DRIFT_TIME);
    machine->drift = memory * machine->drift + DRIFT * sqrt(1 - memory * memory) * normal(machine);
    machine->clock += seconds;
    while (machine->has_hog && machine->hog_switch < machine->clock) {
        machine->hog_is_running = !machine->hog_is_running;
        machine->hog_switch += MEAN_BURST * exponential(machine);
    }
}

/* Interrupts and other programs, with a tail so heavy that it has no variance. */
static double delays(simulation *machine, double seconds)
{
    double total = 0, due = seconds * DELAYS_A_SECOND - exponential(machine);
    while (due > 0) {
        total += LEAST_DELAY * exp(exponential(machine) / 1.3);
        due -= exponential(machine);
    }
    return total;
}

rt_sample simulation_run(simulation *machine, size_t trial, size_t calls)
{
    int threads = machine->trials[trial].config.threads;
    if (threads > machine->threads)
        advance(machine, STARTING_A_THREAD * (threads - machine->threads));
    machine->threads = threads;

    double seconds = machine->true_ns[trial] * 1e-9 * (double)calls;
    seconds *= exp(machine->drift + JITTER * pow(BATCH / seconds, 0.25) * normal(machine));
    double lost = delays(machine, seconds);
    if (machine->hog_is_running) {
        /* It takes bandwidth from all, and now and then one thread's CPU from the whole team. */
        seconds *= uniform(machine, 1.05, 1.25);
        if (uniform(machine, 0, 1) < 0.1 + 0.6 * threads / SIMULATED_CORES)
            lost += fmin(seconds, MEAN_BURST) * exponential(machine);
    }
    advance(machine, seconds + lost);
    bool noticed = lost > 0.1 * seconds && uniform(machine, 0, 1) < NOTICED;
    return (rt_sample){(seconds + lost) * 1e9 / (double)calls, noticed};
}

static size_t calls_a_batch(const simulation *machine, size_t trial)
{
    return (size_t)ceil(BATCH * 1e9 / machine->true_ns[trial]);
}

/* As the real stopwatch does, it pays for a warm-up call unless calls are long. */
static size_t warm_up_calls(const simulation *machine, size_t trial)
{
    return machine->true_ns[trial] < 3e6;
}

static rt_sample measure(void *context, size_t trial)
{
    if (warm_up_calls(context, trial))
        simulation_run(context, trial, 1);
    return simulation_run(context, trial, calls_a_batch(context, trial));
}

static double cost(void *context, size_t trial)
{
    const simulation *machine = context;
    size_t calls = warm_up_calls(machine, trial) + calls_a_batch(machine, trial);
    return machine->true_ns[trial] * 1e-9 * (double)calls;
}

static double now(void *context)
{
    return ((const simulation *)context)->clock;
}

void simulation_start(simulation *machine, uint64_t seed, bool has_hog)
{
    machine->random = seed;
    machine->contest = (rt_contest){.trials = machine->trials,
                                    .watch = {measure, cost, now, machine},
                                    .random = rt_random(&machine->random)};
    machine->has_hog = has_hog;
    machine->hog_is_running = (rt_random(&machine->random) & 1) && has_hog;
    machine->hog_switch = MEAN_BURST * exponential(machine);
    machine->clock = machine->drift = 0;
    machine->threads = 1;
}

void simulation_add(simulation *machine, rt_named_config config, double true_ns)
{
    size_t trial = machine->contest.count++;
    machine->trials[trial] = rt_trial_open(config);
    machine->trials[trial].is_default = trial == 0;
    machine->trials[trial].error = (double)config.chunk / 1024;
    machine->true_ns[trial] = true_ns;
}

typedef struct {
    double bytes, rows;
    double core_gbps, machine_gbps;
    double team_ns;     /* for each thread */
    double far_socket;  /* the slow-down once threads span both */
    double merge_chunk; /* the chunk at which merges take as long as the elements */
    double spill_chunk; /* the chunk at which a second pass leaves L1 */
} workload;

static double model_ns(const workload *w, double variant_speed, double chunk, int threads)
{
    double share = ceil(w->rows / threads) / w->rows;
    double per_byte = (1 + w->merge_chunk / chunk + 0.2 * chunk / (chunk + w->spill_chunk)) /
                      (w->core_gbps * variant_speed);
    double bound_ns = cbrt(pow(per_byte * share, 3) + pow(w->machine_gbps, -3)) * w->bytes;
    double team_ns = threads > 1 ? 1000 + w->team_ns * threads : 0;
    return (bound_ns + team_ns) * (threads > SIMULATED_CORES / 2 ? w->far_socket : 1);
}

void simulation_add_large_space(simulation *machine)
{
    static const int threads[] = {128, 96, 64, 48, 32, 24, 16, 12, 8, 6, 4, 3, 2, 1};
    static const size_t chunks[] = {1024, 64, 128, 256, 512, 2048, 4096, 8192};
    workload w;
    w.bytes = exp2(uniform(machine, 19, 28));
    w.rows = round(exp2(uniform(machine, 7, 11)));
    w.core_gbps = uniform(machine, 10, 30);
    w.machine_gbps = uniform(machine, 300, 1500);
    w.team_ns = uniform(machine, 40, 300);
    w.far_socket = uniform(machine, 1, 1.2);
    w.merge_chunk = exp2(uniform(machine, 4, 7));
    w.spill_chunk = exp2(uniform(machine, 11, 14));
    for (int variant = 0; variant < 3; variant++) {
        double speed = variant == 0 ? 1 : uniform(machine, 0.5, 1.15);
        for (size_t i = 0; i < RT_COUNT(chunks) * RT_COUNT(threads); i++) {
            rt_named_config config = {.chunk = chunks[i / RT_COUNT(threads)],
                                      .threads = threads[i % RT_COUNT(threads)]};
            snprintf(config.variant, sizeof config.variant, "path%d", variant);
            /* No real space is smooth: each config has a luck of its own. */
            double ns = model_ns(&w, speed, (double)config.chunk, config.threads);
            simulation_add(machine, config, ns * exp(0.005 * normal(machine)));
        }
    }
}

double simulation_regret(const simulation *machine, size_t trial)
{
    double best = INFINITY;
    for (size_t i = 0; i < machine->contest.count; i++)
        best = fmin(best, machine->true_ns[i]);
    return machine->true_ns[trial] / best - 1;
}
