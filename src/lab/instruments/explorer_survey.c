#include "lab/instruments/explorer_survey.h"

#include "lab/core/stage.h"
#include "lab/instruments/explorer_raster.h"
#include "numeric/elementary.h"
#include "numeric/rounding.h"
#include "sim/batch.h"

#include <stdlib.h>
#include <string.h>

#define DRAFT_TOLERANCE 1e-6
#define MOST_STEPS 1500    /* of one start, after which it is given up */
#define STEPS_A_REPORT 200 /* about a millisecond */
#define AT_ONCE 64         /* starts */
#define TRIALS 48
#define CAUGHT 0.04 /* in the scales: so near to a resting place, it will stay */
#define STILL 0.002 /* and so slow, it has found one */
/* In the model's units of time. */
#define FLIP_TIME 45
#define REST_TIME 600
#define PLACE_TIME 20

typedef struct {
    double state[SURVEY_MOST_STATE];
    double time; /* s at which it was decided; INFINITY if it was not, and NaN if its run failed */
    int rest;    /* where it was caught; or, in a trial, how many times running it has been still */
} outcome;

typedef struct {
    const survey *plan;
    const watcher *progress;
    long steps; /* since the last report */
    outcome *outcomes;
} voyage;

/* ---- Following starts ---- */

static double distance_between(const survey *plan, const double *a, const double *b) {
    double most = 0;
    for (int i = 0; i < plan->model->size; i++)
        most = fmax(most, fabs(a[i] - b[i]) / plan->scales[i]);
    return most;
}

static int find_rest(const survey *plan, const double *state) {
    int rest = plan->rest_count - 1;
    while (rest >= 0 && distance_between(plan, state, plan->rests[rest]) > CAUGHT)
        rest--;
    return rest;
}

/* Takes in the state at time t, which is `span` after the one before. */
static void judge(const survey *plan, outcome *of, const double *state, double t, double span) {
    if (plan->kind == SURVEY_PLACE) {
        of->time = t;
    } else if (plan->kind == SURVEY_REST && plan->rest_count == 0) {
        of->rest = distance_between(plan, state, of->state) < STILL ? of->rest + 1 : 0;
        of->time = of->rest == 2 ? t : INFINITY;
    } else if (plan->kind == SURVEY_REST) {
        of->rest = find_rest(plan, state);
        of->time = of->rest >= 0 ? t : INFINITY;
    }
    for (int axis = 0; axis < 2 && plan->kind == SURVEY_FLIP; axis++) {
        int i = plan->variables[axis];
        double from = of->state[i], top = TAU * rint(from / TAU) + (state[i] > from ? PI : -PI);
        if (plan->model->variables[i].periodic && rint(from / TAU) != rint(state[i] / TAU))
            of->time = fmin(of->time, t - span * (state[i] - top) / (state[i] - from));
    }
    memcpy(of->state, state, (size_t)plan->model->size * sizeof *state);
}

static pnd_status follow_group(voyage *trip, batch *copies, int group, outcome *outcomes) {
    const survey *plan = trip->plan;
    int looks = plan->kind == SURVEY_PLACE ? 1 : plan->kind == SURVEY_REST ? 2 * REST_SHADES : 160;
    int first = group * copies->store->width, end = (int)fmin(first + copies->store->width, copies->count);
    long steps = MOST_STEPS;
    pnd_status status = PND_OK;
    for (int look = 1, open = 1; look <= looks && open > 0; look++) {
        double t = plan->time * look / looks, state[SURVEY_MOST_STATE];
        if ((status = batch_advance_group(copies, group, 0, t, INFINITY, &steps, &(pnd_error){0})) != PND_OK)
            break;
        open = 0;
        for (int copy = first; copy < end; copy++) {
            if (!isinf(outcomes[copy].time))
                continue;
            batch_state(copies, copy, t, state);
            judge(plan, &outcomes[copy], state, t, plan->time / looks);
            open += isinf(outcomes[copy].time) != 0;
        }
    }
    for (trip->steps += MOST_STEPS - steps + 10; trip->steps > STEPS_A_REPORT; trip->steps -= STEPS_A_REPORT)
        TRY(watcher_report(trip->progress, 0, NULL));
    return status == PND_BUSY ? PND_OK : status;
}

static void start_copy(void *context, int copy, double *state) {
    const voyage *trip = context;
    memcpy(state, trip->outcomes[copy].state, (size_t)trip->plan->model->size * sizeof *state);
}

static bool is_fatal(pnd_status status) {
    return status == PND_CANCELLED || status == PND_NO_MEMORY;
}

