#include "sim/sim.h"

#include "numeric/matrix.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WORK_A_REPORT 1024 /* steps times links */

/* A pnd_controller as a law. */
typedef struct {
    law base;
    pnd_controller *function;
    void *user;
    size_t state_size;
    bool running;   /* it, or the sim's progress function */
    bool sim_freed; /* by the function, so that the call which asked it does the freeing */
} caller_law;

struct pnd_sim {
    pnd_scene *scene;
    system_model *model;
    system_motion *motion;
    control_loop loop;
    caller_law caller;
    pnd_progress *progress;
    void *progress_user;
    sim_tangents *tangents;
    double time;
    time_grid steps; /* of the last action */
    double *state, *row;
};

void pnd_sim_free(pnd_sim *sim) {
    if (!sim || (sim->caller.sim_freed = sim->caller.running))
        return;
    loop_free(&sim->loop);
    motion_free(sim->motion);
    model_release(sim->model);
    pnd_scene_free(sim->scene);
    free(sim->state);
    free(sim);
}

/* Completes a sim that has its model. */
static pnd_status equip(pnd_sim *sim, const pnd_scene *scene, system_motion *motion, pnd_error *error) {
    sim->motion = motion;
    sim->scene = scene_clone(scene);
    sim->state = calloc((size_t)sim->model->size + (size_t)sim->model->column_count + 2, sizeof *sim->state);
    if (!sim->motion || !sim->scene || !sim->state)
        return FAIL_NO_MEMORY(error);
    sim->row = sim->state + sim->model->size;
    return PND_OK;
}

static pnd_status place_at_start(pnd_sim *sim, pnd_error *error) {
    const system_model *model = sim->model;
    model_start_state(model, sim->scene, sim->state);
    TRY(disturbance_start(model, sim->state, error));
    pnd_status status = motion_place(sim->motion, 0, sim->state, error);
    const char *after = ": ";
    for (int i = model->size - 1; status != PND_OK && i >= 0; i--) {
        if (model->variables[i].rate < 0)
            continue;
        error_prefix(error, "%s%s", key_name(model->variables[i].start, (char[KEY_NAME_SIZE]){0}), after);
        after = " and ";
    }
    return status;
}

static pnd_status build(pnd_sim *sim, const pnd_scene *scene, law *outside, pnd_error *error) {
    TRY(model_create_plant(scene, &sim->model, error));
    TRY(equip(sim, scene, motion_create(sim->model), error));
    TRY(place_at_start(sim, error));
    TRY(loop_configure(&sim->loop, scene, outside, sim->model->size, 0, error));
    if (outside && outside->reset)
        outside->reset(outside);
    return PND_OK;
}

static pnd_status hand_over(pnd_sim *made, pnd_status status, pnd_sim **sim) {
    if (status == PND_OK)
        *sim = made;
    else
        pnd_sim_free(made);
    return status;
}

pnd_status sim_create(const pnd_scene *scene, law *outside, pnd_sim **sim, pnd_error *error) {
    *sim = NULL;
    TRY(scene_check(scene, error));
    pnd_sim *made = calloc(1, sizeof *made);
    return made ? hand_over(made, build(made, scene, outside, error), sim) : FAIL_NO_MEMORY(error);
}

pnd_status pnd_sim_create(const pnd_scene *scene, pnd_sim **sim, pnd_error *error) {
    if (!scene || !sim)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_sim_create needs a scene and a place for the sim");
    return sim_create(scene, NULL, sim, error);
}

static pnd_status check_call(const pnd_sim *sim, const char *call, pnd_error *error) {
    if (!sim)
        return FAIL(error, PND_BAD_ARGUMENT, "%s needs a sim", call);
    if (sim->caller.running)
        return FAIL(error, PND_BAD_ARGUMENT, "%s cannot be called from the sim's own controller", call);
    return PND_OK;
}

