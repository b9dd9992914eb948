/* Setting a ball down. One that is within the room's `touch` of a wall is moved to touch it exactly. */
#include "systems/ball/segment.h"

/* Where the body stands for a point ball that lies on a wall, or just beyond it. */
static planar step_inside(const ball_room *room, nearest_wall nearest, double body) {
    const room_wall *wall = &room->walls[nearest.wall];
    bool near_start = nearest.along < wall->length / 2;
    int vertex = near_start ? nearest.wall : wall_after(room, nearest.wall);
    const room_wall *after = &room->walls[vertex];
    planar before = wall_onward(room, after->previous), direction;
    planar foot = wall_point(room, nearest.wall, nearest.along, &direction);
    planar sum = planar_left(planar_moved(before, 1, after->along));
    /* The height above both walls that each metre along the corner's bisector gains. */
    double gain = fmax(planar_length(sum) / 2, DBL_EPSILON), inset = after->reflex ? body : body / gain;
    if ((near_start ? nearest.along : wall->length - nearest.along) > room->touch + inset)
        return planar_moved(foot, body, planar_left(direction));
    planar bisector = gain > 0.5 ? sum : planar_times(planar_minus(after->along, before), after->reflex ? -1 : 1);
    return planar_moved(after->start, inset, planar_unit(bisector));
}

static const contact *deepest_contact(const contact_set *set) {
    const contact *deepest = set->at;
    for (int i = 1; i < set->count; i++)
        if (set->at[i].gap < deepest->gap)
            deepest = &set->at[i];
    return deepest;
}

static const contact *most_unlike(const contact_set *set, const contact *first) {
    const contact *other = first;
    for (int i = 0; i < set->count; i++)
        if (planar_dot(set->at[i].normal, first->normal) < planar_dot(other->normal, first->normal))
            other = &set->at[i];
    return other;
}

/* Closes the gaps to two contacts at once. In a slot no move can, so the body is given the slot's width. */
static void close_gaps(ball_motion *motion, const contact_set *set) {
    const ball_room *room = motion->room;
    const contact *first = deepest_contact(set), *second = most_unlike(set, first);
    if (fabs(first->gap) <= room->slack / 2 && fabs(second->gap) <= room->slack / 2)
        return;
    planar centre = contact_close_gap(room, first->feature, set->centre, motion->body);
    double left = contact_with(room, second->feature, centre, motion->body).gap;
    double gain = planar_cross(first->normal, second->normal);
    if (fabs(gain) > 0.01) {
        centre = planar_moved(centre, -left / gain, planar_left(first->normal));
    } else if (planar_dot(first->normal, second->normal) < 0) {
        centre = planar_moved(centre, left / 2, first->normal);
        motion->body += left / 2;
    }
    motion->path.p = centre;
}

static pnd_status fit_body(ball_motion *motion, pnd_error *error) {
    const ball_room *room = motion->room;
    nearest_wall nearest = room_nearest(room, motion->path.p, motion->body + 2 * room->touch);
    if (nearest.clearance > motion->body + room->touch)
        return PND_OK;
    if (nearest.clearance < motion->body / 2)
        motion->path.p = step_inside(room, nearest, motion->body);
    contact_set contacts;
    contacts_gather(&contacts, room, motion->path.p, motion->body, room->touch);
    if (contacts.count > 0)
        close_gaps(motion, &contacts);
    double clearance = room_nearest(room, motion->path.p, INFINITY).clearance;
    if (clearance < motion->body - room->slack)
        motion->body = clearance;
    if (motion->body < least_body(room) - room->slack)
        return FAIL(error, PND_BAD_SCENE, "there is no space inside the room here, beside %s",
                    wall_name(room, nearest.wall, (char[EDGE_NAME_SIZE]){0}));
    return PND_OK;
}

pnd_status ball_motion_place(ball_motion *motion, double t, const double state[BALL_STATE_SIZE], pnd_error *error) {
    planar centre = {state[0], state[1]}, velocity = {state[2], state[3]};
    if (!isfinite(t) || !(planar_length(velocity) <= BALL_MAX_SPEED))
        return FAIL(error, PND_BAD_VALUE, "the ball's speed must be at most %g m/s, at a finite time", BALL_MAX_SPEED);
    TRY(room_check_disc(motion->room, centre, motion->radius, error));
    ball_motion placed = {.room = motion->room,
                          .gravity = motion->gravity,
                          .radius = motion->radius,
                          .restitution = motion->restitution,
                          .begin = t,
                          .body = fmax(motion->radius, least_body(motion->room)),
                          .path = {.p = planar_minus(centre, motion->room->origin), .v = velocity},
                          .events_since = t};
    TRY(fit_body(&placed, error));
    contact_set contacts;
    contacts_gather(&contacts, placed.room, placed.path.p, placed.body, placed.room->slack);
    segment_plan(&placed, &contacts);
    placed.before = placed.path;
    placed.mode_before = placed.mode;
    *motion = placed;
    return PND_OK;
}
