/* A step of length H is crossed in j substeps of h = H/j, for j = 1…order, each being
 *
 *     (M + h·D)·Δq' = h·M·q'',   and then   Δq = h·q',
 *
 * with q'' from the system's recurrence. The end state, and its derivatives there from backward differences, are
 * extrapolated to h = 0 (Hairer and Wanner, Solving Ordinary Differential Equations II, IV.9 and VI.5). Any D gives the
 * same limit, so it need only be near enough to the true damping to keep the substeps stable. */
#include "integrate/implicit.h"

#include "integrate/step_size.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"
#include "numeric/polynomial.h"

#include <math.h>

#define MOST_ORDER 9
#define MOST_REJECTIONS 40

struct implicit_step {
    int order;
    int count;   /* of variables, in all parts */
    double next; /* s, the length to try */
    double memory[];
};

/* One step's inputs, and the parts of `memory`. */
typedef struct {
    const system_model *model;
    const recurrence *ops;
    void *series;
    const double *first, *u;
    double t;
    int order, parts, count;
    double *terms;      /* order + 2 for each variable */
    double *increments; /* of all the variables, in each substep */
    double *rise, *error, *slopes;
    double *trial;   /* an augmented state */
    double *damping; /* for the system's `damp`; else ∂q''/∂q', and room to solve with it */
} workspace;

static int order_of(const system_model *model) {
    int order = 3;
    for (double reached = 0.2; reached > 2 * model->solver.tolerance && order < MOST_ORDER; reached *= 0.1)
        order++;
    return order;
}

int implicit_degree(const system_model *model) {
    return order_of(model) + 1;
}

size_t implicit_bytes(const system_model *model, int parts) {
    size_t size = (size_t)model->size, order = (size_t)order_of(model);
    size_t damping = model->smooth->damp ? DAMPING_WORK * size / 2 : size * size / 2;
    size_t each_part = (2 * order + 5) * size + (size_t)model->augmented_size;
    return sizeof(implicit_step) + ((size_t)parts * each_part + damping) * sizeof(double);
}

void implicit_open(implicit_step *self, const system_model *model, int parts, double span) {
    *self = (implicit_step){order_of(model), parts * model->size, fmin(span, LONGEST_STEP)};
}

void implicit_shorten(implicit_step *self, double span) {
    self->next = fmin(self->next, span);
}

const double *implicit_terms(const implicit_step *self, int variable) {
    return self->memory + (self->order + 2) * variable;
}

double implicit_rise(const implicit_step *self, int variable, double after) {
    return after * polynomial_at(implicit_terms(self, variable) + 1, self->order, after);
}

/* Where variable i of `count` lies in an augmented state. */
static int place_of(const workspace *w, int i) {
    return i < w->model->size ? i : i - w->model->size + w->model->augmented_size;
}

/* Leaves state' in `slopes`, at the step's first state plus `rise`. */
static void find_slopes(const workspace *w, double t) {
    for (int i = 0; i < w->count; i++)
        w->trial[place_of(w, i)] = w->first[place_of(w, i)] + w->rise[i];
    const smooth_ops *system = w->model->smooth;
    if (system->values->augment)
        system->values->augment(w->model, w->trial);
    if (w->parts == 2 && system->duals->augment)
        system->duals->augment(w->model, w->trial);
    w->ops->begin(w->series, t, w->trial, w->u);
    w->ops->derivative(w->series, w->slopes);
}

/* For a system with no `damp` of its own: J = ∂q''/∂q' = -M⁻¹·D at the step's start, by differences. */
static void find_jacobian(const workspace *w) {
    int n = w->model->size / 2;
    double *unmoved = w->error;
    vector_fill(w->count, 0, w->rise);
    find_slopes(w, w->t);
    vector_copy(2 * n, w->slopes, unmoved);
    for (int j = 0; j < n; j++) {
        int rate = 2 * j + 1;
        double change = w->rise[rate] = 0x1p-26 * (w->model->variables[rate].scale + fabs(w->first[rate]));
        find_slopes(w, w->t);
        w->rise[rate] = 0;
        for (int i = 0; i < n; i++) {
            double slope = (w->slopes[2 * i + 1] - unmoved[2 * i + 1]) / change;
            w->damping[i * n + j] = isfinite(slope) ? slope : 0;
        }
    }
}

/* Factors 1 - h·J, after J. A stuck coordinate stays at rest to the bit. */
static double *factor_jacobian(const workspace *w, double h) {
    int n = w->model->size / 2;
    double *lu = w->damping + n * n;
    for (int i = 0; i < n * n; i++)
        lu[i] = (i / n == i % n) - h * w->damping[i];
    matrix_lu(n, lu);
    return lu;
}

static void take_substeps(const workspace *w, double span, int substeps) {
    const system_model *model = w->model;
    double h = span / substeps;
    const double *lu = model->smooth->damp ? NULL : factor_jacobian(w, h);
    vector_fill(w->count, 0, w->rise);
    for (int done = 0; done < substeps; done++) {
        find_slopes(w, w->t + done * h);
        for (double *part = w->slopes; part < w->slopes + w->count; part += model->size) {
            if (model->smooth->damp)
                model->smooth->damp(model, w->trial, h, part, w->damping);
            else
                matrix_lu_solve(model->size / 2, lu, 2, part + 1);
        }
        double *increment = w->increments + done * w->count;
        for (int i = 0; i < w->count; i += 2) {
            increment[i + 1] = h * w->slopes[i + 1];
            increment[i] = h * (w->slopes[i] + increment[i + 1]);
        }
        vector_add(w->count, 1, increment, w->rise);
    }
}

