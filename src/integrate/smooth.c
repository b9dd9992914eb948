#include "integrate/smooth.h"

#include "integrate/crossings.h"
#include "integrate/dynamics.h"
#include "integrate/implicit.h"
#include "integrate/modes.h"
#include "integrate/reference.h"
#include "integrate/step_size.h"

#define STEP_NUMBER double
#include "integrate/fixed_step.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define NO_GUARD (-1)
#define TRANSIENT_STEP 1e-6 /* of the model's unit of time */
#define EXCESS_A_SWITCH 16  /* more steps are forgiven, since many joints may stop at nearly the same time */

/* Where each part lies in a motion's memory, counted in doubles. */
typedef struct {
    int first, last;    /* the augmented states at the segment's ends */
    int inside;         /* the one last read between them, or a stage of a fixed step */
    int before;         /* the one just before the event with which the segment began */
    int slopes, cubics; /* of a fixed step */
    int implicit, guard_values;
    int mode_work;
    int series, quick_series[2];
    int end;
} places;

typedef struct {
    system_motion base;
    const smooth_ops *system;
    const recurrence *quick[2]; /* for Taylor steps while u is zero, and while it is not */
    const recurrence *expanded; /* of the present one */
    int expanded_at;
    places at;
    int degree;
    double fastest_rate;
    double inside_time; /* NaN for none */
    double span;        /* s, of the present step before any event or cut */
    double free_step;   /* s; the last Taylor step that no limit shortened */
    double grid_origin; /* s; fixed steps end on multiples of the step from here */
    double excess_steps;
    double lag;   /* s, from the last event to the end of its segment */
    double grace; /* s; see find_first_event */
    bool wavering;
    int guard_behind, guard_ahead; /* whose events lie at the segment's ends; behind, only if tangents jump there */
    bool placed;                   /* and not yet stepped */
    _Alignas(vector) double memory[];
} smooth_motion;

static const recurrence *quickest(const system_model *model, bool forced) {
    const smooth_ops *system = model->smooth;
    bool plain = model->solver.method == METHOD_TAYLOR && !model->disturbance.acts;
    return system->quickest && plain ? system->quickest(model, forced) : system->values;
}

static int reserve(places *at, size_t bytes) {
    int start = at->end;
    at->end += (int)((bytes + sizeof(vector) - 1) / sizeof(vector)) * VECTOR_WIDTH;
    return start;
}

/* Only a Taylor step has a series for a guard. Others interpolate it from this many values along the step. */
static int guard_nodes(const system_model *model) {
    method_id method = model->solver.method;
    return method == METHOD_TAYLOR ? 0 : method == METHOD_IMPLICIT ? implicit_degree(model) + 4 : CUBIC_DEGREE + 2;
}

static places places_for(const system_model *model) {
    size_t augmented = (size_t)model->augmented_size * sizeof(double);
    size_t stepped = method_is_adaptive(model->solver.method) ? 0 : (size_t)model->size;
    places at = {0};
    at.first = reserve(&at, augmented);
    at.last = reserve(&at, augmented);
    at.inside = reserve(&at, augmented);
    at.before = reserve(&at, model->guard_count ? augmented : 0);
    at.slopes = reserve(&at, stepped * sizeof(double));
    at.cubics = reserve(&at, stepped * sizeof(cubic));
    at.implicit = reserve(&at, model->solver.method == METHOD_IMPLICIT ? implicit_bytes(model, 1) : 0);
    at.guard_values = reserve(&at, (size_t)model->guard_count * (size_t)guard_nodes(model) * sizeof(double));
    at.mode_work = reserve(&at, (size_t)model->switch_count * MODE_WORK * sizeof(double));
    at.series = reserve(&at, model->smooth->values->bytes(model));
    const recurrence *held = model->smooth->values;
    for (int forced = 1, place = at.series; forced >= 0; forced--) {
        const recurrence *ops = quickest(model, forced);
        at.quick_series[forced] = place = ops == held ? place : reserve(&at, ops->bytes(model));
        held = ops;
    }
    return at;
}

static size_t bytes(const system_model *model) {
    return sizeof(smooth_motion) + (size_t)places_for(model).end * sizeof(double);
}

static void open_motion(system_motion *base) {
    smooth_motion *self = (smooth_motion *)base;
    const system_model *model = base->model;
    self->system = model->smooth;
    self->at = places_for(model);
    self->degree = degree_for(model->solver.tolerance);
    self->fastest_rate = fastest_sane_rate(model->solver);
    self->system->values->open(self->memory + self->at.series, model);
    for (int forced = 1, opened = self->at.series; forced >= 0; opened = self->at.quick_series[forced--]) {
        self->quick[forced] = quickest(model, forced);
        if (self->at.quick_series[forced] != opened)
            self->quick[forced]->open(self->memory + self->at.quick_series[forced], model);
    }
}

