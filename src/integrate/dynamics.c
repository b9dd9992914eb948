#include "integrate/dynamics.h"

#include "integrate/implicit.h"
#include "integrate/modes.h"
#include "integrate/step_size.h"
#include "numeric/matrix.h"

#define STEP_NUMBER double
#include "integrate/fixed_step.h"

#include <math.h>
#include <stdlib.h>

struct dynamics {
    const system_model *model;
    const recurrence *values, *duals;
    void *series, *dual_series;
    int degree;
    double allowed;
    double input[2];        /* u and its change */
    double *dual;           /* an augmented state, and then its change */
    double *trial, *slopes; /* each a state, and then its change */
    double *mode_work;
    cubic *cubics;
    implicit_step *implicit;
    vector memory[];
};

static size_t whole_vectors(size_t bytes) {
    return (bytes + sizeof(vector) - 1) / sizeof(vector);
}

dynamics *dynamics_create(const system_model *model) {
    const smooth_ops *system = model->smooth;
    size_t plain = whole_vectors(system->values->bytes(model)), dual = whole_vectors(system->duals->bytes(model));
    size_t n = (size_t)model->size, m = (size_t)model->augmented_size;
    size_t modes = MODE_WORK * (size_t)model->switch_count;
    size_t implicit = model->solver.method == METHOD_IMPLICIT ? implicit_bytes(model, 2) : 0;
    dynamics *self = calloc(1, sizeof *self + (plain + dual) * sizeof(vector) + implicit +
                                   (2 * m + 4 * n + modes) * sizeof(double) + 2 * n * sizeof(cubic));
    if (!self)
        return NULL;
    double tolerance = model->solver.tolerance;
    *self = (dynamics){model,
                       system->values,
                       system->duals,
                       self->memory,
                       self->memory + plain,
                       degree_for(tolerance),
                       .allowed = tangent_allowance(tolerance),
                       .dual = (double *)(self->memory + plain + dual)};
    self->trial = self->dual + 2 * m;
    self->slopes = self->trial + 2 * n;
    self->mode_work = self->slopes + 2 * n;
    self->cubics = (cubic *)(self->mode_work + modes);
    self->implicit = (implicit_step *)(self->cubics + 2 * n);
    self->values->open(self->series, model);
    self->duals->open(self->dual_series, model);
    return self;
}

static double *change_of(const dynamics *self) {
    return self->dual + self->model->augmented_size;
}

static void take_state(dynamics *self, double t, const double *state, double u) {
    model_augment(self->model, state, self->dual);
    modes_settle(self->model, self->series, self->mode_work, t, self->dual, u);
}

void dynamics_derivative(dynamics *self, double t, const double *state, double u, double *derivative) {
    take_state(self, t, state, u);
    self->values->begin(self->series, t, self->dual, &u);
    self->values->derivative(self->series, derivative);
}

/* Gives the augmented state in `dual` a change of the state, with all that follows from it. */
static void seed(dynamics *self, const double *change) {
    int size = self->model->size;
    vector_copy(size, change, change_of(self));
    vector_fill(size / 2, 0, change_of(self) + size);
    if (self->duals->augment)
        self->duals->augment(self->model, self->dual);
}

/* Leaves f and its change in `slopes`. */
static void differentiate(dynamics *self, double t, const double *change, double *slopes) {
    seed(self, change);
    self->duals->begin(self->dual_series, t, self->dual, self->input);
    self->duals->derivative(self->dual_series, slopes);
}

void dynamics_jacobians(dynamics *self, double t, const double *state, double u, double *a, double *b) {
    int size = self->model->size;
    double *column = self->slopes + size;
    take_state(self, t, state, u);
    self->input[0] = u;
    vector_fill(size, 0, column); /* which is right for a cart's position */
    for (int j = 0; j <= size; j++) {
        for (int i = 0; i < size; i++)
            self->trial[i] = i == j;
        self->input[1] = j == size;
        if (j > 0 || !self->model->cart)
            differentiate(self, t, self->trial, self->slopes);
        for (int i = 0; i < size; i++)
            *(j < size ? &a[i * size + j] : &b[i]) = column[i];
    }
}

/* No friction can hold against an impulse, so ∂f/∂u is that of a mode in which every joint slips. Its change is the
 * difference between those of f at two inputs, which is exact where f is linear in u. */
void dynamics_strike(dynamics *self, double t, double *state, double impulse, tangent_set *tangents) {
    const system_model *model = self->model;
    int size = model->size;
    vector_copy(size, state, self->trial);
    for (int i = 1; model->switch_count > 0 && i < size; i += 2)
        self->trial[i] = model->variables[1].scale * i;
    model_augment(model, self->trial, self->dual);
    double probe = 0x1p-12 * model->units.input;
    for (int k = 0; tangents && k < tangents->count; k++) {
        double *change = tangents->vectors + (size_t)k * tangents->stride;
        vector_copy(size, change, self->trial);
        for (int side = -1; side <= 1; side += 2) {
            self->input[0] = side * probe;
            self->input[1] = 0;
            differentiate(self, t, self->trial, self->slopes);
            for (int i = 1; i < size; i += 2)
                change[i] += side * impulse / (2 * probe) * self->slopes[size + i];
        }
    }
    self->input[0] = 0;
    self->input[1] = 1;
    vector_fill(size, 0, self->trial);
    differentiate(self, t, self->trial, self->slopes);
    vector_add(size, impulse, self->slopes + size, state);
}

/* One over how large the tangent is during about `time`, from the series' first terms. */
static double tangent_weight(const double *sizes, double time) {
    return 1 / (fmax(sizes[0], fmax(time * sizes[1], time * time * sizes[2])) + 1e-290);
}