pnd_status pnd_sim_clone(const pnd_sim *sim, pnd_sim **clone, pnd_error *error) {
    if (!clone)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_sim_clone needs a place for the clone");
    *clone = NULL;
    TRY(check_call(sim, "pnd_sim_clone", error));
    pnd_sim *made = malloc(sizeof *made);
    if (!made)
        return FAIL_NO_MEMORY(error);
    *made = (pnd_sim){.model = model_share(sim->model), .loop = sim->loop, .caller = sim->caller, .time = sim->time};
    made->progress = sim->progress;
    made->progress_user = sim->progress_user;
    if (sim->loop.law == &sim->caller.base)
        made->loop.law = &made->caller.base;
    pnd_status status = loop_detach(&made->loop, error);
    return hand_over(made, status == PND_OK ? equip(made, sim->scene, motion_clone(sim->motion), error) : status,
                     clone);
}

static pnd_status ask_caller(law *base, const law_reading *reading, double *u, pnd_error *error) {
    caller_law *self = (caller_law *)base;
    self->running = true;
    *u = self->function(self->user, reading->t, reading->state, self->state_size);
    self->running = false;
    return self->sim_freed ? FAIL(error, PND_BAD_ARGUMENT, "the controller has freed its own sim") : PND_OK;
}

pnd_status pnd_sim_control(pnd_sim *sim, pnd_controller *controller, void *user, pnd_error *error) {
    if (!sim || !controller)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_sim_control needs a sim and a controller");
    TRY(check_call(sim, "pnd_sim_control", error));
    if (!sim->model->input_unit)
        return FAIL(error, PND_UNSUPPORTED, "a %s takes no controller", scene_schema_of(sim->scene)->name);
    if (sim->loop.law == &sim->caller.base) {
        sim->caller.function = controller;
        sim->caller.user = user;
        return PND_OK;
    }
    if (sim->motion->end > 0 || sim->loop.tick > 0)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_sim_control must come before pnd_sim_advance");
    sim->caller = (caller_law){{.decide = ask_caller}, controller, user, .state_size = (size_t)sim->model->size};
    return loop_configure(&sim->loop, sim->scene, &sim->caller.base, sim->model->size, 0, error);
}

pnd_status pnd_sim_progress(pnd_sim *sim, pnd_progress *progress, void *user, pnd_error *error) {
    TRY(check_call(sim, "pnd_sim_progress", error));
    sim->progress = progress;
    sim->progress_user = user;
    return PND_OK;
}

static long steps_a_report(const pnd_sim *sim) {
    return sim->progress ? 1 + WORK_A_REPORT / sim->model->cost : LONG_MAX;
}

static pnd_status report(pnd_sim *sim, double fraction, pnd_error *error) {
    sim->caller.running = true;
    bool going_on = !sim->progress || sim->progress(sim->progress_user, fraction);
    sim->caller.running = false;
    return going_on && !sim->caller.sim_freed ? PND_OK : FAIL(error, PND_CANCELLED, "interrupted");
}

static pnd_status tick_if_due(pnd_sim *sim, pnd_error *error) {
    control_loop *loop = &sim->loop;
    double tick = loop->tick_time, previous = loop->previous;
    if (sim->motion->end < tick || !loop_is_due(loop, sim->time))
        return PND_OK;
    TRY(loop_tick(loop, motion_read(sim->motion, tick), error));
    return sim->tangents ? tangents_tick(sim->tangents, loop, tick, previous, error) : PND_OK;
}

static bool carries(const pnd_sim *sim) {
    return sim->tangents && sim->tangents->differentiable && !sim->tangents->carried_apart;
}

static pnd_status next_segment(pnd_sim *sim, pnd_error *error) {
    TRY(motion_step(sim->motion, sim->loop.acting, sim->loop.tick_time, error));
    return carries(sim) ? motion_cross(sim->motion, &sim->tangents->set, error) : PND_OK;
}

