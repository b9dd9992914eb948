#include "analysis/chaos/horizon.h"

#include "numeric/matrix.h"
#include "numeric/random.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Twins that agree by luck hide an error, so the fewer they are, the more their spread is multiplied. */
#define FEW_TWINS 2
#define FEW_SAFETY 30.0
#define MANY_TWINS 8
#define MANY_SAFETY 6.0
#define MANY_TWINS_MOST_COST 30 /* links */

#define TWIN_TOLERANCE 1e-17
#define IMPLICIT_TWIN_FACTOR 100
#define BETWEEN_SAMPLES 1.01 /* the error may peak between two comparisons */

/* A quick search may spend this many steps of one link for each of the first few links, or this share of what the whole
 * run takes. That is doubled for as long as the error seems bound for its limit. */
#define QUICK_WORK 5e4
#define QUICK_LINKS 4
#define QUICK_SHARE 0.2
#define SOARING 12          /* the growth since half the allowance was spent; a power of the time gives 8 at most */
#define FIXED_STEP_WORK 0.4 /* of a Taylor step */
#define IMPLICIT_STEP_WORK 12
#define FAR_OFF 1e-5 /* of the limit */
#define STEPS_A_REPORT 4096

/* Measuring the error outright. */
#define REFERENCE_WORK 4e5 /* steps of one link: some seconds */
#define REFERENCE_SAMPLES 8
#define LEAST_SHARE 0.7 /* of the measured horizon */

struct horizon {
    horizon_reading reading;
    /* Where the run is not at full precision, twin 0 is the same run at full precision, and stands in for it. */
    bool stands_in;
    int count;
    double safety;
    bool rounding_matters; /* in the latest bound */
    pnd_sim *twins[MANY_TWINS + 1];
    law *laws[MANY_TWINS + 1];
    int size;
    double *difference;
    bool waiting; /* for the twins to reach `seen_at` */
    double seen_at;
    double seen[]; /* the run's state */
};

void horizon_free(horizon *tracker) {
    for (int i = 0; tracker && i < tracker->count; i++) {
        pnd_sim_free(tracker->twins[i]);
        law_destroy(tracker->laws[i]);
    }
    free(tracker);
}

/* Whether twins can be made for next to nothing, and say something. Rounded readings make any two wobble apart by a
 * few of their steps, which the margin of safety would take for a lost run. */
static bool twins_are_cheap(const pnd_scene *scene) {
    return !law_has(scene, LAW_ACTS) ||
           (law_has(scene, LAW_IS_LINEAR) && scene_items_are(scene, KEY_CONTROL_RESOLUTION, 0));
}

static pnd_status start_sim(const pnd_scene *scene, const horizon_request *request, law **outside, pnd_sim **sim,
                            pnd_error *error) {
    if (request && request->make_law && law_has(scene, LAW_IS_OUTSIDE))
        TRY(request->make_law(request->context, scene, outside, error));
    return sim_create(scene, *outside, sim, error);
}

/* Moves each number of a state by up to one unit in its last place. A zero is exact, and stays. */
static void perturb_state(double *state, int size, double side, random_stream *chance) {
    int surely = (int)(random_bits(chance) % (uint64_t)size);
    for (int i = 0; i < size && state[surely] == 0; i++)
        surely = (surely + 1) % size;
    for (int i = 0; i < size; i++) {
        double way = i == surely ? side : (double)(random_bits(chance) % 3) - 1;
        state[i] += way * 0.51 * DBL_EPSILON * state[i];
    }
}

static pnd_status start_twins(horizon *tracker, pnd_sim *sim, pnd_scene *exact, const horizon_request *request,
                              pnd_error *error) {
    const system_info *system = sim_model(sim)->system;
    for (int i = 0; i < tracker->count; i++) {
        /* Twins come in pairs, moved opposite ways. */
        random_stream chance = {(uint64_t)(system->perturb ? i / 2 : i)};
        double side = i % 2 ? 1 : -1;
        vector_copy(tracker->size, sim_state(sim), tracker->seen);
        bool moves = i > 0 || !tracker->stands_in;
        if (moves && system->perturb)
            TRY(system->perturb(sim_motion(sim), side, &chance, tracker->seen, exact, error));
        else if (moves)
            perturb_state(tracker->seen, tracker->size, side, &chance);
        TRY(start_sim(exact, request, &tracker->laws[i], &tracker->twins[i], error));
        TRY(sim_restart(tracker->twins[i], sim_time(sim), tracker->seen, error));
    }
    return PND_OK;
}