static double weighed(term_size size, double weight) {
    return size.first + weight * size.second;
}

/* Expands from time t, and returns how much of `time` the series covers. Near rest, the motion's step says nothing of
 * how fast tangents change, so they control their own. */
static double expand(dynamics *self, double t, double time) {
    const recurrence *ops = self->duals;
    void *series = self->dual_series;
    ops->begin(series, t, self->dual, self->input);
    term_size before, last = ops->size(series, 2);
    double sizes[] = {ops->size(series, 0).second, ops->size(series, 1).second, last.second};
    double weight = tangent_weight(sizes, time), power = time * time;
    int degree = 2;
    do {
        ops->extend(series, ++degree, NULL);
        before = last;
        last = ops->size(series, degree);
        if (degree >= LEAST_DEGREE && weighed(before, weight) * power <= self->allowed &&
            weighed(last, weight) * power * time <= self->allowed)
            return time;
        power *= time;
    } while (degree < self->degree);
    if (!isfinite(weighed(last, weight)))
        return time;

    /* The weight depends on the step, and the step a little on the weight. */
    double step = time;
    for (int round = 0; round < 2; round++) {
        weight = tangent_weight(sizes, step);
        vector longest =
            taylor_step(splat(weighed(before, weight)), splat(weighed(last, weight)), degree, splat(self->allowed));
        step = fmin(time, longest[0]);
    }
    /* The floor ends the work where the motion itself would stall. */
    return fmax(step, fmin(time, 0.01 / MAX_STEPS_PER_SECOND));
}

static void carry_by_series(dynamics *self, double t, double time, double *change) {
    seed(self, change);
    for (double left = time; left > 0;) {
        double step = expand(self, t + (time - left), left);
        self->duals->evaluate(self->dual_series, step, self->dual);
        left -= step;
    }
    vector_copy(self->model->size, change_of(self), change);
}

/* The tangent controls these steps too. They begin as long as the motion's, so that the result depends on nothing else.
 */
static void carry_implicitly(dynamics *self, double t, double time, double span, double *change) {
    const system_model *model = self->model;
    seed(self, change);
    implicit_open(self->implicit, model, 2, span);
    for (double limit = t + time; t < limit;) {
        double end = implicit_expand(self->implicit, model, self->dual_series, t, self->dual, self->input, limit);
        for (int i = 0; i < model->size; i++) {
            self->dual[i] += implicit_rise(self->implicit, i, end - t);
            change_of(self)[i] += implicit_rise(self->implicit, model->size + i, end - t);
        }
        t = isnan(*change_of(self)) ? limit : end;
    }
    vector_copy(model->size, change_of(self), change);
}

static void variational_slopes(void *context, double t, const double *state, double *slopes) {
    dynamics *self = context;
    int size = self->model->size;
    vector_copy(size, state, self->dual);
    if (self->values->augment)
        self->values->augment(self->model, self->dual);
    differentiate(self, t, state + size, slopes);
}

/* The derivative of a Runge-Kutta step is the same step, taken on the variational equations δ' = (∂f/∂state)·δ. */
static void carry_by_step(dynamics *self, double t, double time, double span, double *change) {
    int size = self->model->size;
    seed(self, change);
    vector_copy(size, change_of(self), change);
    vector_copy(size, self->dual, self->trial);
    vector_copy(size, change, self->trial + size);
    fixed_step(self->model->solver.method, 2 * size, t, span, variational_slopes, self, self->trial, self->slopes,
               self->cubics);
    for (int i = 0; i < size; i++)
        change[i] += cubic_rise(&self->cubics[size + i], time);
}

static double *take_up(dynamics *self, const double *augmented, double u, const tangent_set *tangents, int index) {
    double *change = tangents->vectors + (size_t)index * tangents->stride;
    vector_copy(self->model->augmented_size, augmented, self->dual);
    self->input[0] = u;
    self->input[1] = tangents->input_at ? change[tangents->input_at] * tangents->input_unit : 0;
    return change;
}

void dynamics_carry(dynamics *self, double t, const double *augmented, double u, double time, double span,
                    tangent_set *tangents) {
    for (int i = 0; i < tangents->count; i++) {
        double *change = take_up(self, augmented, u, tangents, i);
        if (self->model->solver.method == METHOD_TAYLOR)
            carry_by_series(self, t, time, change);
        else if (self->model->solver.method == METHOD_IMPLICIT)
            carry_implicitly(self, t, time, span, change);
        else
            carry_by_step(self, t, time, span, change);
    }
    tangents->constrained |= self->model->switch_count > 0;
}

/* The saltation matrix. A neighbour meets the guard g later by τ = -δg/g', so δ⁺ = jump′·(δ⁻ + f⁻·τ) - f⁺·τ. */
void dynamics_cross(dynamics *self, double t, const double *before, const double *after, double u, int guard,
                    tangent_set *tangents) {
    int size = self->model->size;
    for (int i = 0; i < tangents->count; i++) {
        double *change = take_up(self, before, u, tangents, i), terms[2 * SERIES_TERMS];
        differentiate(self, t, change, self->slopes);
        self->duals->guard(self->dual_series, guard, terms);
        if (!(terms[1] < 0))
            continue; /* it was below zero by rounding alone */
        double delay = -terms[SERIES_TERMS] / terms[1];
        vector_add(size, delay, self->slopes, change);
        if (guard >= self->model->switch_count) {
            seed(self, change);
            self->duals->jump(self->model, guard, self->dual);
            vector_copy(size, change_of(self), change);
        }
        take_up(self, after, u, tangents, i);
        differentiate(self, t, change, self->slopes);
        vector_add(size, -delay, self->slopes, change);
    }
    tangents->constrained = true;
}
