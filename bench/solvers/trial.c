/* One timed run for compare.py:
 *
 *     solver_trial rk4|gsl|odeint TIME SAMPLES SETTING
 *     solver_trial sim TIME SAMPLES [key=value…]      from the scene `double`
 *     solver_trial flips|draft-flips|rk4-flips|rk4-draft-flips TIME SIDE X0 X1 Y0 Y1 [STEP]
 *
 * It prints the CPU seconds, and then the largest energy error or every pixel's flip time. A sim adds its
 * last energy and angles. */
#include "../bench.h"
#include "rivals.h"

#include "sim/sim.h"
#include "systems/chain/flips.h"

#include <string.h>

#define ABSENT 3 /* the exit status for a solver that was not built */

static pnd_error error;

static pnd_scene *double_with(char **assignments) {
    pnd_scene *scene;
    bench_require(pnd_scene_open("double", &scene, &error), &error);
    for (; assignments && *assignments; assignments++)
        bench_require(scene_assign(scene, *assignments, &error), &error);
    return scene;
}

static void sim_trial(const pnd_scene *scene, double time, int samples) {
    pnd_sim *sim;
    bench_require(pnd_sim_create(scene, &sim, &error), &error);
    int energy = pnd_sim_column(sim, "energy");
    double start = pnd_sim_row(sim)[energy], worst = 0, began = bench_cpu();
    for (int sample = 1; sample <= samples; sample++) {
        bench_require(pnd_sim_advance(sim, time * sample / samples, &error), &error);
        worst = fmax(worst, fabs(pnd_sim_row(sim)[energy] - start));
    }
    printf("%g %g %.17g\n", bench_cpu() - began, worst, pnd_sim_row(sim)[energy]);
    for (size_t i = 0; i < pnd_sim_state_size(sim); i += 2)
        printf("%.17g\n", pnd_sim_state(sim)[i]);
    pnd_sim_free(sim);
}

typedef struct {
    chain_model *model;
    int side;
    double bounds[4], state[4];
} grid;

static const chain_model *pixel_start(void *context, size_t index, const double **state) {
    grid *g = context;
    int column = (int)index % g->side, row = (int)index / g->side;
    g->state[0] = g->bounds[0] + (column + 0.5) * (g->bounds[1] - g->bounds[0]) / g->side;
    g->state[2] = g->bounds[2] + (row + 0.5) * (g->bounds[3] - g->bounds[2]) / g->side;
    *state = g->state;
    return g->model;
}

static const double *pixel_state(void *context, size_t index) {
    const double *state;
    pixel_start(context, index, &state);
    return state;
}

static void flip_trial(const char *name, double time, int side, char **numbers) {
    grid g = {.side = side};
    for (int i = 0; i < 4 && *numbers; i++)
        g.bounds[i] = strtod(*numbers++, NULL);
    double step = *numbers ? strtod(*numbers, NULL) : 0;
    pnd_scene *scene = double_with(NULL);
    bench_require(chain_model_create(scene, &(model_options){0}, &g.model, &error), &error);
    flip_batch batch = {.count = (size_t)side * (size_t)side,
                        .start = pixel_start,
                        .context = &g,
                        .one_model = true,
                        .time = time,
                        .link = FLIP_ANY_ANGLE,
                        .draft = strcmp(name, "draft-flips") == 0,
                        .run_all = true};
    double *times = calloc(batch.count, sizeof *times);
    bench_require(times ? PND_OK : FAIL_NO_MEMORY(&error), &error);

    double began = bench_cpu();
    if (step == 0)
        bench_require(chain_flip_times(&batch, times, &error), &error);
    else
        (strstr(name, "draft") ? rk4_draft_flips : rk4_flips)(batch.count, pixel_state, &g, time, step, times);
    printf("%g\n", bench_cpu() - began);
    for (size_t i = 0; i < batch.count; i++)
        printf("%.17g\n", times[i]);
    free(times);
    free(g.model);
    pnd_scene_free(scene);
}

static int rival_trial(const char *name, double time, int samples, double setting) {
    static const struct {
        const char *name;
        double (*run)(double time, int samples, double setting);
    } rivals[] = {
        {"rk4", rk4_trajectory},
#ifdef HAVE_GSL
        {"gsl", gsl_trajectory},
#endif
#ifdef HAVE_ODEINT
        {"odeint", odeint_trajectory},
#endif
    };
    for (int i = 0; i < COUNT_OF(rivals); i++)
        if (strcmp(name, rivals[i].name) == 0) {
            double began = bench_cpu(), worst = rivals[i].run(time, samples, setting);
            printf("%g %g\n", bench_cpu() - began, worst);
            return EXIT_SUCCESS;
        }
    return ABSENT;
}

int main(int count, char **words) {
    if (count < 4) {
        fputs("solver_trial is run by bench/solvers/compare.py\n", stderr);
        return EXIT_FAILURE;
    }
    const char *name = words[1];
    double time = strtod(words[2], NULL);
    int samples = (int)strtol(words[3], NULL, 10);
    if (strstr(name, "flips")) {
        flip_trial(name, time, samples, words + 4);
    } else if (strcmp(name, "sim") == 0) {
        pnd_scene *scene = double_with(words + 4);
        sim_trial(scene, time, samples);
        pnd_scene_free(scene);
    } else {
        return rival_trial(name, time, samples, count > 4 ? strtod(words[4], NULL) : 1e-3);
    }
    return EXIT_SUCCESS;
}
