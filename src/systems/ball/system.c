#include "systems/ball/system.h"

#include "numeric/elementary.h"
#include "systems/ball/swing.h"
#include "systems/ball/walls.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define MOST_THROWS 100000 /* at the room, for one start */

enum { X, Y, VX, VY, ENERGY };

typedef struct {
    system_motion base;
    ball_motion ball; /* with the model's room */
    double state[BALL_STATE_SIZE];
} ball_as_motion;

const ball_motion *ball_of_motion(const system_motion *motion) {
    return &((const ball_as_motion *)motion)->ball;
}

static size_t bytes(const system_model *model) {
    (void)model;
    return sizeof(ball_as_motion);
}

static void open_motion(system_motion *base) {
    ((ball_as_motion *)base)->ball = *ball_of_model(base->model);
    base->ends_in_event = true;
}

static pnd_status follow(system_motion *base, pnd_status status) {
    const ball_motion *ball = ball_of_motion(base);
    base->begin = ball->begin;
    base->end = ball->end;
    base->jumped = ball->hit;
    return status;
}

static pnd_status place(system_motion *base, double t, const double *state, pnd_error *error) {
    return follow(base, ball_motion_place(&((ball_as_motion *)base)->ball, t, state, error));
}

static pnd_status step(system_motion *base, double u, double limit, pnd_error *error) {
    (void)u, (void)limit;
    return follow(base, ball_motion_next(&((ball_as_motion *)base)->ball, error));
}

static const double *read_at(system_motion *base, double t) {
    ball_as_motion *self = (ball_as_motion *)base;
    ball_motion_state(&self->ball, t, self->state);
    return self->state;
}

/* But for a swing, the acceleration is constant. */
static int polynomial(const system_motion *base, int variable, double *terms) {
    const ball_motion *ball = ball_of_motion(base);
    if (is_swinging(ball->mode))
        return -1;
    double state[BALL_STATE_SIZE], acceleration = variable % 2 ? ball->path.a.y : ball->path.a.x;
    ball_motion_state(ball, ball->begin, state);
    terms[0] = state[variable];
    terms[1] = variable < VX ? state[variable + VX] : acceleration;
    terms[2] = acceleration / 2;
    return variable < VX ? 2 : 1;
}

/* A ball takes no law, so its tangents have nothing after the state. */
static pnd_status carry(system_motion *base, double from, double to, tangent_set *tangents, pnd_error *error) {
    (void)error;
    const ball_motion *ball = ball_of_motion(base);
    ball_tangents_carry(ball, from, to, tangents->vectors, tangents->count);
    tangents->constrained |= ball->mode != BALL_FLIGHT;
    return PND_OK;
}

static pnd_status cross(system_motion *base, tangent_set *tangents, pnd_error *error) {
    const ball_motion *ball = ball_of_motion(base);
    ball_tangents_cross_joint(ball, tangents->vectors, tangents->count);
    tangents->constrained |= ball->mode != BALL_FLIGHT || ball->mode_before != BALL_FLIGHT || ball->restitution == 0;
    for (int i = 0; i < tangents->count * BALL_STATE_SIZE; i++)
        if (!isfinite(tangents->vectors[i]))
            return FAIL(error, PND_BLEW_UP, "the ball grazes a wall at t = %.6g s, where it has no exponents",
                        ball->begin);
    return PND_OK;
}

static void release(void *constants) {
    ball_motion_free(constants);
    free(constants);
}

static pnd_status compile(const pnd_scene *scene, const model_options *options, system_model *model, pnd_error *error) {
    (void)options;
    ball_motion *ball = model->constants = calloc(1, sizeof *ball);
    if (!ball)
        return FAIL_NO_MEMORY(error);
    TRY(ball_motion_prepare(ball, scene, error));
    model->point_count = 1;
    model->units.length = room_size(ball->room);
    model->units.time = sqrt(model->units.length / (ball->gravity > 0 ? ball->gravity : 1));
    model->conservative = ball->restitution == 1;
    TRY(model_reserve(model, BALL_STATE_SIZE, 0, ENERGY + 1, error));
    static const column_info columns[] = {
        {"x", "m", X}, {"y", "m", Y}, {"vx", "m/s", X}, {"vy", "m/s", Y}, {"energy", "J", -1}};
    memcpy(model->columns, columns, sizeof columns);
    model_add_coordinate(model, (state_variable){X, VX, .start = {KEY_BALL_X, KEY_ALL}}, X, VX,
                         (key_ref){KEY_BALL_VX, KEY_ALL});
    model_add_coordinate(model, (state_variable){Y, VY, .start = {KEY_BALL_Y, KEY_ALL}}, Y, VY,
                         (key_ref){KEY_BALL_VY, KEY_ALL});
    return PND_OK;
}

