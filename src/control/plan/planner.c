#include "control/plan/planner.h"

#include "control/plan/ilqr.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"
#include "numeric/random.h"

#include <math.h>
#include <stdlib.h>

/* In the rig's units of work, each of which takes somewhat under a microsecond. */
#define SLICE_WORK 2500
#define SINGLE_WORK 100000 /* one link can fall back on pumping */
#define HASTY_WORK 1500000
#define THOROUGH_WORK 10000000
#define ROBUST_WORK 600000 /* in search of a sturdier plan than the one in hand; a quarter of it if not robust */

#define HOPELESS 0.005 /* of the rig's unit of input: too weak to get up within PLAN_MAX_KNOTS */
#define FAR_OFF 1.5    /* as ilqr_miss; a search that comes no nearer in haste is not worth being thorough */
#define EASY_STAGES 4  /* a rig that needs more gets more of its limit and track, behind a steeper penalty */
#define STAGES 8       /* each with ten times the weight on ending upright */

/* A plan is tried on the rig itself, and then on rigs that are this far off, until one of them falls. */
static const double plant_errors[] = {0, 0.01, -0.01, 0.03, -0.03};

typedef enum { IDLE, GUESSING, IMPROVING, TRACKING, TRYING, FINISHED } planner_step;

struct planner {
    double start[RIG_MAX_SIZE], target;
    bool robust, thorough;
    planner_step step;
    long work;
    int attempt, stage, trials_passed;
    double last_miss, least_miss;
    regulator_weights tracking;
    double ending[RIG_MAX_SIZE * RIG_MAX_SIZE];
    ilqr optimiser;
    swing_plan best;
    int best_passed;
};

planner *planner_create(bool robust) {
    planner *search = calloc(1, sizeof *search);
    if (search)
        search->robust = robust;
    return search;
}

planner *planner_clone(const planner *search) {
    planner *copy = malloc(sizeof *copy);
    if (copy)
        *copy = *search;
    return copy;
}

void planner_free(planner *search) {
    free(search);
}

void planner_forget(planner *search) {
    search->step = IDLE;
}

const swing_plan *planner_result(const planner *search) {
    return &search->best;
}

/* Time units for a swing: more for a weak motor, which has to pump, and more again as attempts fail. */
static double horizon_for(const planner *search, const rig *of, random_stream *random) {
    double weakness = of->units.input / of->strength;
    double usual = 7 + 1.5 * weakness;
    if (of->cart)
        usual += 0.5 * of->units.length / of->track;
    double growth = 1 + fmin(0.06 * (1 + weakness), 0.5);
    for (int i = 0; !search->best_passed && i < search->attempt % 7; i++)
        usual *= growth;
    return usual * random_between(random, 0.85, 1.3);
}

/* A few slow waves of u about the chain's own frequency. */
static void draw_inputs(const rig *of, random_stream *random, swing_plan *path) {
    double step = of->beats_per_knot * of->beat / of->units.time;
    vector_fill(path->knots, 0, path->inputs);
    for (int wave = 0; wave < 3; wave++) {
        double size = random_between(random, 0, 0.3) * of->strength;
        double frequency = random_between(random, 0.5, 2), phase = random_between(random, 0, TAU);
        for (int knot = 0; knot < path->knots; knot++)
            path->inputs[knot] += size * own_cos(frequency * knot * step + phase);
    }
}

/* The plan ends near where it starts and clear of the track's ends; the regulator then drives on to the target. */
static double goal_for(const planner *search, const rig *of) {
    double near = search->start[0] + clamp_to(of->units.length, of->target - search->start[0]);
    return clamp_to(of->track / 2, near);
}

static void begin_stage(planner *search, const rig *of, int stage) {
    ilqr_aims aims = {
        .goal = goal_for(search, of), .ending = 1, .limit_weight = 30, .free_share = 0.7, .speed_weight = 0.01};
    for (int i = 0; i < stage; i++) {
        aims.ending *= 10;
        aims.limit_weight *= i < EASY_STAGES ? 2 : 10;
        aims.free_share += i < EASY_STAGES ? 0 : 0.06;
    }
    search->stage = stage;
    search->step = IMPROVING;
    ilqr_aim(&search->optimiser, of, aims);
}

static void guess(planner *search, rig *of) {
    random_stream random = {(uint64_t)search->attempt};
    swing_plan *path = &search->optimiser.path;
    double knots = horizon_for(search, of, &random) * of->units.time / (of->beats_per_knot * of->beat);
    path->knots = (int)fmin(fmax(knots, 2 * of->size), PLAN_MAX_KNOTS);
    draw_inputs(of, &random, path);
    search->attempt++;
    if (ilqr_guess(&search->optimiser, of, search->start))
        begin_stage(search, of, 0);
}

