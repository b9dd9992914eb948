#include "integrate/smooth.h"

#include "integrate/crossings.h"
#include "integrate/dynamics.h"
#include "integrate/reference.h"
#include "integrate/step_size.h"

#define STEP_NUMBER double
#include "integrate/fixed_step.h"

#include <math.h>
#include <string.h>

#define NO_GUARD (-1)

/* Where each part lies in a motion's memory, counted in doubles. */
typedef struct {
    int first, last;    /* the augmented states at the segment's ends */
    int inside;         /* the one last read between them, or a stage of a fixed step */
    int before;         /* the one just before the event with which the segment began */
    int slopes, cubics; /* of a fixed step */
    int series, unforced_series;
    int end;
} places;

typedef struct {
    system_motion base;
    const smooth_ops *system;
    const recurrence *unforced;
    const recurrence *expanded; /* of the present Taylor step */
    places at;
    int degree;
    double fastest_rate;
    double inside_time; /* NaN for none */
    double span;        /* s, of the present step before any event or cut */
    double free_step;   /* s; the last Taylor step that no limit shortened */
    double grid_origin; /* s; fixed steps end on multiples of the step from here */
    double excess_steps;
    int guard_behind, guard_ahead; /* whose events lie at the segment's ends */
    _Alignas(vector) double memory[];
} smooth_motion;

static const recurrence *unforced_of(const system_model *model) {
    const smooth_ops *system = model->system->smooth;
    return system->unforced && model->solver.method == METHOD_TAYLOR ? system->unforced(model) : NULL;
}

static int reserve(places *at, size_t bytes) {
    int start = at->end;
    at->end += (int)((bytes + sizeof(vector) - 1) / sizeof(vector)) * VECTOR_WIDTH;
    return start;
}

static places places_for(const system_model *model) {
    size_t augmented = (size_t)model->augmented_size * sizeof(double);
    size_t stepped = model->solver.method == METHOD_TAYLOR ? 0 : (size_t)model->size;
    const recurrence *unforced = unforced_of(model);
    places at = {0};
    at.first = reserve(&at, augmented);
    at.last = reserve(&at, augmented);
    at.inside = reserve(&at, augmented);
    at.before = reserve(&at, model->guard_count ? augmented : 0);
    at.slopes = reserve(&at, stepped * sizeof(double));
    at.cubics = reserve(&at, stepped * sizeof(cubic));
    at.series = reserve(&at, model->system->smooth->values->bytes(model));
    at.unforced_series = reserve(&at, unforced ? unforced->bytes(model) : 0);
    return at;
}

static size_t bytes(const system_model *model) {
    return sizeof(smooth_motion) + (size_t)places_for(model).end * sizeof(double);
}

static void open_motion(system_motion *base) {
    smooth_motion *self = (smooth_motion *)base;
    const system_model *model = base->model;
    self->system = model->system->smooth;
    self->unforced = unforced_of(model);
    self->at = places_for(model);
    self->degree = degree_for(model->solver.tolerance);
    self->fastest_rate = fastest_sane_rate(model->solver);
    self->system->values->open(self->memory + self->at.series, model);
    if (self->unforced)
        self->unforced->open(self->memory + self->at.unforced_series, model);
}

static pnd_status place(system_motion *base, double t, const double *state, pnd_error *error) {
    (void)error;
    smooth_motion *self = (smooth_motion *)base;
    model_augment(base->model, state, self->memory + self->at.last);
    base->begin = base->end = t;
    base->input = self->span = self->free_step = self->grid_origin = self->excess_steps = 0;
    base->jumped = base->ends_in_event = false;
    self->guard_behind = self->guard_ahead = NO_GUARD;
    return PND_OK;
}

static int expanded_at(const smooth_motion *self) {
    return self->expanded == self->unforced ? self->at.unforced_series : self->at.series;
}

/* Each of these two makes the step's polynomials, and returns the time at which it ends. */
static double expand_taylor(smooth_motion *self, double limit) {
    const system_model *model = self->base.model;
    const recurrence *ops = self->expanded =
        self->unforced && self->base.input == 0 ? self->unforced : self->system->values;
    void *series = self->memory + expanded_at(self);
    const double *first = self->memory + self->at.first;
    double t = self->base.begin, allowed = TOLERANCE_SHARE * model->solver.tolerance;
    if (self->system->amplitude)
        allowed *= self->system->amplitude(model, first);
    int degree = self->degree;
    ops->begin(series, t, first, &self->base.input);
    truncation early = {limit - t, allowed, (limit - t) * (limit - t), 0};
    ops->extend(series, degree, early.span < LONGEST_STEP ? &early : NULL);
    if (early.small_terms == 2)
        return limit;
    vector before = splat(ops->size(series, degree - 1).first), last = splat(ops->size(series, degree).first);
    double end = t + taylor_step(before, last, degree, splat(allowed))[0];
    if (end >= limit)
        return limit;
    self->free_step = end - t;
    self->excess_steps = excess_after(splat(self->excess_steps), splat(end - t))[0];
    return end;
}