/* Taylor steps would crawl where implicit ones are needed. So those twins take a tighter tolerance, or where the
 * method has none, a looser one, whose larger error then passes for the run's. */
static pnd_status choose_solver(pnd_scene *twin, solver_settings run, pnd_error *error) {
    double tolerance = TWIN_TOLERANCE;
    if (run.method != METHOD_IMPLICIT)
        scene_unset(twin, KEY_SOLVER_METHOD);
    else if (run.tolerance > IMPLICIT_TWIN_FACTOR * IMPLICIT_LEAST_TOLERANCE)
        tolerance = run.tolerance / IMPLICIT_TWIN_FACTOR;
    else
        tolerance = run.tolerance * IMPLICIT_TWIN_FACTOR;
    return scene_set_number(twin, (key_ref){KEY_SOLVER_TOLERANCE, KEY_ALL}, tolerance, error);
}

static pnd_status add_twins(horizon *tracker, pnd_sim *sim, const horizon_request *request, pnd_error *error) {
    const system_model *model = sim_model(sim);
    bool many = request && !request->quick && twins_are_cheap(sim_scene(sim)) && model->cost <= MANY_TWINS_MOST_COST;
    tracker->stands_in =
        (model->solver.method != METHOD_TAYLOR || model->solver.tolerance > KEY_SOLVER_TOLERANCE->preset);
    tracker->count = (many ? MANY_TWINS : FEW_TWINS) + tracker->stands_in;
    tracker->safety = many ? MANY_SAFETY : FEW_SAFETY;

    pnd_scene *exact = scene_clone(sim_scene(sim));
    if (!exact)
        return FAIL_NO_MEMORY(error);
    pnd_status status = model->system->smooth ? choose_solver(exact, model->solver, error) : PND_OK;
    if (status == PND_OK)
        status = start_twins(tracker, sim, exact, request, error);
    pnd_scene_free(exact);
    return status;
}

/* `request` is NULL for a live sim. */
static pnd_status create(pnd_sim *sim, const horizon_request *request, horizon **made, pnd_error *error) {
    const system_model *model = sim_model(sim);
    horizon *tracker = calloc(1, sizeof *tracker + 2 * (size_t)sim_state_size(sim) * sizeof(double));
    *made = NULL;
    if (!tracker)
        return FAIL_NO_MEMORY(error);
    tracker->size = sim_state_size(sim);
    tracker->difference = tracker->seen + tracker->size;
    bool angles = model_angle_count(model) > 0;
    bool law_repeats = !sim_law(sim) || (law_has(sim_scene(sim), LAW_ACTS) && sim_time(sim) == 0);
    tracker->reading = (horizon_reading){
        .known = request || (law_repeats && twins_are_cheap(sim_scene(sim))),
        .time = sim_time(sim),
        .limit = HORIZON_SHARE * (angles ? 1 : model->units.length),
        .unit = angles ? "rad" : "m",
    };
    pnd_status status = tracker->reading.known ? add_twins(tracker, sim, request, error) : PND_OK;
    if (status == PND_OK)
        *made = tracker;
    else
        horizon_free(tracker);
    return status;
}

pnd_status horizon_create(pnd_sim *sim, horizon **made, pnd_error *error) {
    return create(sim, NULL, made, error);
}

/* The size of a difference between states: the worst coordinate over its scale, or without angles the distance. */
static double error_size(const system_model *model, const double *difference) {
    double worst = 0, squares = 0;
    bool angles = false;
    for (int i = model_first_coordinate(model); i < model->size; i++) {
        const state_variable *each = &model->variables[i];
        if (each->rate < 0)
            continue;
        double share = fabs(difference[i]) / each->scale;
        worst = share <= worst ? worst : share;
        squares += difference[i] * difference[i];
        angles |= each->periodic;
    }
    return angles ? worst : sqrt(squares);
}

static double distance(const horizon *tracker, const double *a, const double *b) {
    for (int i = 0; i < tracker->size; i++)
        tracker->difference[i] = a[i] - b[i];
    return error_size(sim_model(tracker->twins[0]), tracker->difference);
}

