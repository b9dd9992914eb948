/* The lane kernel for a frictionless double pendulum. Defines the lane_kernel named LANE_KERNEL.
 *
 * Rows 2v and 2v + 1 are the two links of the lanes in vector v. A draft's series is short, so it keeps two vectors
 * in flight, and the processor works on one while it waits for the other. No step turns a link by a quarter turn, so
 * its sine follows the turn. */
#pragma once

#define ARITHMETIC_LANES
#include "numeric/arithmetic.h"

#include "integrate/step_size.h"
#include "numeric/elementary.h"
#include "systems/chain/lane_kernel.h"

#define PAIR_VECTORS OF_PRECISION(1, (VECTOR_BYTES > 16 ? 2 : 1))
#define PAIR_ROWS (2 * PAIR_VECTORS)
#define OTHER(values, row) (values)[(row) ^ 1]
#include "systems/chain/kernel/pair.h"

#include <math.h>

#define EACH_VECTOR(v) BRIEF for (int v = 0; v < PAIR_VECTORS; v++) /* NOLINT(bugprone-macro-parentheses) */

/* Times are doubles in either precision. */
typedef double clocks __attribute__((vector_size(8 * VECTOR_WIDTH), aligned(VECTOR_BYTES)));

struct lane_group {
    rows cosine, sine, rate;
    rows turns; /* whole turns: the angle is 2π·turns + atan2(sine, cosine) */
    clocks t[PAIR_VECTORS];
};

struct lane_work {
    pair_series series;
    vector allowed[PAIR_VECTORS], span[PAIR_VECTORS];
    lane_mask near_top[PAIR_ROWS];
    int degree;
};

static size_t work_bytes(chain_shape shape) {
    (void)shape;
    return sizeof(lane_work);
}

static size_t group_bytes(chain_shape shape) {
    (void)shape;
    return sizeof(lane_group);
}

static void open_work(lane_work *work, chain_shape shape, int degree) {
    (void)shape;
    work->degree = degree;
    EACH_ROW(r)
        work->series.along[0][r] = splat(1);
}

INLINE int degree_of(const lane_work *work) {
    (void)work;
    return OF_PRECISION(work->degree, DRAFT_DEGREE);
}

static void load(lane_work *work, int lane, const chain_model *model, double tolerance) {
    int v = lane / VECTOR_WIDTH, at = lane % VECTOR_WIDTH;
    chain_pair pair = chain_pair_of(model);
    for (int i = 0; i < 2; i++) {
        set_parameter(&work->series.coupling[2 * v + i], at, pair.coupling / pair.inertia[i]);
        set_parameter(&work->series.weight[2 * v + i], at, pair.weight[i] / pair.inertia[i]);
    }
    set_parameter(&work->allowed[v], at, TOLERANCE_SHARE * tolerance);
}

static void put(const lane_work *work, lane_group *group, int lane, double t, const double *state, double *normals) {
    (void)work;
    int v = lane / VECTOR_WIDTH, at = lane % VECTOR_WIDTH;
    double wrapped[] = {wrap_angle(state[0]), wrap_angle(state[2])};
    plane normal = normal_at((vector){(number)wrapped[0], (number)wrapped[1]});
    UNROLLED
    for (int i = 0; i < 2; i++) {
        /* Rounding the angle may have carried it over the top. */
        number sine = (number)copysign(normal.y[i], wrapped[i]);
        normals[2 * i] = group->cosine[2 * v + i][at] = normal.x[i];
        normals[2 * i + 1] = group->sine[2 * v + i][at] = sine;
        set_parameter(&group->rate[2 * v + i], at, state[2 * i + 1]);
        set_parameter(&group->turns[2 * v + i], at, (state[2 * i] - wrapped[i]) * (1 / TAU));
    }
    group->t[v][at] = t;
}

static double get(const lane_work *work, const lane_group *group, int lane, double *state, double *normals) {
    (void)work;
    int v = lane / VECTOR_WIDTH, at = lane % VECTOR_WIDTH;
    for (int i = 0; i < 2; i++) {
        normals[2 * i] = group->cosine[2 * v + i][at];
        normals[2 * i + 1] = group->sine[2 * v + i][at];
        if (state) {
            double turns = floor(group->turns[2 * v + i][at] + 0.5);
            state[2 * i] = TAU * turns + own_atan2(normals[2 * i + 1], normals[2 * i]);
            state[2 * i + 1] = group->rate[2 * v + i][at];
        }
    }
    return 0;
}

INLINE vector size_of_terms(const pair_series *p, int v, int k) {
    return vector_max(max_abs(vector_abs(p->along[k][2 * v]), p->across[k][2 * v]),
                      max_abs(vector_abs(p->along[k][2 * v + 1]), p->across[k][2 * v + 1]));
}

/* Makes the series of each lane's next step, and finds its span. */
static __attribute__((noinline)) void expand(lane_work *work, const lane_group *group) {
    pair_series *p = &work->series;
    int degree = degree_of(work);
    EACH_ROW(r) {
        p->cosine[r] = group->cosine[r];
        p->sine[r] = group->sine[r];
        p->across[1][r] = group->rate[r];
    }
    pair_expand(p, degree);
    EACH_VECTOR(v) {
        work->span[v] =
            taylor_step(size_of_terms(p, v, degree - 1), size_of_terms(p, v, degree), degree, work->allowed[v]);
#ifndef VECTOR_FLOAT
        /* What the clock really gains. A float's few digits always fit. */
        work->span[v] = (group->t[v] + work->span[v]) - group->t[v];
#endif
    }
}

