#include "analysis/measure/balance.h"

#include "control/design/regulator.h"
#include "numeric/elementary.h"
#include "numeric/polynomial.h"
#include "systems/ball/keys.h"
#include "systems/chain/keys.h"
#include "systems/chain/motion.h"

#include <math.h>

#define RUNAWAY 100 /* times the rig's natural speed, or its speed at the start */
#define PIECES_BETWEEN_CHECKS 32

/* One state variable from `from` to `to`, which count from the beginning of the motion's present step. */
typedef struct {
    double coefficients[CHAIN_MAX_DEGREE + 1];
    int degree;
    double begin, from, to; /* s */
    double sway;            /* it stays this near coefficients[0] */
} piece;

static void piece_read(piece *of, const chain_motion *motion, int component, double from, double to) {
    of->degree = chain_motion_polynomial(motion, component, of->coefficients);
    of->begin = chain_motion_begin(motion);
    of->from = fmax(0, from - of->begin);
    of->to = to - of->begin;
    of->sway = 0;
    for (int k = of->degree; k > 0; k--)
        of->sway = (of->sway + fabs(of->coefficients[k])) * of->to;
}

static double piece_at(const piece *of, double time) {
    return polynomial_at(of->coefficients, of->degree, time);
}

static bool piece_is_surely_within(const piece *of, double centre, double bound) {
    return fabs(of->coefficients[0] - centre) + of->sway <= bound;
}

/* When the piece first passes out through centre ± bound, or infinity. */
static double first_exit(const piece *of, double centre, double bound) {
    if (piece_is_surely_within(of, centre, bound))
        return INFINITY;
    if (fabs(piece_at(of, of->from) - centre) > bound)
        return of->begin + of->from;
    double first = INFINITY;
    crossing found[CHAIN_MAX_DEGREE];
    for (int side = -1; side <= 1; side += 2) {
        int count = polynomial_crossings(of->coefficients, of->degree, centre + side * bound, of->from, of->to, found);
        for (int i = 0; i < count; i++)
            if (found[i].direction == side)
                first = fmin(first, of->begin + found[i].x);
    }
    /* A piece that starts exactly on the bound leaves it with no crossing. */
    return isinf(first) && fabs(piece_at(of, of->to) - centre) > bound ? of->begin + of->from : first;
}

/* Since when an angle has been near upright: minus infinity if all through the piece, infinity if it ends away. */
static double upright_since(const piece *angle) {
    double last = piece_at(angle, angle->to), lean = wrap_angle(last - PI), top = last - lean, since = -INFINITY;
    if (fabs(lean) > BALANCE_LEAN)
        return INFINITY;
    crossing found[CHAIN_MAX_DEGREE];
    for (int side = -1; side <= 1 && !piece_is_surely_within(angle, top, BALANCE_LEAN); side += 2) {
        double level = top + side * BALANCE_LEAN;
        int count = polynomial_crossings(angle->coefficients, angle->degree, level, angle->from, angle->to, found);
        if (count > 0)
            since = fmax(since, angle->begin + found[count - 1].x);
    }
    return since;
}

static double all_upright_since(const chain_motion *motion, double from, double to) {
    const chain_model *model = chain_motion_model(motion);
    double since = -INFINITY;
    for (int link = 0; link < model->links && since < INFINITY; link++) {
        piece angle;
        piece_read(&angle, motion, chain_angle_index(model, link), from, to);
        since = fmax(since, upright_since(&angle));
    }
    return since;
}

static double track_exit(const chain_motion *motion, double track, double from, double to) {
    if (isinf(track))
        return INFINITY;
    piece x;
    piece_read(&x, motion, 0, from, to);
    return first_exit(&x, 0, track);
}

static void widen_travel(balance_tally *tally, const chain_motion *motion, double to) {
    piece x;
    piece_read(&x, motion, 0, tally->time, to);
    if (x.coefficients[0] - x.sway >= tally->lowest && x.coefficients[0] + x.sway <= tally->highest)
        return;
    double speed[CHAIN_MAX_DEGREE] = {0};
    for (int k = 0; k < x.degree; k++)
        speed[k] = (k + 1) * x.coefficients[k + 1];
    crossing turns[CHAIN_MAX_DEGREE];
    int count = x.degree > 1 ? polynomial_crossings(speed, x.degree - 1, 0, x.from, x.to, turns) : 0;
    for (int i = 0; i <= count; i++) {
        double place = piece_at(&x, i < count ? turns[i].x : x.to);
        tally->lowest = fmin(tally->lowest, place);
        tally->highest = fmax(tally->highest, place);
    }
}

double balance_lean(pnd_sim *sim) {
    const chain_model *model = sim_chain_model(sim);
    const double *state = sim_state(sim);
    double lean = 0;
    for (int link = 0; link < model->links; link++)
        lean = fmax(lean, fabs(wrap_angle(state[chain_angle_index(model, link)] - PI)));
    return lean;
}

/* The fastest variable, in the rig's own units. */
static double speed_of(pnd_sim *sim) {
    rig_units units = rig_units_of(sim_chain_model(sim));
    const double *state = sim_state(sim);
    double speed = 0;
    for (int i = 1; i < sim_state_size(sim); i += 2)
        speed = fmax(speed, fabs(state[i]) * units.time / (i == 1 && sim_chain_model(sim)->cart ? units.length : 1));
    return speed;
}

