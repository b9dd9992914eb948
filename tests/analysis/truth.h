/* The true motion of a short chain or a ball, in long double (at least 2,000 times finer than double), written apart
 * from the engine. */
#pragma once

#include "sim/sim.h"
#include "support/check.h"
#include "systems/ball/system.h"
#include "systems/chain/model.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the truth needs more digits than the engine");
typedef long double wide;

enum { TRUTH_LINKS = 4, ORDER = 24 };
typedef wide wide_series[ORDER + 3];

/* The decimal that the tests typed, rather than the double nearest to it. */
static inline wide typed(double value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", value);
    return strtod(digits, NULL) == value ? strtold(digits, NULL) : value;
}

static inline wide typed_angle(double value) {
    wide degree = acosl(-1) / 180, nearest = rintl(value / degree) * degree;
    return fabsl(nearest - value) < 1e-15 ? nearest : typed(value);
}

typedef struct {
    wide length, mass, com, inertia, damping, drag;
} typed_link;

typedef struct {
    int links;
    bool cart;
    wide gravity, cart_mass, cart_damping, drive_omega, drive_torque, drive_x, drive_y;
    typed_link link[TRUTH_LINKS];
} typed_chain;

static inline typed_chain typed_chain_of(const chain_model *of) {
    typed_chain chain = {of->links,
                         of->cart,
                         typed(of->gravity),
                         typed(of->cart_mass),
                         typed(of->cart_damping),
                         typed(of->drive_omega),
                         typed(of->drive_torque),
                         typed(of->drive_x),
                         .drive_y = typed(of->drive_y)};
    for (const chain_link *link = of->link; link < of->link + of->links; link++)
        chain.link[link - of->link] = (typed_link){typed(link->length),  typed(link->mass),    typed(link->com),
                                                   typed(link->inertia), typed(link->damping), typed(link->drag)};
    return chain;
}

/* The cart comes after the links in `position` and `rate`. */
typedef struct {
    const typed_chain *model;
    int count;
    double begin, end;
    wide_series position[TRUTH_LINKS + 1], rate[TRUTH_LINKS + 1], sine[TRUTH_LINKS], cosine[TRUTH_LINKS];
    wide_series drive, lever_x[TRUTH_LINKS], lever_y[TRUTH_LINKS];
} chain_truth;

static inline wide product_term(const wide *a, const wide *b, int k) {
    wide sum = 0;
    for (int j = 0; j <= k; j++)
        sum += a[j] * b[k - j];
    return sum;
}

static inline wide wide_at(const wide *terms, wide time) {
    wide sum = 0;
    for (int k = ORDER; k >= 0; k--)
        sum = sum * time + terms[k];
    return sum;
}

/* Term k of the force or torque left over on each body, given the rates' terms up to k + 1. */
static inline void truth_leftover(chain_truth *truth, int k, wide *leftover) {
    const typed_chain *model = truth->model;
    int n = model->links;
    wide once = k + 1, twice = once * (k + 2), force_x[TRUTH_LINKS], force_y[TRUTH_LINKS];
    wide vx = model->cart ? truth->rate[n][k] : model->drive_x * once * truth->drive[k + 1];
    wide ax = model->cart ? once * truth->rate[n][k + 1] : model->drive_x * twice * truth->drive[k + 2];
    wide vy = model->drive_y * once * truth->drive[k + 1], ay = model->drive_y * twice * truth->drive[k + 2];
    leftover[n] = -model->cart_mass * ax - model->cart_damping * vx;
    for (int i = 0; i < n; i++) {
        const typed_link *link = &model->link[i];
        wide *s = truth->sine[i], *c = truth->cosine[i];
        for (int j = k; j <= k + 1; j++) {
            s[j + 1] = product_term(truth->rate[i], c, j) / (j + 1);
            c[j + 1] = -product_term(truth->rate[i], s, j) / (j + 1);
        }
        wide ex1 = once * s[k + 1], ey1 = -once * c[k + 1], ex2 = twice * s[k + 2], ey2 = -twice * c[k + 2];
        force_x[i] = -link->mass * (ax + link->com * ex2) - link->drag * (vx + link->com * ex1);
        force_y[i] =
            -link->mass * (ay + link->com * ey2 + (k ? 0 : model->gravity)) - link->drag * (vy + link->com * ey1);
        vx += link->length * ex1, vy += link->length * ey1, ax += link->length * ex2, ay += link->length * ey2;
    }
    wide below_x = 0, below_y = 0, torque_below = 0;
    for (int i = n - 1; i >= 0; i--) {
        const typed_link *link = &model->link[i];
        truth->lever_x[i][k] = link->com * force_x[i] + link->length * below_x;
        truth->lever_y[i][k] = link->com * force_y[i] + link->length * below_y;
        wide torque = -link->damping * (truth->rate[i][k] - (i ? truth->rate[i - 1][k] : 0)) +
                      (i ? 0 : model->drive_torque * truth->drive[k]);
        leftover[i] = product_term(truth->sine[i], truth->lever_y[i], k) +
                      product_term(truth->cosine[i], truth->lever_x[i], k) + torque - torque_below -
                      link->inertia * once * truth->rate[i][k + 1];
        below_x += force_x[i], below_y += force_y[i], torque_below = torque;
    }
    leftover[n] += below_x;
}