/* One start that fails takes its whole group with it, so those are followed again one by one. */
// NOLINTNEXTLINE(misc-no-recursion): one level deep
static pnd_status follow(voyage *trip, const map_point *points, int count, outcome *outcomes) {
    const survey *plan = trip->plan;
    for (int i = 0; i < count; i++) {
        outcomes[i] = (outcome){.time = INFINITY};
        memcpy(outcomes[i].state, plan->start, sizeof plan->start);
        outcomes[i].state[plan->variables[0]] = points[i].x;
        outcomes[i].state[plan->variables[1]] = points[i].y;
    }
    trip->outcomes = outcomes;
    lane_request request = {count, &plan->model, 1, start_copy, trip, .threads = 1, .starting = true};
    batch copies;
    pnd_status opened = batch_open(&copies, &request, 0, &(pnd_error){0}), status = is_fatal(opened) ? opened : PND_OK;
    int width = opened == PND_OK ? copies.store->width : count;
    for (int first = 0; first < count && status == PND_OK; first += width) {
        pnd_status run = opened == PND_OK ? follow_group(trip, &copies, first / width, outcomes) : opened;
        status = is_fatal(run) ? run : PND_OK;
        for (int i = first; i < first + width && i < count && run != PND_OK && status == PND_OK; i++) {
            outcomes[i].time = NAN;
            status = count > 1 ? follow(trip, &points[i], 1, &outcomes[i]) : PND_OK;
        }
    }
    batch_close(&copies);
    return status;
}

static uint8_t shade_for(const survey *plan, const outcome *of) {
    if (plan->kind == SURVEY_FLIP || !isfinite(of->time))
        return shade_of_time(of->time, plan->time);
    if (plan->kind == SURVEY_REST)
        return (uint8_t)(of->rest * REST_SHADES + (int)fmin(of->time / plan->time * REST_SHADES, REST_SHADES - 1));
    double share = (of->state[plan->variables[0]] - plan->values.low) / (plan->values.high - plan->values.low);
    return (uint8_t)rint(SHADE_LAST * clamp(share, 0, 1));
}

pnd_status survey_sample(const survey *plan, const map_point *points, int count, const watcher *progress,
                         uint8_t *shades) {
    voyage trip = {plan, progress, 0, NULL};
    outcome outcomes[AT_ONCE];
    for (int first = 0; first < count; first += AT_ONCE) {
        int some = count - first < AT_ONCE ? count - first : AT_ONCE;
        TRY(follow(&trip, points + first, some, outcomes));
        for (int i = 0; i < some; i++)
            shades[first + i] = shade_for(plan, &outcomes[i]);
    }
    return PND_OK;
}

/* ---- Planning ---- */

/* An angle goes right round. Any other variable gets half as much again as the scene's own motion covers. */
static void choose_ranges(survey *plan) {
    const system_model *model = plan->model;
    system_motion *motion = motion_create(model);
    bool going = motion && motion_place(motion, 0, plan->start, NULL) == PND_OK;
    double end = FLIP_TIME * model->units.time, reach[2];
    for (int axis = 0; axis < 2; axis++)
        plan->axes[axis].low = plan->axes[axis].high = plan->start[plan->variables[axis]];
    for (int step = 0; going && step < MOST_STEPS && motion->end < end && motion_step(motion, 0, end, NULL) == PND_OK;
         step++) {
        for (int axis = 0; axis < 2; axis++) {
            double value = motion_read(motion, motion->end)[plan->variables[axis]];
            going &= fabs(value) < 1e12; /* a fixed step may blow up */
            if (going)
                plan->axes[axis] = (map_range){fmin(plan->axes[axis].low, value), fmax(plan->axes[axis].high, value)};
        }
    }
    motion_free(motion);
    for (int axis = 0; axis < 2; axis++) {
        double half = (plan->axes[axis].high - plan->axes[axis].low) / 2,
               scale = model->variables[plan->variables[axis]].scale;
        reach[axis] = round_to_one_digit(plan->variables[axis] % 2 ? fmax(1.5 * half, 3 * scale)
                                         : half > 1e-9             ? 1.5 * half
                                                                   : 0.5 * scale);
    }
    bool alike = plan->variables[1] == 2 && !model->variables[0].periodic && !model->variables[2].periodic;
    for (int axis = 0; axis < 2; axis++) {
        bool periodic = model->variables[plan->variables[axis]].periodic;
        double half = periodic ? PI : alike ? fmax(reach[0], reach[1]) : reach[axis];
        double middle = periodic ? 0 : half * rint((plan->axes[axis].low + plan->axes[axis].high) / 2 / half);
        plan->axes[axis] = (map_range){middle - half, middle + half};
    }
}