/* Presses on while each stage brings the end of the path a good deal nearer to upright. */
static void after_stage(planner *search, const rig *of) {
    double miss = ilqr_miss(&search->optimiser, of);
    bool stuck = search->stage >= 2 && (miss > 1.2 || miss > 0.7 * search->last_miss);
    search->last_miss = miss;
    search->least_miss = fmin(search->least_miss, miss);
    if (stuck || search->stage + 1 == STAGES || miss < 1e-4)
        search->step = GUESSING;
    else
        begin_stage(search, of, search->stage + 1);
}

static void improve(planner *search, rig *of) {
    ilqr *optimiser = &search->optimiser;
    if (optimiser->iterations < 30 && ilqr_improve(optimiser, of))
        return;
    if (ilqr_miss(optimiser, of) > 0.03) {
        after_stage(search, of);
        return;
    }
    ilqr_begin_tracking(optimiser, of, search->ending);
    search->trials_passed = 0;
    search->step = TRACKING;
}

static pnd_status try_out(planner *search, rig *of, pnd_error *error) {
    const swing_plan *path = &search->optimiser.path;
    rig other;
    pnd_status status = rig_copy(of, plant_errors[search->trials_passed], &other, error);
    bool passed = status == PND_OK && plan_succeeds(&other, path, 0, search->start);
    of->work += other.work;
    rig_free(&other);
    search->trials_passed += passed;
    if (search->trials_passed > search->best_passed) {
        search->best_passed = search->trials_passed;
        plan_copy(of, path, &search->best);
    }
    if (!passed && (search->trials_passed == 0 || ilqr_miss(&search->optimiser, of) > 0.002))
        after_stage(search, of);
    else if (!passed)
        search->step = GUESSING;
    else if (search->trials_passed == COUNT_OF(plant_errors))
        search->step = FINISHED;
    return status;
}

static long budget_of(const planner *search, const rig *of) {
    if (of->limit < HOPELESS * of->units.input)
        return 0;
    if (rig_is_single(of))
        return search->best_passed ? SINGLE_WORK : 4 * SINGLE_WORK;
    if (search->best_passed)
        return search->robust ? ROBUST_WORK : ROBUST_WORK / 4;
    return search->thorough && search->least_miss < FAR_OFF ? THOROUGH_WORK : HASTY_WORK;
}

static pnd_status work_a_little(planner *search, rig *of, pnd_error *error) {
    if (search->step == GUESSING && search->work >= budget_of(search, of))
        search->step = FINISHED;
    else if (search->step == GUESSING)
        guess(search, of);
    else if (search->step == IMPROVING)
        improve(search, of);
    else if (search->step == TRYING)
        return try_out(search, of, error);
    else if (!ilqr_track(&search->optimiser, of, &search->tracking))
        search->step = TRYING;
    return PND_OK;
}

static bool is_asked_again(const planner *search, const rig *of, const double *start, bool thorough) {
    bool same = search->step != IDLE && search->thorough == thorough && search->target == of->target;
    for (int i = 0; i < of->size; i++)
        same &= search->start[i] == start[i];
    return same;
}

static pnd_status begin(planner *search, const rig *of, const double *start, bool thorough, pnd_error *error) {
    double gain[RIG_MAX_SIZE];
    search->step = IDLE;
    search->tracking = regulator_weights_natural(of->model, of->limit, of->track);
    TRY(regulator_design(of->model, &search->tracking, of->beat, gain, search->ending, error));
    vector_copy(of->size, start, search->start);
    search->target = of->target;
    search->thorough = thorough;
    search->work = 0;
    search->least_miss = INFINITY;
    search->attempt = search->best_passed = 0;
    search->step = GUESSING;
    return PND_OK;
}

static pnd_status give_up(const rig *of, pnd_error *error) {
    text advice = {0};
    if (isfinite(of->limit))
        text_printf(&advice, "a higher control.limit (now %g %s), ", of->limit, of->model->input_unit);
    if (isfinite(of->track))
        text_printf(&advice, "a longer cart.track (now %g m), ", of->track);
    if (of->beats_per_knot == 1)
        text_printf(&advice, "a shorter control.period (now %g s), ", of->period);
    of->model->system->actuator->advise_on_swing(of->model, &advice);
    error_set(error, PND_NO_SOLUTION, "swingup found no plan for this rig. Try %s", text_string(&advice));
    text_free(&advice);
    return PND_NO_SOLUTION;
}

pnd_status planner_seek(planner *search, rig *of, const double *start, bool thorough, pnd_error *error) {
    if (!is_asked_again(search, of, start, thorough))
        TRY(begin(search, of, start, thorough, error));
    for (long until = search->work + SLICE_WORK; search->step != FINISHED;) {
        if (search->work >= until)
            return PND_BUSY;
        of->work = 1;
        TRY(work_a_little(search, of, error));
        search->work += of->work;
    }
    return search->best_passed ? PND_OK : give_up(of, error);
}
