/* A ball in a room, as a system. */
#include "sim/system.h"

#include "systems/ball/keys.h"
#include "systems/ball/motion.h"

#include <stdlib.h>
#include <string.h>

static const column COLUMNS[] = {{"x", "m"}, {"y", "m"}, {"vx", "m/s"}, {"vy", "m/s"}, {"energy", "J"}};

typedef struct {
    body base;
    ball_motion motion;
    const pnd_scene *scene; /* the sim's, to tell whether a later scene has the same room */
} ball_body;

static const ball_motion *motion_of(const body *base) {
    return &((const ball_body *)base)->motion;
}

ball_motion *ball_body_motion(body *self) {
    return &((ball_body *)self)->motion;
}

static pnd_status follow(body *base, pnd_status status) {
    base->begin = motion_of(base)->begin;
    base->end = motion_of(base)->end;
    return status;
}

/* With no `old`, the ball also takes the scene's start. */
static pnd_status succeed(const body *old, const pnd_scene *scene, body **made, pnd_error *error) {
    ball_body *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL_NO_MEMORY(error);
    bool same_room = old && scene_same_value(((const ball_body *)old)->scene, scene, KEY_ROOM_VERTICES);
    ball_room *room = same_room ? motion_of(old)->room : NULL;
    pnd_status status = (old ? ball_motion_prepare : ball_motion_init)(&self->motion, scene, room, error);
    if (status != PND_OK) {
        free(self);
        return status;
    }
    self->base = (body){.state_size = BALL_STATE_SIZE, .column_count = COUNT_OF(COLUMNS)};
    self->scene = scene;
    *made = &self->base;
    return follow(*made, PND_OK);
}

static pnd_status create(const pnd_scene *scene, body **made, pnd_error *error) {
    return succeed(NULL, scene, made, error);
}

static void destroy(body *base) {
    ball_motion_free(ball_body_motion(base));
    free(base);
}

static pnd_status place(body *base, double t, const double *state, pnd_error *error) {
    return follow(base, ball_motion_place(ball_body_motion(base), t, state, error));
}

static pnd_status next(body *base, double u, double limit, pnd_error *error) {
    (void)u, (void)limit;
    return follow(base, ball_motion_next(ball_body_motion(base), error));
}

static void name_columns(const body *base, column *columns) {
    (void)base;
    memcpy(columns, COLUMNS, sizeof COLUMNS);
}

static bool conserves_energy(const body *base) {
    return motion_of(base)->restitution == 1;
}

static void read_state(const body *base, double t, double *state) {
    ball_motion_state(motion_of(base), t, state);
}

static void read_row(body *base, double t, double *row) {
    read_state(base, t, row);
    row[BALL_STATE_SIZE] = ball_energy(motion_of(base), row);
}

static double potential(const body *base, double t) {
    double state[BALL_STATE_SIZE];
    read_state(base, t, state);
    return ball_potential(motion_of(base), state);
}

const system_kind ball_system = {create,       destroy,          succeed,    place,    next,
                                 name_columns, conserves_energy, read_state, read_row, potential};