/* Lagrange's weight at h = 0 for j substeps, among results for `least` to `most` of them. */
static double weight_of(int j, int least, int most) {
    double numerator = j >= least, denominator = 1;
    for (int other = least; other <= most; other++) {
        numerator *= other == j ? 1 : j;
        denominator *= other == j ? 1 : j - other;
    }
    return numerator / denominator;
}

/* Adds the share of j substeps to the rise, its error, and its Taylor terms about the step's end in units of the step.
 */
static void extrapolate(const workspace *w, int j) {
    int stride = w->order + 2;
    double weight = weight_of(j, 1, w->order), scale = 1;
    vector_add(w->count, weight - weight_of(j, 2, w->order), w->rise, w->error);
    for (int i = 0; i < w->count; i++)
        w->terms[i * stride] += weight * w->rise[i];
    const double *last = w->increments + (j - 1) * w->count;
    for (int k = 1; k <= j; k++) {
        scale *= (double)j / k;
        weight = scale * weight_of(j, k, w->order);
        for (int i = 0; i < w->count; i++)
            w->terms[i * stride + k] += weight * last[i];
        for (int i = j * w->count - 1; i >= k * w->count; i--)
            w->increments[i] -= w->increments[i - w->count];
    }
}

/* Returns the step's largest error, at its end or inside it, with each variable in units of its scale. A rate's error
 * counts for the way that it makes in the step, since stiff damping soon forgets the rest. */
static double try_step(const workspace *w, double span, double tangent_size) {
    int degree = w->order + 1, size = w->model->size;
    vector_fill(w->count * (degree + 1), 0, w->terms);
    vector_fill(w->count, 0, w->error);
    for (int j = 1; j <= w->order; j++) {
        take_substeps(w, span, j);
        extrapolate(w, j);
    }
    for (int i = 0; i < w->count; i++) {
        /* One more term makes it meet the first state. What that has to mend is about the error inside the step. */
        double *terms = w->terms + i * (degree + 1), gap = polynomial_at(terms, w->order, -1);
        terms[degree] = degree % 2 ? gap : -gap;
        double scale = w->model->variables[i % size].scale * (i < size ? 1 : tangent_size);
        if (i % 2)
            scale = scale * fmax(1, w->model->units.time / span);
        w->error[i] = (fabs(w->error[i]) + fabs(gap) / (2 * degree)) / scale;
    }
    return vector_peak(w->count, w->error);
}

/* Into powers of the time since the step began. */
static void finish_polynomials(const workspace *w, double span) {
    int degree = w->order + 1;
    for (int i = 0; i < w->count; i++) {
        double *terms = w->terms + i * (degree + 1), per_span = 1 / span, power = 1;
        polynomial_shift(terms, degree, -1);
        terms[0] = w->first[place_of(w, i)];
        for (int k = 1; k <= degree; k++)
            terms[k] *= power *= per_span;
    }
}

static workspace lay_out(implicit_step *self, const system_model *model) {
    workspace w = {model, .order = self->order, .parts = self->count / model->size, .count = self->count};
    w.ops = w.parts == 1 ? model->smooth->values : model->smooth->duals;
    w.terms = self->memory;
    w.increments = w.terms + (w.order + 2) * w.count;
    w.rise = w.increments + w.order * w.count;
    w.error = w.rise + w.count;
    w.slopes = w.error + w.count;
    w.trial = w.slopes + w.count;
    w.damping = w.trial + w.parts * model->augmented_size;
    return w;
}

static double tangent_size_of(const workspace *w, double span) {
    const system_model *model = w->model;
    double size = w->parts == 2 ? fabs(w->u[1]) / model->units.input * span / model->units.time : 0;
    for (int i = model->size; i < w->count; i++)
        size = fmax(size, fabs(w->first[place_of(w, i)]) / model->variables[i - model->size].scale);
    return size + 1e-290;
}

double implicit_expand(implicit_step *self, const system_model *model, void *series, double t, const double *augmented,
                       const double *u, double limit) {
    workspace w = lay_out(self, model);
    w.series = series;
    w.first = augmented;
    w.u = u;
    w.t = t;
    vector_copy(w.parts * model->augmented_size, augmented, w.trial);
    if (!model->smooth->damp)
        find_jacobian(&w);
    double tolerance = TOLERANCE_SHARE * model->solver.tolerance, end = t;
    for (int rejections = 0; rejections < MOST_REJECTIONS; rejections++) {
        end = fmin(t + fmax(self->next, 0x1p-48 * fabs(t)), limit);
        double span = end - t, error = try_step(&w, span, tangent_size_of(&w, span));
        /* The error goes as span^order. */
        double factor = 0.8 * own_exp(own_log(tolerance / (error + 1e-300)) / w.order);
        factor = fmin(fmax(factor, 0.1), rejections ? 1 : 4);
        if (end < limit || factor < 1)
            self->next = fmin(factor * span, LONGEST_STEP);
        if (error <= tolerance) {
            finish_polynomials(&w, span);
            return end;
        }
    }
    vector_fill(w.count * (w.order + 2), NAN, w.terms);
    return end;
}
