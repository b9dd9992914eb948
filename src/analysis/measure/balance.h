/* Whether a law balances a scene: the `balanced` measure of maps and score cards. */
#pragma once

#include "base/watcher.h"
#include "sim/lockstep.h"

#define BALANCE_LEAN 0.1   /* from the goal, over a coordinate's scale: for a link, rad from upright */
#define SETTLING_BAND 0.02 /* of a move, or of the largest error if there is none */
#define BALANCE_HOLD 1.0   /* s at the end of the run */

/* What one thread keeps from run to run. Start from {0}, or from {.outside = law} as for sim_create. */
typedef struct {
    law *outside;
    law *builtin; /* kept, so that its gains are worked out again only when they would change */
    law_id builtin_id;
} balance_judge;

/* Runs a scene for `time` s from a reset law, stopping once the answer is known. It is balanced if every coordinate but
 * a cart's stays within BALANCE_LEAN of its goal through the last BALANCE_HOLD, and the cart never leaves cart.track. A
 * law that drives the motion out of all bounds, or a swing-up that finds no plan, is not balanced. An impossible scene
 * or a law that fails is an error. `progress` may be NULL. */
pnd_status balance_measure(balance_judge *judge, const pnd_scene *scene, double time, const watcher *progress,
                           bool *balanced, pnd_error *error);

/* Starts a sim under the judge's law. Free it before the judge is used again. */
pnd_status balance_start(balance_judge *judge, const pnd_scene *scene, pnd_sim **sim, pnd_error *error);

/* Frees the built-in law. The outside one stays the caller's. */
void balance_judge_free(balance_judge *judge);

/* The record of a controlled run. It follows every segment, so it does not depend on the rows asked for. */
typedef struct {
    double start, time;     /* s, covered so far */
    double settled;         /* s since when every link has been within BALANCE_LEAN of upright; inf if one is not */
    double peak, effort;    /* the largest |u|, and the integral of u² over time */
    double lowest, highest; /* m, of cart_x */
    double target, move;    /* m: control.target, and how far from it the cart started */
    double parked;          /* s since when the cart has been within SETTLING_BAND of it; inf if it is not */
    double cart_x;          /* m, at `time` */
    double left_track;      /* s when the cart first left cart.track; inf if it has not */
    double track;           /* m */
    double first_speed;     /* as model_speed */
    const char *input_unit, *pose;
    char subject[2 * COLUMN_NAME_SIZE + 8]; /* the coordinates that balance */
    char band[32];                          /* how near is settled: "0.05 rad" */
    bool has_cart;
} balance_tally;

/* Starts from the sim's present time. Its system must take an input. */
void balance_tally_begin(balance_tally *tally, pnd_sim *sim);
/* Use in place of sim_advance_within. */
pnd_status balance_tally_advance(balance_tally *tally, pnd_sim *sim, double t, long *budget, pnd_error *error);
/* Or this, for balance_measure in slices: the tally stays as it began. The budget is in steps of one link. */
pnd_status balance_await_verdict(const balance_tally *start, pnd_sim *sim, lane_seat seat, double time, long *budget,
                                 bool *balanced, pnd_error *error);
/* Whether the law has driven the motion to a hundred times its natural or starting speed. */
bool balance_ran_away(const balance_tally *tally, pnd_sim *sim);
/* Appends the summary that closes `run`, as one line without a newline. */
void balance_tally_write(const balance_tally *tally, text *out);
