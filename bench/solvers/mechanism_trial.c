/* One timed run for mechanisms.py: mechanism_trial SCENE TIME COPIES SPREAD
 *
 * It prints the CPU seconds of the best of a few runs, those from reading the scene to its first step, and the first
 * copy's last state. The copies' first coordinates lie evenly from the scene's to that plus SPREAD. */
#include "../bench.h"

#include "sim/batch.h"
#include "sim/sim.h"
#include "systems/mechanism/parts.h"

#include <limits.h>

#define ROUNDS 3

static pnd_error error;

typedef struct {
    system_model *model;
    pnd_scene *scene;
    int copies;
    double time, spread;
    double last[2 * MAX_COORDINATES];
} trial;

static void start_of(void *context, int copy, double *state) {
    const trial *of = context;
    model_start_state(of->model, of->scene, state);
    state[0] += of->spread * copy / of->copies;
}

static double run_alone(trial *of) {
    pnd_sim *sim;
    bench_require(pnd_sim_create(of->scene, &sim, &error), &error);
    double began = bench_cpu();
    bench_require(pnd_sim_advance(sim, of->time, &error), &error);
    double seconds = bench_cpu() - began;
    for (int i = 0; i < of->model->size; i++)
        of->last[i] = pnd_sim_state(sim)[i];
    pnd_sim_free(sim);
    return seconds;
}

static double run_copies(trial *of) {
    batch copies;
    lane_request request = {of->copies, &of->model, 1, start_of, of, .threads = 1};
    bench_require(batch_open(&copies, &request, 0, &error), &error);
    double began = bench_cpu();
    for (int group = 0; group < copies.groups; group++)
        bench_require(batch_advance_group(&copies, group, 0, of->time, INFINITY, &(long){LONG_MAX}, &error), &error);
    double seconds = bench_cpu() - began;
    batch_state(&copies, 0, of->time, of->last);
    batch_close(&copies);
    return seconds;
}

int main(int count, char **words) {
    if (count != 5) {
        fputs("mechanism_trial is run by bench/solvers/mechanisms.py\n", stderr);
        return EXIT_FAILURE;
    }
    trial of = {
        .time = strtod(words[2], NULL), .copies = (int)strtol(words[3], NULL, 10), .spread = strtod(words[4], NULL)};
    pnd_sim *first;
    double began = bench_cpu();
    bench_require(pnd_scene_open(words[1], &of.scene, &error), &error);
    bench_require(pnd_sim_create(of.scene, &first, &error), &error);
    bench_require(pnd_sim_advance(first, 1e-6, &error), &error);
    double ready = bench_cpu() - began, best = INFINITY;
    pnd_sim_free(first);

    bench_require(scene_assign(of.scene, "control.law=none", &error), &error);
    bench_require(model_create(of.scene, NULL, &of.model, &error), &error);
    for (int round = 0; round < ROUNDS; round++)
        best = fmin(best, of.copies == 1 ? run_alone(&of) : run_copies(&of));
    printf("%g %g\n", best, ready);
    for (int i = 0; i < of.model->size; i++)
        printf("%.17g\n", of.last[i]);
    model_release(of.model);
    pnd_scene_free(of.scene);
    return EXIT_SUCCESS;
}