pnd_status sim_step(pnd_sim *sim, double t, pnd_error *error) {
    TRY(tick_if_due(sim, error));
    double from = sim->time;
    if (!(t > from))
        return PND_OK;
    if (from >= sim->motion->end)
        TRY(next_segment(sim, error));
    sim->time = t < sim->motion->end ? t : sim->motion->end;
    return carries(sim) ? motion_carry(sim->motion, from, sim->time, &sim->tangents->set, error) : PND_OK;
}

pnd_status sim_advance_within(pnd_sim *sim, double t, long *budget, pnd_error *error) {
    const system_motion *motion = sim->motion;
    while (sim->time < t) {
        /* Without a tick or tangents to see to, a segment needs no more than this. */
        while (*budget > 0 && !sim->tangents && sim->time == motion->end && sim->time < t &&
               sim->time < sim->loop.tick_time) {
            --*budget;
            TRY(motion_step(sim->motion, sim->loop.acting, sim->loop.tick_time, error));
            sim->time = t < motion->end ? t : motion->end;
        }
        if (t > motion->end && sim->time >= motion->end) {
            if (*budget <= 0)
                return PND_BUSY;
            --*budget;
        }
        TRY(sim_step(sim, t, error));
    }
    TRY(tick_if_due(sim, error));
    /* Like u, the state at an event is the one from this time on. */
    for (; motion->ends_in_event && motion->end <= sim->time; --*budget) {
        if (*budget <= 0)
            return PND_BUSY;
        TRY(next_segment(sim, error));
    }
    return PND_OK;
}

pnd_status pnd_sim_advance(pnd_sim *sim, double t, pnd_error *error) {
    TRY(check_call(sim, "pnd_sim_advance", error));
    if (!(t >= sim->time && t <= MAX_TIME))
        return FAIL(error, PND_BAD_ARGUMENT, "cannot advance to t = %g s; it must lie from the present %g s to %g s", t,
                    sim->time, MAX_TIME);
    pnd_status status;
    for (double from = sim->time;;) {
        status = sim_advance_within(sim, t, &(long){steps_a_report(sim)}, error);
        if (status != PND_BUSY)
            break;
        /* If it is stopped, it is as if it had been advanced to here. */
        status = tick_if_due(sim, error);
        if (status == PND_OK || status == PND_BUSY)
            status = report(sim, t > from ? (sim->time - from) / (t - from) : 0, error);
        if (status != PND_OK)
            break;
    }
    if (sim->caller.sim_freed)
        pnd_sim_free(sim);
    return status;
}

pnd_status action_refuse(const system_model *model, double u, pnd_error *error) {
    if (!model->input_unit)
        return FAIL(error, PND_UNSUPPORTED, "a %s takes no input, so u must be 0", model->system->schema->name);
    return FAIL(error, PND_BAD_ARGUMENT, "u is %g; it must be finite", u);
}

pnd_status action_end(time_grid *steps, double now, double dt, double *end, pnd_error *error) {
    if (!(now + dt > now && now + dt <= MAX_TIME))
        return FAIL(error, PND_BAD_ARGUMENT, "a step of %g s from t = %g s must move the clock on, to at most %g s", dt,
                    now, MAX_TIME);
    if (!(steps->denominator > 0 && time_grid_at(*steps, 1) == dt))
        *steps = time_grid_of(dt);
    double index = rint(now / dt), next = time_grid_at(*steps, index + 1);
    *end = time_grid_at(*steps, index) == now && next > now ? next : now + dt;
    return PND_OK;
}

