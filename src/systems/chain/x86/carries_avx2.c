/* The tangents of separate runs of a chain on AVX2, each series as integrate/dynamics.c makes it. */
#define VECTOR_BYTES 32
#include "numeric/unfused.h"

#define ARITHMETIC_DUAL_LANES
#include "integrate/dynamics.h"
#include "integrate/recurrence.h"
#include "integrate/step_size.h"
#include "numeric/instruction_set.h"
#include "systems/chain/kernel/recurrence.h"
#include "systems/chain/run_lanes.h"

#include <math.h>

_Static_assert(VECTOR_WIDTH == RUN_LANES, "a lane for each run");

typedef struct {
    carry_lanes base;
    chain_form form;
    series *series;
    vector allowed, t, time, left;
    double *changes[RUN_LANES];
    coordinate_state at[];
} chain_carries;

static bool load(carry_lanes *base, int lane, const system_model *model) {
    chain_carries *self = (chain_carries *)base;
    if (!chain_has_form(model, self->form))
        return false;
    series_load(self->series, lane, chain_of(model));
    self->allowed[lane] = tangent_allowance(model->solver.tolerance);
    return true;
}

INLINE void set_lane(real *to, int lane, double value, double slope) {
    to->value[lane] = value;
    to->slope[lane] = slope;
}

static void ask(carry_lanes *base, int lane, const carry_request *request) {
    chain_carries *self = (chain_carries *)base;
    series *s = self->series;
    const double *state = request->augmented, *change = self->changes[lane] = request->change;
    self->t[lane] = request->t;
    self->time[lane] = self->left[lane] = request->time;
    set_lane(&s->input, lane, request->u, request->u_change);
    for (int i = 0; i < s->count; i++) {
        coordinate_state *at = &self->at[i];
        int place = state_index(s, i);
        set_lane(&at->position, lane, state[place], change[place]);
        set_lane(&at->rate, lane, state[place + 1], change[place + 1]);
        set_lane(&at->residue, lane, state[residue_index(2 * s->count, place)], 0);
        if (i == s->shape.links)
            break;
        const double *normal = state + auxiliary_index(2 * s->count) + 2 * i;
        set_lane(&at->normal.x, lane, normal[0], -normal[1] * change[place]);
        set_lane(&at->normal.y, lane, normal[1], normal[0] * change[place]);
    }
}

INLINE vector tangent_weight(const vector *sizes, vector time) {
    return 1 / (vector_max(sizes[0], vector_max(time * sizes[1], time * time * sizes[2])) + 1e-290);
}

INLINE vector weighed(real size, vector weight) {
    return size.value + weight * size.slope;
}

/* A lane that has had enough terms drops the later ones. */
static void drop_terms(series *s, int k, vector_bits covered) {
    for (coordinate *c = s->of; c < s->of + s->count; c++) {
        real *terms[] = {&c->position[k], &c->rate[k - 1], &c->normal[k].x, &c->normal[k].y};
        BRIEF for (int i = 0; i < COUNT_OF(terms); i++) * terms[i] = (real){
            vector_choose(covered, splat(0), terms[i]->value), vector_choose(covered, splat(0), terms[i]->slope)};
    }
}

/* The commonest forms are compiled apart, so that their loops over links and their tests vanish. */
#define EXTENDER(name, form)             \
    static void name(series *s, int k) { \
        if (!(form))                     \
            __builtin_unreachable();     \
        series_extend(s, k);             \
    }
#define IS_LONE(shape) ((shape).links == 1 && !(shape).cart && !(shape).dragged)
#define IS_PAIR(shape) ((shape).links == 2 && !(shape).cart && !(shape).dragged && !(shape).damped && !(shape).driven)
EXTENDER(extend_lone, k > 0 && IS_LONE(s->shape))
EXTENDER(extend_pair, k > 0 && IS_PAIR(s->shape))
EXTENDER(extend_any, k > 0)

/* Returns how much of `time` the series cover. */
static vector expand(chain_carries *self, vector time, vector_bits covered) {
    series *s = self->series;
    real before, last = series_size(s, 2);
    vector sizes[] = {series_size(s, 0).slope, series_size(s, 1).slope, last.slope};
    vector weight = tangent_weight(sizes, time), power = time * time;
    void (*extend)(series *, int) = IS_LONE(s->shape) ? extend_lone : IS_PAIR(s->shape) ? extend_pair : extend_any;
    do {
        extend(s, s->degree - 1);
        if (lanes_where(covered))
            drop_terms(s, s->degree, covered);
        before = last;
        last = series_size(s, s->degree);
        if (s->degree >= LEAST_DEGREE)
            covered |= WHERE(weighed(before, weight) * power <= self->allowed) &
                       WHERE(weighed(last, weight) * power * time <= self->allowed);
        if (lanes_where(covered) == ALL_LANES)
            return time;
        power *= time;
    } while (s->degree < self->form.degree);
    covered |= ~WHERE(weighed(last, weight) < INFINITY);
    vector step = time;
    for (int round = 0; round < 2; round++) {
        weight = tangent_weight(sizes, step);
        step = vector_min(taylor_step(weighed(before, weight), weighed(last, weight), s->degree, self->allowed), time);
    }
    return vector_choose(covered, time, vector_max(step, vector_min(time, splat(0.01 / MAX_STEPS_PER_SECOND))));
}

/* The part of series_state that is wanted at the end: the slopes of the position and the rate. */
INLINE void find_change(const series *s, int i, vector after, coordinate_state *at) {
    const coordinate *c = &s->of[i];
    vector rise = c->position[s->degree].slope, rate = c->rate[s->degree - 1].slope;
    for (int k = s->degree - 1; k > 0; k--) {
        rise = rise * after + c->position[k].slope;
        rate = rate * after + c->rate[k - 1].slope;
    }
    at->position.slope = c->position[0].slope + (rise * after + c->residue.slope);
    at->rate.slope = rate;
}

static unsigned carry(carry_lanes *base, unsigned asking) {
    chain_carries *self = (chain_carries *)base;
    series *s = self->series;
    vector_bits idle = ~where_set(asking);
    vector left = vector_choose(idle, splat(0), self->left);
    for (int i = 0; i < s->count; i++) {
        const coordinate_state *at = &self->at[i];
        series_start(s, i, (coordinate_state){at->position, at->rate, {at->normal.x, at->normal.y}, at->residue});
    }
    series_accelerate(s, (real){self->t + (self->time - left), splat(0)});
    vector step = expand(self, left, idle);
    self->left = left - step;
    unsigned done = asking & ~lanes_where(WHERE(self->left > 0));
    for (int i = 0; i < s->count; i++) {
        coordinate_state *at = &self->at[i];
        if (done == asking)
            find_change(s, i, step, at);
        else
            *at = series_state(s, i, (real){step, splat(0)});
        for (int lane = 0; lane < RUN_LANES; lane++)
            if (done >> lane & 1) {
                self->changes[lane][state_index(s, i)] = at->position.slope[lane];
                self->changes[lane][state_index(s, i) + 1] = at->rate.slope[lane];
            }
    }
    return done;
}

carry_lanes *chain_carry_lanes_avx2(const system_model *model) {
    static const carry_lane_ops ops = {load, ask, carry};
    chain_form form = chain_form_of(model);
    int count = model->size / 2;
    chain_carries *self = vector_memory(sizeof *self + (size_t)count * sizeof *self->at + series_bytes(form.shape));
    if (!self)
        return NULL;
    self->base.ops = &ops;
    self->form = form;
    series_open(self->series = (series *)(self->at + count), form.shape);
    return &self->base;
}
