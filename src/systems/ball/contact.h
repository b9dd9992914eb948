/* What a ball touches at one instant, and where that lets it go. Positions are in the room's own coordinates. */
#pragma once

#include "systems/ball/arc.h"
#include "systems/ball/motion.h"

#define MAX_CONTACTS 16
#define SLOT_TAPER 1e-4 /* rad: walls that face each other this nearly make a slot */
#define NO_FEATURE ((ball_feature){.wall = -1})

typedef struct {
    ball_feature feature;
    planar normal;    /* toward the ball */
    double gap;       /* m, negative for an overlap */
    double along;     /* m past the normal at the wall's start */
    double blur;      /* rad: a bound on the rounding of the normal */
    double curvature; /* 1/m, of the way that the centre takes along it; positive in a hollow */
} contact;

typedef struct {
    const ball_room *room;
    double body;
    planar centre;
    int count;
    contact at[MAX_CONTACTS + 1];
} contact_set;

/* How a disc of radius `body` stands to one feature, touching or not. */
contact contact_with(const ball_room *room, ball_feature feature, planar centre, double body);

/* Moves a centre along the normal until a disc of that radius just touches the feature. */
planar contact_close_gap(const ball_room *room, ball_feature feature, planar centre, double body);

/* Finds all that lies within `margin` of the disc. Of very many contacts it keeps a spread, with the outermost. */
void contacts_gather(contact_set *set, const ball_room *room, planar centre, double body, double margin);

/* Whether a ball that sets off along `heading` at once passes from this feature to the next. */
bool contact_is_passed(const contact_set *set, const contact *touch, planar heading);

/* The contact that a motion along `heading` runs into fastest, or NULL. */
const contact *contacts_blocking(const contact_set *set, planar heading);

/* The nearest vector to `wanted` that runs into nothing. `wedged` tells whether it took two contacts to stop it. */
planar contacts_allow(const contact_set *set, planar wanted, bool *wedged);

static inline bool normals_face(planar a, planar b) {
    return planar_dot(a, b) < 0 && fabs(planar_cross(a, b)) <= SLOT_TAPER;
}

/* Another contact that all but directly faces this one, as in a slot that the ball just fills; or NULL. */
const contact *contact_facing(const contact_set *set, const contact *touch);

/* Walls overlap at their ends by the slack, so that nothing slips between two. */
static inline bool wall_covers(const room_wall *wall, double along, double slack) {
    return along >= -wall_lead(wall, slack) && along <= wall->length + slack;
}

/* Whether a centre lies abreast of a wall of either kind. */
static inline bool wall_holds(const ball_room *room, int index, planar centre, double body) {
    const room_wall *wall = &room->walls[index];
    return is_round_for(room, index, body)
               ? arc_covers(room, index, centre)
               : wall_covers(wall, planar_dot(wall->along, planar_minus(centre, wall->start)), room->slack);
}

static inline bool is_on_arc(const ball_room *room, ball_feature feature, double body) {
    return !feature.is_vertex && is_round_for(room, feature.wall, body);
}
