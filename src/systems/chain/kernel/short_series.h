/* The power series of a short chain (see shape_is_short), its constants, and reading them. Coordinates are the links in
 * order and then any cart, which is treated as a link that hangs straight down and never turns.
 *
 * A row is one coordinate of as many trajectories as a vector has lanes. In ARITHMETIC_DOUBLE it is instead two
 * coordinates of one trajectory, and a spare half repeats the other. Unfused, the two give the same bits. */
#pragma once

#include "integrate/step_size.h"
#include "numeric/arithmetic.h"
#include "systems/chain/shape.h"

#include <stddef.h>

#ifdef ARITHMETIC_DOUBLE
#define COORDINATES_A_ROW 2
#else
#define COORDINATES_A_ROW 1
#endif
#define ROWS_FOR(count) (((count) + COORDINATES_A_ROW - 1) / COORDINATES_A_ROW)
#define MOST_ROWS ROWS_FOR(SHORT_COORDINATES)

/* As INLINE, but also on the page, where a count that is not constant would cost far more than the bytes saved. */
#if defined(__OPTIMIZE__) && !defined(KEEP_LOOPS)
#define FOR_A_FORM static inline __attribute__((always_inline))
#else
#define FOR_A_FORM static inline
#endif

#define EACH(i, from, end) BRIEF for (int i = (from); i < (end); i++) /* NOLINT(bugprone-macro-parentheses) */

/* Each is over the coordinate's own inertia. A matrix is held by diagonals: entry d of coordinate i is its term in
 * coordinate i + d, counted cyclically. */
typedef struct {
    vector coupling[SHORT_COORDINATES];
    vector damping, next_damping, previous_damping; /* 1/s: diagonals 0, 1 and -1 */
    vector weight, input_gain, drive_torque;
    vector shake_x, shake_y; /* the weight that the pivot's acceleration adds, at the drive's peak */
    vector turns;            /* 1 for a link, 0 for the cart */
    vector per_length;       /* 1/m for the cart, to weigh its terms against angles; 0 for a link */
} short_constants;

typedef struct {
    vector position, rate;
    vector cosine, sine;
    vector residue; /* what rounding has left out of the position */
} short_state;

typedef struct {
    short_constants is;
    short_state start;
    vector rate[SEGMENT_MAX_DEGREE], position[SEGMENT_MAX_DEGREE + 1];
    union {
        struct {
            /* cos and sin of the turn since the start, and the load across and along the link as it was then */
            vector along[SEGMENT_MAX_DEGREE + 1], across[SEGMENT_MAX_DEGREE + 1];
            vector push[SEGMENT_MAX_DEGREE - 1], pull[SEGMENT_MAX_DEGREE - 1];
        };
        plane normal[SEGMENT_MAX_DEGREE - 1]; /* of a lone link */
    };
} short_row;

typedef struct {
    vector omega;                            /* rad/s, of the drive */
    vector harmonic[SEGMENT_MAX_DEGREE + 1]; /* the terms of cos(omega·t) - sin(omega·t) */
    bool shaken;                             /* in some lane */
} short_base;

typedef struct {
    int count;  /* of coordinates */
    int degree; /* of positions; even */
    bool cart, damped, driven;
    short_base base;
    vector input;
    vector phase[2];                                                     /* cos and sin of omega·t at the start */
    vector per[SEGMENT_MAX_DEGREE + 1], per_two[SEGMENT_MAX_DEGREE + 1]; /* 1/k and 1/(k·(k - 1)) */
    short_row row[];
} short_series;

static inline size_t short_bytes(chain_shape shape) {
    return sizeof(short_series) + (size_t)ROWS_FOR(shape.links + shape.cart) * sizeof(short_row);
}

/* The memory must be zeroed. */
static inline void short_open(short_series *s, chain_shape shape) {
    s->count = shape.links + shape.cart;
    s->cart = shape.cart;
    s->damped = shape.damped || shape.cart;
    s->driven = shape.driven;
    for (int k = 1; k <= SEGMENT_MAX_DEGREE; k++) {
        s->per[k] = splat(reciprocal(k).rounded);
        s->per_two[k] = s->per[k] * s->per[k - 1];
    }
}

