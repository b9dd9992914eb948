/* One ball in a room. Its motion is a chain of segments, each known in closed form or as a series, joined at events.
 * Reading a segment changes nothing, so the trajectory does not depend on how it is sampled:
 *
 *     while (motion.end < t)
 *         TRY(ball_motion_next(&motion, error));
 *     ball_motion_state(&motion, t, state);
 */
#pragma once

#include "systems/ball/room.h"

#define BALL_STATE_SIZE 4       /* x, y, vx, vy */
#define BALL_MAX_EVENTS 1000000 /* in BALL_EVENT_SPAN */
#define BALL_EVENT_SPAN 0.1     /* s */
#define BALL_MAX_SPEED 1e15     /* m/s */

typedef enum {
    BALL_FLIGHT,
    BALL_SLIDE, /* along a straight wall */
    BALL_PIVOT, /* round a vertex */
    BALL_SWING, /* along an arc */
    BALL_REST   /* for ever: the segment's end is infinite */
} ball_mode;

typedef struct {
    double t;
    planar point;      /* where the ball touches the room */
    planar normal;     /* unit, from that point toward the ball's centre */
    int wall;          /* as room_vertex counts */
    bool at_vertex;    /* it met the vertex at which `wall` starts */
    double ahead;      /* m along the wall, if it is straight */
    double tangential; /* m/s, positive anticlockwise round the room; an impact leaves it unchanged */
    double approach;   /* m/s toward the wall, just before */
    double curvature;  /* 1/m, of the way that the centre would take along the wall; positive in a hollow */
} ball_impact;

/* A wall, or the vertex at which it starts. */
typedef struct {
    int wall; /* -1 for nothing */
    bool is_vertex;
} ball_feature;

/* Position, velocity and acceleration at one instant, in the room's own coordinates. */
typedef struct {
    planar p, v, a;
} ball_path;

typedef struct ball_motion {
    ball_room *room;
    double gravity, radius, restitution;

    /* The present segment. Walls met at one instant are joined by segments of no length. */
    ball_mode mode;
    double begin, end;  /* s */
    bool hit;           /* whether it began with an impact */
    ball_impact impact; /* that impact */

    /* The rest belongs to this folder. */
    double body;          /* m: the radius that contacts use, never quite zero */
    double begin_rest;    /* s: what rounding left out of `begin` */
    double duration;      /* s */
    ball_path path;       /* at `begin` */
    planar lean;          /* m: from the body's centre at `begin` to the ball's, which may lie nearer the wall */
    ball_feature support; /* what it slides on or swings round */
    ball_feature target;  /* what it meets at `end` */
    ball_path before;     /* at the end of the segment before */
    ball_mode mode_before;
    ball_feature last_met; /* the latest contact that turned it */
    planar last_normal;    /* of that contact */
    int turns;             /* events since it last moved */
    int events;            /* since `events_since` */
    double events_since;   /* s */
} ball_motion;

/* Takes the scene's values and a share of its room: call ball_motion_place next. After a failure there is nothing to
 * free, though freeing is harmless, as it is on {0}. A copy of the struct is a ball too, while the room lasts. */
pnd_status ball_motion_prepare(ball_motion *motion, const pnd_scene *scene, pnd_error *error);

void ball_motion_free(ball_motion *motion);

/* Begins anew at time t. A ball that is not wholly inside is refused, and nothing changes. One that touches a wall
 * and moves into it gets a segment of no length, so that ball_motion_next reports the impact. */
pnd_status ball_motion_place(ball_motion *motion, double t, const double state[BALL_STATE_SIZE], pnd_error *error);

/* Moves on to the segment that begins at `end`, in bounded time, and sets `hit` and `impact`. At rest it does nothing.
 * Gives PND_STALLED, and keeps the present segment, after BALL_MAX_EVENTS within BALL_EVENT_SPAN. */
pnd_status ball_motion_next(ball_motion *motion, pnd_error *error);

/* The state at a time from `begin` to `end`. At `begin` it has the velocity after the impact. */
void ball_motion_state(const ball_motion *motion, double t, double state[BALL_STATE_SIZE]);

/* How far (m) round the walls, in their order, the impact lies that began the present segment. */
double ball_impact_along(const ball_motion *motion);

/* J, for the mass of 1 kg. */
static inline double ball_potential(const ball_motion *motion, const double state[BALL_STATE_SIZE]) {
    return motion->gravity * state[1];
}

static inline double ball_energy(const ball_motion *motion, const double state[BALL_STATE_SIZE]) {
    return (state[2] * state[2] + state[3] * state[3]) / 2 + ball_potential(motion, state);
}

/* Tangent vectors: `count` small changes of the state, BALL_STATE_SIZE numbers each, updated in place. Carry them to
 * `end`, call ball_motion_next, then take them across the joint. Sliding and swinging flatten them onto the wall, and
 * rest against a wall makes them zero. */
void ball_tangents_carry(const ball_motion *motion, double from, double to, double *tangents, int count);
void ball_tangents_cross_joint(const ball_motion *motion, double *tangents, int count);
