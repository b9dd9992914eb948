/* Stepping with actions: a batch on one core, against as many sims. */
#include "bench.h"

#include "pendula/pendula.h"

enum { COPIES = 4096, STEPS = 50 };
#define PERIOD 0.02 /* s */

static pnd_error error;
static pnd_scene *scene;
static double pushes[COPIES];

static void step_batch(void *context) {
    (void)context;
    pnd_options *options;
    pnd_batch *batch;
    bench_require(pnd_options_create(&options, &error), &error);
    bench_require(pnd_options_set(options, "threads", "1", &error), &error);
    bench_require(pnd_batch_create(scene, COPIES, options, &batch, &error), &error);
    for (int step = 0; step < STEPS; step++)
        bench_require(pnd_batch_step(batch, pushes, PERIOD, &error), &error);
    pnd_batch_free(batch);
    pnd_options_free(options);
}

static void step_sims(void *context) {
    (void)context;
    for (int copy = 0; copy < COPIES; copy++) {
        pnd_sim *sim;
        bench_require(pnd_sim_create(scene, &sim, &error), &error);
        for (int step = 0; step < STEPS; step++)
            bench_require(pnd_sim_step(sim, pushes[copy], PERIOD, &error), &error);
        pnd_sim_free(sim);
    }
}

int main(void) {
    bench_require(pnd_scene_open("cartpole", &scene, &error), &error);
    bench_require(pnd_scene_set(scene, "control.law", "none", &error), &error);
    for (int copy = 0; copy < COPIES; copy++)
        pushes[copy] = 20.0 * copy / COPIES - 10;
    double batch = bench_best(5, step_batch, NULL), sims = bench_best(5, step_sims, NULL);
    bench_table("Stepping 4,096 cart-poles with actions, on one core");
    bench_figure("a batch", COPIES * STEPS / batch / 1e6, "million steps/s");
    bench_figure("against as many sims", sims / batch, "times");
    pnd_scene_free(scene);
    return 0;
}
