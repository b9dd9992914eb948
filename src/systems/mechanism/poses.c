/* Poses in which a mechanism can stay at rest: the one that its start falls to, and its goal. */
#include "integrate/dynamics.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"
#include "systems/mechanism/parts.h"
#include "systems/mechanism/system.h"

#include <math.h>
#include <stdlib.h>

#define MOST_MOVES 1000
#define LONGEST_MOVE 0.1 /* of a coordinate's scale */
#define AT_REST 1e-6     /* an acceleration in the model's units that a typed pose may have */
#define NEGLIGIBLE 1e-9
#define NUDGE 1e-4

/* Accelerations, stiffnesses and moves are in the model's own units. */
typedef struct {
    const system_model *model;
    dynamics *equations;
    int count;
    double state[2 * MAX_COORDINATES], acceleration[MAX_COORDINATES];
    double jacobian[4 * MAX_COORDINATES * MAX_COORDINATES], lu[MAX_COORDINATES * MAX_COORDINATES];
} search;

static search *search_create(const system_model *model) {
    search *self = calloc(1, sizeof *self);
    if (!self || !(self->equations = dynamics_create(model))) {
        free(self);
        return NULL;
    }
    self->model = model;
    self->count = model->size / 2;
    return self;
}

static void search_free(search *self) {
    free(self->equations);
    free(self);
}

static double scale_of(const search *self, int coordinate) {
    return self->model->variables[2 * coordinate].scale;
}

/* Returns the largest acceleration, or NaN. */
static double accelerate(search *self) {
    double slopes[2 * MAX_COORDINATES], time = self->model->units.time;
    dynamics_derivative(self->equations, 0, self->state, 0, slopes);
    for (int i = 0; i < self->count; i++)
        self->acceleration[i] = slopes[2 * i + 1] * time * time / scale_of(self, i);
    return vector_peak(self->count, self->acceleration);
}

/* -∂q''[i]/∂q[j] */
static double stiffness(const search *self, int i, int j) {
    double time = self->model->units.time;
    return -self->jacobian[(2 * i + 1) * self->model->size + 2 * j] * time * time * scale_of(self, j) /
           scale_of(self, i);
}

/* (drag + stiffness)·move = acceleration. */
static void solve_move(search *self, double drag, double *move) {
    int n = self->count;
    for (int i = 0; i < n * n; i++)
        self->lu[i] = stiffness(self, i / n, i % n) + (i / n == i % n ? drag : 0);
    matrix_lu(n, self->lu);
    vector_copy(n, self->acceleration, move);
    matrix_lu_solve(n, self->lu, 1, move);
}

/* Lets the pose creep as if through treacle, which thins until this is Newton's method (pseudo-transient continuation).
 * With no drag from the start, it finds an unstable pose as readily as a stable one. */
static bool settle(search *self, double drag) {
    double move[MAX_COORDINATES], unused[2 * MAX_COORDINATES];
    for (int moves = 0; moves < MOST_MOVES && accelerate(self) >= 0; moves++) {
        dynamics_jacobians(self->equations, 0, self->state, 0, self->jacobian, unused);
        /* Some is kept, for coordinates that no force depends on. */
        double thinnest = fmin(fmax(vector_peak(self->count, self->acceleration), 1e-7), 0.01);
        solve_move(self, fmax(drag, thinnest), move);
        for (int tries = 0; drag > 0 && tries < 20 && !(vector_dot(self->count, move, self->acceleration) >= 0);
             tries++)
            solve_move(self, drag = 4 * fmax(drag, thinnest), move);
        double length = vector_peak(self->count, move), share = fmin(1, LONGEST_MOVE / length);
        for (int i = 0; i < self->count; i++)
            self->state[2 * i] += share * move[i] * scale_of(self, i);
        if (!(length > 1e-14))
            break;
        drag *= share < 1 ? 1 : 0.5;
    }
    return accelerate(self) < AT_REST;
}