static void compare(horizon *tracker) {
    const double *exact = tracker->stands_in ? sim_state(tracker->twins[0]) : tracker->seen;
    double spread = 0;
    for (int i = tracker->stands_in; i < tracker->count; i++)
        spread = fmax(spread, distance(tracker, exact, sim_state(tracker->twins[i])));
    double bound = BETWEEN_SAMPLES * distance(tracker, tracker->seen, exact) + tracker->safety * spread;
    horizon_reading *reading = &tracker->reading;
    reading->passed = !(bound <= reading->limit);
    tracker->rounding_matters = tracker->safety * spread > bound / 100;
    if (!reading->passed) {
        reading->time = tracker->seen_at;
        reading->error = fmax(reading->error, bound);
    }
}

static pnd_status follow(horizon *tracker, pnd_sim *sim, long *budget, pnd_error *error) {
    while (!tracker->reading.passed && (tracker->waiting || tracker->reading.time < sim_time(sim))) {
        if (!tracker->waiting) {
            tracker->seen_at = sim_time(sim);
            vector_copy(tracker->size, sim_state(sim), tracker->seen);
            tracker->waiting = true;
        }
        for (int i = 0; i < tracker->count; i++)
            if (sim_time(tracker->twins[i]) < tracker->seen_at)
                TRY(sim_advance_within(tracker->twins[i], tracker->seen_at, budget, error));
        tracker->waiting = false;
        compare(tracker);
    }
    return PND_OK;
}

horizon_reading horizon_follow(horizon *tracker, pnd_sim *sim, long *budget) {
    if (tracker->reading.known) {
        pnd_status status = follow(tracker, sim, budget, NULL);
        tracker->reading.known = status == PND_OK || status == PND_BUSY;
    }
    return tracker->reading;
}

static double segment_length(const pnd_sim *sim) {
    return sim_motion(sim)->end - sim_motion(sim)->begin;
}

/* Several comparisons a step, since the error swings with the motion; more as it nears the limit; and always a small
 * share of the time so far, which is what the horizon can be short by. A quick search makes fewer while it is far off.
 */
static double sample_interval(const horizon *tracker, const pnd_sim *sim, bool quick) {
    double t = tracker->reading.time, step = segment_length(tracker->twins[0]);
    double share = tracker->reading.error / tracker->reading.limit;
    double interval = share > 1.0 / 8            ? fmin(fmin(step / (quick ? 4 : 16), segment_length(sim) / 4), t / 500)
                      : quick && share < FAR_OFF ? fmin(8 * step, t / 2)
                                                 : fmin(quick ? step : step / 3, t / 16);
    return fmax(interval, 1e-9 * (1 + t));
}

/* In steps of one link. */
typedef struct {
    double links, of_run, of_twins;
    double error_halfway, extension;
} effort;

static bool quick_look_is_over(effort *spent, const horizon_reading *reading, double time) {
    double work = spent->of_run + spent->of_twins, whole_run = spent->of_run * time / (reading->time + DBL_MIN);
    double allowed = spent->extension * fmax(QUICK_WORK * fmin(spent->links, QUICK_LINKS),
                                             reading->time > 0 ? QUICK_SHARE * whole_run : 0);
    if (work <= allowed / 2)
        spent->error_halfway = reading->error;
    if (work <= allowed)
        return false;
    /* Without chaos, a method's error grows no faster than the square of the time. */
    double longer = time / (reading->time + DBL_MIN), growth = reading->error / (spent->error_halfway + DBL_MIN);
    bool drifting = growth > 1.2 && reading->error * longer * (growth > 2.5 ? longer : 1) > reading->limit;
    if (!drifting && growth <= SOARING)
        return true;
    spent->error_halfway = reading->error;
    spent->extension *= 2;
    return false;
}

