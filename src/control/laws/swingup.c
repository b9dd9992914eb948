/* The swingup law. One link is pumped up by its energy and caught; more follow a plan. Whenever the state strays, the
 * law simulates what it is doing to the end, and changes course only if that fails. */
#include "control/estimate/observer.h"
#include "control/laws/builtin.h"
#include "control/laws/energy.h"
#include "control/plan/planner.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>

#define LEAST_STRAY 0.01 /* as rig_distance */
#define CALMING_TIME 10  /* time units */
#define MOST_CALMINGS 4  /* before a last, thorough search */

typedef enum { HOLDING, PUMPING, PLANNING, FOLLOWING, CALMING } swingup_mode;

typedef struct {
    law law;
    rig rig;
    double start[RIG_MAX_SIZE]; /* the scene's */
    observer filter;
    pump_memory pump;
    /* A run's first plan is kept apart from later ones, so that a restart need not search again. */
    planner *opening, *later, *planner;
    bool later_plan;

    swingup_mode mode;
    int ticks_left;             /* of this beat */
    long beats;                 /* in this mode */
    int calmings;               /* since the last plan */
    double trusted;             /* the distance from the plan, or from upright, that needs no forecast */
    double state[RIG_MAX_SIZE]; /* in which this beat's u will find the rig */
    double reading[RIG_MAX_SIZE];
    bool waiting; /* `reading` has had no answer yet */
    double u;
    double plan_start; /* s */
} swingup_law;

static void enter(swingup_law *swing, swingup_mode mode) {
    swing->mode = mode;
    swing->beats = 0;
    swing->pump = (pump_memory){0};
    swing->trusted = 0;
}

/* One link needs a plan only where its track is too short for pumping. The way down needs none. */
static void start_over(swingup_law *swing) {
    rig *of = &swing->rig;
    if (of->model->goal_is_rest) {
        enter(swing, CALMING);
        return;
    }
    bool pumps = rig_is_single(of) && (isinf(of->track) || energy_pump_succeeds(of, swing->state));
    enter(swing, pumps ? PUMPING : PLANNING);
}

static void trust(swingup_law *swing, double distance) {
    swing->trusted = fmax(LEAST_STRAY, 1.3 * distance);
}

/* A forecast is made only when the state is further off than at the last one that ended well. */
static bool is_on_course(swingup_law *swing, const swing_plan *plan, int knot, double distance) {
    if (distance <= swing->trusted) {
        swing->trusted = fmax(LEAST_STRAY, fmin(swing->trusted, 2 * distance));
        return true;
    }
    trust(swing, distance);
    return plan_succeeds(&swing->rig, plan, knot, swing->state);
}

/* Each of these either sets u and gives true, or enters another mode and leaves u to that. */

static bool hold(swingup_law *swing) {
    double distance;
    swing->u = rig_hold(&swing->rig, swing->state, &distance);
    if (is_on_course(swing, NULL, 0, distance))
        return true;
    start_over(swing);
    return false;
}

static bool pump(swingup_law *swing) {
    rig *of = &swing->rig;
    if (swing->beats > 0 && energy_can_hand_over(of, swing->state)) {
        double distance;
        swing->u = rig_hold(of, swing->state, &distance);
        enter(swing, HOLDING);
        trust(swing, distance); /* the hand-over has made that forecast */
        return true;
    }
    swing->u = energy_pump(&swing->pump, of, swing->state);
    return true;
}

static bool follow(swingup_law *swing) {
    const swing_plan *plan = planner_result(swing->planner);
    int knot = (int)(swing->beats / swing->rig.beats_per_knot);
    if (swing->beats % swing->rig.beats_per_knot)
        return true;
    if (knot < plan->knots) {
        double distance;
        swing->u = plan_follow(&swing->rig, plan, knot, swing->state, &distance);
        if (knot == 0 || is_on_course(swing, plan, knot, distance))
            return true;
    }
    enter(swing, HOLDING);
    return false;
}

static bool calm(swingup_law *swing) {
    if ((double)swing->beats * swing->rig.beat > CALMING_TIME * swing->rig.units.time) {
        enter(swing, swing->rig.model->goal_is_rest ? HOLDING : PLANNING);
        return false;
    }
    swing->u = energy_drain(&swing->rig, swing->state);
    return true;
}

