#include "analysis/measure/balance.h"

#include "integrate/crossings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define RUNAWAY 100     /* times the rig's natural speed, or its speed at the start */
#define LEAST_BAND 1e-9 /* m; a cart that rounding alone has moved is still parked */
#define SEGMENTS_BETWEEN_CHECKS 32

/* Since when every coordinate that balances has been near its goal: -INFINITY if all through this part of the segment,
 * and INFINITY if one ends away. */
static double balanced_since(const system_motion *motion, double from, double to) {
    const system_model *model = motion->model;
    double since = -INFINITY;
    for (int i = model_first_coordinate(model); i < model->size && since < INFINITY; i += 2) {
        dense_output coordinate;
        dense_read(&coordinate, motion, i, from, to);
        double last = dense_last(&coordinate), goal = last - variable_offset(&model->variables[i], last);
        since = fmax(since, dense_within_since(&coordinate, goal, BALANCE_LEAN * model->variables[i].scale));
    }
    return since;
}

static double track_exit(const system_motion *motion, double from, double to) {
    dense_output x;
    double track = motion->model->track;
    return isfinite(track) && dense_read(&x, motion, 0, from, to) ? dense_first_exit(&x, 0, track) : INFINITY;
}

bool balance_ran_away(const balance_tally *tally, pnd_sim *sim) {
    return sim_law(sim) && model_speed(sim_model(sim), sim_state(sim), 0) > RUNAWAY * fmax(1, tally->first_speed);
}

void balance_tally_begin(balance_tally *tally, pnd_sim *sim) {
    const system_model *model = sim_model(sim);
    const double *state = sim_state(sim);
    double now = sim_time(sim), x = model->cart ? state[0] : 0;
    *tally = (balance_tally){.start = now,
                             .time = now,
                             .settled = model_lean(model, state) <= BALANCE_LEAN ? now : INFINITY,
                             .lowest = x,
                             .highest = x,
                             .left_track = fabs(x) > model->track ? now : INFINITY,
                             .track = model->track,
                             .first_speed = model_speed(model, state, 0),
                             .input_unit = model->input_unit,
                             .pose = model_goal_name(model),
                             .cart_x = x,
                             .parked = now,
                             .has_cart = model->cart};
    tally->target = model->cart ? model->variables[0].goal : 0;
    tally->move = fabs(x - tally->target);
    int first = model_first_coordinate(model), last = model->size - 2;
    double length = BALANCE_LEAN * model->units.length;
    int angles = model_angle_count(model);
    if (angles == 0)
        snprintf(tally->band, sizeof tally->band, "%.2g %s", length, model_variable_column(model, first)->unit);
    else
        snprintf(tally->band, sizeof tally->band, first + 2 * angles == model->size ? "%g rad" : "%g rad or %.2g m",
                 BALANCE_LEAN, length);
    snprintf(tally->subject, sizeof tally->subject, "%s%s%s", model_variable_column(model, first)->name,
             last == first       ? ""
             : last == first + 2 ? " and "
                                 : " to ",
             last == first ? "" : model_variable_column(model, last)->name);
}

/* m each side of the target. */
static double parking_band(const balance_tally *tally) {
    double strayed = fmax(tally->highest - tally->target, tally->target - tally->lowest);
    return fmax(SETTLING_BAND * (tally->move > 0 ? tally->move : strayed), LEAST_BAND);
}

static void follow_cart(balance_tally *tally, const dense_output *x) {
    dense_widen(x, &tally->lowest, &tally->highest);
    double since = dense_within_since(x, tally->target, parking_band(tally));
    tally->parked = since > -INFINITY ? since : fmin(tally->parked, tally->time);
    tally->cart_x = dense_last(x);
}

static void count_segment(balance_tally *tally, const system_motion *motion, double to) {
    double u = motion->u, since = balanced_since(motion, tally->time, to);
    tally->peak = fmax(tally->peak, fabs(u));
    tally->effort += u * u * (to - tally->time);
    tally->settled = since > -INFINITY ? since : fmin(tally->settled, tally->time);
    dense_output x;
    if (tally->has_cart && dense_read(&x, motion, 0, tally->time, to))
        follow_cart(tally, &x);
    if (isinf(tally->left_track))
        tally->left_track = track_exit(motion, tally->time, to);
    tally->time = to;
}

pnd_status balance_tally_advance(balance_tally *tally, pnd_sim *sim, double t, long *budget, pnd_error *error) {
    for (; sim_time(sim) < t; --*budget) {
        if (*budget <= 0)
            return PND_BUSY;
        TRY(sim_step(sim, t, error));
        if (sim_time(sim) > tally->time)
            count_segment(tally, sim_motion(sim), sim_time(sim));
    }
    return sim_advance_within(sim, t, budget, error);
}