/* Finds the rates' term k + 1, on which the leftovers depend linearly, by probing and Gauss-Jordan elimination. */
static inline void truth_extend(chain_truth *truth, int k, wide inverse[][TRUTH_LINKS + 1]) {
    int count = truth->count;
    wide free_part[TRUTH_LINKS + 1], mass[TRUTH_LINKS + 1][TRUTH_LINKS + 1];
    for (int i = 0; i < count; i++)
        truth->rate[i][k + 1] = 0;
    truth_leftover(truth, k, free_part);
    for (int j = 0; k == 0 && j < count; j++) {
        truth->rate[j][1] = 0x1p40L;
        truth_leftover(truth, 0, mass[j]);
        truth->rate[j][1] = 0;
        for (int i = 0; i < count; i++)
            mass[j][i] = (free_part[i] - mass[j][i]) / 0x1p40L, inverse[j][i] = i == j;
    }
    for (int pivot = 0; k == 0 && pivot < count; pivot++)
        for (int row = 0; row < count; row++) {
            wide factor = (mass[row][pivot] - (row == pivot)) / mass[pivot][pivot];
            for (int i = 0; i < count; i++)
                mass[row][i] -= factor * mass[pivot][i], inverse[row][i] -= factor * inverse[pivot][i];
        }
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++)
            truth->rate[i][k + 1] += inverse[i][j] * free_part[j] / (k + 1);
        truth->position[i][k + 1] = truth->rate[i][k] / (k + 1);
    }
    truth_leftover(truth, k, free_part);
}

static inline void truth_step(chain_truth *truth) {
    const typed_chain *model = truth->model;
    wide span = (wide)truth->end - truth->begin, inverse[TRUTH_LINKS + 1][TRUTH_LINKS + 1], last = 1e-30L;
    for (int i = 0; i < truth->count; i++) {
        truth->position[i][0] = wide_at(truth->position[i], span);
        truth->rate[i][0] = wide_at(truth->rate[i], span);
    }
    for (int i = 0; i < model->links; i++) {
        wide s = wide_at(truth->sine[i], span), c = wide_at(truth->cosine[i], span), norm = sqrtl(s * s + c * c);
        truth->sine[i][0] = s / norm, truth->cosine[i][0] = c / norm;
    }
    /* The phase in two parts, since a product of two doubles does not fit a long double. */
    wide omega = model->drive_omega, phase = omega * truth->end, rest = fmal(omega, truth->end, -phase);
    truth->drive[0] = cosl(phase) - rest * sinl(phase);
    truth->drive[1] = -omega * (sinl(phase) + rest * cosl(phase));
    for (int k = 2; k < ORDER + 3; k++)
        truth->drive[k] = -omega * omega * truth->drive[k - 2] / (k * (k - 1));
    for (int k = 0; k < ORDER; k++)
        truth_extend(truth, k, inverse);
    for (int i = 0; i < model->links; i++)
        last += fabsl(truth->sine[i][ORDER]) + fabsl(truth->cosine[i][ORDER]) + fabsl(truth->sine[i][ORDER - 1]);
    truth->begin = truth->end;
    truth->end += fmin(pow((double)(1e-22L / last), 1.0 / ORDER), 0.1);
}

