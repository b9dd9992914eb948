#include "control/plan/ilqr.h"

#include "numeric/matrix.h"

#include <math.h>

#define WORK_AT_ONCE 600

/* A knot's cost with its first and second derivatives, by each state variable and then by u. No term mixes two. */
typedef struct {
    double value, slope[RIG_MAX_SIZE + 1], curvature[RIG_MAX_SIZE + 1];
} knot_cost;

static void add_square(knot_cost *cost, int index, double weight, double scale, double offset) {
    double curvature = weight / (scale * scale);
    cost->value += curvature * offset * offset / 2;
    cost->slope[index] += curvature * offset;
    cost->curvature[index] += curvature;
}

static void add_soft_limit(knot_cost *cost, int index, double weight, double free_share, double bound, double value) {
    if (fabs(value) > free_share * bound)
        add_square(cost, index, weight, bound, value - clamp_to(free_share * bound, value));
}

static double knot_interval(const rig *of) {
    return of->beats_per_knot * of->beat;
}

static knot_cost cost_at(const rig *of, const ilqr_aims *aims, const swing_plan *path, int knot) {
    int n = of->size;
    const double *state = path->states + knot * n;
    knot_cost cost = {0};
    if (knot == path->knots) {
        double offset[RIG_MAX_SIZE];
        offset_from_goal(of->model, state, aims->goal, offset);
        for (int i = 0; i < n; i++)
            add_square(&cost, i, aims->ending, of->scale[i], offset[i]);
        return cost;
    }
    double share = knot_interval(of) / of->units.time;
    add_square(&cost, n, share, of->strength, path->inputs[knot]);
    add_soft_limit(&cost, n, share * aims->limit_weight, aims->free_share, of->limit, path->inputs[knot]);
    for (int i = 1; i < n; i += 2)
        add_square(&cost, i, share * aims->speed_weight, of->scale[i], state[i]);
    if (of->cart)
        add_soft_limit(&cost, 0, share * aims->limit_weight, aims->free_share, of->track, state[0]);
    return cost;
}

static double cost_of(const rig *of, const ilqr_aims *aims, const swing_plan *path) {
    double sum = 0;
    for (int knot = 0; knot <= path->knots; knot++)
        sum += cost_at(of, aims, path, knot).value;
    return sum;
}

/* Takes the cost to go back over one knot, and sets that knot's feedback gain and feedforward. Returns the saving that
 * they promise.
 */
static double step_back(ilqr *search, rig *of, const knot_cost *cost, double regularisation) {
    enum { MOST = RIG_MAX_SIZE + 1 };
    cost_to_go *ahead = &search->ahead;
    int n = of->size, m = n + 1, knot = --ahead->knot;
    double state[RIG_MAX_SIZE], tangents[MOST * RIG_MAX_SIZE], weighed[MOST * RIG_MAX_SIZE];
    vector_copy(n, search->path.states + knot * n, state);
    (void)rig_advance(of, state, search->path.inputs[knot], knot_interval(of), tangents); /* it passed going forward */
    matrix_multiply(m, n, n, tangents, ahead->curvature, weighed);

    double slope[MOST] = {0}, mixed[MOST] = {0};
    for (int i = 0; i < m; i++) {
        slope[i] = cost->slope[i] + vector_dot(n, tangents + i * n, ahead->slope);
        mixed[i] = vector_dot(n, weighed + i * n, tangents + n * n);
    }
    double stiffness = mixed[n] + cost->curvature[n] + regularisation;
    double *gain = search->path.gains + knot * n, change = -slope[n] / stiffness;
    for (int i = 0; i < n; i++) {
        gain[i] = mixed[i] / stiffness;
        ahead->slope[i] = slope[i] + mixed[i] * change;
        for (int j = 0; j <= i; j++)
            ahead->curvature[i * n + j] = ahead->curvature[j * n + i] =
                vector_dot(n, weighed + i * n, tangents + j * n) - gain[i] * mixed[j];
        ahead->curvature[i * n + i] += cost->curvature[i];
    }
    search->feedforward[knot] = change;
    return -slope[n] * change / 2;
}

static void begin_backward_pass(ilqr *search, const rig *of) {
    int n = of->size;
    knot_cost cost = cost_at(of, &search->aims, &search->path, search->path.knots);
    search->ahead = (cost_to_go){.knot = search->path.knots};
    search->expected_saving = 0;
    for (int i = 0; i < n; i++) {
        search->ahead.slope[i] = cost.slope[i];
        search->ahead.curvature[i * n + i] = cost.curvature[i];
    }
}

