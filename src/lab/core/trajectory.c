#include "lab/core/trajectory.h"

#include "system/system.h"

#include <stdlib.h>
#include <string.h>

#define MOST_MARKS 2048

static void sample(trajectory *of) {
    double now = sim_time(of->sim);
    if (of->system->at_sample)
        of->system->at_sample(of);
    const double *points = trajectory_points(of);
    for (int i = 0; i < of->traced_count; i++) {
        trail *path = i ? &of->other_paths[i - 1] : &of->path;
        trail_add_in_depth(path, now, trajectory_point(of, points, of->traced[i]), of->size);
        trail_forget(path, now - of->memory);
    }
    history_record(&of->rows, of->sim);
    of->sampled = now;
    of->next_sample = now + of->system->sample_interval(of);
}

pnd_status trajectory_start(trajectory *of, const lab_system *system, const pnd_scene *scene, law *outside, bool film,
                            pnd_error *error) {
    *of = (trajectory){.system = system,
                       .path = {.most = film ? TRAIL_FILM_POINTS : TRAIL_LIVE_POINTS, .whole = film},
                       .marks = {.most = MOST_MARKS},
                       .memory = INFINITY};
    TRY(sim_create(scene, outside, &of->sim, error));
    if (isnan(trajectory_energy(of))) {
        trajectory_free(of);
        return FAIL(
            error, PND_BAD_SCENE,
            "the start is outside a formula's domain; look for a root of a negative number, or a division by zero");
    }
    const system_model *model = sim_model(of->sim);
    of->point_count = model->point_count;
    of->traced[of->traced_count++] = of->point_count - 1;
    for (int i = 0; i < COUNT_OF(of->other_paths); i++)
        of->other_paths[i] = of->path;
    of->own = calloc(1, system->trajectory_own_size + 1);
    of->state = malloc((size_t)(2 * model->size + model->augmented_size + 2 * of->point_count) * sizeof *of->state);
    if (!of->own || !of->state) {
        trajectory_free(of);
        return FAIL_NO_MEMORY(error);
    }
    of->xy = of->state + model->size + model->augmented_size;
    of->kept_state = of->xy + 2 * of->point_count;
    trajectory_resume(of);
    return PND_OK;
}

void trajectory_free(trajectory *of) {
    pnd_sim_free(of->sim);
    trail_free(&of->path);
    for (int i = 0; i < COUNT_OF(of->other_paths); i++)
        trail_free(&of->other_paths[i]);
    trail_free(&of->marks);
    poincare_free(&of->poincare);
    history_free(&of->rows);
    waveform_free(&of->wave);
    free(of->own);
    free(of->state);
    *of = (trajectory){0};
}

void trajectory_clear_trails(trajectory *of) {
    trail_clear(&of->path);
    for (int i = 0; i < COUNT_OF(of->other_paths); i++)
        trail_clear(&of->other_paths[i]);
}

void trajectory_resume(trajectory *of) {
    if (of->system->lay_out)
        of->system->lay_out(of);
    else
        of->size = of->system->size(sim_scene(of->sim));
    of->energy = trajectory_energy(of);
    of->counted_from = sim_time(of->sim);
    poincare_restart(&of->poincare, of->sim);
    history_follow(&of->rows, of->sim);
    waveform_restart(&of->wave, of->sim);
    sample(of);
}

static size_t state_bytes(const trajectory *of) {
    return (size_t)sim_state_size(of->sim) * sizeof *of->state;
}

void trajectory_keep(trajectory *of) {
    if (of->sim)
        memcpy(of->kept_state, sim_state(of->sim), state_bytes(of));
    of->kept_energy = of->energy;
}

void trajectory_put_back(trajectory *of) {
    if (of->sim && memcmp(of->kept_state, sim_state(of->sim), state_bytes(of)) != 0)
        sim_place(of->sim, of->kept_state, NULL);
    of->energy = of->kept_energy;
}

pnd_status trajectory_step(trajectory *of, double t) {
    pnd_error cause = {0};
    double from = sim_time(of->sim);
    pnd_status status = sim_step(of->sim, fmin(t, of->next_sample), &cause);
    if (status != PND_OK && status != PND_BUSY)
        of->failure = cause;
    TRY(status);
    poincare_collect(&of->poincare, of->sim);
    waveform_add_step(&of->wave, of->sim, from);
    if (of->system->after_step)
        of->system->after_step(of);
    if (sim_time(of->sim) >= of->next_sample)
        sample(of);
    return PND_OK;
}

double trajectory_energy(const trajectory *of) {
    return pnd_sim_row(of->sim)[pnd_sim_column(of->sim, "energy")];
}

double *trajectory_copy_state(const trajectory *of) {
    return memcpy(of->state, sim_state(of->sim), state_bytes(of));
}

double *trajectory_points_of(const trajectory *of, double t, const double *state) {
    if (of->system->locate)
        return of->system->locate(of, t, state);
    const system_model *model = sim_model(of->sim);
    double *augmented = of->state + model->size;
    model_augment(model, state, augmented);
    model->system->points(model, t, augmented, of->xy);
    return of->xy;
}

double *trajectory_points(const trajectory *of) {
    return trajectory_points_of(of, sim_time(of->sim), sim_state(of->sim));
}
