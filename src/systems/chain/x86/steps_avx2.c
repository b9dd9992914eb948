/* Separate runs of a short chain on AVX2, each step as integrate/smooth.c takes it. */
#define VECTOR_BYTES 32
#include "numeric/unfused.h"

#define ARITHMETIC_LANES
#include "integrate/recurrence.h"
#include "numeric/instruction_set.h"
#include "numeric/polynomial.h"
#include "systems/chain/kernel/short_chain.h"
#include "systems/chain/run_lanes.h"

#include <math.h>

_Static_assert(VECTOR_WIDTH == RUN_LANES, "a lane for each run");

typedef struct {
    step_lanes base;
    chain_form form;
    short_series *series;
    vector allowed, swing_time, fastest, excess_steps;
    short_state last[SHORT_COORDINATES]; /* at the segments' ends */
    vector memory[];
} chain_steps;

/* Where coordinate i has its position in a state, and the coordinate of a state's variable. */
static int place_of(const short_series *s, int i) {
    return !s->cart ? 2 * i : i + 1 == s->count ? 0 : 2 * i + 2;
}

static int coordinate_at(const short_series *s, int variable) {
    return !s->cart ? variable / 2 : variable < 2 ? s->count - 1 : variable / 2 - 1;
}

static bool place(step_lanes *base, int lane, const system_model *model, const double *augmented) {
    chain_steps *self = (chain_steps *)base;
    short_series *s = self->series;
    if (!chain_has_form(model, self->form))
        return false;
    short_load(s, lane, chain_of(model));
    self->allowed[lane] = TOLERANCE_SHARE * model->solver.tolerance;
    self->swing_time[lane] = chain_of(model)->swing_time;
    self->fastest[lane] = fastest_sane_rate(model->solver);
    self->excess_steps[lane] = base->begin[lane] = base->end[lane] = base->free_step[lane] = 0;
    for (int i = 0; i < s->count; i++) {
        short_state *at = &self->last[i];
        const double *normal = i < s->count - s->cart ? augmented + auxiliary_index(model->size) + 2 * i : NULL;
        at->position[lane] = augmented[place_of(s, i)];
        at->rate[lane] = augmented[place_of(s, i) + 1];
        at->residue[lane] = augmented[residue_index(model->size, place_of(s, i))];
        at->cosine[lane] = normal ? normal[0] : 1;
        at->sine[lane] = normal ? normal[1] : 0;
    }
    return true;
}

/* As the chain's `amplitude`. */
INLINE vector amplitude(const chain_steps *self) {
    vector largest = splat(1e-20);
    for (const short_state *at = self->last; at < self->last + self->form.shape.links; at++)
        largest = vector_max(vector_abs(at->sine) + vector_abs(at->rate) * self->swing_time, largest);
    return vector_min(largest, splat(1));
}

/* A slope that has one sign at both ends can vanish only if it bends from its chord by as much, which it cannot by more
 * than span²/8 times its second derivative. The margins cover rounding, and the term that `polynomial` adds. */
INLINE vector_bits may_turn(const chain_steps *self, vector span) {
    const short_series *s = self->series;
    const short_row *row = &s->row[coordinate_at(s, self->base.watched)];
    bool is_rate = self->base.watched % 2;
    const vector *terms = is_rate ? row->rate : row->position;
    vector slope = splat(0), bend = splat(0);
    for (int k = s->degree - is_rate; k >= 3; k--) {
        slope = slope * span + splat(k) * terms[k];
        bend = bend * span + splat(k * (k - 1) * (k - 2)) * vector_abs(terms[k]);
    }
    slope = (slope * span + 2 * terms[2]) * span + terms[1];
    vector bound =
        0.1251 * bend * span * span + 1e-13 * vector_abs(terms[0]) / span + 1e-6 * vector_abs(slope - terms[1]);
    return ~(WHERE(vector_min(slope, terms[1]) > bound) | WHERE(vector_max(slope, terms[1]) < -bound));
}

