#include "analysis/measure/response.h"

#include "integrate/crossings.h"
#include "numeric/elementary.h"

#include <math.h>

static void start_from(step_response *of, double t, double offset) {
    of->step = offset;
    of->began = t;
    of->tenth = of->nine_tenths = of->settled = INFINITY;
    of->beyond = 0;
}

step_response response_begin(const system_model *model, int variable, const double *state, bool is_move) {
    double offset = variable_offset(&model->variables[variable], state[variable]);
    step_response made = {variable, is_move, .offset = offset, .largest = fabs(offset)};
    start_from(&made, 0, offset);
    return made;
}

/* Finds the offset's extremes. A recovery begins anew at each that is the furthest so far. */
static void follow_peaks(step_response *of, dense_output *offset, double most) {
    double times[SEGMENT_MAX_DEGREE + 1];
    int count = dense_turning_times(offset, times);
    times[count++] = offset->begin + offset->to;
    for (int i = 0; i < count; i++) {
        double after = fmin(times[i] - offset->begin, offset->to),
               value = polynomial_at(offset->terms, offset->degree, after);
        if (!(fmin(fabs(value), most) > of->largest))
            continue;
        of->largest = fmin(fabs(value), most);
        if (!of->is_move) {
            start_from(of, times[i], copysign(of->largest, value));
            offset->from = after;
        }
    }
}

/* When the share of the way that is left first falls to `level`. */
static double first_below(dense_output left, double level) {
    left.terms[0] -= level;
    return polynomial_at(left.terms, left.degree, left.from) <= 0 ? left.begin + left.from : dense_first_fall(&left);
}

void response_follow(step_response *of, const system_motion *motion, double from, double to) {
    const state_variable *variable = &motion->model->variables[of->variable];
    dense_output way;
    dense_read(&way, motion, of->variable, from, to);
    of->offset = variable_offset(variable, dense_last(&way));
    of->goal =
        variable->periodic ? variable->goal + TAU * rint((dense_last(&way) - variable->goal) / TAU) : variable->goal;
    way.terms[0] -= of->goal;
    follow_peaks(of, &way, variable->periodic ? PI : INFINITY);
    if (!(fabs(of->step) > 1e-100))
        return;
    /* An angle that swings through the far side comes at its goal from the other direction. */
    if (variable->periodic && fabs(of->offset) > PI / 2 && isinf(of->nine_tenths))
        of->step = copysign(of->step, of->offset);
    for (int k = 0; k <= way.degree; k++)
        way.terms[k] /= of->step;
    if (isinf(of->tenth))
        of->tenth = first_below(way, 0.9);
    if (isinf(of->nine_tenths))
        of->nine_tenths = first_below(way, 0.1);
    double lowest = -of->beyond, highest = INFINITY, since = dense_within_since(&way, 0, SETTLING_BAND);
    dense_widen(&way, &lowest, &highest);
    of->beyond = fabs(lowest);
    of->settled = since > -INFINITY ? since : fmin(of->settled, from);
}
