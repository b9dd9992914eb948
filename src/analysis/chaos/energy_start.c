#include "analysis/chaos/energy_start.h"

#include "numeric/elementary.h"

#include <math.h>
#include <stdlib.h>

static energy_parts energy_of(const system_model *model, double *state) {
    model_augment(model, state, state);
    return model->system->energy(model, 0, state);
}

/* p = ∂T/∂rate. The kinetic energy T is quadratic in the rates, so a central difference is exact. */
double conjugate_momentum(const system_model *model, double *state, int rate) {
    double kept = state[rate], change = 1 + fabs(kept);
    state[rate] = kept + change;
    double above = energy_of(model, state).kinetic;
    state[rate] = kept - change;
    double below = energy_of(model, state).kinetic;
    state[rate] = kept;
    return (above - below) / (2 * change);
}

static double rest_energy(const system_model *model, double *state) {
    for (int i = 0; i < model->size; i++)
        state[i] = model->variables[i].rest;
    return energy_of(model, state).potential;
}

/* A cart starts with no momentum in all, which it keeps: another would belong to another section. */
static void draw_smooth_state(const system_model *model, double total, random_stream *chance, double *state) {
    const state_variable *variables = model->variables;
    double lowest = rest_energy(model, state);
    double ceiling = lowest + random_between(chance, 0.01, 0.99) * (total - lowest);
    state[1] = 1;
    double mass = 2 * energy_of(model, state).kinetic;
    state[1] = 0;
    int first = model_first_coordinate(model);
    for (int i = first; i < model->size; i += 2) {
        state[i] += random_between(chance, -PI, PI) * variables[i].scale;
        state[i + 1] = random_normal(chance) * variables[i].scale;
    }
    while (energy_of(model, state).potential > ceiling)
        for (int i = first; i < model->size; i += 2)
            state[i] = variables[i].rest + (state[i] - variables[i].rest) * 0.9;
    if (model->cart)
        state[1] = -conjugate_momentum(model, state, 1) / mass;
    energy_parts energy = energy_of(model, state);
    for (int i = 1; i < model->size; i += 2)
        state[i] *= sqrt((total - energy.potential) / energy.kinetic);
}

pnd_status energy_start_draw(const system_model *model, double energy, random_stream *chance, double *state,
                             pnd_error *error) {
    if (model->system->draw_state)
        return model->system->draw_state(model, energy, chance, state, error);
    draw_smooth_state(model, energy, chance, state);
    return PND_OK;
}

pnd_status energy_start_check(const system_model *model, bool controlled, double energy, pnd_error *error) {
    if (controlled || !model->conservative)
        return FAIL(error, PND_BAD_SCENE,
                    "`energy` needs a scene that keeps its energy: no damping, drag, drive, control or lossy impacts");
    if (model->system->draw_state)
        return PND_OK;
    if (!model->system->smooth)
        return FAIL(error, PND_UNSUPPORTED, "a %s cannot be started at a chosen `energy`", model->system->schema->name);
    double *state = calloc((size_t)model->augmented_size, sizeof *state);
    if (!state)
        return FAIL_NO_MEMORY(error);
    double lowest = rest_energy(model, state);
    free(state);
    if (!(energy > lowest + 1e-12 * fabs(lowest)))
        return FAIL(error, PND_BAD_ARGUMENT, "`energy` is %g J; it must be above %.10g J, that of hanging at rest",
                    energy, lowest);
    return PND_OK;
}