/* A coordinate that no force depends on goes to its goal, and one that is within rounding of that or of 0 goes there.
 */
static void tidy(search *self) {
    for (int j = 0; j < self->count; j++) {
        const state_variable *variable = &self->model->variables[2 * j];
        double *value = &self->state[2 * j], felt = 0;
        for (int i = 0; i < self->count; i++)
            felt = fmax(felt, fabs(stiffness(self, i, j)));
        double found = *value, turned = variable->periodic ? wrap_angle(found) : found;
        *value = fabs(turned) < NEGLIGIBLE * variable->scale ? 0 : turned;
        if (!(accelerate(self) < AT_REST))
            *value = found;
        found = *value;
        if (felt < NEGLIGIBLE || fabs(variable_offset(variable, found)) < NEGLIGIBLE * variable->scale)
            *value = variable->goal;
        if (!(accelerate(self) < AT_REST))
            *value = found;
    }
}

pnd_status mechanism_find_rest(const pnd_scene *scene, system_model *model, pnd_error *error) {
    search *self = search_create(model);
    if (!self)
        return FAIL_NO_MEMORY(error);
    /* The nudge tips it off a pose that is balanced but unstable. */
    for (int i = 0; i < self->count; i++)
        self->state[2 * i] = variable_start(&model->variables[2 * i], scene) + NUDGE * scale_of(self, i) / (i + 1);
    bool found = settle(self, 1);
    if (found)
        tidy(self);
    for (int i = 0; i < model->size; i += 2)
        model->variables[i].rest = found ? self->state[i] : variable_start(&model->variables[i], scene);
    search_free(self);
    return PND_OK;
}

static void write_pose(const search *self, text *out) {
    for (int i = 0; i < self->count; i++) {
        const state_variable *variable = &self->model->variables[2 * i];
        double value = self->state[2 * i];
        if (fabs(value - variable->goal) > NEGLIGIBLE * variable->scale)
            text_printf(out, " %s=%.10g%s", mechanism_parts_of(self->model)->coordinates[i].goal->name,
                        fabs(value) < NEGLIGIBLE * variable->scale ? 0 : value / (variable->periodic ? DEGREE : 1),
                        variable->periodic ? "deg" : "");
    }
}

static pnd_status refuse_goal(search *self, pnd_error *error) {
    int worst = 0;
    for (int i = 0; i < self->count; i++)
        worst = fabs(self->acceleration[i]) > fabs(self->acceleration[worst]) ? i : worst;
    const column_info *column = model_variable_column(self->model, 2 * worst);
    double time = self->model->units.time,
           acceleration = self->acceleration[worst] * scale_of(self, worst) / time / time;
    if (isnan(vector_peak(self->count, self->acceleration)))
        return FAIL(error, PND_BAD_SCENE,
                    "the goal is no equilibrium: the equations have no value there; set goal.%s and the like",
                    column->name);
    text nearby = {0};
    if (settle(self, 0)) {
        tidy(self);
        write_pose(self, &nearby);
    }
    error_set(error, PND_BAD_SCENE, "the goal is no equilibrium: at rest there, %s'' is %.3g%s%s", column->name,
              acceleration, nearby.size ? ". There is one at" : "", text_string(&nearby));
    text_free(&nearby);
    return PND_BAD_SCENE;
}

pnd_status mechanism_check_pose(const system_model *model, bool goal, pnd_error *error) {
    search *self = search_create(model);
    if (!self)
        return FAIL_NO_MEMORY(error);
    for (int i = 0; i < model->size; i += 2)
        self->state[i] = goal ? model->variables[i].goal : model->variables[i].rest;
    pnd_status status = accelerate(self) < AT_REST ? PND_OK
                        : goal && !model->goal_is_rest
                            ? refuse_goal(self, error)
                            : FAIL(error, PND_BAD_SCENE,
                                   "the start falls to no rest pose; start it near one, or "
                                   "give an equilibrium as goal.NAME and work about the goal");
    search_free(self);
    return status;
}
