/* Separate runs of a short chain on AVX2, each step as integrate/smooth.c takes it. */
#define VECTOR_BYTES 32
#include "numeric/unfused.h"

#define ARITHMETIC_LANES
#include "integrate/dynamics.h"
#include "integrate/recurrence.h"
#include "numeric/elementary.h"
#include "numeric/instruction_set.h"
#include "numeric/polynomial.h"
#include "systems/chain/kernel/short_chain.h"
#include "systems/chain/run_lanes.h"

#define PAIR_ROWS 2
#define EACH_ORDER
#define OTHER(values, row) (values)[1 - (row)]
#include "systems/chain/kernel/pair.h"
#include "systems/chain/kernel/pair_angle.h"
#include "systems/chain/kernel/pair_tangent.h"

#include <math.h>

_Static_assert(VECTOR_WIDTH == RUN_LANES, "a lane for each run");

typedef struct {
    step_lanes base;
    chain_form form;
    short_series *series;
    vector allowed, tangent_allowed, swing_time, fastest, excess_steps;
    short_state last[SHORT_COORDINATES]; /* at the segments' ends */

    vector gain[2 * SHORT_COORDINATES], goal[2 * SHORT_COORDINATES], most_input, tick_numerator, tick_denominator;

    /* A pair has a recurrence of its own while u is zero. */
    unsigned paired; /* the lanes whose segments come from it */
    pair_series pair;
    unsigned derived;                                /* a bit for each link whose terms below are worked out */
    vector pair_terms[2][2][SEGMENT_MAX_DEGREE + 1]; /* of its angle, and of its rate */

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
    if (shape_is_pair(self->form.shape)) {
        chain_pair pair = chain_pair_of(chain_of(model));
        EACH_ROW(r) {
            self->pair.coupling[r][lane] = pair.coupling / pair.inertia[r];
            self->pair.weight[r][lane] = pair.weight[r] / pair.inertia[r];
            self->pair.along[0][r] = splat(1);
        }
    }
    self->allowed[lane] = TOLERANCE_SHARE * model->solver.tolerance;
    self->tangent_allowed[lane] = tangent_allowance(model->solver.tolerance);
    self->swing_time[lane] = chain_of(model)->swing_time;
    self->fastest[lane] = fastest_sane_rate(model->solver);
    self->excess_steps[lane] = base->begin[lane] = base->end[lane] = base->free_step[lane] = base->index[lane] = 0;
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

static void load_feedback(step_lanes *base, int lane, const lane_feedback *feedback) {
    chain_steps *self = (chain_steps *)base;
    const system_model *model = feedback->model;
    for (int i = 0; i < model->size; i++) {
        self->gain[i][lane] = feedback->gain[i];
        self->goal[i][lane] = model->cart && i == 0 ? feedback->target : model->variables[i].goal;
    }
    self->most_input[lane] = feedback->limit;
    self->tick_numerator[lane] = feedback->ticks.numerator;
    self->tick_denominator[lane] = feedback->ticks.denominator;
}

/* As lqr.c decides, at the segments' ends. */
INLINE vector feedback_input(const chain_steps *self, vector_bits wanted) {
    const short_series *s = self->series;
    vector sum = splat(0);
    for (int i = 0; i < 2 * s->count; i += 2) {
        const short_state *at = &self->last[coordinate_at(s, i)];
        vector offset = at->position - self->goal[i];
        for (unsigned far = s->cart && i == 0 ? 0 : lanes_where(wanted & WHERE(vector_abs(offset) > PI)); far;
             far &= far - 1)
            offset = vector_choose(
                where_set(far & -far),
                splat(wrap_angle(at->position[__builtin_ctz(far)] - self->goal[i][__builtin_ctz(far)])), offset);
        sum += self->gain[i] * offset;
        sum += self->gain[i + 1] * (at->rate - self->goal[i + 1]);
    }
    return 0 - sum;
}

/* As loop_tick, in the lanes that are `due`. Returns those that it leaves to the loop, whose u is not finite. */
INLINE unsigned tick(chain_steps *self, vector_bits due) {
    step_lanes *base = &self->base;
    vector u = feedback_input(self, due), next = vector_load(base->tick) + 1;
    vector_bits done = due & WHERE(vector_abs(u) < INFINITY);
    u = vector_min(self->most_input, vector_max(-self->most_input, u));
    vector_store(vector_choose(done, u, vector_load(base->u)), base->u);
    vector_store(vector_choose(done, next, vector_load(base->tick)), base->tick);
    vector_store(vector_choose(done, next * self->tick_numerator / self->tick_denominator, vector_load(base->limit)),
                 base->limit);
    return lanes_where(due & ~done);
}

/* The same for the lanes that ask their own laws. */
INLINE unsigned ask(chain_steps *self, unsigned due) {
    const short_series *s = self->series;
    double state[2 * SHORT_COORDINATES];
    unsigned left = 0;
    for (; due; due &= due - 1) {
        int lane = __builtin_ctz(due);
        for (int i = 0; i < s->count; i++) {
            state[place_of(s, i)] = self->last[i].position[lane];
            state[place_of(s, i) + 1] = self->last[i].rate[lane];
        }
        left |= (unsigned)!self->base.ask(self->base.context, lane, state) << lane;
    }
    return left;
}

/* As the chain's `amplitude`. */
INLINE vector amplitude(const chain_steps *self) {
    vector largest = splat(1e-20);
    for (const short_state *at = self->last; at < self->last + self->form.shape.links; at++)
        largest = vector_max(vector_abs(at->sine) + vector_abs(at->rate) * self->swing_time, largest);
    return vector_min(largest, splat(1));
}

/* As pair_recurrence.h's `polynomial`. */
static void derive_pair_terms(chain_steps *self, int link) {
    const pair_series *p = &self->pair;
    vector *angle = self->pair_terms[link][0], *rate = self->pair_terms[link][1];
    int degree = self->form.degree;
    for (int k = 0; k < degree; k++)
        rate[k] = splat(k + 1) * p->across[k + 1][link];
    angle[0] = self->series->row[link].start.position;
    for (int j = 0; j < degree; j++) {
        for (int k = j + 2; k < degree; k++)
            rate[k] -= rate[j] * p->along[k - j][link];
        angle[j + 1] = rate[j] * reciprocal(j + 1).rounded;
    }
    self->derived |= 1U << link;
}

/* A state variable's terms in the lanes of one of the two recurrences. */
INLINE const vector *terms_of(chain_steps *self, int variable, bool paired, int *degree) {
    const short_series *s = self->series;
    int i = coordinate_at(s, variable), is_rate = variable % 2;
    *degree = (paired ? self->form.degree : s->degree) - is_rate;
    if (paired && !(self->derived >> i & 1))
        derive_pair_terms(self, i);
    return paired ? self->pair_terms[i][is_rate] : is_rate ? s->row[i].rate : s->row[i].position;
}

/* The coordinates a time `after` into the step, for the lanes of one of the two recurrences. */
static void states_at(const chain_steps *self, bool paired, vector after, short_state *states) {
    const short_series *s = self->series;
    if (!paired) {
        for (int i = 0; i < s->count; i++)
            states[i] = short_state_at(s, i, after);
        return;
    }
    pair_state at;
    pair_evaluate(&self->pair, self->form.degree, &after, &at);
    EACH_ROW(r) {
        const short_state *start = &s->row[r].start;
        vector rise = angle_of(at.along[r], at.across[r]) + start->residue, position = start->position + rise;
        states[r] = (short_state){position, at.rate[r], at.cosine[r], at.sine[r], rise - (position - start->position)};
    }
}

/* A slope that has one sign at both ends can vanish only if it bends from its chord by as much, which it cannot by more
 * than span²/8 times its second derivative. The margins cover rounding, and the term that `polynomial` adds. */
INLINE vector_bits may_turn(chain_steps *self, bool paired, vector span) {
    int degree;
    const vector *terms = terms_of(self, self->base.watched, paired, &degree);
    vector slope = splat(0), bend = splat(0);
    for (int k = degree; k >= 3; k--) {
        slope = slope * span + splat(k) * terms[k];
        bend = bend * span + splat(k * (k - 1) * (k - 2)) * vector_abs(terms[k]);
    }
    slope = (slope * span + 2 * terms[2]) * span + terms[1];
    vector bound =
        0.1251 * bend * span * span + 1e-13 * vector_abs(terms[0]) / span + 1e-6 * vector_abs(slope - terms[1]);
    return ~(WHERE(vector_min(slope, terms[1]) > bound) | WHERE(vector_max(slope, terms[1]) < -bound));
}

/* The variable stays as near to its tangent as its higher terms could take it. The margin covers rounding. */
INLINE vector_bits may_leave(chain_steps *self, bool paired, vector span) {
    int degree;
    const vector *terms = terms_of(self, self->base.watched, paired, &degree);
    vector sway = splat(0), rise = terms[1] * span;
    for (int k = degree; k >= 2; k--)
        sway = sway * span + vector_abs(terms[k]);
    sway = 1.000001 * sway * span * span + 1e-9 * (vector_abs(terms[0]) + vector_abs(rise));
    return ~(WHERE(terms[0] + vector_min(rise, splat(0)) - sway > vector_load(self->base.low)) &
             WHERE(terms[0] + vector_max(rise, splat(0)) + sway < vector_load(self->base.high)));
}

/* Makes the series, and returns when the steps end. Lanes that do not move take steps of no length. */
INLINE vector expand_short(chain_steps *self, vector t, vector limit, vector allowed) {
    short_series *s = self->series;
    vector span = limit - t;
    vector_bits near = WHERE(span < LONGEST_STEP);
    span = vector_choose(near, span, splat(INFINITY));
    short_limit early = {span, allowed, .power = span * span};
    int degree = self->form.degree;
    short_expander_of(s)(s, t, degree, lanes_where(near & WHERE(limit > t)) ? &early : NULL);
    if (lanes_where(early.covered) == ALL_LANES)
        return limit;
    vector end = t + taylor_step(short_size(s, degree - 1), short_size(s, degree), degree, allowed);
    return vector_choose(early.covered, limit, vector_min(limit, end));
}

static vector expand_pair(chain_steps *self, vector t, vector limit, vector allowed) {
    pair_series *p = &self->pair;
    int degree = self->form.degree;
    EACH_ROW(r) {
        p->cosine[r] = self->last[r].cosine;
        p->sine[r] = self->last[r].sine;
        p->across[1][r] = self->last[r].rate;
    }
    pair_expand(p, degree);
    self->derived = 0;
    vector sizes[2] = {splat(0), splat(0)};
    EACH(later, 0, 2)
        EACH_ROW(r)
            sizes[later] =
                max_abs(max_abs(sizes[later], p->along[degree - 1 + later][r]), p->across[degree - 1 + later][r]);
    return vector_min(limit, t + taylor_step(sizes[0], sizes[1], degree, allowed));
}

/* Takes one step in the lanes of one of the two recurrences, and returns when it ends there. */
static vector step_some(chain_steps *self, bool paired, vector t, vector limit, vector allowed, vector_bits *kept,
                        short_state *last) {
    vector end = paired ? expand_pair(self, t, limit, allowed) : expand_short(self, t, limit, allowed);
    states_at(self, paired, end - t, last);
    *kept = self->base.watching ? where_set(self->base.watching) & may_turn(self, paired, end - t) : (vector_bits){0};
    if (self->base.fenced)
        *kept |= where_set(self->base.fenced) & may_leave(self, paired, end - t);
    return end;
}

/* One step in all the lanes, of which `plain` take the short chain's recurrence. */
INLINE vector step_all(chain_steps *self, bool plain, vector t, vector limit, vector_bits *kept) {
    short_series *s = self->series;
    vector allowed = self->allowed * amplitude(self);
    for (int i = 0; i < s->count; i++)
        s->row[i].start = self->last[i];
    if (!self->paired)
        return step_some(self, false, t, limit, allowed, kept, self->last);
    vector end = step_some(self, true, t, limit, allowed, kept, self->last);
    if (!plain)
        return end;
    short_state others[SHORT_COORDINATES];
    vector_bits paired = where_set(self->paired), others_kept;
    end = vector_choose(paired, end, step_some(self, false, t, limit, allowed, &others_kept, others));
    *kept = (paired & *kept) | (~paired & others_kept);
    EACH_ROW(r) {
        const short_state *own = &self->last[r], *other = &others[r];
        self->last[r] = (short_state){
            vector_choose(paired, own->position, other->position), vector_choose(paired, own->rate, other->rate),
            vector_choose(paired, own->cosine, other->cosine), vector_choose(paired, own->sine, other->sine),
            vector_choose(paired, own->residue, other->residue)};
    }
    return end;
}

static unsigned step(step_lanes *base, unsigned moving, int most) {
    chain_steps *self = (chain_steps *)base;
    short_series *s = self->series;
    const vector_bits moves = where_set(moving), steering = where_set(base->steering);
    vector t, end = vector_load(base->end), free_step = vector_load(base->free_step);
    vector index = vector_load(base->index);
    base->watching &= moving;
    base->fenced &= moving;
    for (int i = 0; i < s->count; i++) /* what a lane has left behind may be too large or too small to be quick */
        self->last[i].rate = vector_choose(moves, self->last[i].rate, splat(0));
    unsigned arrived = 0;
    do {
        vector_bits kept, sane = moves;
        vector limit = vector_choose(moves, vector_load(base->limit), end);
        s->input = vector_load(base->u);
        self->paired = shape_is_pair(self->form.shape) ? moving & lanes_where(WHERE(s->input == 0)) : 0;
        index += vector_choose(moves, splat(1), splat(0));
        end = step_all(self, moving != self->paired, t = end, limit, &kept);
        vector_bits limited = WHERE(end >= limit);
        vector span = end - t;
        free_step = vector_choose(limited, free_step, span);
        self->excess_steps = vector_choose(limited, self->excess_steps, excess_after(self->excess_steps, span));
        for (const short_state *at = self->last; at < self->last + s->count; at++)
            sane &= WHERE(vector_abs(at->rate) + 0 * at->position <= self->fastest);
        kept |= WHERE(end >= vector_load(base->until)) | WHERE(index == vector_load(base->last_index)) |
                (limited & ~steering);
        base->blown = moving & ~lanes_where(sane);
        base->stalled = lanes_where(sane & ~WHERE(self->excess_steps <= MOST_EXCESS_STEPS));
        arrived = base->blown | base->stalled | (moving & lanes_where(kept));
        unsigned due = moving & ~arrived & lanes_where(limited);
        if (due & ~base->asking)
            arrived |= tick(self, where_set(due & ~base->asking));
        arrived |= ask(self, due & base->asking);
    } while (!arrived && --most > 0);
    vector_store(index, base->index);
    vector_store(t, base->begin);
    vector_store(end, base->end);
    vector_store(free_step, base->free_step);
    return arrived;
}

static void read_lane(step_lanes *base, int lane, double t, double *augmented) {
    const chain_steps *self = (chain_steps *)base;
    const short_series *s = self->series;
    int size = 2 * s->count;
    short_state inside[SHORT_COORDINATES];
    bool ended = t >= base->end[lane], begun = t > base->begin[lane];
    if (begun && !ended)
        states_at(self, self->paired >> lane & 1, splat(t - base->begin[lane]), inside);
    for (int i = 0; i < s->count; i++) {
        const short_state *at = ended ? &self->last[i] : begun ? &inside[i] : &s->row[i].start;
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

static int polynomial(step_lanes *base, int lane, int variable, double *terms) {
    chain_steps *self = (chain_steps *)base;
    const short_series *s = self->series;
    int i = coordinate_at(s, variable), is_rate = variable % 2, degree;
    double last = is_rate ? self->last[i].rate[lane] : self->last[i].position[lane];
    double span = base->end[lane] - base->begin[lane];
    if (span == 0) {
        terms[0] = last;
        return 0;
    }
    const vector *of = terms_of(self, variable, self->paired >> lane & 1, &degree);
    for (int k = 0; k <= degree; k++)
        terms[k] = of[k][lane];
    terms[1] += (last - polynomial_at(terms, degree, span)) / span;
    return degree;
}

/* One number of each lane's tangent. */
INLINE vector gather(const double *const changes[RUN_LANES], int i) {
    return (vector){changes[0][i], changes[1][i], changes[2][i], changes[3][i]};
}

static unsigned carry(step_lanes *base, unsigned asking, const carry_request *requests) {
    static const double none[2 * PAIR_ROWS];
    const chain_steps *self = (chain_steps *)base;
    const short_series *s = self->series;
    asking &= lone_can_carry(s) ? ALL_LANES : self->paired;
    if (!asking)
        return 0;
    const double *changes[RUN_LANES];
    EACH(lane, 0, RUN_LANES)
        changes[lane] = asking >> lane & 1 ? requests[lane].change : none;
    vector after = {requests[0].time, requests[1].time, requests[2].time, requests[3].time};
    rows angle, rate;
    for (int i = 0; i < s->count; i++) {
        angle[i] = gather(changes, 2 * i);
        rate[i] = gather(changes, 2 * i + 1);
    }
    vector allowed = self->tangent_allowed;
    unsigned done =
        asking & lanes_where(s->count == 1 ? lone_carry(s, after, allowed, angle, rate)
                                           : pair_carry(&self->pair, self->form.degree, after, allowed, angle, rate));
    for (int lane = 0; lane < RUN_LANES; lane++)
        for (int i = 0; done >> lane & 1 && i < s->count; i++) {
            requests[lane].change[2 * i] = angle[i][lane];
            requests[lane].change[2 * i + 1] = rate[i][lane];
        }
    return done;
}

step_lanes *chain_step_lanes_avx2(const system_model *model) {
    static const step_lane_ops ops = {place, load_feedback, step, read_lane, polynomial, carry};
    chain_form form = chain_form_of(model);
    chain_steps *self = vector_memory(sizeof *self + short_bytes(form.shape));
    if (!self)
        return NULL;
    self->base.ops = &ops;
    self->form = form;
    short_open(self->series = (short_series *)self->memory, form.shape);
    return &self->base;
}
