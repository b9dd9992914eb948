#include "analysis/loop_tangents.h"

#include "control/design/regulator.h"
#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PROBE 0x1p-24 /* of a value, or of 1 if that is more */
#define RUNAWAY 100   /* times the rig's natural or starting rate */

enum { ACTING, MEMORY, WAITING };

int loop_tangents_extra(const pnd_scene *scene) {
    return WAITING + scene_int(scene, KEY_CONTROL_DELAY);
}

static double fastest_rate(const chain_model *model, const double *state) {
    double fastest = 0;
    for (int link = 0; link < model->links; link++)
        fastest = fmax(fastest, fabs(state[chain_angle_index(model, link) + 1]));
    return fastest;
}

pnd_status loop_tangents_init(loop_tangents *self, const pnd_scene *scene, const chain_model *model, law *outside,
                              int count, pnd_error *error) {
    size_t n = (size_t)model->size;
    self->size = model->size + loop_tangents_extra(scene);
    self->unit = rig_units_of(model).input;
    self->state = calloc((3 + (size_t)count) * (n + 1), sizeof(double));
    if (!self->state)
        return FAIL_NO_MEMORY(error);
    self->slopes = self->state + n + 1;
    self->by_input = self->slopes + n + 1;
    self->carried = self->by_input + n + 1;
    chain_start_state(scene, self->state);
    self->runaway = RUNAWAY * fmax(fastest_rate(model, self->state), 1 / rig_units_of(model).time);
    TRY(loop_configure(&self->loop, scene, outside, model->size, 0, error));
    if (outside && outside->reset)
        outside->reset(outside);
    return PND_OK;
}

void loop_tangents_free(loop_tangents *self) {
    loop_free(&self->loop);
    free(self->state);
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
static pnd_status probe(loop_tangents *self, double t, double previous, pnd_error *error) {
    const control_loop *loop = &self->loop;
    double *reading = self->state, u = loop->previous, above = 0, below = 0, again = 0;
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

static bool pass_tick(const loop_tangents *self, double *vector) {
    const control_loop *loop = &self->loop;
    int n = loop->state_size;
    double *own = vector + n, change = 0;
    if (loop->law->respond) {
        if (!loop->law->respond(loop->law, vector, &own[MEMORY], &change))
            return false;
        change = fabs(loop->previous) < loop->limit ? change / self->unit : 0;
    } else {
        change = own[MEMORY] = vector_dot(n, self->slopes, vector) / self->unit + self->slopes[n] * own[MEMORY];
    }
    own[ACTING] = loop->delay ? own[WAITING] : change;
    if (loop->delay) {
        memmove(own + WAITING, own + WAITING + 1, (size_t)(loop->delay - 1) * sizeof *own);
        own[WAITING + loop->delay - 1] = change;
    }
    return true;
}

pnd_status loop_tangents_tick(loop_tangents *self, const chain_motion *motion, double *vectors, int count,
                              const watcher *progress, pnd_error *error) {
    double t = self->loop.tick_time, previous = self->loop.previous;
    chain_motion_state(motion, t, self->state);
    if (fastest_rate(chain_motion_model(motion), self->state) > self->runaway)
        return FAIL(error, PND_BLEW_UP,
                    "control.law has driven the motion out of all bounds by t = %g s, so it has no exponents. Start "
                    "nearer to upright, or set control.limit",
                    t);
    pnd_status status;
    while ((status = loop_tick(&self->loop, self->state, error)) == PND_BUSY)
        TRY(watcher_report(progress, 0, error));
    TRY(status);
    if (!self->loop.law->respond)
        TRY(probe(self, t, previous, error));
    for (int i = 0; i < count; i++)
        self->smooth = pass_tick(self, vectors + i * self->size);
    return PND_OK;
}

void loop_tangents_carry(loop_tangents *self, chain_dynamics *dynamics, const chain_motion *motion, double *vectors,
                         int count) {
    int n = self->loop.state_size;
    for (int i = 0; i < count; i++)
        vector_copy(n, vectors + i * self->size, self->carried + i * n);
    vector_fill(n, 0, self->by_input);
    chain_carry(dynamics, motion, chain_motion_end(motion), self->carried, count, self->by_input);
    for (int i = 0; i < count; i++) {
        double *vector = vectors + i * self->size;
        vector_copy(n, self->carried + i * n, vector);
        vector_add(n, vector[n + ACTING] * self->unit, self->by_input, vector);
    }
}
