/* The physics of a million double pendulums at draft precision, sampled at every frame as the live lab does. */
#include "bench.h"

#include "sim/ensemble.h"
#include "sim/sim.h"

#define THREADS 2
#define COLUMNS 10
#define CHECKED 1000 /* copies whose energy is read */

static pnd_error error;

static double energy_of(ensemble *all, int sample) {
    double row[COLUMNS];
    ensemble_row(all, sample * (ensemble_count(all) / CHECKED), row);
    return row[pnd_sim_column(ensemble_sim(all), "energy")];
}

/* Takes the best of three simulated seconds. */
static void measure(ensemble *all, int frames) {
    double wall = INFINITY, cpu = INFINITY;
    for (int round = 0; round < 3; round++) {
        double from = ensemble_time(all), wall_before = bench_wall(), cpu_before = bench_cpu();
        for (int frame = 1; frame <= frames; frame++)
            bench_require(ensemble_advance(all, from + (double)frame / frames, NULL, &error), &error);
        wall = fmin(wall, bench_wall() - wall_before);
        cpu = fmin(cpu, bench_cpu() - cpu_before);
    }
    char work[64];
    snprintf(work, sizeof work, "%d frames a simulated second", frames);
    bench_at_least(work, 1 / wall, "times real time", 1);
    bench_figure("the same, in CPU time", cpu, "s a simulated second");
}

int main(void) {
    pnd_scene *scene;
    bench_require(pnd_scene_open("double", &scene, &error), &error);
    bench_require(pnd_scene_set(scene, "ensemble.count", "1000000", &error), &error);
    /* Wide, so that the lanes are out of step from the start, as any ensemble's are once it has parted. */
    bench_require(pnd_scene_set(scene, "ensemble.spread", "1", &error), &error);
    ensemble *all;
    bench_require(ensemble_create(scene, &(ensemble_options){.threads = THREADS, .draft = true}, &all, &error), &error);
    static double start[CHECKED];
    for (int i = 0; i < CHECKED; i++)
        start[i] = energy_of(all, i);

    bench_table("A million double pendulums, draft, two threads");
    measure(all, 60);
    measure(all, 30);
    double worst = 0;
    for (int i = 0; i < CHECKED; i++)
        worst = fmax(worst, fabs(energy_of(all, i) - start[i]));
    bench_figure("largest energy error after those 6 s", worst * 1e3, "mJ");
    ensemble_free(all);
    pnd_scene_free(scene);
    return 0;
}
