#include "analysis/chaos/energy_start.h"

#include "numeric/elementary.h"

#include <math.h>
#include <stdlib.h>

#define MOST_SHRINKS 1000
#define CLEAR_SHRINKS 64 /* which bring a pose to a thousandth of its way from rest */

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

/* Sets the rates to zero. In a turning frame some kinetic energy is left even then. */
static double energy_at_rest(const system_model *model, double *state) {
    for (int i = 1; i < model->size; i += 2)
        state[i] = 0;
    energy_parts parts = energy_of(model, state);
    return parts.potential + parts.kinetic;
}

static double rest_energy(const system_model *model, double *state) {
    for (int i = 0; i < model->size; i++)
        state[i] = model->variables[i].rest;
    return energy_at_rest(model, state);
}

/* Draws a pose in towards rest until it, and the way from there to rest, lie under the ceiling. Beyond a ridge, the
 * potential may fall without end. `kept` has room for a state, of which it uses the coordinates. */
static void shrink_into_well(const system_model *model, double ceiling, double *state, double *kept) {
    int first = model_first_coordinate(model);
    for (int tries = 0, clear = 0; clear < CLEAR_SHRINKS && tries < MOST_SHRINKS; tries++) {
        clear = energy_at_rest(model, state) <= ceiling ? clear + 1 : 0;
        for (int i = first; i < model->size; i += 2) {
            kept[i] = clear <= 1 ? state[i] : kept[i];
            state[i] = model->variables[i].rest + (state[i] - model->variables[i].rest) * 0.9;
        }
    }
    for (int i = first; i < model->size; i += 2)
        state[i] = kept[i];
}

/* A cart starts with no momentum in all, which it keeps: another would belong to another section. */
static pnd_status draw_smooth_state(const system_model *model, double total, random_stream *chance, double *state,
                                    pnd_error *error) {
    const state_variable *variables = model->variables;
    double *rates = calloc((size_t)model->size, sizeof *rates), lowest = rest_energy(model, state);
    if (!rates)
        return FAIL_NO_MEMORY(error);
    double ceiling = lowest + random_between(chance, 0.01, 0.99) * (total - lowest);
    state[1] = 1;
    double mass = 2 * energy_of(model, state).kinetic;
    int first = model_first_coordinate(model);
    for (int i = first; i < model->size; i += 2) {
        state[i] += random_between(chance, -PI, PI) * variables[i].scale;
        rates[i + 1] = random_normal(chance) * variables[i].scale;
    }
    shrink_into_well(model, ceiling, state, rates);
    double still = energy_at_rest(model, state), frame = energy_of(model, state).kinetic;
    for (int i = 1; i < model->size; i += 2)
        state[i] = rates[i];
    free(rates);
    if (model->cart)
        state[1] = -conjugate_momentum(model, state, 1) / mass;
    double speed = sqrt((total - still) / (energy_of(model, state).kinetic - frame));
    for (int i = 1; i < model->size; i += 2)
        state[i] *= speed;
    energy_parts drawn = energy_of(model, state);
    if (fabs(drawn.kinetic + drawn.potential - total) <= 1e-9 * (fabs(drawn.kinetic) + fabs(drawn.potential)))
        return PND_OK;
    return FAIL(error, PND_UNSUPPORTED,
                "a start cannot be given a chosen `energy`, since that is not quadratic in the rates");
}

pnd_status energy_start_draw(const system_model *model, double energy, random_stream *chance, double *state,
                             pnd_error *error) {
    if (model->system->draw_state)
        return model->system->draw_state(model, energy, chance, state, error);
    return draw_smooth_state(model, energy, chance, state, error);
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
