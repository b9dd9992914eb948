#include "sim/tangents.h"

#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>

#define PROBE 0x1p-24 /* of a value, or of 1 if that is more */

enum { ACTING, MEMORY, WAITING };

pnd_status tangents_open(sim_tangents *self, const system_model *model, const control_loop *loop, int count,
                         pnd_error *error) {
    int size = model->size, stride = loop->law ? size + WAITING + loop->delay : size;
    double *memory = calloc((size_t)count * stride + 2 * ((size_t)size + 1), sizeof *memory);
    /* In the model's unit of input, a change of u weighs about as much as one of an angle. */
    *self = (sim_tangents){{memory, count, stride, loop->law ? size + ACTING : 0, .input_unit = model->units.input},
                           .differentiable = !loop->law};
    if (!memory)
        return FAIL_NO_MEMORY(error);
    self->reading = memory + (size_t)count * stride;
    self->slopes = self->reading + size + 1;
    return PND_OK;
}

void tangents_close(sim_tangents *self) {
    free(self->set.vectors);
}

/* The law's clipped u for a reading that is followed by the previous u. */
static pnd_status ask(const control_loop *loop, double t, const double *reading, double *u, pnd_error *error) {
    pnd_status status;
    do
        status = loop->law->decide(loop->law, &(law_reading){t, reading, reading[loop->state_size]}, u, error);
    while (status == PND_BUSY);
    *u = fmax(-loop->limit, fmin(*u, loop->limit));
    return status;
}

/* Differentiates a law that cannot do so itself, by asking it again about nearby readings. Of the slopes to either
 * side the gentler is taken, which steps over a switch. */
static pnd_status probe(sim_tangents *self, const control_loop *loop, double t, double previous, pnd_error *error) {
    double *reading = self->reading, u = loop->previous, above = 0, below = 0, again = 0;
    vector_copy(loop->state_size, loop->reading, reading);
    reading[loop->state_size] = previous;
    for (int i = 0; i <= loop->state_size; i++) {
        double value = reading[i], apart = PROBE * fmax(fabs(value), 1);
        reading[i] = value + apart;
        TRY(ask(loop, t, reading, &above, error));
        reading[i] = value - apart;
        TRY(ask(loop, t, reading, &below, error));
        reading[i] = value;
        self->slopes[i] = (fabs(above - u) < fabs(u - below) ? above - u : u - below) / apart;
    }
    TRY(ask(loop, t, reading, &again, error));
    if (again != u)
        return FAIL(error, PND_BAD_SCENE,
                    "control.law gave two answers to one reading at t = %g s. The tangent equations cannot follow a "
                    "law that draws random numbers or remembers in static variables",
                    t);
    return PND_OK;
}

static bool pass_tick(const sim_tangents *self, const control_loop *loop, double *vector) {
    int n = loop->state_size;
    double *own = vector + n, change = 0;
    if (loop->law->respond) {
        if (!loop->law->respond(loop->law, vector, &own[MEMORY], &change))
            return false;
        change = fabs(loop->previous) < loop->limit ? change / self->set.input_unit : 0;
    } else {
        change = own[MEMORY] =
            vector_dot(n, self->slopes, vector) / self->set.input_unit + self->slopes[n] * own[MEMORY];
    }
    own[ACTING] = loop_delay(loop, own + WAITING, change);
    return true;
}

pnd_status tangents_tick(sim_tangents *self, const control_loop *loop, double t, double previous, pnd_error *error) {
    if (!loop->law->respond)
        TRY(probe(self, loop, t, previous, error));
    for (int i = 0; i < self->set.count; i++)
        self->differentiable = pass_tick(self, loop, self->set.vectors + (size_t)i * self->set.stride);
    return PND_OK;
}
