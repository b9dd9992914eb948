#include "integrate/reference.h"

#include "integrate/recurrence.h"
#include "integrate/step_size.h"
#include "numeric/polynomial.h"
#include "numeric/rounding.h"

#include <math.h>
#include <stdlib.h>

#define REFERENCE_TOLERANCE 1e-24 /* of the motion's amplitude */

typedef struct {
    reference_motion base;
    const system_model *model;
    const recurrence *ops;
    double begin, end;
    double *first, *last; /* augmented states */
    vector series[];
} smooth_reference;

static double step(reference_motion *base) {
    smooth_reference *self = (smooth_reference *)base;
    const smooth_ops *system = self->model->smooth;
    double *start = self->last;
    self->last = self->first;
    self->first = start;
    self->begin = self->end;
    self->ops->begin(self->series, self->begin, start, (const double[]){0, 0});
    self->ops->extend(self->series, SEGMENT_MAX_DEGREE, NULL);
    double allowed = REFERENCE_TOLERANCE * (system->amplitude ? system->amplitude(self->model, start) : 1);
    vector before = splat(self->ops->size(self->series, SEGMENT_MAX_DEGREE - 1).first);
    vector last = splat(self->ops->size(self->series, SEGMENT_MAX_DEGREE).first);
    /* With a float's few digits in each step, end - begin is exact. */
    self->end += (float)taylor_step(before, last, SEGMENT_MAX_DEGREE, splat(allowed))[0];
    self->ops->evaluate(self->series, self->end - self->begin, self->last);
    for (int guard = 0; guard < self->model->guard_count; guard++) { /* it goes only as far as the first event */
        double terms[2 * SERIES_TERMS];
        crossing found[SEGMENT_MAX_DEGREE];
        int degree = self->ops->guard(self->series, guard, terms);
        if (polynomial_crossings(terms, degree, 0, 0, self->end - self->begin, found))
            return NAN;
    }
    return isfinite(self->last[1]) && self->end > self->begin ? self->end : NAN;
}

static void error_of(const reference_motion *base, double t, const double *state, double *difference) {
    const smooth_reference *self = (const smooth_reference *)base;
    const double *low = self->first + self->model->augmented_size;
    for (int i = 0; i < self->model->size; i += 2) {
        double terms[SERIES_TERMS], after = t - self->begin;
        int degree = self->ops->polynomial(self->series, i, terms);
        difference[i] = (terms[0] - state[i]) + polynomial_at(terms + 1, degree - 1, after) * after + low[i];
    }
}

reference_motion *smooth_reference_create(const system_motion *motion, const double *state) {
    const system_model *model = motion->model;
    const recurrence *ops = model->smooth->double_doubles;
    /* Modes would have to be chosen with the same digits. */
    if (!ops || (model->guard_count && model->augmented_size > auxiliary_index(model->size)) || model->disturbance.acts)
        return NULL;
    size_t vectors = ops->bytes(model) / sizeof(vector) + 1, parts = 2 * (size_t)model->augmented_size;
    smooth_reference *self = calloc(1, sizeof *self + vectors * sizeof(vector) + 2 * parts * sizeof(double));
    if (!self)
        return NULL;
    *self = (smooth_reference){{step, error_of}, model, ops, .first = (double *)(self->series + vectors)};
    self->last = self->first + parts;
    ops->open(self->series, model);
    for (int i = 0; i < model->size; i++) {
        self->last[i] = state[i];
        self->last[model->augmented_size + i] = rounding_of(state[i], model->variables[i].periodic);
    }
    if (ops->augment)
        ops->augment(model, self->last);
    return &self->base;
}