static energy_parts energy(const system_model *model, double t, const double *state) {
    (void)t;
    return (energy_parts){(state[VX] * state[VX] + state[VY] * state[VY]) / 2,
                          ball_potential(ball_of_model(model), state), 0};
}

static void row(const system_model *model, double t, const double *state, double *columns) {
    (void)t;
    memcpy(columns, state, BALL_STATE_SIZE * sizeof *state);
    columns[ENERGY] = ball_energy(ball_of_model(model), state);
}

static void points(const system_model *model, double t, const double *state, double *xy) {
    (void)model, (void)t;
    xy[0] = state[X];
    xy[1] = state[Y];
}

static int outline(const system_model *model, int index, double *xy, double *perimeter) {
    const ball_room *room = ball_of_model(model)->room;
    *perimeter = room_perimeter(room);
    return index < room_outlines(room)->count ? room_trace(room, index, xy) : 0;
}

static void read_impact(const system_motion *jumped, double *values) {
    values[0] = ball_impact_along(ball_of_motion(jumped));
    values[1] = ball_of_motion(jumped)->impact.tangential;
}

static void suggest_map(const pnd_scene *scene, bool about_goal, map_suggestion *suggestion) {
    (void)about_goal;
    planar low, high;
    scene_room_bounds(scene, &low, &high);
    *suggestion = (map_suggestion){
        {{KEY_BALL_X, KEY_ALL}, {KEY_BALL_Y, KEY_ALL}}, {low.x, low.y}, {high.x, high.y}, 20, .cost = 1};
}

/* The radius changes too. That stands for the rounding of the walls, which all twins would otherwise share, and keeps a
 * twin from falling into step with the run. They lie to both sides of it, and further off than the truth, so that one
 * of them passes a corner on the other side before the truth does. */
static pnd_status perturb(const system_motion *motion, double side, random_stream *random, double *state,
                          pnd_scene *scene, pnd_error *error) {
    const ball_motion *ball = ball_of_motion(motion);
    planar low, high;
    room_bounds(ball->room, &low, &high);
    double extent = fmax(fmax(-low.x, high.x), fmax(-low.y, high.y));
    double blur = fmax(fmax(DBL_EPSILON * extent, ball->room->stray), fabs(ball->body - ball->radius));
    double speed = planar_length((planar){state[VX], state[VY]});
    for (int i = 0; i < BALL_STATE_SIZE; i++)
        state[i] += side * random_between(random, -1, 1) * (i < VX ? blur : 4 * DBL_EPSILON * speed);
    double radius = ball->body + side * random_between(random, 0.5, 1) * blur;
    return scene_set_number(scene, (key_ref){KEY_BALL_RADIUS, KEY_ALL}, fmax(radius, 0), error);
}

static pnd_status draw_state(const system_model *model, double total, random_stream *random, double *state,
                             pnd_error *error) {
    const ball_motion *ball = ball_of_model(model);
    planar low, high;
    room_bounds(ball->room, &low, &high);
    if (ball->gravity > 0)
        high.y = fmin(high.y, total / ball->gravity);
    for (int i = 0; i < MOST_THROWS && high.y > low.y; i++) {
        state[X] = random_between(random, low.x, high.x);
        state[Y] = random_between(random, low.y, high.y);
        double kinetic = total - ball_potential(ball, state);
        if (kinetic > 0 && room_clearance(ball->room, (planar){state[X], state[Y]}) > ball->radius) {
            own_sincos(random_between(random, -PI, PI), &state[VY], &state[VX]);
            state[VX] *= sqrt(2 * kinetic);
            state[VY] *= sqrt(2 * kinetic);
            return PND_OK;
        }
    }
    return FAIL(error, PND_BAD_ARGUMENT, "`energy` %g J is too little for the ball to move in this room", total);
}

static const motion_ops motion = {bytes,   open_motion, place, step,  NULL,
                                  read_at, polynomial,  carry, cross, .reference = ball_reference_create};

static const column_info impact_columns[] = {{"along", "m", -1}, {"tangential", "m/s", -1}};
static const impact_ops impacts = {impact_columns, COUNT_OF(impact_columns), read_impact};

const system_info ball_system = {.schema = &ball_schema,
                                 .compile = compile,
                                 .release = release,
                                 .row = row,
                                 .energy = energy,
                                 .points = points,
                                 .outline = outline,
                                 .motion = &motion,
                                 .impacts = &impacts,
                                 .suggest_map = suggest_map,
                                 .perturb = perturb,
                                 .draw_state = draw_state,
                                 .stall_time = BALL_EVENT_SPAN,
                                 .stall_segments = BALL_MAX_EVENTS + 1};