/* Runs the changed path into `trial`. Returns its cost, or infinity as soon as it is no better than the path. */
static double run_trial(ilqr *search, rig *of) {
    int n = of->size;
    swing_plan *trial = &search->trial;
    double cost = 0, distance;
    trial->knots = search->path.knots;
    vector_copy(n, search->path.states, trial->states);
    for (int knot = 0; knot < trial->knots; knot++) {
        double *state = trial->states + knot * n;
        double u =
            plan_follow(of, &search->path, knot, state, &distance) + search->step_length * search->feedforward[knot];
        trial->inputs[knot] = u;
        cost += cost_at(of, &search->aims, trial, knot).value;
        vector_copy(n, state, state + n);
        if (!(cost < search->cost) || !rig_advance(of, state + n, u, knot_interval(of), NULL))
            return INFINITY;
    }
    return cost + cost_at(of, &search->aims, trial, trial->knots).value;
}

bool ilqr_guess(ilqr *search, rig *of, const double *start) {
    int n = of->size;
    swing_plan *path = &search->path;
    vector_copy(n, start, path->states);
    for (int knot = 0; knot < path->knots; knot++) {
        double *state = path->states + knot * n;
        vector_copy(n, state, state + n);
        if (!rig_advance(of, state + n, path->inputs[knot], knot_interval(of), NULL))
            return false;
    }
    return true;
}

void ilqr_aim(ilqr *search, const rig *of, ilqr_aims aims) {
    search->aims = aims;
    search->cost = cost_of(of, &aims, &search->path);
    search->step_length = 0.5;
    search->regularisation = 0;
    search->iterations = 0;
    begin_backward_pass(search, of);
}

/* One try of the line search. */
static bool try_step_length(ilqr *search, rig *of) {
    double cost = run_trial(search, of), saved = search->cost - cost;
    bool better = saved > 0.1 * search->step_length * search->expected_saving;
    if (!better && search->step_length > 0.01) {
        search->step_length /= 2;
        return true;
    }
    if (better) {
        plan_copy(of, &search->trial, &search->path);
        search->cost = cost;
    }
    if (search->step_length < 0.1)
        search->regularisation = fmax(4 * search->regularisation, 0.5);
    else if (search->step_length > 0.4)
        search->regularisation /= 4;
    search->step_length = fmin(1, fmax(2 * search->step_length, 0.25));
    search->iterations++;
    bool settled = better && search->step_length > 0.9 && saved < 2e-3 * cost;
    begin_backward_pass(search, of);
    return !settled && search->regularisation < 1e5;
}

bool ilqr_improve(ilqr *search, rig *of) {
    if (search->ahead.knot == 0)
        return search->expected_saving > 1e-3 * search->cost && try_step_length(search, of);
    double effort = knot_interval(of) / of->units.time / (of->strength * of->strength);
    for (long until = of->work + WORK_AT_ONCE; of->work < until && search->ahead.knot > 0;) {
        knot_cost cost = cost_at(of, &search->aims, &search->path, search->ahead.knot - 1);
        search->expected_saving += step_back(search, of, &cost, search->regularisation * effort);
    }
    return true;
}

double ilqr_miss(const ilqr *search, const rig *of) {
    double offset[RIG_MAX_SIZE];
    const double *end = search->path.states + search->path.knots * of->size;
    offset_from_goal(of->model, end, search->aims.goal, offset);
    return rig_distance(of, offset);
}

void ilqr_begin_tracking(ilqr *search, const rig *of, const double *ending) {
    search->ahead = (cost_to_go){.knot = search->path.knots};
    vector_copy(of->size * of->size, ending, search->ahead.curvature);
}

bool ilqr_track(ilqr *search, rig *of, const regulator_weights *weights) {
    knot_cost cost = {0};
    vector_add(of->size, of->beats_per_knot, weights->q, cost.curvature);
    cost.curvature[of->size] = of->beats_per_knot * weights->r;
    for (long until = of->work + WORK_AT_ONCE; of->work < until && search->ahead.knot > 0;)
        (void)step_back(search, of, &cost, 0);
    return search->ahead.knot > 0;
}
