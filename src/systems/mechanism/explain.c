/* Why a mechanism's run could go no further. */
#include "systems/mechanism/mechanism.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A run stalls or overflows this near a singularity, or nearer. */
#define NEAR 1e-5

typedef struct {
    const system_model *model;
    const tape *tape;
    const double *slots;
    double t;
    pnd_error *error;
} inquest;

static const char *formula_of(key_id source) {
    return source ? source->name : "a formula";
}

static bool report_pose(const inquest *self, int coordinate) {
    error_set(self->error, PND_BLEW_UP,
              "the run stopped at t = %.6g s, in a singular pose: %s has no inertia of its own there, as at a sphere's "
              "pole; start elsewhere, or choose coordinates that are regular there",
              self->t, mechanism_parts_of(self->model)->coordinates[coordinate].name);
    return true;
}

static bool report_domain(const inquest *self, key_id source, const char *fault) {
    error_set(self->error, PND_BLEW_UP,
              "the run stopped at t = %.6g s, leaving the domain of %s: it %s; start elsewhere, or write the formula "
              "so that it holds there",
              self->t, formula_of(source), fault);
    return true;
}

#define ROOT_FAULT "takes a root, a power or the logarithm of a number that is not above zero"

static bool report_operation(const inquest *self, const instruction *at) {
    if (at->op == OP_PIVOT)
        for (int i = 0; i < self->model->size / 2; i++)
            if (self->tape->pivots[i] == at->a)
                return report_pose(self, i);
    if (at->op == OP_DIVIDE)
        return report_domain(self, at->source, "divides by zero");
    if (at->op == OP_FLOOR || at->op == OP_SQRT || at->op == OP_LOG || at->op == OP_POWER)
        return report_domain(self, at->source, ROOT_FAULT);
    return false;
}

/* The first operation whose result is not a number. */
static bool find_fault(const inquest *self) {
    const program *first = &self->tape->first;
    for (const instruction *at = first->instructions; at < first->instructions + first->pause; at++)
        if (!isfinite(self->slots[at->to]) && at->op != OP_COPY)
            return report_operation(self, at);
    return false;
}

/* One that is small and on its way to zero, to judge by its value in `earlier`. */
static bool vanishes(const inquest *self, const double *earlier, int slot) {
    return fabs(self->slots[slot]) < fabs(earlier[slot]) / 2 || fabs(self->slots[slot]) < 1e-30;
}

static bool find_near_fault(const inquest *self, const double *earlier) {
    const program *first = &self->tape->first;
    const node_op order[] = {OP_FLOOR, OP_PIVOT, OP_DIVIDE};
    for (int i = 0; i < COUNT_OF(order); i++)
        for (const instruction *at = first->instructions + first->constant_count;
             at < first->instructions + first->pause; at++)
            if (at->op == order[i] && vanishes(self, earlier, at->op == OP_DIVIDE ? at->b : at->a))
                return report_operation(self, at);
    return false;
}

static bool find_kink_fault(const inquest *self, void *series) {
    key_id source;
    kink_fault fault = series_kink_fault(series, &source);
    if (fault == KINK_TRAPS)
        error_set(self->error, PND_STALLED,
                  "the run stalled at t = %.6g s: the forces on both sides of a kink in %s push the motion back onto "
                  "it; write dry friction under [friction], or round the kink off, as with hypot(x, 0.001) for abs(x)",
                  self->t, formula_of(source));
    if (fault == KINK_IS_CORNER)
        error_set(self->error, PND_BLEW_UP,
                  "the run stopped at t = %.6g s, at a corner or a step in %s where the energy would jump; round it "
                  "off, as with hypot(x, 0.001) for abs(x)",
                  self->t, formula_of(source));
    return fault != KINK_PASSED;
}

static void expand_after(const inquest *self, void *series, const double *augmented, double u, double after,
                         double *moved) {
    memcpy(moved, augmented, (size_t)self->model->augmented_size * sizeof *moved);
    for (int i = 0; i < self->model->size; i += 2)
        moved[i] += after * augmented[i + 1];
    mechanism_values.open(series, self->model);
    mechanism_values.begin(series, self->t + after, moved, &u);
}

bool mechanism_explain(const system_model *model, double t, const double *augmented, double u, pnd_error *error) {
    void *now = calloc(1, mechanism_values.bytes(model)), *other = calloc(1, mechanism_values.bytes(model));
    double *moved = calloc((size_t)model->augmented_size, sizeof *moved);
    bool found = false;
    if (now && other && moved) {
        inquest self = {model, tape_of(model), series_slots(now), t, error};
        expand_after(&self, now, augmented, u, 0, moved);
        found = find_fault(&self) || find_kink_fault(&self, now);
        if (!found && method_is_adaptive(model->solver.method)) {
            expand_after(&self, other, augmented, u, -NEAR, moved);
            found = find_near_fault(&self, series_slots(other));
        } else if (!found) { /* a stage of the step may have left the domain */
            expand_after(&self, now, augmented, u, 2 * model->solver.step, moved);
            found = find_fault(&self);
        }
    }
    free(now);
    free(other);
    free(moved);
    return found;
}
