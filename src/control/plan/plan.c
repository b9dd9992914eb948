#include "control/plan/plan.h"

#include "control/estimate/forecast.h"
#include "numeric/matrix.h"

#include <math.h>

#define HOLD_TIME 12   /* time units to look ahead */
#define CALM_TIME 3    /* time units */
#define SPARE_BEATS 10 /* added to both, for a period that is long beside the time unit */
#define FALLEN 1.2     /* rad from upright, or from the plan */
#define UPRIGHT 0.2    /* rad */

void plan_copy(const rig *of, const swing_plan *from, swing_plan *to) {
    to->knots = from->knots;
    vector_copy((from->knots + 1) * of->size, from->states, to->states);
    vector_copy(from->knots, from->inputs, to->inputs);
    vector_copy(from->knots * of->size, from->gains, to->gains);
}

double plan_follow(const rig *of, const swing_plan *plan, int knot, const double *state, double *distance) {
    int n = of->size;
    double offset[RIG_MAX_SIZE] = {0};
    for (int i = 0; i < n; i++)
        offset[i] = state[i] - plan->states[knot * n + i];
    *distance = rig_distance(of, offset);
    return plan->inputs[knot] - vector_dot(n, plan->gains + knot * n, offset);
}

/* A cart that is off its track already is only asked not to go much further. */
static double track_from(const rig *of, const double *state) {
    return fabs(state[0]) < of->track ? of->track : fabs(state[0]) + of->units.length;
}

/* The margin is for the cart's turning back between two looks at it. */
static bool advance_on_track(rig *of, double *state, double u, double time, double track) {
    double speed = state[1];
    if (!forecast_extend(of->motion, of->dynamics, state, clamp_to(of->limit, u), time, NULL, &of->work))
        return false;
    return fabs(state[0]) + fabs(state[1] - speed) * time / 4 <= track;
}

/* The regulator is stable near upright on the model that it was designed for. So on that model the forecast can stop
 * once it has stayed there for a while, inside the limit. */
static bool hold_succeeds(rig *of, double *state, double track, bool stop_when_calm) {
    for (int i = 0; i < of->size; i++) /* without whole turns, each offset is quicker to find */
        if (of->model->variables[i].periodic)
            state[i] = of->model->variables[i].goal + variable_offset(&of->model->variables[i], state[i]);
    motion_place(of->motion, 0, state, NULL);
    int beats = (int)fmin(HOLD_TIME * of->units.time / of->beat + SPARE_BEATS, 4 * PLAN_MAX_KNOTS);
    for (int beat = 0, calm = 0; beat < beats; beat++) {
        double distance, u = rig_hold(of, state, &distance), lean = model_lean(of->model, state);
        calm = stop_when_calm && lean < UPRIGHT && fabs(u) < of->limit ? calm + 1 : 0;
        if (distance < 1e-4 || (calm - SPARE_BEATS) * of->beat > CALM_TIME * of->units.time)
            return true;
        if (lean > FALLEN || !advance_on_track(of, state, u, of->beat, track))
            return false;
    }
    return model_lean(of->model, state) < UPRIGHT;
}

bool plan_succeeds(rig *of, const swing_plan *plan, int knot, const double *start) {
    double state[RIG_MAX_SIZE], distance, track = track_from(of, start);
    vector_copy(of->size, start, state);
    if (!isfinite(vector_peak(of->size, state)))
        return false;
    if (plan)
        motion_place(of->motion, 0, state, NULL);
    for (; plan && knot < plan->knots; knot++) {
        double u = plan_follow(of, plan, knot, state, &distance);
        if (distance > 10 * FALLEN || !advance_on_track(of, state, u, of->beats_per_knot * of->beat, track))
            return false;
    }
    return hold_succeeds(of, state, track, !plan && isinf(track));
}