pnd_status pnd_sim_step(pnd_sim *sim, double u, double dt, pnd_error *error) {
    TRY(check_call(sim, "pnd_sim_step", error));
    if (!action_is_possible(sim->model, u))
        return action_refuse(sim->model, u, error);
    double end;
    TRY(action_end(&sim->steps, sim->time, dt, &end, error));
    if (!sim->model->input_unit)
        return pnd_sim_advance(sim, end, error);
    motion_cut(sim->motion, sim->time);
    pnd_status status = PND_OK;
    for (long left = steps_a_report(sim); status == PND_OK && sim->motion->end < end;) {
        status = motion_step(sim->motion, u, end, error);
        sim->time = sim->motion->end;
        if (status == PND_OK && --left == 0 && sim->time < end) {
            left = steps_a_report(sim);
            status = report(sim, 1 - (end - sim->time) / dt, error);
        }
    }
    /* If the sim is advanced again, a law finds this u in force until its next tick. */
    loop_skip(&sim->loop, sim->time);
    sim->loop.acting = sim->loop.law ? u : 0;
    if (sim->caller.sim_freed)
        pnd_sim_free(sim);
    return status;
}

pnd_status state_check(int size, const double *state, pnd_error *error) {
    return isfinite(vector_peak(size, state)) ? PND_OK : FAIL(error, PND_BAD_ARGUMENT, "a state must be finite");
}

pnd_status sim_restart(pnd_sim *sim, double t, const double *state, pnd_error *error) {
    TRY(state_check(sim->model->size, state, error));
    TRY(motion_place(sim->motion, t, state, error));
    sim->time = t;
    return PND_OK;
}

pnd_status sim_place(pnd_sim *sim, const double *state, pnd_error *error) {
    return sim_restart(sim, sim->time, state, error);
}

pnd_status pnd_sim_set_state(pnd_sim *sim, const double *state, size_t size, pnd_error *error) {
    TRY(check_call(sim, "pnd_sim_set_state", error));
    if (!state || size != (size_t)sim->model->size)
        return FAIL(error, PND_BAD_ARGUMENT, "this sim needs a state of %d numbers", sim->model->size);
    return sim_place(sim, state, error);
}

pnd_status pnd_sim_set_time(pnd_sim *sim, double t, pnd_error *error) {
    TRY(check_call(sim, "pnd_sim_set_time", error));
    if (!(t >= 0 && t <= MAX_TIME))
        return FAIL(error, PND_BAD_ARGUMENT, "t is %g s; it must be from 0 to %g s", t, MAX_TIME);
    if (sim->loop.law)
        return FAIL(error, PND_UNSUPPORTED, "the clock of a sim under a law cannot be set");
    return sim_restart(sim, t, sim_state(sim), error);
}

pnd_status sim_check_retune(const pnd_sim *sim, const pnd_scene *scene, pnd_error *error) {
    TRY(scene_check(scene, error));
    if (scene_differs(scene, sim->scene, 0))
        return FAIL(error, PND_BAD_ARGUMENT,
                    "a run cannot change its system, nor its size, such as the number of links");
    return PND_OK;
}

/* A sim's row, and whatever has looked its columns up, last as long as the sim. */
static pnd_status check_same_columns(const system_model *old, const system_model *model, pnd_error *error) {
    bool same = old->column_count == model->column_count;
    for (int i = 0; same && i < model->column_count; i++)
        same = strcmp(old->columns[i].name, model->columns[i].name) == 0;
    return same ? PND_OK : FAIL(error, PND_BAD_SCENE, "a running motion cannot take up a scene with other columns");
}