static pnd_status search(horizon *tracker, pnd_sim *sim, const horizon_request *request, pnd_error *error) {
    const system_model *model = sim_model(sim);
    horizon_reading *reading = &tracker->reading;
    effort spent = {.links = model->cost, .extension = 1};
    double twin_work = spent.links * (model->solver.method == METHOD_IMPLICIT ? IMPLICIT_STEP_WORK : 1);
    double step_work = twin_work * (method_is_adaptive(model->solver.method) ? 1 : FIXED_STEP_WORK);
    double reported = 0, target = 0;
    while (!reading->passed && reading->time < request->time) {
        if (reading->time >= target)
            target = fmin(reading->time + sample_interval(tracker, sim, request->quick), request->time);
        long allowed = 1 + (long)(STEPS_A_REPORT / spent.links), budget = allowed;
        pnd_status status = sim_advance_within(sim, target, &budget, error);
        spent.of_run += (double)(allowed - budget) * step_work;
        if (status == PND_BLEW_UP && tracker->stands_in) {
            reading->passed = true;
            break;
        }
        budget = allowed;
        if (status == PND_OK)
            status = follow(tracker, sim, &budget, error);
        spent.of_twins += (double)(allowed - budget) * twin_work;
        if (status != PND_OK && status != PND_BUSY)
            return status;
        if (status == PND_OK && request->trace && !reading->passed)
            request->trace(request->context, false, reading->time, reading->error);

        if (request->quick && quick_look_is_over(&spent, reading, request->time))
            break;
        double work = spent.of_run + spent.of_twins;
        if (status == PND_BUSY || work > reported + STEPS_A_REPORT) {
            TRY(watcher_report(request->watcher, reading->time / request->time, error));
            reported = work;
        }
    }
    return PND_OK;
}

/* Fills `measured` from the run's distance to the truth, as far as the work allows. */
static pnd_status measure(pnd_sim *sim, reference_motion *truth, double *difference, const horizon_request *request,
                          horizon_reading *measured, pnd_error *error) {
    int steps = (int)(2 * REFERENCE_WORK / sim_state_size(sim));
    for (int step = 0; step < steps && measured->time < request->time; step++) {
        double begin = measured->time, end = truth->step(truth);
        if (isnan(end))
            break;
        end = fmin(end, request->time);
        for (int left = REFERENCE_SAMPLES - 1; left >= 0 && end > begin; left--) {
            double t = fmax(end - (end - begin) * left / REFERENCE_SAMPLES, measured->time);
            TRY(pnd_sim_advance(sim, t, error));
            truth->error(truth, t, sim_state(sim), difference);
            double apart = BETWEEN_SAMPLES * error_size(sim_model(sim), difference);
            measured->passed = !(apart <= measured->limit);
            if (measured->passed)
                return PND_OK;
            measured->time = t;
            measured->error = fmax(measured->error, apart);
        }
        if (request->trace)
            request->trace(request->context, true, measured->time, measured->error);
        TRY(watcher_report(request->watcher, measured->time / request->time, error));
    }
    return PND_OK;
}

/* The twins' bound is some ten times the error. That is only a moment while the error grows.
 * But where growth pauses or ends, as friction makes it, the run may stay right
 * for much longer, and only a measurement can tell. */
static pnd_status confirm(const pnd_scene *scene, double *difference, const horizon_request *request,
                          horizon_reading *reading, pnd_error *error) {
    pnd_sim *sim;
    TRY(sim_create(scene, NULL, &sim, error));
    reference_motion *truth = sim_motion(sim)->ops->reference(sim_motion(sim), sim_state(sim));
    horizon_reading measured = {.known = true, .limit = reading->limit, .unit = reading->unit};
    pnd_status status = truth ? measure(sim, truth, difference, request, &measured, error) : PND_OK;
    if (status == PND_OK && (measured.time >= request->time || (measured.passed && measured.time < reading->time)))
        *reading = measured;
    else if (status == PND_OK && LEAST_SHARE * measured.time > reading->time)
        reading->time = LEAST_SHARE * measured.time, reading->error = fmax(reading->error, measured.error);
    free(truth);
    pnd_sim_free(sim);
    return status;
}

pnd_status horizon_find(const pnd_scene *scene, const horizon_request *request, horizon_reading *reading,
                        pnd_error *error) {
    *reading = (horizon_reading){0};
    if (request->quick && !twins_are_cheap(scene))
        return PND_OK;
    law *outside = NULL;
    pnd_sim *sim = NULL;
    horizon *tracker = NULL;
    pnd_status status = start_sim(scene, request, &outside, &sim, error);
    if (status == PND_OK)
        status = create(sim, request, &tracker, error);
    if (status == PND_OK)
        status = search(tracker, sim, request, error);
    if (status == PND_OK)
        *reading = tracker->reading;
    if (status == PND_OK && reading->passed && tracker->rounding_matters && !request->quick && !sim_law(sim))
        status = confirm(scene, tracker->difference, request, reading, error);
    horizon_free(tracker);
    pnd_sim_free(sim);
    law_destroy(outside);
    return status;
}
