#include "systems/chain/dynamics.h"

#include "systems/chain/expansion.h"
#include "systems/chain/tangent.h"

#include <stdlib.h>

struct chain_dynamics {
    const chain_model *model;
    tangent *tangent;
    double *state;
    series series;
    vector memory[];
};

pnd_status chain_dynamics_create(const chain_model *model, chain_dynamics **dynamics, pnd_error *error) {
    *dynamics = NULL;
    int count = model->size / 2;
    chain_dynamics *made = calloc(1, sizeof *made + series_bytes(count, 0));
    if (!made)
        return FAIL_NO_MEMORY(error);
    made->model = model;
    made->tangent = tangent_create(model);
    made->state = calloc((size_t)model->size, sizeof *made->state);
    if (!made->tangent || !made->state) {
        chain_dynamics_free(made);
        return FAIL_NO_MEMORY(error);
    }
    series_attach(&made->series, count, made->memory);
    *dynamics = made;
    return PND_OK;
}

void chain_dynamics_free(chain_dynamics *dynamics) {
    if (!dynamics)
        return;
    free(dynamics->tangent);
    free(dynamics->state);
    free(dynamics);
}

void chain_derivative(chain_dynamics *dynamics, double t, const double *state, double u, double *derivative) {
    series *s = &dynamics->series;
    series_load(s, 0, dynamics->model);
    s->input = constant(u);
    expansion_place(s, state, s->trial);
    expansion_accelerate(s, t, s->trial);
    for (int i = 0; i < s->count; i++)
        for (int part = 0; part < 2; part++)
            derivative[state_index(s, i) + part] = s->of[i].rate[part][0];
}

void chain_jacobians(chain_dynamics *dynamics, double t, const double *state, double u, double *a, double *b) {
    int size = dynamics->model->size;
    tangent_start(dynamics->tangent, dynamics->model, t, state, u);
    /* Each column passes through b, and the last one stays there. Nothing depends on where the cart is. */
    for (int j = 0; j <= size; j++) {
        for (int i = 0; i < size; i++)
            b[i] = 0;
        if (j > 0 || !dynamics->model->cart) {
            if (j < size)
                b[j] = 1;
            tangent_derive(dynamics->tangent, b, j == size);
        }
        for (int i = 0; j < size && i < size; i++)
            a[i * size + j] = b[i];
    }
}

void chain_carry(chain_dynamics *dynamics, const chain_motion *motion, double t, double *vectors, int count,
                 double *by_input) {
    double begin = chain_motion_begin(motion), span = chain_motion_span(motion);
    if (t <= begin)
        return;
    chain_motion_state(motion, begin, dynamics->state);
    tangent_start(dynamics->tangent, dynamics->model, begin, dynamics->state, chain_motion_input(motion));
    for (int i = 0; i < count; i++)
        tangent_carry(dynamics->tangent, &vectors[(size_t)i * dynamics->model->size], 0, t - begin, span);
    if (by_input)
        tangent_carry(dynamics->tangent, by_input, 1, t - begin, span);
}