/* Whether calming down could make a plan any easier to find. */
static bool is_lively(const rig *of, const double *state) {
    double offset[RIG_MAX_SIZE];
    for (int i = 0; i < of->size; i++) {
        const state_variable *variable = &of->model->variables[i];
        offset[i] = of->cart && i == 0   ? fmax(0, fabs(state[0]) - 0.7 * of->track)
                    : variable->periodic ? wrap_angle(state[i] - variable->rest)
                                         : state[i] - variable->rest;
    }
    return rig_distance(of, offset) > 0.3;
}

static pnd_status seek_plan(swingup_law *swing, double t, pnd_error *error) {
    rig *of = &swing->rig;
    planner **slot = swing->later_plan ? &swing->later : &swing->opening;
    if (!*slot && !(*slot = planner_create(!swing->later_plan)))
        return FAIL_NO_MEMORY(error);
    bool single = rig_is_single(of);
    bool thorough = !single && (swing->calmings >= MOST_CALMINGS || !is_lively(of, swing->state));
    pnd_status status = planner_seek(*slot, of, swing->state, thorough, error);
    if (status != PND_OK && (status != PND_NO_SOLUTION || thorough))
        return status;
    swing->planner = *slot;
    swing->later_plan = true;
    swing->calmings = status == PND_OK ? 0 : swing->calmings + 1;
    swing->plan_start = t + observer_lead(&swing->filter, of);
    enter(swing, status == PND_OK ? FOLLOWING : single ? PUMPING : CALMING);
    return PND_OK;
}

static pnd_status choose_input(swingup_law *swing, double t, pnd_error *error) {
    static bool (*const act[])(swingup_law *) = {
        [HOLDING] = hold, [PUMPING] = pump, [FOLLOWING] = follow, [CALMING] = calm};
    do {
        if (swing->mode == PLANNING)
            TRY(seek_plan(swing, t, error));
    } while (!act[swing->mode](swing));
    return PND_OK;
}

static bool is_same_reading(const swingup_law *swing, const double *reading) {
    bool same = swing->waiting;
    for (int i = 0; i < swing->rig.size; i++)
        same &= swing->reading[i] == reading[i];
    return same;
}

static pnd_status swingup_decide(law *self, const law_reading *reading, double *u, pnd_error *error) {
    swingup_law *swing = (swingup_law *)self;
    if (swing->ticks_left == 0) {
        if (!is_same_reading(swing, reading->state)) {
            if (swing->waiting)
                enter(swing, HOLDING); /* the rig was moved while the law planned */
            vector_copy(swing->rig.size, reading->state, swing->reading);
            observer_read(&swing->filter, &swing->rig, reading->state, swing->state);
        }
        swing->waiting = true;
        TRY(choose_input(swing, reading->t, error));
        swing->waiting = false;
        swing->u = clamp_to(swing->rig.limit, swing->u);
        observer_send(&swing->filter, swing->u);
        swing->beats++;
        swing->ticks_left = swing->rig.ticks_per_beat;
    }
    swing->ticks_left--;
    *u = swing->u;
    return PND_OK;
}

/* Only plain balancing has a derivative. The memory is the u held through a beat. */
static bool swingup_respond(const law *self, const double *change, double *held, double *u) {
    const swingup_law *swing = (const swingup_law *)self;
    const rig *of = &swing->rig;
    if (swing->mode != HOLDING || swing->filter.noisy || swing->filter.delay > 0)
        return false;
    int first = of->cart && fabs(swing->state[0] - of->target) > of->max_position_error;
    if (swing->ticks_left == of->ticks_per_beat - 1)
        *held = -vector_dot(of->size - first, of->gain + first, change + first) / of->units.input;
    *u = *held * of->units.input;
    return true;
}

static void swingup_reset(law *self) {
    swingup_law *swing = (swingup_law *)self;
    enter(swing, HOLDING);
    swing->ticks_left = swing->calmings = 0;
    swing->waiting = swing->later_plan = false;
    observer_reset(&swing->filter, &swing->rig, swing->start);
}