/* The starts are a Fibonacci lattice, which is even and lies on no line of symmetry. Gives how many were decided. */
static int try_out(survey *plan, survey_kind kind, double time, outcome *outcomes) {
    map_point points[TRIALS];
    for (int i = 0; i < TRIALS; i++)
        points[i] =
            (map_point){plan->axes[0].low + (plan->axes[0].high - plan->axes[0].low) * (i + 0.5) / TRIALS,
                        plan->axes[1].low + (plan->axes[1].high - plan->axes[1].low) * fmod(0.3 + i * 0.618034, 1)};
    plan->kind = kind;
    plan->time = time;
    int decided = 0;
    if (follow(&(voyage){.plan = plan}, points, TRIALS, outcomes) != PND_OK)
        for (int i = 0; i < TRIALS; i++)
            outcomes[i].time = NAN;
    for (int i = 0; i < TRIALS; i++)
        decided += isfinite(outcomes[i].time) != 0;
    return decided;
}

static bool finds_rests(survey *plan, outcome *outcomes) {
    const system_model *model = plan->model;
    if (model->conservative || model->driven ||
        try_out(plan, SURVEY_REST, REST_TIME * model->units.time, outcomes) < TRIALS / 2)
        return false;
    plan->time = 0;
    for (const outcome *of = outcomes; of < outcomes + TRIALS; of++) {
        if (!isfinite(of->time))
            continue;
        plan->time = fmax(plan->time, of->time);
        if (find_rest(plan, of->state) >= 0)
            continue;
        if (plan->rest_count == MOST_RESTS)
            return false;
        memcpy(plan->rests[plan->rest_count++], of->state, sizeof of->state);
    }
    return true;
}

static void choose_question(survey *plan) {
    const system_model *model = plan->model;
    outcome outcomes[TRIALS];
    plan->rest_count = 0;
    if (finds_rests(plan, outcomes))
        return;
    plan->rest_count = 0;
    bool angles = model->variables[plan->variables[0]].periodic || model->variables[plan->variables[1]].periodic;
    if (angles && try_out(plan, SURVEY_FLIP, round_to_one_digit(FLIP_TIME * model->units.time), outcomes) > TRIALS / 8)
        return;
    try_out(plan, SURVEY_PLACE, round_to_one_digit(PLACE_TIME * model->units.time), outcomes);
    plan->values = (map_range){INFINITY, -INFINITY};
    for (const outcome *of = outcomes; of < outcomes + TRIALS; of++)
        if (isfinite(of->time))
            plan->values = (map_range){fmin(plan->values.low, of->state[0]), fmax(plan->values.high, of->state[0])};
    if (!(plan->values.high > plan->values.low))
        plan->values = plan->axes[0];
}

pnd_status survey_set_draft(survey *plan, const pnd_scene *scene, bool draft, pnd_error *error) {
    system_model *model = NULL;
    model_options options = plant_options(scene);
    if (draft && scene_int(scene, KEY_SOLVER_METHOD) == METHOD_TAYLOR)
        options.tolerance = fmax(DRAFT_TOLERANCE, scene_number(scene, KEY_SOLVER_TOLERANCE));
    TRY(model_create(scene, &options, &model, error));
    survey_close(plan);
    plan->model = model;
    return PND_OK;
}

pnd_status survey_plan(survey *plan, const pnd_scene *scene, map_question *question, pnd_error *error) {
    TRY(survey_set_draft(plan, scene, true, error));
    const system_model *model = plan->model;
    plan->variables[0] = 0;
    plan->variables[1] = model->size > 2 ? 2 : 1;
    model_start_state(model, scene, plan->start);
    key_ref x = model->variables[0].start, y = model->variables[plan->variables[1]].start;
    if (x.id != question->x.id || y.id != question->y.id)
        choose_ranges(plan);
    for (int i = 0; i < model->size; i += 2) {
        map_range along = plan->axes[i == 2];
        plan->scales[i] = model->variables[i].periodic ? 1 : (along.high - along.low) / 4;
        plan->scales[i + 1] = plan->scales[i] / model->units.time;
    }
    choose_question(plan);
    *question = (map_question){scene, x, y, &map_flip, FLIP_ANY_ANGLE, .time = plan->time};
    return PND_OK;
}

void survey_close(survey *plan) {
    model_release(plan->model);
    plan->model = NULL;
}
