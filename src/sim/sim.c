#include "sim/sim.h"

#include "sim/loop.h"
#include "sim/system.h"
#include "systems/ball/keys.h"
#include "systems/ball/motion.h"
#include "systems/chain/keys.h"
#include "systems/chain/motion.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A pnd_controller as a law. */
typedef struct {
    law base;
    pnd_controller *function;
    void *user;
    size_t state_size;
} caller_law;

struct pnd_sim {
    pnd_scene *scene;
    const system_kind *kind;
    body *body;
    control_loop loop;
    caller_law caller;
    double time;
    double piece_input; /* the u held over the present piece */
    column *columns;    /* the body's, without t and u */
    double *state, *row;
};

void pnd_sim_free(pnd_sim *sim) {
    if (!sim)
        return;
    loop_free(&sim->loop);
    if (sim->body)
        sim->kind->destroy(sim->body);
    pnd_scene_free(sim->scene);
    free(sim->columns);
    free(sim->state);
    free(sim);
}

static pnd_status build(pnd_sim *sim, const pnd_scene *scene, law *outside, pnd_error *error) {
    sim->kind = scene_schema_of(scene) == &ball_schema ? &ball_system : &chain_system;
    sim->scene = scene_clone(scene);
    if (!sim->scene)
        return FAIL_NO_MEMORY(error);
    TRY(sim->kind->create(sim->scene, &sim->body, error));
    size_t state_size = (size_t)sim->body->state_size, columns = (size_t)sim->body->column_count;
    sim->state = calloc(state_size + columns + 2, sizeof *sim->state);
    sim->columns = calloc(columns, sizeof *sim->columns);
    if (!sim->state || !sim->columns)
        return FAIL_NO_MEMORY(error);
    sim->row = sim->state + state_size;
    sim->kind->name_columns(sim->body, sim->columns);
    TRY(loop_configure(&sim->loop, scene, outside, sim->body->state_size, 0, error));
    if (outside && outside->reset)
        outside->reset(outside);
    return PND_OK;
}