/* `state` is the beginning of `inside`, which at the first stage is whole already. */
static void stage_slopes(void *context, double t, const double *state, double *slopes) {
    smooth_motion *self = context;
    const recurrence *ops = self->system->values;
    if (ops->augment && t != self->base.begin)
        ops->augment(self->base.model, self->memory + self->at.inside);
    ops->begin(self->memory + self->at.series, t, state, &self->base.input);
    ops->derivative(self->memory + self->at.series, slopes);
}

static double expand_fixed(smooth_motion *self, double limit) {
    const system_model *model = self->base.model;
    double t = self->base.begin, *trial = self->memory + self->at.inside;
    vector origin = splat(self->grid_origin);
    double end = fixed_step_end(splat(t), splat(model->solver.step), splat(limit), &origin)[0];
    self->grid_origin = origin[0];
    memcpy(trial, self->memory + self->at.first, (size_t)model->augmented_size * sizeof *trial);
    fixed_step(model->solver.method, model->size, t, end - t, stage_slopes, self, trial, self->memory + self->at.slopes,
               (cubic *)(self->memory + self->at.cubics));
    return end;
}

static void evaluate(const smooth_motion *self, double t, double *to) {
    const system_model *model = self->base.model;
    double after = t - self->base.begin;
    if (model->solver.method == METHOD_TAYLOR) {
        self->expanded->evaluate(self->memory + expanded_at(self), after, to);
        return;
    }
    const cubic *of = (const cubic *)(self->memory + self->at.cubics);
    const double *first = self->memory + self->at.first;
    for (int i = 0; i < model->size; i += 2) {
        /* Compensated summation: the residue keeps what rounding drops from a coordinate. */
        int residue = residue_index(model->size, i);
        double rise = cubic_rise(&of[i], after) + first[residue];
        to[i] = first[i] + rise;
        to[residue] = rise - (to[i] - first[i]);
        to[i + 1] = cubic_rise(&of[i + 1], after) + first[i + 1];
    }
    if (self->system->values->augment)
        self->system->values->augment(model, to);
}

/* A fixed step has no series for a guard, so it is taken as a function of the dense output. */
typedef struct {
    smooth_motion *motion;
    int guard;
} guard_probe;

static double guard_at(void *context, double t) {
    const guard_probe *probe = context;
    smooth_motion *self = probe->motion;
    double terms[SERIES_TERMS], *state = self->memory + self->at.inside;
    evaluate(self, t, state);
    self->system->values->begin(self->memory + self->at.series, t, state, &self->base.input);
    self->system->values->guard(self->memory + self->at.series, probe->guard, terms);
    return terms[0];
}

static double event_time(smooth_motion *self, int guard) {
    dense_output along = {.begin = self->base.begin, .to = self->base.end - self->base.begin};
    guard_probe probe = {self, guard};
    if (self->base.model->solver.method == METHOD_TAYLOR)
        along.degree = self->expanded->guard(self->memory + expanded_at(self), guard, along.terms);
    else
        dense_interpolate(&along, guard_at, &probe, CUBIC_DEGREE + 1);
    return dense_first_fall(&along);
}

static void end_at_first_event(smooth_motion *self) {
    system_motion *base = &self->base;
    for (int guard = 0; guard < base->model->guard_count && base->end > base->begin; guard++) {
        double t = event_time(self, guard);
        if (t <= base->end) {
            base->end = t;
            self->guard_ahead = guard;
        }
    }
    if (self->guard_ahead == NO_GUARD)
        return;
    self->grid_origin = base->end;
    self->excess_steps = excess_after(splat(self->excess_steps + 1), splat(base->end - base->begin))[0];
}

static void pass_event(smooth_motion *self) {
    const system_model *model = self->base.model;
    self->guard_behind = self->guard_ahead;
    self->guard_ahead = NO_GUARD;
    self->base.jumped = self->guard_behind != NO_GUARD;
    if (!self->base.jumped)
        return;
    double *first = self->memory + self->at.first;
    memcpy(self->memory + self->at.before, first, (size_t)model->augmented_size * sizeof *first);
    self->system->values->jump(model, self->guard_behind, first);
}