bool balance_ran_away(const balance_tally *tally, pnd_sim *sim) {
    return sim_law(sim) && speed_of(sim) > RUNAWAY * fmax(1, tally->first_speed);
}

void balance_tally_begin(balance_tally *tally, pnd_sim *sim) {
    const chain_model *model = sim_chain_model(sim);
    double now = sim_time(sim), x = model->cart ? sim_state(sim)[0] : 0;
    double track = model->cart ? scene_number(sim_scene(sim), KEY_CART_TRACK) : INFINITY;
    *tally = (balance_tally){.start = now,
                             .time = now,
                             .settled = balance_lean(sim) <= BALANCE_LEAN ? now : INFINITY,
                             .lowest = x,
                             .highest = x,
                             .left_track = fabs(x) > track ? now : INFINITY,
                             .track = track,
                             .first_speed = speed_of(sim),
                             .has_cart = model->cart,
                             .pushes_cart = model->joint == 0};
}

static void count_piece(balance_tally *tally, const chain_motion *motion, double to) {
    double u = chain_motion_input(motion), since = all_upright_since(motion, tally->time, to);
    tally->peak = fmax(tally->peak, fabs(u));
    tally->effort += u * u * (to - tally->time);
    tally->settled = since > -INFINITY ? since : fmin(tally->settled, tally->time);
    if (tally->has_cart)
        widen_travel(tally, motion, to);
    if (isinf(tally->left_track))
        tally->left_track = track_exit(motion, tally->track, tally->time, to);
    tally->time = to;
}

pnd_status balance_tally_advance(balance_tally *tally, pnd_sim *sim, double t, long *budget, pnd_error *error) {
    for (; sim_time(sim) < t; --*budget) {
        if (*budget <= 0)
            return PND_BUSY;
        TRY(sim_step(sim, t, error));
        if (sim_time(sim) > tally->time)
            count_piece(tally, sim_chain(sim), sim_time(sim));
    }
    return sim_advance_within(sim, t, budget, error);
}

void balance_tally_write(const balance_tally *tally, text *out) {
    const char *unit = tally->pushes_cart ? "N" : "N m";
    double span = tally->time - tally->start;
    if (isinf(tally->settled))
        text_printf(out, "did not settle upright in %.4g s", span);
    else if (tally->settled > fmax(tally->start, tally->time - BALANCE_HOLD))
        text_printf(out, "upright only since %.4g s, too late to call settled", tally->settled);
    else
        text_printf(out, "settled within %g rad of upright at %.4g s", BALANCE_LEAN, tally->settled);
    text_printf(out, "; u peak %.4g %s, RMS %.4g %s", tally->peak, unit, span > 0 ? sqrt(tally->effort / span) : 0,
                unit);
    if (tally->has_cart)
        text_printf(out, "; cart travel %.4g m, from %.4g to %.4g", tally->highest - tally->lowest, tally->lowest,
                    tally->highest);
    if (isfinite(tally->left_track))
        text_printf(out, "; left the track (cart.track=%g) at %.4g s", tally->track, tally->left_track);
}

static pnd_status run_to_verdict(pnd_sim *sim, double time, const watcher *progress, bool *balanced, pnd_error *error) {
    const chain_motion *motion = sim_chain(sim);
    balance_tally start;
    balance_tally_begin(&start, sim);
    if (isfinite(start.left_track) || (time <= BALANCE_HOLD && isinf(start.settled)))
        return PND_OK;
    double from = 0, watch = time - BALANCE_HOLD;
    for (unsigned pieces = 1; from < time; pieces++) {
        pnd_status status = sim_step(sim, time, error);
        if (status != PND_BUSY)
            TRY(status);
        double to = sim_time(sim);
        if (to > from && (isfinite(track_exit(motion, start.track, from, to)) ||
                          (to > watch && all_upright_since(motion, fmax(from, watch), to) > watch)))
            return PND_OK;
        from = to;
        if (status == PND_BUSY || pieces % PIECES_BETWEEN_CHECKS == 0) {
            TRY(watcher_report(progress, to / time, error));
            if (balance_ran_away(&start, sim))
                return PND_OK;
        }
    }
    *balanced = true;
    return PND_OK;
}

pnd_status balance_start(balance_judge *judge, const pnd_scene *scene, pnd_sim **sim, pnd_error *error) {
    *sim = NULL;
    if (scene_schema_of(scene) == &ball_schema)
        return FAIL(error, PND_BAD_SCENE, "only a chain or a cart can be balanced, and world.system is ball");
    law_id id = (law_id)scene_int(scene, KEY_CONTROL_LAW);
    if (judge->outside || (id != LAW_PID && id != LAW_LQR && id != LAW_SWINGUP))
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
    pnd_status status = run_to_verdict(sim, time, progress, balanced, error);
    pnd_sim_free(sim);
    return status == PND_NO_SOLUTION ? PND_OK : status;
}

void balance_judge_free(balance_judge *judge) {
    if (judge->builtin)
        judge->builtin->destroy(judge->builtin);
    judge->builtin = NULL;
}