pnd_status sim_create(const pnd_scene *scene, law *outside, pnd_sim **sim, pnd_error *error) {
    *sim = NULL;
    TRY(scene_check(scene, error));
    pnd_sim *made = calloc(1, sizeof *made);
    pnd_status status = made ? build(made, scene, outside, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        *sim = made;
    else
        pnd_sim_free(made);
    return status;
}

pnd_status pnd_sim_create(const pnd_scene *scene, pnd_sim **sim, pnd_error *error) {
    if (!scene || !sim)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_sim_create needs a scene and a place for the sim");
    return sim_create(scene, NULL, sim, error);
}

static pnd_status ask_caller(law *base, const law_reading *reading, double *u, pnd_error *error) {
    (void)error;
    const caller_law *self = (caller_law *)base;
    *u = self->function(self->user, reading->t, reading->state, self->state_size);
    return PND_OK;
}

pnd_status pnd_sim_control(pnd_sim *sim, pnd_controller *controller, void *user, pnd_error *error) {
    if (!sim || !controller)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_sim_control needs a sim and a controller");
    if (!sim_chain(sim))
        return FAIL(error, PND_UNSUPPORTED, "a ball takes no controller");
    if (sim->body->end > 0 || sim->loop.tick > 0)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_sim_control must come before pnd_sim_advance");
    sim->caller = (caller_law){{.decide = ask_caller}, controller, user, (size_t)sim->body->state_size};
    return loop_configure(&sim->loop, sim->scene, &sim->caller.base, sim->body->state_size, 0, error);
}

/* A time that falls short of a tick by rounding alone counts as the tick, so that its row has the new u. */
static pnd_status tick_if_due(pnd_sim *sim, pnd_error *error) {
    double tick = sim->loop.tick_time;
    if (sim->body->end < tick || sim->time < tick * (1 - 0x1p-50))
        return PND_OK;
    sim->kind->state(sim->body, sim->body->end, sim->state);
    return loop_tick(&sim->loop, sim->state, error);
}

static pnd_status next_piece(pnd_sim *sim, pnd_error *error) {
    sim->piece_input = sim->loop.acting;
    return sim->kind->next(sim->body, sim->piece_input, sim->loop.tick_time, error);
}

pnd_status sim_step(pnd_sim *sim, double t, pnd_error *error) {
    TRY(tick_if_due(sim, error));
    if (!(t > sim->time))
        return PND_OK;
    if (sim->time >= sim->body->end)
        TRY(next_piece(sim, error));
    sim->time = t < sim->body->end ? t : sim->body->end;
    return PND_OK;
}

pnd_status sim_advance_within(pnd_sim *sim, double t, long *budget, pnd_error *error) {
    while (sim->time < t) {
        if (t > sim->body->end && sim->time >= sim->body->end) {
            if (*budget <= 0)
                return PND_BUSY;
            --*budget;
        }
        TRY(sim_step(sim, t, error));
    }
    /* Like u, a ball's velocity is the one from this time on. */
    for (; sim_ball(sim) && sim->body->end <= sim->time; --*budget) {
        if (*budget <= 0)
            return PND_BUSY;
        TRY(next_piece(sim, error));
    }
    return tick_if_due(sim, error);
}

pnd_status pnd_sim_advance(pnd_sim *sim, double t, pnd_error *error) {
    if (!sim)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_sim_advance needs a sim");
    if (!(t >= sim->time && t <= MAX_TIME))
        return FAIL(error, PND_BAD_ARGUMENT, "cannot advance to t = %g s; it must lie from the present %g s to %g s", t,
                    sim->time, MAX_TIME);
    pnd_status status;
    do {
        long budget = LONG_MAX;
        status = sim_advance_within(sim, t, &budget, error);
    } while (status == PND_BUSY);
    return status;
}

pnd_status sim_restart(pnd_sim *sim, double t, const double *state, pnd_error *error) {
    for (int i = 0; i < sim->body->state_size; i++)
        if (!isfinite(state[i]))
            return FAIL(error, PND_BAD_ARGUMENT, "a state must be finite");
    TRY(sim->kind->place(sim->body, t, state, error));
    sim->time = t;
    return PND_OK;
}

pnd_status sim_place(pnd_sim *sim, const double *state, pnd_error *error) {
    return sim_restart(sim, sim->time, state, error);
}

bool sim_scene_moves_differently(const pnd_scene *a, const pnd_scene *b) {
    return scene_differs(a, b, ROLE_MOTION);
}

pnd_status sim_retune(pnd_sim *sim, const pnd_scene *scene, law *outside, pnd_error *error) {
    TRY(scene_check(scene, error));
    if (scene_schema_of(scene) != scene_schema_of(sim->scene) ||
        (sim_chain(sim) && !scene_same_value(scene, sim->scene, KEY_CHAIN_LINKS)))
        return FAIL(error, PND_BAD_ARGUMENT, "a running sim cannot change its system or its number of links");
    law *outside_before = sim->loop.owns_law ? NULL : sim->loop.law;
    if (outside == outside_before && !sim_scene_moves_differently(scene, sim->scene))
        return scene_copy_over(sim->scene, scene, error);

    pnd_scene *copy = scene_clone(scene);
    body *heir = NULL;
    pnd_status status = copy ? sim->kind->succeed(sim->body, copy, &heir, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        status = sim->kind->place(heir, sim->time, sim_state(sim), error);
    if (status == PND_OK)
        status = loop_configure(&sim->loop, scene, outside, heir->state_size, sim->time, error);
    body *spare = status == PND_OK ? sim->body : heir;
    if (spare)
        sim->kind->destroy(spare);
    pnd_scene_free(status == PND_OK ? sim->scene : copy);
    if (status == PND_OK) {
        sim->body = heir;
        sim->scene = copy;
    }
    return status;
}

double sim_time(const pnd_sim *sim) {
    return sim->time;
}

const pnd_scene *sim_scene(const pnd_sim *sim) {
    return sim->scene;
}

int sim_state_size(const pnd_sim *sim) {
    return sim->body->state_size;
}

const double *sim_state(pnd_sim *sim) {
    sim->kind->state(sim->body, sim->time, sim->state);
    return sim->state;
}

const double *sim_row_at(pnd_sim *sim, double t) {
    sim->row[0] = t;
    sim->kind->row(sim->body, t, sim->row + 1);
    sim->row[sim->body->column_count + 1] = t < sim->time ? sim->piece_input : sim->loop.acting;
    return sim->row;
}

const double *pnd_sim_row(pnd_sim *sim) {
    return sim_row_at(sim, sim->time);
}

int pnd_sim_column_count(const pnd_sim *sim) {
    return 1 + sim->body->column_count + (sim->loop.law != NULL);
}

static const column *column_at(const pnd_sim *sim, int index) {
    static const column time = {"t", "s"}, force = {"u", "N"}, torque = {"u", "N m"};
    if (index > sim->body->column_count)
        return scene_int(sim->scene, KEY_CONTROL_JOINT) == 0 ? &force : &torque;
    return index == 0 ? &time : &sim->columns[index - 1];
}

const char *pnd_sim_column_name(const pnd_sim *sim, int index) {
    return index >= 0 && index < pnd_sim_column_count(sim) ? column_at(sim, index)->name : NULL;
}

const char *sim_column_unit(const pnd_sim *sim, int index) {
    return column_at(sim, index)->unit;
}

int pnd_sim_column(const pnd_sim *sim, const char *name) {
    for (int index = 0; name && index < pnd_sim_column_count(sim); index++)
        if (text_equal_fold(name, column_at(sim, index)->name))
            return index;
    return -1;
}

double sim_potential(pnd_sim *sim) {
    return sim->kind->potential(sim->body, sim->time);
}

bool sim_conserves_energy(const pnd_sim *sim) {
    return !sim->loop.law && sim->kind->conserves_energy(sim->body);
}

law *sim_law(const pnd_sim *sim) {
    return sim->loop.law;
}

double sim_input(const pnd_sim *sim) {
    return sim->loop.acting;
}

chain_motion *sim_chain(const pnd_sim *sim) {
    return sim->kind == &chain_system ? chain_body_motion(sim->body) : NULL;
}

const chain_model *sim_chain_model(const pnd_sim *sim) {
    return sim_chain(sim) ? chain_motion_model(sim_chain(sim)) : NULL;
}

ball_motion *sim_ball(const pnd_sim *sim) {
    return sim->kind == &ball_system ? ball_body_motion(sim->body) : NULL;
}