static inline void short_load_link(short_constants *is, int at, const chain_model *model, int i, const double *moment,
                                   double inertia) {
    const chain_link *link = &model->link[i];
    double outer = i + 1 < model->links ? link[1].damping : 0, shake = model->drive_omega * model->drive_omega;
    is->damping[at] = -(link->damping + outer) / inertia;
    is->next_damping[at] = outer / inertia;
    is->previous_damping[at] = i > 0 ? link->damping / inertia : 0;
    is->weight[at] = model->gravity * moment[i] / inertia;
    is->input_gain[at] = ((model->joint == i + 1) - (model->joint == i + 2)) / inertia;
    is->drive_torque[at] = i == 0 ? model->drive_torque / inertia : 0;
    is->shake_x[at] = shake * model->drive_x * moment[i] / inertia;
    is->shake_y[at] = shake * model->drive_y * moment[i] / inertia;
    is->turns[at] = 1;
}

static inline void short_load_drive(short_base *base, int lane, const chain_model *model) {
    double omega = model->drive_omega, term = 1;
    set_parameter(&base->omega, lane, omega);
    for (int k = 0; k <= SEGMENT_MAX_DEGREE; k++) {
        set_parameter(&base->harmonic[k], lane, term);
        term *= (k % 2 ? omega : -omega) / (k + 1);
    }
    base->shaken |= model->drive_x != 0 || model->drive_y != 0;
}

/* The kinetic energy is ½ Σ μ(i, j)·e'(i)·e'(j), and for a link i before j, μ is i's length times j's first moment. */
static inline void short_load(short_series *s, int lane, const chain_model *model) {
    int links = model->links;
    double moment[SHORT_COORDINATES] = {0}, inertia[SHORT_COORDINATES] = {0}, beyond = 0;
    for (int i = links - 1; i >= 0; i--) {
        const chain_link *link = &model->link[i];
        moment[i] = link->mass * link->com + beyond * link->length;
        inertia[i] = link->inertia + link->mass * link->com * link->com + beyond * link->length * link->length;
        beyond += link->mass;
    }
    for (int place = 0; place < COORDINATES_A_ROW * ROWS_FOR(s->count); place++) {
        short_constants *is = &s->row[place / COORDINATES_A_ROW].is;
        int i = place - (place == s->count), at = lane + place % COORDINATES_A_ROW;
        if (i < links) {
            short_load_link(is, at, model, i, moment, inertia[i]);
        } else {
            inertia[i] = model->cart_mass + beyond;
            is->damping[at] = -model->cart_damping / inertia[i];
            is->input_gain[at] = (model->joint == 0) / inertia[i];
            is->per_length[at] = 1 / model->link[0].length;
        }
        for (int d = 1; d < s->count; d++) {
            int j = (i + d) % s->count, low = i < j ? i : j, high = i + j - low;
            is->coupling[d][at] = (high == links ? moment[low] : model->link[low].length * moment[high]) / inertia[i];
        }
    }
    if (s->driven)
        short_load_drive(&s->base, lane, model);
}

FOR_A_FORM void short_begin_drive(short_series *s, vector t) {
    if (!s->driven)
        return;
    plane phase = quick_normal_at(s->base.omega * t);
    s->phase[0] = plane_x(phase);
    s->phase[1] = plane_y(phase);
}

/* Order k of amplitude·cos(omega·t). */
FOR_A_FORM vector short_drive(const short_series *s, vector amplitude, int k) {
    return s->base.harmonic[k] * (amplitude * s->phase[k & 1]);
}

/* A lone link's angle may lack several terms in a row, as when it falls from the horizontal, so this also takes what
 * the normal's terms could add to it. The rate's share keeps a step within about a quarter turn. */
INLINE vector lone_size(const short_series *s, int k) {
    const short_row *link = s->row;
    const short_constants *is = &link->is;
    vector pull = vector_abs(is->weight) + vector_abs(is->shake_x) + vector_abs(is->shake_y);
    pull = s->per_two[k] * (pull + link->rate[0] * link->rate[0] * 0x1p-8);
    plane none = plane_of(splat(0), splat(0));
    return max_abs(pull * plane_largest(plane_max_abs(none, link->normal[k - 2])), link->position[k]);
}