static void write_parking(const balance_tally *tally, text *out) {
    if (tally->parked == tally->start)
        text_append(out, "; cart_x stayed on its target");
    else if (tally->parked <= tally->time - BALANCE_HOLD)
        text_printf(out, "; cart_x settled within %.2g m of its target at %.4g s", parking_band(tally), tally->parked);
    else
        text_printf(out, "; cart_x ended %.3g m from its target", fabs(tally->cart_x - tally->target));
}

void balance_tally_write(const balance_tally *tally, text *out) {
    const char *unit = tally->input_unit;
    double span = tally->time - tally->start;
    const char *at = strncmp(tally->pose, "the ", 4) == 0 ? "at " : "";
    if (isinf(tally->settled))
        text_printf(out, "%s did not settle %s%s in %.4g s", tally->subject, at, tally->pose, span);
    else if (tally->settled > fmax(tally->start, tally->time - BALANCE_HOLD))
        text_printf(out, "%s %s%s only since %.4g s, too late to call settled", tally->subject, at, tally->pose,
                    tally->settled);
    else
        text_printf(out, "%s settled within %s of %s at %.4g s", tally->subject, tally->band, tally->pose,
                    tally->settled);
    if (tally->has_cart)
        write_parking(tally, out);
    text_printf(out, "; u peak %.4g %s, RMS %.4g %s", tally->peak, unit, span > 0 ? sqrt(tally->effort / span) : 0,
                unit);
    if (tally->has_cart)
        text_printf(out, "; cart travel %.4g m, from %.4g to %.4g", tally->highest - tally->lowest, tally->lowest,
                    tally->highest);
    if (isfinite(tally->left_track))
        text_printf(out, "; left the track (cart.track=%g) at %.4g s", tally->track, tally->left_track);
}

pnd_status balance_await_verdict(const balance_tally *start, pnd_sim *sim, lane_seat seat, double time, long *budget,
                                 bool *balanced, pnd_error *error) {
    const system_motion *motion = sim_motion(sim);
    double watch = time - BALANCE_HOLD;
    *balanced = false;
    if (isfinite(start->left_track) || (time <= BALANCE_HOLD && isinf(start->settled)))
        return PND_OK;
    while (sim_time(sim) < time) {
        double from = sim_time(sim);
        if (*budget <= 0)
            return PND_BUSY;
        *budget -= motion->model->cost;
        seat_pass_over(seat, watch, -1);
        seat_keep_every(seat, SEGMENTS_BETWEEN_CHECKS);
        if (isfinite(motion->model->track))
            seat_keep_outside(seat, 0, -motion->model->track, motion->model->track);
        pnd_status status = sim_step(sim, time, error);
        if (status != PND_OK)
            return status == PND_NO_SOLUTION ? PND_OK : status;
        double to = sim_time(sim);
        if (isfinite(track_exit(motion, from, to)) ||
            (to > watch && balanced_since(motion, fmax(from, watch), to) > watch) ||
            (motion->index % SEGMENTS_BETWEEN_CHECKS == 0 && balance_ran_away(start, sim)))
            return PND_OK;
    }
    *balanced = true;
    return PND_OK;
}

pnd_status balance_start(balance_judge *judge, const pnd_scene *scene, pnd_sim **sim, pnd_error *error) {
    *sim = NULL;
    TRY(system_require_input(scene, "balancing", error));
    law_id id = (law_id)scene_int(scene, KEY_CONTROL_LAW);
    if (judge->outside || !law_has(scene, LAW_ACTS) || law_has(scene, LAW_IS_OUTSIDE))
        return sim_create(scene, judge->outside, sim, error);
    if (!judge->builtin || judge->builtin_id != id) {
        balance_judge_free(judge);
        TRY(scene_check(scene, error));
        TRY(law_create_builtin(scene, &judge->builtin, error));
        judge->builtin_id = id;
    }
    return sim_create(scene, judge->builtin, sim, error);
}

pnd_status balance_measure(balance_judge *judge, const pnd_scene *scene, double time, const watcher *progress,
                           bool *balanced, pnd_error *error) {
    *balanced = false;
    pnd_sim *sim;
    TRY(balance_start(judge, scene, &sim, error));
    balance_tally start;
    balance_tally_begin(&start, sim);
    pnd_status status;
    while ((status = balance_await_verdict(&start, sim, (lane_seat){0}, time, &(long){4L * SEGMENTS_BETWEEN_CHECKS},
                                           balanced, error)) == PND_BUSY &&
           (status = watcher_report(progress, sim_time(sim) / time, error)) == PND_OK) {
    }
    pnd_sim_free(sim);
    return status;
}

void balance_judge_free(balance_judge *judge) {
    law_destroy(judge->builtin);
    judge->builtin = NULL;
}