/* Makes the series, and returns when the steps end. Lanes that do not move take steps of no length. */
INLINE vector expand(chain_steps *self, vector t, vector limit, vector_bits *limited) {
    short_series *s = self->series;
    vector span = limit - t, allowed = self->allowed * amplitude(self);
    for (int i = 0; i < s->count; i++)
        s->row[i].start = self->last[i];
    vector_bits near = WHERE(span < LONGEST_STEP);
    span = vector_choose(near, span, splat(INFINITY));
    short_limit early = {span, allowed, .power = span * span};
    int degree = self->form.degree;
    short_expander_of(s)(s, t, degree, lanes_where(near & WHERE(limit > t)) ? &early : NULL);
    *limited = early.covered;
    if (lanes_where(early.covered) == ALL_LANES)
        return limit;
    vector end = t + taylor_step(short_size(s, degree - 1), short_size(s, degree), degree, allowed);
    *limited |= WHERE(end >= limit) | WHERE(limit <= t);
    return vector_choose(*limited, limit, end);
}

static unsigned step(step_lanes *base, unsigned moving, int most) {
    chain_steps *self = (chain_steps *)base;
    short_series *s = self->series;
    const vector_bits moves = where_set(moving), watching = where_set(base->watching);
    vector t, end = vector_load(base->end), free_step = vector_load(base->free_step);
    const vector limit = vector_choose(moves, vector_load(base->limit), end);
    const vector until = vector_min(vector_load(base->until), limit);
    s->input = vector_load(base->u);
    for (int i = 0; i < s->count; i++) /* what a lane has left behind may be too large or too small to be quick */
        self->last[i].rate = vector_choose(moves, self->last[i].rate, splat(0));
    unsigned arrived = 0;
    do {
        vector_bits limited, sane = moves;
        end = expand(self, t = end, limit, &limited);
        vector span = end - t;
        free_step = vector_choose(limited, free_step, span);
        self->excess_steps = vector_choose(limited, self->excess_steps, excess_after(self->excess_steps, span));
        for (int i = 0; i < s->count; i++) {
            short_state at = self->last[i] = short_state_at(s, i, span);
            sane &= WHERE(vector_abs(at.rate) + 0 * at.position <= self->fastest);
        }
        vector_bits wanted = WHERE(end >= until);
        if (moving & base->watching)
            wanted |= watching & may_turn(self, span);
        base->blown = moving & ~lanes_where(sane);
        base->stalled = lanes_where(sane & ~WHERE(self->excess_steps <= MOST_EXCESS_STEPS));
        arrived = base->blown | base->stalled | (moving & lanes_where(wanted));
    } while (!arrived && --most > 0);
    vector_store(t, base->begin);
    vector_store(end, base->end);
    vector_store(free_step, base->free_step);
    return arrived;
}

static void read_lane(step_lanes *base, int lane, double t, double *augmented) {
    const chain_steps *self = (chain_steps *)base;
    const short_series *s = self->series;
    int size = 2 * s->count;
    for (int i = 0; i < s->count; i++) {
        short_state inside;
        const short_state *at = t >= base->end[lane]     ? &self->last[i]
                                : t <= base->begin[lane] ? &s->row[i].start
                                                         : &inside;
        if (at == &inside)
            inside = short_state_at(s, i, splat(t - base->begin[lane]));
        int place = place_of(s, i);
        augmented[place] = at->position[lane];
        augmented[place + 1] = at->rate[lane];
        augmented[residue_index(size, place)] = at->residue[lane];
        if (i < s->count - s->cart) {
            augmented[auxiliary_index(size) + 2 * i] = at->cosine[lane];
            augmented[auxiliary_index(size) + 2 * i + 1] = at->sine[lane];
        }
    }
}

static int polynomial(const step_lanes *base, int lane, int variable, double *terms) {
    const chain_steps *self = (const chain_steps *)base;
    const short_series *s = self->series;
    int i = coordinate_at(s, variable), is_rate = variable % 2, degree = s->degree - is_rate;
    double last = is_rate ? self->last[i].rate[lane] : self->last[i].position[lane];
    double span = base->end[lane] - base->begin[lane];
    if (span == 0) {
        terms[0] = last;
        return 0;
    }
    const vector *of = is_rate ? s->row[i].rate : s->row[i].position;
    for (int k = 0; k <= degree; k++)
        terms[k] = of[k][lane];
    terms[1] += (last - polynomial_at(terms, degree, span)) / span;
    return degree;
}

step_lanes *chain_step_lanes_avx2(const system_model *model) {
    static const step_lane_ops ops = {place, step, read_lane, polynomial};
    chain_form form = chain_form_of(model);
    chain_steps *self = vector_memory(sizeof *self + short_bytes(form.shape));
    if (!self)
        return NULL;
    self->base.ops = &ops;
    self->form = form;
    short_open(self->series = (short_series *)self->memory, form.shape);
    return &self->base;
}