/* Writes the directions and rates a time `after` into the step. */
INLINE void evaluate(const lane_work *work, const vector *after, lane_group *to) {
    pair_state at;
    pair_evaluate(&work->series, degree_of(work), after, &at);
    EACH_ROW(r) {
        to->cosine[r] = at.cosine[r];
        to->sine[r] = at.sine[r];
        to->rate[r] = at.rate[r];
    }
}

INLINE vector time_left(const lane_group *group, int v, double t) {
    return __builtin_convertvector(t - group->t[v], vector);
}

/* A link above the horizontal is upright when the sine of its turn equals the sine of its angle at the start. This
 * gives the lanes in which it could get there if all its terms pushed that way. */
INLINE lane_mask near_top(const lane_work *work, int r) {
    const pair_series *p = &work->series;
    vector span = work->span[r / 2], reach = vector_abs(p->across[degree_of(work)][r]);
    for (int k = degree_of(work) - 1; k >= 1; k--)
        reach = mad(reach, span, vector_abs(p->across[k][r]));
    return lanes_at_most(vector_max(vector_abs(p->sine[r]), p->cosine[r] * 1000), reach * (span * (number)1.001));
}

static lane_events seek(lane_work *work, lane_group *group, double until, int link, lane_mask active, long *steps) {
    lane_events events;
    do {
        expand(work, group);
        evaluate(work, work->span, group);
        events = (lane_events){0};
        EACH_VECTOR(v) {
            group->t[v] += __builtin_convertvector(work->span[v], clocks);
            events.finished |= active & (lanes_at_most(time_left(group, v, until), splat(0)) << (v * VECTOR_WIDTH));
        }
        EACH_ROW(r) {
            work->near_top[r] = link == 1 - r % 2 ? 0 : near_top(work, r) << (r / 2 * VECTOR_WIDTH);
            events.near_top |= active & work->near_top[r];
        }
    } while (--*steps > 0 && !(events.near_top | events.finished));
    return events;
}

static double flip_time(const lane_work *work, const lane_group *group, int lane) {
    const pair_series *p = &work->series;
    int v = lane / VECTOR_WIDTH, at = lane % VECTOR_WIDTH, degree = degree_of(work);
    double first = INFINITY, terms[SEGMENT_MAX_DEGREE + 1], span = work->span[v][at];
    for (int r = 2 * v; r < 2 * v + 2; r++) {
        if (!((work->near_top[r] >> lane) & 1) || p->cosine[r][at] >= 0)
            continue;
        terms[0] = -p->sine[r][at];
        for (int k = 1; k <= degree; k++)
            terms[k] = p->across[k][r][at];
        double root = lanes_first_root(terms, degree, span, terms[0] * group->sine[r][at] >= 0);
        first = root < first ? root : first;
    }
    return (group->t[v][at] - span) + first;
}

/* A sine that changes sign has passed the top if the link was above the horizontal. */
INLINE vector turns_after(const lane_work *work, const lane_group *from, const lane_group *to, int r) {
    const pair_series *p = &work->series;
    vector_bits before = (vector_bits)p->sine[r] & SIGN_BIT, changed = before ^ ((vector_bits)to->sine[r] & SIGN_BIT);
    vector_bits over = WHERE(p->cosine[r] < 0) & -(changed >> (8 * sizeof(number) - 1));
    return from->turns[r] + (vector)(over & (before | (vector_bits)splat(1)));
}

static pnd_status advance(lane_work *work, lane_group *group, lane_group *sample, lane_goal *goal, lane_fault *fault) {
    (void)fault;
    double t = goal->t;
    while (goal->steps > 0) {
        goal->steps--;
        expand(work, group);
        vector after[PAIR_VECTORS];
        vector_bits whole[PAIR_VECTORS];
        lane_mask stepped = 0;
        EACH_VECTOR(v) {
            vector left = time_left(group, v, t);
            after[v] = vector_min(work->span[v], left);
            whole[v] = WHERE(work->span[v] <= left);
            stepped |= lanes_at_most(work->span[v], left);
            group->t[v] += __builtin_convertvector(vector_choose(whole[v], work->span[v], splat(0)), clocks);
        }
        evaluate(work, after, sample);
        EACH_ROW(r)
            sample->turns[r] = turns_after(work, group, sample, r);
        if (!stepped)
            return PND_OK;
        EACH_ROW(r) {
            group->cosine[r] = vector_choose(whole[r / 2], sample->cosine[r], group->cosine[r]);
            group->sine[r] = vector_choose(whole[r / 2], sample->sine[r], group->sine[r]);
            group->rate[r] = vector_choose(whole[r / 2], sample->rate[r], group->rate[r]);
            group->turns[r] = vector_choose(whole[r / 2], sample->turns[r], group->turns[r]);
        }
    }
    return PND_BUSY;
}

const lane_kernel LANE_KERNEL = {
    PAIR_VECTORS * VECTOR_WIDTH, work_bytes, group_bytes, open_work, load, put, get, seek, flip_time,
    .advance = advance};