/* A plan under way is kept if the new rig counts time in the same way; the next forecast then judges it. */
static void take_rig(swingup_law *swing, const rig *fresh) {
    rig old = swing->rig;
    swing->rig = *fresh;
    swing->trusted = 0;
    swing->ticks_left = 0;
    if (swing->opening)
        planner_forget(swing->opening);
    if (swing->later)
        planner_forget(swing->later);
    if (old.size != fresh->size || old.cart != fresh->cart)
        swingup_reset(&swing->law);
    else if (old.beat != fresh->beat || old.beats_per_knot != fresh->beats_per_knot || fresh->model->goal_is_rest)
        enter(swing, HOLDING);
    rig_free(&old);
}

static pnd_status swingup_retune(law *self, const pnd_scene *scene, pnd_error *error) {
    swingup_law *swing = (swingup_law *)self;
    bool changed = !design_is_current(&swing->rig.basis, scene);
    rig fresh = {0};
    pnd_status status = changed ? rig_create(scene, &fresh, error) : PND_OK;
    sensor_set *sensors = NULL;
    if (status == PND_OK)
        status = sensors_create(scene, changed ? fresh.size : swing->rig.size, &sensors, error);
    if (status != PND_OK) {
        rig_free(&fresh);
        return status;
    }
    model_start_state(changed ? fresh.model : swing->rig.model, scene, swing->start);
    swing->filter.delay = scene_int(scene, KEY_CONTROL_DELAY);
    observer_take_sensors(&swing->filter, sensors);
    free(sensors);
    if (changed)
        take_rig(swing, &fresh);
    rig_aim(&swing->rig, scene_number(scene, KEY_CONTROL_TARGET));
    return PND_OK;
}

static bool swingup_stalled(const law *self) {
    const swingup_law *swing = (const swingup_law *)self;
    return swing->mode == PUMPING && energy_pump_stalled(&swing->pump, &swing->rig);
}

static const char *swingup_phase(const law *self) {
    static const char *const names[] = {[HOLDING] = "balancing",
                                        [PUMPING] = "swinging up",
                                        [PLANNING] = "planning",
                                        [FOLLOWING] = "swinging up",
                                        [CALMING] = "calming down"};
    const swingup_law *swing = (const swingup_law *)self;
    if (swingup_stalled(self))
        return isinf(swing->rig.track) ? "stalled: raise control.limit" : "stalled: raise control.limit or cart.track";
    return names[swing->mode];
}

static bool swingup_plan(const law *self, law_plan *shown) {
    const swingup_law *swing = (const swingup_law *)self;
    if (swing->mode != FOLLOWING)
        return false;
    const swing_plan *plan = planner_result(swing->planner);
    *shown = (law_plan){plan->states, plan->knots + 1, swing->plan_start, swing->rig.beats_per_knot * swing->rig.beat};
    return true;
}

static const double *swingup_estimate(const law *self) {
    return ((const swingup_law *)self)->filter.kalman.estimate;
}

static void swingup_destroy(law *self) {
    swingup_law *swing = (swingup_law *)self;
    planner_free(swing->opening);
    planner_free(swing->later);
    rig_free(&swing->rig);
    free(swing);
}

static law *swingup_clone(const law *self) {
    const swingup_law *swing = (const swingup_law *)self;
    swingup_law *copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *swing;
    copy->opening = swing->opening ? planner_clone(swing->opening) : NULL;
    copy->later = swing->later ? planner_clone(swing->later) : NULL;
    copy->planner = swing->planner == swing->opening ? copy->opening : copy->later;
    if (rig_copy(&swing->rig, 0, &copy->rig, NULL) == PND_OK && !copy->opening == !swing->opening &&
        !copy->later == !swing->later)
        return &copy->law;
    swingup_destroy(&copy->law);
    return NULL;
}

law *swingup_law_create(void) {
    swingup_law *swing = calloc(1, sizeof *swing);
    if (swing)
        swing->law =
            (law){swingup_decide,  swingup_retune, swingup_reset,   swingup_phase,   swingup_plan,
                  swingup_destroy, swingup_clone,  swingup_stalled, swingup_respond, .estimate = swingup_estimate};
    return (law *)swing;
}