static bool ends_sane(const smooth_motion *self) {
    const double *state = self->memory + self->at.last;
    for (int i = 0; i < self->base.model->size; i += 2)
        if (!(isfinite(state[i]) && fabs(state[i + 1]) <= self->fastest_rate))
            return false;
    return true;
}

static void swap_ends(places *at) {
    int spare = at->first;
    at->first = at->last;
    at->last = spare;
}

static pnd_status step(system_motion *base, double u, double limit, pnd_error *error) {
    smooth_motion *self = (smooth_motion *)base;
    const system_model *model = base->model;
    if (!(limit > base->end))
        return FAIL(error, PND_BAD_ARGUMENT, "a step from t = %g s cannot end by t = %g s", base->end, limit);
    swap_ends(&self->at);
    base->begin = base->end;
    base->input = u;
    self->inside_time = NAN;
    pass_event(self);

    /* The step is what the clock really gains, so that rounding the time never shifts the motion. */
    base->end = model->solver.method == METHOD_TAYLOR ? expand_taylor(self, limit) : expand_fixed(self, limit);
    self->span = base->end - base->begin;
    end_at_first_event(self);
    evaluate(self, base->end, self->memory + self->at.last);
    bool sane = ends_sane(self), failed = !sane || !(self->excess_steps <= MOST_EXCESS_STEPS);
    base->ends_in_event = !failed && self->guard_ahead != NO_GUARD;
    if (!failed)
        return PND_OK;
    swap_ends(&self->at);
    base->end = base->begin;
    self->guard_ahead = NO_GUARD;
    return sane ? failure_stalled(model, base->begin, self->free_step, error)
                : failure_blew_up(model, base->begin, error);
}

static const double *read_at(system_motion *base, double t) {
    smooth_motion *self = (smooth_motion *)base;
    if (t >= base->end)
        return self->memory + self->at.last;
    if (t <= base->begin)
        return self->memory + self->at.first;
    if (t != self->inside_time)
        evaluate(self, self->inside_time = t, self->memory + self->at.inside);
    return self->memory + self->at.inside;
}

static void cut(system_motion *base, double t) {
    smooth_motion *self = (smooth_motion *)base;
    memcpy(self->memory + self->at.last, read_at(base, t), (size_t)base->model->augmented_size * sizeof(double));
    base->end = self->grid_origin = t;
    base->ends_in_event = false;
    self->guard_ahead = NO_GUARD;
}

static int polynomial(const system_motion *base, int variable, double *terms) {
    const smooth_motion *self = (const smooth_motion *)base;
    double last = self->memory[self->at.last + variable], span = base->end - base->begin;
    if (span == 0) {
        terms[0] = last;
        return 0;
    }
    if (base->model->solver.method != METHOD_TAYLOR) {
        const cubic *of = (const cubic *)(self->memory + self->at.cubics) + variable;
        memcpy(terms, of->terms, sizeof of->terms);
        return CUBIC_DEGREE;
    }
    int degree = self->expanded->polynomial(self->memory + expanded_at(self), variable, terms);
    /* A shortcut finds its end state in another way. Meeting that, no crossing can hide between two steps. */
    if (self->expanded == self->unforced)
        terms[1] += (last - polynomial_at(terms, degree, span)) / span;
    return degree;
}

static pnd_status need_dynamics(system_motion *base, pnd_error *error) {
    if (!base->scratch)
        base->scratch = dynamics_create(base->model);
    return base->scratch ? PND_OK : FAIL_NO_MEMORY(error);
}

static pnd_status carry(system_motion *base, double from, double to, tangent_set *tangents, pnd_error *error) {
    TRY(need_dynamics(base, error));
    dynamics_carry(base->scratch, from, read_at(base, from), base->input, to - from, ((smooth_motion *)base)->span,
                   tangents);
    return PND_OK;
}

static pnd_status cross(system_motion *base, tangent_set *tangents, pnd_error *error) {
    const smooth_motion *self = (smooth_motion *)base;
    if (!base->jumped)
        return PND_OK;
    TRY(need_dynamics(base, error));
    dynamics_cross(base->scratch, base->begin, self->memory + self->at.before, base->input, self->guard_behind,
                   tangents);
    return PND_OK;
}

const motion_ops smooth_motion_ops = {bytes,   open_motion, place, step,  cut,
                                      read_at, polynomial,  carry, cross, smooth_reference_create};

const char *motion_stiff_key(const system_motion *motion) {
    const double crawl = 1e-3; /* s */
    const smooth_ops *system = motion->model->system->smooth;
    if (!system || !system->stiff_key)
        return NULL;
    double last_step = ((const smooth_motion *)motion)->free_step;
    return last_step < crawl ? system->stiff_key(motion->model, last_step) : NULL;
}