/* The first time, among multiples of `every`, at which the sim's chain is off by more than 0.01 rad; else `time`. */
static inline double chain_wrong_at(pnd_sim *sim, double time, double every) {
    const chain_model *model = chain_of(sim_model(sim));
    require(model->links <= TRUTH_LINKS);
    typed_chain as_typed = typed_chain_of(model);
    chain_truth truth = {&as_typed, model->links + model->cart, .begin = 0};
    const double *state = sim_state(sim);
    for (int i = 0; i < truth.count; i++) {
        int at = i < model->links ? chain_angle_index(model, i) : 0;
        wide position = i < model->links ? typed_angle(state[at]) : typed(state[at]);
        truth.position[i][0] = position, truth.rate[i][0] = typed(state[at + 1]);
        if (i < model->links)
            truth.sine[i][0] = sinl(position), truth.cosine[i][0] = cosl(position);
    }
    for (int row = 1; row * every < time; row++) {
        double t = row * every;
        if (pnd_sim_advance(sim, t, NULL) != PND_OK)
            return t;
        while (truth.end < t)
            truth_step(&truth);
        state = sim_state(sim);
        for (int i = 0; i < model->links; i++)
            if (fabsl(wide_at(truth.position[i], (wide)t - truth.begin) - state[chain_angle_index(model, i)]) > 0.01)
                return t;
    }
    return time;
}

typedef struct {
    wide t, x, y, vx, vy;
} ball_truth;

static inline ball_truth truth_flown(ball_truth ball, wide gravity, wide time) {
    return (ball_truth){ball.t + time, ball.x + time * ball.vx, ball.y + time * (ball.vy - gravity * time / 2), ball.vx,
                        ball.vy - gravity * time};
}

/* A curved room must be an ellipse about zero, which is a circle unless the ball is a point. */
static inline wide truth_gap_to_ellipse(const ball_motion *motion, ball_truth ball, wide *nx, wide *ny) {
    planar radii = room_outlines(motion->room)->at->edges->radii;
    wide a = typed(radii.x) - typed(motion->radius), b = typed(radii.y) - typed(motion->radius);
    *nx = -ball.x / (a * a), *ny = -ball.y / (b * b);
    return (1 + ball.x * *nx + ball.y * *ny) / 2;
}

/* Asks the engine only which wall or vertex comes next, flies there by Newton's method, and bounces. */
static inline ball_truth truth_bounced(ball_truth before, ball_motion *motion) {
    pnd_error error;
    assert_ok(ball_motion_place(
        motion, 0, (double[]){(double)before.x, (double)before.y, (double)before.vx, (double)before.vy}, &error));
    assert_ok(ball_motion_next(motion, &error));
    require(motion->hit);
    const ball_impact *impact = &motion->impact;
    planar a = room_vertex(motion->room, impact->wall);
    planar b = room_vertex(motion->room, (impact->wall + 1) % room_wall_count(motion->room));
    wide time = impact->t, nx = 0, ny = 0, approach = 0;
    ball_truth ball = before;
    for (int i = 0; i < 4; i++) {
        ball = truth_flown(before, typed(motion->gravity), time);
        nx = impact->at_vertex ? ball.x - a.x : (wide)a.y - b.y,
        ny = impact->at_vertex ? ball.y - a.y : (wide)b.x - a.x;
        bool is_curved = !outline_is_straight(room_outlines(motion->room)->at);
        wide level = is_curved ? truth_gap_to_ellipse(motion, ball, &nx, &ny) : 0, length = sqrtl(nx * nx + ny * ny);
        nx /= length, ny /= length;
        approach = -(ball.vx * nx + ball.vy * ny);
        time +=
            (is_curved ? level / length : (ball.x - a.x) * nx + (ball.y - a.y) * ny - typed(motion->radius)) / approach;
    }
    ball.vx += (1 + typed(motion->restitution)) * approach * nx;
    ball.vy += (1 + typed(motion->restitution)) * approach * ny;
    return ball;
}

/* The same for a ball that only flies and bounces, and 1% of the room. */
static inline double ball_wrong_at(pnd_sim *sim, double time, double every) {
    ball_motion scout = *ball_of_motion(sim_motion(sim));
    const double *state = sim_state(sim);
    ball_truth ball = {0, typed(state[0]), typed(state[1]), typed(state[2]), typed(state[3])},
               next = truth_bounced(ball, &scout);
    double t = 0, apart = 0;
    while (apart <= 0.01 * room_size(scout.room) && (t += every) < time && pnd_sim_advance(sim, t, NULL) == PND_OK) {
        while (next.t < t)
            ball = next, next = truth_bounced(ball, &scout);
        ball_truth now = truth_flown(ball, typed(scout.gravity), t - ball.t);
        state = sim_state(sim);
        apart = hypot((double)now.x - state[0], (double)now.y - state[1]);
    }
    return fmin(t, time);
}
