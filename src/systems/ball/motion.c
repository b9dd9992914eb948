#include "systems/ball/motion.h"

#include "scene/scene.h"
#include "systems/ball/keys.h"
#include "systems/ball/segment.h"

pnd_status ball_motion_prepare(ball_motion *motion, const pnd_scene *scene, pnd_error *error) {
    *motion = (ball_motion){.gravity = scene_number(scene, KEY_WORLD_GRAVITY),
                            .radius = scene_number(scene, KEY_BALL_RADIUS),
                            .restitution = scene_number(scene, KEY_BALL_RESTITUTION)};
    return room_of_scene(scene, &motion->room, error);
}

void ball_motion_free(ball_motion *motion) {
    room_release(motion->room);
    motion->room = NULL;
}

static pnd_status count_event(ball_motion *motion, pnd_error *error) {
    if (isinf(motion->duration))
        return FAIL(error, PND_BLEW_UP, "after t = %g s the ball finds no wall ahead", motion->begin);
    if (motion->end - motion->events_since >= BALL_EVENT_SPAN) {
        motion->events_since = motion->end;
        motion->events = 0;
    }
    if (motion->events == BALL_MAX_EVENTS)
        return FAIL(error, PND_STALLED,
                    "the run stalled at t = %g s: the ball meets the walls over %d times within %g s; slow it or give "
                    "it more room",
                    motion->end, BALL_MAX_EVENTS, BALL_EVENT_SPAN);
    motion->events++;
    return PND_OK;
}

/* The clock keeps what rounding drops, or the times of a long run would drift by a rounding at every bounce. */
static void advance_clock(ball_motion *motion) {
    double step = motion->begin_rest + motion->duration;
    motion->begin_rest = motion->end > motion->begin
                             ? sum_error(motion->begin, step) + sum_error(motion->begin_rest, motion->duration)
                             : step;
    motion->begin = motion->end;
}

/* Puts the ball exactly on what it has reached, and lifts it out of anything that rounding has left it in. */
static void make_contact(ball_motion *motion, contact_set *contacts) {
    const ball_room *room = motion->room;
    ball_feature reached = motion->target.wall >= 0 ? motion->target : motion->support;
    planar centre = motion->before.p;
    if (reached.wall >= 0)
        centre = contact_close_gap(room, reached, centre, motion->body);
    contacts_gather(contacts, room, centre, motion->body, room->slack);
    for (int i = 0; i < contacts->count; i++)
        if (contacts->at[i].gap < -room->slack / 2)
            centre = contact_close_gap(room, contacts->at[i].feature, centre, motion->body);
    if (!planar_equal(centre, contacts->centre))
        contacts_gather(contacts, room, centre, motion->body, room->slack);
    motion->path.p = centre;
}

pnd_status ball_motion_next(ball_motion *motion, pnd_error *error) {
    if (motion->mode == BALL_REST)
        return PND_OK;
    TRY(count_event(motion, error));
    motion->before = segment_after(motion, motion->duration);
    motion->mode_before = motion->mode;
    planar from = motion->path.v, to = motion->before.v;
    double travel = motion->duration * (fabs(from.x) + fabs(from.y) + fabs(to.x) + fabs(to.y));
    motion->turns = travel > 16 * motion->room->slack ? 0 : motion->turns + (motion->turns < BALL_MAX_EVENTS);
    advance_clock(motion);
    contact_set contacts;
    make_contact(motion, &contacts);
    motion->path.v = motion->before.v;
    segment_collide(motion, &contacts);
    segment_plan(motion, &contacts);
    return PND_OK;
}

void ball_motion_state(const ball_motion *motion, double t, double state[BALL_STATE_SIZE]) {
    double time = segment_time(motion, t);
    ball_path path = segment_after(motion, time);
    if (time == 0 || motion->mode != BALL_FLIGHT)
        path.p = planar_moved(path.p, 1, motion->lean);
    state[0] = path.p.x + motion->room->origin.x;
    state[1] = path.p.y + motion->room->origin.y;
    state[2] = path.v.x + 0.0; /* never -0 */
    state[3] = path.v.y + 0.0;
}

double ball_impact_along(const ball_motion *motion) {
    const ball_impact *impact = &motion->impact;
    bool on_arc = is_on_arc(motion->room, (ball_feature){impact->wall, impact->at_vertex}, motion->body);
    return motion->room->walls[impact->wall].distance +
           (on_arc ? arc_distance(motion->room, impact->wall, motion->path.p) : impact->ahead);
}