/* The largest term of degree k, from 2 up, in radians or the like. */
INLINE vector short_size(const short_series *s, int k) {
    if (s->count == 1)
        return lone_size(s, k);
    const short_row *row = s->row, *last = row + ROWS_FOR(s->count) - 1;
    vector size = vector_max(vector_abs(row->along[k]), vector_abs(row->across[k]));
    while (row++ < last)
        size = vector_max(vector_max(vector_abs(row->along[k]), vector_abs(row->across[k])), size);
    if (s->cart)
        size = vector_max(vector_abs(last->is.per_length * last->position[k]), size);
    if (s->driven)
        size = vector_max(vector_abs(short_drive(s, splat(1), k)), size);
#ifdef ARITHMETIC_DOUBLE
    size = vector_max((vector){size[1], size[0]}, size);
#endif
    return size;
}

/* A step that a limit keeps short needs fewer terms. */
typedef struct {
    vector span, allowed;
    vector power;        /* of the span, at the degree reached; begin with its square */
    vector_bits covered; /* where the terms so far reach it; begin with none */
} short_limit;

/* Looks at the last two terms, and says whether every lane has enough. A lane that had enough before drops them, so
 * that none depends on its neighbours. */
static inline bool short_limit_met(short_series *s, short_limit *limit) {
    vector_bits small = ~(vector_bits){0};
    for (int k = s->degree - 1; k <= s->degree; k++) {
        limit->power *= limit->span;
        small &= WHERE(short_size(s, k) * limit->power <= limit->allowed);
        for (short_row *row = s->row; row < s->row + (COORDINATES_A_ROW == 1 ? s->count : 0); row++) {
            vector *terms[] = {&row->position[k], &row->rate[k - 1], &row->along[k], &row->across[k]};
            EACH(i, 0, 4)
                if (i < 2 || s->count > 1)
                    *terms[i] = vector_choose(limit->covered, splat(0), *terms[i]);
        }
    }
    limit->covered |= small;
    return !lanes_at_most(vector_choose(limit->covered, splat(1), splat(0)), splat(0));
}

FOR_A_FORM bool short_has_enough(short_series *s, int reached, int degree, short_limit *limit) {
    s->degree = reached;
    return (limit && short_limit_met(s, limit)) || reached >= degree;
}

/* Sums `count` series of `degree` terms each. Four terms at a time shortens the wait. */
FOR_A_FORM void sum_terms(const vector *const *terms, int count, int degree, vector after, vector *sums) {
    vector square = after * after, fourth = square * square;
    EACH(i, 0, count)
        sums[i] = degree % 4 ? mad(terms[i][degree - 1], after, terms[i][degree - 2]) : splat(0);
    for (int k = degree / 4 * 4 - 4; k > 0; k -= 4)
        EACH(i, 0, count) {
            const vector *of = terms[i] + k;
            sums[i] = mad(sums[i], fourth, mad(mad(of[3], after, of[2]), square, mad(of[1], after, of[0])));
        }
    EACH(i, 0, count) {
        const vector *of = terms[i];
        sums[i] = of[0] + mad(sums[i], fourth, mad(mad(of[3], after, of[2]), square, of[1] * after));
    }
}

/* One step of Newton's method keeps a normal a unit vector. */
FOR_A_FORM void normalise(short_state *at) {
    vector shortfall = nmad(at->cosine, at->cosine, nmad(at->sine, at->sine, splat(1)));
    at->cosine = mad(shortfall, splat(0.5) * at->cosine, at->cosine);
    at->sine = mad(shortfall, splat(0.5) * at->sine, at->sine);
}

FOR_A_FORM void turn_by(short_state *at, vector along, vector across) {
    vector cosine = nmad(at->sine, across, at->cosine * along);
    at->sine = mad(at->cosine, across, at->sine * along);
    at->cosine = cosine;
}

/* Row r, a time `after` into the step. */
INLINE short_state short_state_at(const short_series *s, int r, vector after) {
    const short_row *row = &s->row[r];
    const vector *const terms[] = {row->position + 1, row->rate, row->along + 1, row->across + 1};
    short_state at = row->start;
    vector sums[4];
    if (s->count == 1) {
        sum_terms(terms, 2, s->degree, after, sums);
        plane turn = quick_normal_at(sums[0] * after);
        normalise(&at); /* this turn is exact, so there is no need to wait for it */
        turn_by(&at, plane_x(turn), plane_y(turn));
    } else {
        sum_terms(terms, 4, s->degree, after, sums);
        turn_by(&at, mad(sums[2], after, splat(1)), sums[3] * after);
        normalise(&at);
    }
    vector rise = mad(sums[0], after, at.residue);
    at.position += rise;
    at.residue = rise - (at.position - row->start.position);
    at.rate = sums[1];
    return at;
}
