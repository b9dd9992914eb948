/* Sweeps, orbit diagrams and maps of exponents and of balance: separate runs on vector lanes, against one at a time. */
#include "bench.h"

#include "analysis/chaos/bifurcation.h"
#include "analysis/map/sampler.h"
#include "scene/formats.h"

#include <string.h>

enum { RUNS = 256, ROUNDS = 3 };

static pnd_error error;

typedef struct {
    const char *title, *words; /* the scene's name, and then its keys */
    const char *key;
    double low, high;
    measure_plan plan; /* with no measures, an orbit diagram */
} trial;

typedef struct {
    const trial *of;
    pnd_scene *scene;
    key_ref key;
    bool alone;
    int taken;
    double sums[2]; /* of all the results: on lanes, and alone */
    double values[RUNS];
} work;

static bool take(void *context, int *run) {
    return (*run = ((work *)context)->taken++) < RUNS;
}

static pnd_status scene_of(void *context, int run, const pnd_scene **scene, pnd_error *failure) {
    work *job = context;
    *scene = job->scene;
    return scene_set_number(job->scene, job->key, job->of->low + (job->of->high - job->of->low) * run / RUNS, failure);
}

static pnd_status give(void *context, int run, pnd_status status, const measured *results, pnd_error *failure) {
    (void)failure;
    ((work *)context)->values[run] = results->value;
    return status;
}

static void run_all(void *context) {
    work *job = context;
    const trial *of = job->of;
    if (of->plan.count) {
        measurement taking = {of->plan, .alone = job->alone};
        job->taken = 0;
        bench_require(measurement_take_all(&taking, &(run_feed){take, scene_of, give, job}, NULL, &error), &error);
        measurement_close(&taking);
    } else {
        bifurcation diagram;
        bifurcation_request request = {job->key, of->low, of->high, RUNS, {SECTION_DRIVE, 0, 0},
                                       1,        NAN,     NAN,      1,    .alone = job->alone};
        bench_require(bifurcation_find(job->scene, &request, &diagram, &error), &error);
        for (int run = 0; run < RUNS; run++)
            job->values[run] = diagram.slices[run].points[0];
        bifurcation_free(&diagram);
    }
    job->sums[job->alone] = 0;
    for (int run = 0; run < RUNS; run++)
        job->sums[job->alone] += job->values[run];
}

static void compare(const trial *of) {
    work job = {.of = of};
    char words[256], *rest = words;
    snprintf(words, sizeof words, "%s", of->words);
    bench_require(pnd_scene_open(strsep(&rest, " "), &job.scene, &error), &error);
    while (rest)
        bench_require(scene_assign(job.scene, strsep(&rest, " "), &error), &error);
    bench_require(key_find(of->key, &job.key, &error), &error);
    double together = bench_best(ROUNDS, run_all, &job);
    job.alone = true;
    double alone = bench_best(ROUNDS, run_all, &job);
    if (job.sums[0] != job.sums[1])
        bench_require(FAIL(&error, PND_BLEW_UP, "%s: the lanes give other bits", of->title), &error);
    bench_at_least(of->title, alone / together, "times", 3);
    bench_figure("The same, for each run", 1e6 * together / RUNS, "µs");
    pnd_scene_free(job.scene);
}

int main(void) {
    /* clang-format off */
    const trial trials[] = {
        {"A resonance curve: amplitude and phase", "single chain.damping=0.4 drive.torque=0.3", "drive.omega", 2, 4,
         {{{&map_amplitude, -1}, {&map_phase, -1}}, 2, .skip = 150, .time = 20}},
        {"The period against the amplitude", "single", "chain.angle", 0.1, 3, {{{&map_period, -1}}, 1, .time = 100}},
        {"A damped double pendulum's amplitude", "double chain.damping=0.05", "chain.angle", 0.1, 3,
         {{{&map_amplitude, -1}}, 1, .time = 30}},
        {"The double pendulum's period", "double", "chain.angle", 0.1, 3, {{{&map_period, -1}}, 1, .time = 30}},
        {"The driven pendulum's orbit diagram", "driven", "drive.torque", 1.06, 1.087, {.count = 0}},
        {"The double pendulum's exponents", "double", "chain.angle", 0.1, 3, {{{&map_lyapunov, -1}}, 1, .time = 20}},
        {"The driven pendulum's exponents", "driven", "drive.torque", 0.5, 1.5, {{{&map_lyapunov, -1}}, 1, .time = 20}},
        {"Where LQR balances the cart-pole", "cartpole control.law=lqr", "chain.angle", 2, 4,
         {{{&map_balanced, -1}}, 1, .time = 10}},
        {"Where PID balances it", "cartpole control.law=pid", "chain.angle", 2, 4,
         {{{&map_balanced, -1}}, 1, .time = 10}}};
    /* clang-format on */
    bench_table("Separate runs on vector lanes, against one at a time, on one thread");
    for (int i = 0; i < COUNT_OF(trials); i++)
        compare(&trials[i]);
    return EXIT_SUCCESS;
}