static implicit_step *implicit_of(const smooth_motion *self) {
    return (implicit_step *)(self->memory + self->at.implicit);
}

static pnd_status place(system_motion *base, double t, const double *state, pnd_error *error) {
    (void)error;
    smooth_motion *self = (smooth_motion *)base;
    model_augment(base->model, state, self->memory + self->at.last);
    if (base->model->solver.method == METHOD_IMPLICIT)
        implicit_open(implicit_of(self), base->model, 1, 0.1 * base->model->units.time);
    base->begin = base->end = t;
    base->input = base->u = self->span = self->free_step = self->grid_origin = self->excess_steps = 0;
    self->placed = true;
    base->jumped = base->ends_in_event = self->wavering = false;
    self->guard_behind = self->guard_ahead = NO_GUARD;
    return PND_OK;
}

/* Each of these three makes the step's polynomials, and returns the time at which it ends. */
static double expand_taylor(smooth_motion *self, double limit) {
    const system_model *model = self->base.model;
    const recurrence *ops = self->expanded = self->quick[self->base.input != 0];
    self->expanded_at = self->at.quick_series[self->base.input != 0];
    void *series = self->memory + self->expanded_at;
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

static double expand_implicit(smooth_motion *self, double limit) {
    system_motion *base = &self->base;
    /* A long step passes over a stiff transient, and so can contradict a mode that is right while that lasts. */
    if (self->wavering)
        implicit_shorten(implicit_of(self), fmax(self->span / 8, TRANSIENT_STEP * base->model->units.time));
    double end = implicit_expand(implicit_of(self), base->model, self->memory + self->at.series, base->begin,
                                 self->memory + self->at.first, &base->input, limit);
    if (end < limit)
        self->excess_steps = excess_after(splat(self->excess_steps), splat(end - base->begin))[0];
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

static double rise_of(const smooth_motion *self, int variable, double after) {
    if (self->base.model->solver.method == METHOD_IMPLICIT)
        return implicit_rise(implicit_of(self), variable, after);
    return cubic_rise((const cubic *)(self->memory + self->at.cubics) + variable, after);
}

static void evaluate(const smooth_motion *self, double after, double *to) {
    const system_model *model = self->base.model;
    if (model->solver.method == METHOD_TAYLOR) {
        self->expanded->evaluate(self->memory + self->expanded_at, after, to);
        return;
    }
    const double *first = self->memory + self->at.first;
    if (self->system->values->guess_mode)
        memcpy(to, first, (size_t)model->augmented_size * sizeof *to);
    for (int i = 0; i < model->size; i += 2) {
        /* Compensated summation: the residue keeps what rounding drops from a coordinate. */
        int residue = residue_index(model->size, i);
        double rise = rise_of(self, i, after) + first[residue];
        to[i] = first[i] + rise;
        to[residue] = rise - (to[i] - first[i]);
        to[i + 1] = rise_of(self, i + 1, after) + first[i + 1];
    }
    if (self->system->values->augment)
        self->system->values->augment(model, to);
}

typedef struct {
    smooth_motion *motion;
    int guard, node;
} guard_probe;

/* Guard 0 is asked for first, and notes the values of all. */
static double guard_at(void *context, double after) {
    guard_probe *probe = context;
    smooth_motion *self = probe->motion;
    const system_model *model = self->base.model;
    double *values = self->memory + self->at.guard_values + probe->node++ * model->guard_count;
    if (probe->guard > 0)
        return values[probe->guard];
    double terms[SERIES_TERMS], *state = self->memory + self->at.inside;
    evaluate(self, after, state);
    self->system->values->begin(self->memory + self->at.series, self->base.begin + after, state, &self->base.input);
    for (int guard = 0; guard < model->guard_count; guard++) {
        self->system->values->guard(self->memory + self->at.series, guard, terms);
        values[guard] = terms[0];
    }
    return values[0];
}

/* In powers of the time into the step. */
static void read_guard(smooth_motion *self, int guard, dense_output *along) {
    along->begin = along->from = 0;
    along->to = self->span;
    if (self->base.model->solver.method == METHOD_TAYLOR) {
        along->degree = self->expanded->guard(self->memory + self->expanded_at, guard, along->terms);
        return;
    }
    dense_interpolate(along, guard_at, &(guard_probe){self, guard, 0}, guard_nodes(self->base.model) - 1);
    polynomial_shift(along->terms, along->degree, along->from);
    along->terms[0] = self->memory[self->at.guard_values + guard];
    along->begin = along->from = 0;
}

/* Sets guard_ahead, and returns how far into the step its event lies, or else the span.
 *
 * A guard that begins at zero, or under it by rounding, is first judged a moment later. After an event within that
 * grace, or a switch that had to be undone, all are, and the grace grows. So modes that rounding cannot tell apart
 * never hold up the clock. */
static double find_first_event(smooth_motion *self) {
    double first = self->span;
    double grace = self->wavering ? 4 * self->grace : 0;
    grace = fmin(fmax(grace, DBL_EPSILON * (fabs(self->base.begin) + self->span)), self->span);
    for (int guard = 0; guard < self->base.model->guard_count; guard++) {
        dense_output along;
        read_guard(self, guard, &along);
        along.from = along.terms[0] > 0 && !self->wavering ? 0 : grace;
        /* Of events that fall together, the first guard's is taken. */
        along.to = self->guard_ahead == NO_GUARD ? first : first - 0x1p-44 * first;
        if (along.from > along.to)
            continue;
        double fall = polynomial_at(along.terms, along.degree, along.from) < 0 ? along.from : dense_first_fall(&along);
        if (fall <= along.to) {
            first = fall;
            self->guard_ahead = guard;
        }
    }
    self->grace = grace;
    self->wavering = self->guard_ahead != NO_GUARD && first <= grace;
    return first;
}

/* Returns the time into the step at which its last state lies. An event falls between two readings of the clock, so the
 * segment ends just past it, where its polynomials have clearly crossed, and the next makes up the lag. */
static double end_at_first_event(smooth_motion *self, double excess_before) {
    system_motion *base = &self->base;
    if (base->model->guard_count == 0 || !(self->span > 0))
        return self->span;
    double after = find_first_event(self);
    if (self->guard_ahead == NO_GUARD)
        return after;
    self->grid_origin = base->end =
        fmin(base->begin + (after + 0x1p-46 * after + 0x1p-51 * fabs(base->begin)), base->end);
    self->lag = fmax(base->end - base->begin - after, 0);
    self->excess_steps = excess_after(splat(excess_before), splat(base->end - base->begin))[0];
    return after;
}

static bool modes_differ(const system_model *model, const double *a, const double *b) {
    int i = auxiliary_index(model->size);
    while (i < model->augmented_size && a[i] == b[i])
        i++;
    return i < model->augmented_size;
}

/* Takes the jump of the event at which the last segment ended, and chooses the mode if it may have changed. */
static void pass_event(smooth_motion *self, bool unsettled) {
    system_motion *base = &self->base;
    const system_model *model = base->model;
    int guard = self->guard_ahead;
    self->guard_behind = self->guard_ahead = NO_GUARD;
    base->jumped = guard >= model->switch_count;
    const recurrence *ops = self->system->values;
    double *first = self->memory + self->at.first, *before = self->memory + self->at.before;
    void *series = self->memory + self->at.series;
    double *work = self->memory + self->at.mode_work;
    if (guard == NO_GUARD) {
        if (unsettled && model->switch_count > 0)
            modes_settle(model, series, work, base->begin, first, base->input);
        return;
    }
    memcpy(before, first, (size_t)model->augmented_size * sizeof *first);
    if (ops->jump(model, guard, first))
        self->guard_behind = guard;
    bool switched = !base->jumped && modes_differ(model, before, first);
    modes_settle(model, series, work, base->begin, first, base->input);
    self->wavering |= switched && !modes_differ(model, before, first);
    ops->begin(series, base->begin, first, &base->input);
    ops->evaluate(series, self->lag, first);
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
    bool unsettled = self->placed || u != base->input;
    base->input = u;
    self->placed = false;
    self->inside_time = NAN;
    bool after_event = self->guard_ahead != NO_GUARD;
    if (model->guard_count > 0)
        pass_event(self, unsettled);

    double excess_before = self->excess_steps;
    /* The step is what the clock really gains, so that rounding the time never shifts the motion. */
    base->end = model->solver.method == METHOD_TAYLOR     ? expand_taylor(self, limit)
                : model->solver.method == METHOD_IMPLICIT ? expand_implicit(self, limit)
                                                          : expand_fixed(self, limit);
    self->span = base->end - base->begin;
    evaluate(self, end_at_first_event(self, excess_before), self->memory + self->at.last);
    bool sane = ends_sane(self),
         failed = !sane || !(self->excess_steps <= MOST_EXCESS_STEPS + EXCESS_A_SWITCH * model->switch_count);
    base->ends_in_event = !failed && self->guard_ahead != NO_GUARD;
    if (!failed)
        return PND_OK;
    swap_ends(&self->at);
    base->end = base->begin;
    self->guard_ahead = NO_GUARD;
    if (after_event) /* passing it may be what failed */
        memcpy(self->memory + self->at.last, self->memory + self->at.before,
               (size_t)model->augmented_size * sizeof(double));
    pnd_error cause;
    if (self->system->explain &&
        self->system->explain(model, base->begin, self->memory + self->at.last, base->input, &cause))
        return FAIL(error, cause.status, "%s", cause.text);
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
        evaluate(self, (self->inside_time = t) - base->begin, self->memory + self->at.inside);
    return self->memory + self->at.inside;
}

static void cut(system_motion *base, double t) {
    smooth_motion *self = (smooth_motion *)base;
    memcpy(self->memory + self->at.last, read_at(base, t), (size_t)base->model->augmented_size * sizeof(double));
    base->end = self->grid_origin = t;
    base->ends_in_event = false;
    self->guard_ahead = NO_GUARD;
}

static void replace_end(system_motion *base, const double *state) {
    smooth_motion *self = (smooth_motion *)base;
    model_augment(base->model, state, self->memory + self->at.last);
    self->placed = true;
    base->ends_in_event = self->wavering = false;
    self->guard_ahead = NO_GUARD;
}

static int polynomial(const system_motion *base, int variable, double *terms) {
    const smooth_motion *self = (const smooth_motion *)base;
    double last = self->memory[self->at.last + variable], span = base->end - base->begin;
    if (span == 0) {
        terms[0] = last;
        return 0;
    }
    if (base->model->solver.method == METHOD_IMPLICIT) {
        int degree = implicit_degree(base->model);
        memcpy(terms, implicit_terms(implicit_of(self), variable), (size_t)(degree + 1) * sizeof *terms);
        return degree;
    }
    if (base->model->solver.method != METHOD_TAYLOR) {
        const cubic *of = (const cubic *)(self->memory + self->at.cubics) + variable;
        memcpy(terms, of->terms, sizeof of->terms);
        return CUBIC_DEGREE;
    }
    int degree = self->expanded->polynomial(self->memory + self->expanded_at, variable, terms);
    /* A shortcut finds its end state in another way. Meeting that, no crossing can hide between two steps. */
    if (self->expanded != self->system->values)
        terms[1] += (last - polynomial_at(terms, degree, span)) / span;
    return degree;
}

static pnd_status need_dynamics(system_motion *base, pnd_error *error) {
    if (!base->scratch)
        base->scratch = dynamics_create(base->model);
    return base->scratch ? PND_OK : FAIL_NO_MEMORY(error);
}

static pnd_status carry(system_motion *base, double from, double to, tangent_set *tangents, pnd_error *error) {
    const smooth_motion *self = (smooth_motion *)base;
    solver_settings solver = base->model->solver;
    bool along = solver.method == METHOD_TAYLOR && self->expanded->carry && from == base->begin && !tangents->input_at;
    tangent_set one = *tangents;
    one.count = 1;
    for (int i = 0; i < tangents->count; i++, one.vectors += one.stride) {
        if (along && self->expanded->carry(self->memory + self->expanded_at, to - from,
                                           tangent_allowance(solver.tolerance), one.vectors))
            continue;
        TRY(need_dynamics(base, error));
        dynamics_carry(base->scratch, from, read_at(base, from), base->input, to - from, self->span, &one);
    }
    tangents->constrained = one.constrained;
    return PND_OK;
}

static pnd_status cross(system_motion *base, tangent_set *tangents, pnd_error *error) {
    const smooth_motion *self = (smooth_motion *)base;
    if (self->guard_behind == NO_GUARD)
        return PND_OK;
    TRY(need_dynamics(base, error));
    dynamics_cross(base->scratch, base->begin, self->memory + self->at.before, self->memory + self->at.first,
                   base->input, self->guard_behind, tangents);
    return PND_OK;
}

const motion_ops smooth_motion_ops = {
    bytes, open_motion, place, step, cut, read_at, polynomial, carry, cross, smooth_reference_create, replace_end};

void smooth_motion_resume(system_motion *motion, double t, const double *augmented) {
    smooth_motion *self = (smooth_motion *)motion;
    place(motion, t, augmented, NULL);
    memcpy(self->memory + self->at.last, augmented, (size_t)motion->model->augmented_size * sizeof *augmented);
}

const char *motion_stiff_key(const system_motion *motion) {
    const double crawl = 1e-3; /* s */
    const smooth_ops *system = motion->model->smooth;
    if (!system || !system->stiff_key)
        return NULL;
    double last_step = ((const smooth_motion *)motion)->free_step;
    return last_step < crawl ? system->stiff_key(motion->model, last_step) : NULL;
}