pnd_status sim_retune(pnd_sim *sim, const pnd_scene *scene, law *outside, pnd_error *error) {
    TRY(sim_check_retune(sim, scene, error));
    law *outside_before = sim->loop.owns_law ? NULL : sim->loop.law;
    if (outside == outside_before && !scene_differs(scene, sim->scene, ROLE_MOTION))
        return scene_copy_over(sim->scene, scene, error);
    pnd_scene *copy = scene_clone(scene);
    system_model *model = NULL;
    system_motion *motion = NULL;
    pnd_status status = copy ? model_create_plant(copy, &model, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        status = check_same_columns(sim->model, model, error);
    if (status == PND_OK)
        status = (motion = motion_create(model)) ? motion_place(motion, sim->time, sim_state(sim), error)
                                                 : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        status = loop_configure(&sim->loop, scene, outside, model->size, sim->time, error);
    motion_free(status == PND_OK ? sim->motion : motion);
    model_release(status == PND_OK ? sim->model : model);
    pnd_scene_free(status == PND_OK ? sim->scene : copy);
    TRY(status);
    sim->motion = motion;
    sim->model = model;
    sim->scene = copy;
    return PND_OK;
}

pnd_status sim_carry_tangents(pnd_sim *sim, int count, sim_tangents *tangents, pnd_error *error) {
    TRY(tangents_open(tangents, sim->model, &sim->loop, count, error));
    sim->tangents = tangents;
    return PND_OK;
}

double sim_time(const pnd_sim *sim) {
    return sim->time;
}

double pnd_sim_time(const pnd_sim *sim) {
    return sim ? sim->time : NAN;
}

const pnd_scene *sim_scene(const pnd_sim *sim) {
    return sim->scene;
}

const system_model *sim_model(const pnd_sim *sim) {
    return sim->model;
}

system_motion *sim_motion(const pnd_sim *sim) {
    return sim->motion;
}

void sim_replace_motion(pnd_sim *sim, system_motion *motion) {
    motion_free(sim->motion);
    sim->motion = motion;
}

int sim_state_size(const pnd_sim *sim) {
    return sim->model->size;
}

size_t pnd_sim_state_size(const pnd_sim *sim) {
    return sim ? (size_t)sim->model->size : 0;
}

const char *pnd_sim_state_name(const pnd_sim *sim, size_t index) {
    return index < pnd_sim_state_size(sim) ? model_variable_column(sim->model, (int)index)->name : NULL;
}

const double *sim_state(pnd_sim *sim) {
    vector_copy(sim->model->size, motion_read(sim->motion, sim->time), sim->state);
    return sim->state;
}

const double *pnd_sim_state(pnd_sim *sim) {
    return sim ? sim_state(sim) : NULL;
}

const double *sim_row_at(pnd_sim *sim, double t) {
    sim->row[0] = t;
    sim->model->system->row(sim->model, t, motion_read(sim->motion, t), sim->row + 1);
    sim->row[sim->model->column_count + 1] = t < sim->time ? sim->motion->u : sim->loop.acting;
    return sim->row;
}

const double *pnd_sim_row(pnd_sim *sim) {
    return sim ? sim_row_at(sim, sim->time) : NULL;
}

int pnd_sim_column_count(const pnd_sim *sim) {
    return sim ? 1 + sim->model->column_count + (sim->loop.law != NULL) : 0;
}

const char *pnd_sim_column_name(const pnd_sim *sim, int index) {
    if (index < 0 || index >= pnd_sim_column_count(sim))
        return NULL;
    return index == 0 ? "t" : index > sim->model->column_count ? "u" : sim->model->columns[index - 1].name;
}

const char *sim_column_unit(const pnd_sim *sim, int index) {
    const system_model *model = sim->model;
    return index == 0 ? "s" : index > model->column_count ? model->input_unit : model->columns[index - 1].unit;
}

int pnd_sim_column(const pnd_sim *sim, const char *name) {
    for (int index = 0; name && index < pnd_sim_column_count(sim); index++)
        if (text_equal_fold(name, pnd_sim_column_name(sim, index)))
            return index;
    return -1;
}

double sim_potential(pnd_sim *sim) {
    return sim->model->system->energy(sim->model, sim->time, motion_read(sim->motion, sim->time)).potential;
}

bool sim_conserves_energy(const pnd_sim *sim) {
    return !sim->loop.law && sim->model->conservative;
}

law *sim_law(const pnd_sim *sim) {
    return sim->loop.law;
}

const control_loop *sim_loop(const pnd_sim *sim) {
    return &sim->loop;
}

double sim_input(const pnd_sim *sim) {
    return sim->loop.acting;
}
