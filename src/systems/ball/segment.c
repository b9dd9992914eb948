#include "systems/ball/segment.h"

#include "numeric/elementary.h"
#include "systems/ball/flight.h"
#include "systems/ball/swing.h"

#define GLANCING_ANGLE 1e-10 /* rad: at less, as over the seam of two slanting walls, a contact is no impact */
#define CREEP_ANGLE 1e-4     /* rad: hops along a hollow that are flatter than this, */
#define CREEP_HEIGHT 1e-9    /* and lower than this share of the room's size, become a slide */
#define LEAST_SPEED 1e-100   /* m/s: below it, squares would underflow */

static planar gravity_of(const ball_motion *motion) {
    return (planar){0, -motion->gravity};
}

/* The push (N) that would keep the ball on the contact. */
static double push_at(const ball_motion *motion, const contact *touch) {
    double speed = planar_cross(touch->normal, motion->path.v);
    return motion->gravity * touch->normal.y -
           (touch->feature.is_vertex ? speed * speed / motion->body : -touch->curvature * speed * speed);
}

/* Whether a speed would carry the ball no farther than rounding against this force. */
static bool is_spent(const ball_motion *motion, double speed, double force) {
    return speed * speed <= 8 * force * motion->room->slack;
}

static void record_impact(ball_motion *motion, const contact *touch, double tangential, double approach) {
    const ball_room *room = motion->room;
    const room_wall *wall = &room->walls[touch->feature.wall];
    bool on_arc = is_on_arc(room, touch->feature, motion->body);
    double along = wall_clamp(wall, touch->along);
    planar point = on_arc ? planar_moved(motion->path.p, -motion->body, touch->normal)
                          : planar_moved(wall->start, along, wall->along);
    motion->impact = (ball_impact){.t = motion->begin,
                                   .point = planar_moved(point, 1, room->origin),
                                   .normal = touch->normal,
                                   .wall = touch->feature.wall,
                                   .ahead = along,
                                   .at_vertex = touch->feature.is_vertex,
                                   .tangential = tangential,
                                   .approach = approach,
                                   .curvature = touch->curvature};
}

/* A ball turns out of a wedge of angle a in about π/a impacts. A lossy one that needs far more never will,
 * and nor will one whose rebounds have shrunk to rounding. */
static bool has_collapsed(const ball_motion *motion, planar normal) {
    double opening = planar_dot(normal, motion->last_normal) < 0 ? fabs(planar_cross(normal, motion->last_normal)) : 1;
    return (motion->turns - 32) * fmax(opening, (1 - motion->restitution) / 2) > 16;
}

/* Ends, at its limit, an endless series of ever smaller impacts in a corner. */
static void settle_in_corner(ball_motion *motion, const contact_set *contacts, const contact *touch, bool lossy) {
    bool wedged;
    if (lossy && has_collapsed(motion, touch->normal))
        motion->path.v = contacts_allow(contacts, motion->path.v, &wedged);
    if (is_spent(motion, planar_length(motion->path.v), motion->gravity)) {
        contacts_allow(contacts, gravity_of(motion), &wedged);
        if (wedged)
            motion->path.v = (planar){0, 0};
    }
}

/* Between facing contacts the ball would turn countless times in an instant, so this goes straight to the outcome. In
 * an even slot it runs on. In a tapering one it jams, or comes straight back out if it is elastic. */
static planar leave_slot(const ball_motion *motion, const contact_set *contacts, const contact *touch,
                         const contact *facing) {
    double taper = planar_dot(facing->normal, planar_right(touch->normal));
    bool wedged;
    if (motion->restitution < 1 || fabs(taper) <= touch->blur + facing->blur)
        return contacts_allow(contacts, motion->path.v, &wedged);
    /* It leaves down the middle, unless gravity holds it to one side. */
    double side = motion->gravity * (touch->normal.y - facing->normal.y);
    planar across = fabs(side) <= motion->gravity * fabs(taper)
                        ? planar_unit(planar_minus(touch->normal, facing->normal))
                    : side > 0 ? touch->normal
                               : planar_times(facing->normal, -1);
    return planar_times(planar_right(across), copysign(planar_length(motion->path.v), taper));
}

/* A ball that rattles down a slot of taper a takes π/a impacts to turn. Unfolded by its reflections, the path is a line
 * that passes the slot's throat, where the ball would just fit, at an angle φ. So running along the wall to the throat
 * and back is too long by only 1 - cos φ of the way. That is done for a small φ, or where the run would else stall. */
static bool runs_to_throat(const ball_motion *motion, const contact *touch, double tangential, double approach) {
    if (!normals_face(touch->normal, motion->last_normal))
        return false;
    bool stalling = motion->events > BALL_MAX_EVENTS - BALL_MAX_EVENTS / 10;
    bool long_turn = fabs(planar_cross(touch->normal, motion->last_normal)) * BALL_MAX_EVENTS < PI;
    if (!stalling && approach > (long_turn ? 0.1 : 0.01) * fabs(tangential))
        return false;
    const ball_room *room = motion->room;
    contact other = contact_with(room, motion->last_met, motion->path.p, motion->body);
    planar tangent = planar_right(touch->normal);
    double taper = planar_dot(other.normal, tangent);
    if (fabs(taper) <= touch->blur + other.blur || other.gap > fabs(taper) * 2 * room_size(room))
        return false;
    double ahead = -other.gap / taper;
    bool arrives = ahead * tangential > 0 && tangential * tangential > 2 * motion->gravity * ahead * tangent.y;
    if (!arrives && !stalling)
        return false;
    contact_set throat; /* the walls may end or bend before it */
    contacts_gather(&throat, room, planar_moved(motion->path.p, ahead, tangent), motion->body,
                    other.gap / 2 + 4 * room->slack);
    for (int i = 0; i < throat.count; i++)
        if (throat.at[i].gap < -other.gap - 4 * room->slack)
            return false;
    return contact_facing(&throat, touch) && contact_facing(&throat, &other);
}

/* A hollow turns toward a ball that runs along it, so even an elastic one would hop without limit as its angle fell. */
static bool creeps(const ball_motion *motion, const contact *touch, double tangential, double rebound, double push) {
    return touch->curvature > 0 && rebound <= CREEP_ANGLE * fabs(tangential) &&
           rebound * rebound <= 2 * push * CREEP_HEIGHT * room_size(motion->room);
}

/* An arc lies far closer to the curve that it follows than its normal does to the curve's. So an impact takes the true
 * normal and curvature, unless it is so slight that the ball might then fail to leave the arc. */
static const contact *on_true_curve(const ball_motion *motion, const contact *touch, contact *truer) {
    curve_foot foot;
    if (!is_on_arc(motion->room, touch->feature, motion->body) ||
        !arc_true_foot(motion->room, touch->feature.wall, motion->path.p, &foot))
        return touch;
    double rebound = -motion->restitution * planar_dot(touch->normal, motion->path.v);
    if (rebound <= 4 * fabs(planar_cross(foot.normal, touch->normal)) * planar_length(motion->path.v) ||
        foot.curvature * motion->body > 0.99)
        return touch;
    *truer = *touch;
    truer->normal = foot.normal;
    truer->curvature = track_curvature(foot.curvature, motion->body);
    return truer;
}

void segment_collide(ball_motion *motion, const contact_set *contacts) {
    const contact *touch = contacts_blocking(contacts, motion->path.v);
    motion->hit = false;
    if (!touch)
        return;
    const contact *facing = contact_facing(contacts, touch);
    contact truer;
    if (motion->room->stray > 0 && !facing)
        touch = on_true_curve(motion, touch, &truer);
    planar tangent = planar_right(touch->normal);
    double tangential = planar_dot(tangent, motion->path.v), approach = -planar_dot(touch->normal, motion->path.v);
    double push = push_at(motion, touch), rebound = motion->restitution * approach;
    motion->hit = facing || (approach > GLANCING_ANGLE * fabs(tangential) && !is_spent(motion, approach, push));
    if (motion->hit)
        record_impact(motion, touch, tangential, approach);
    if (!motion->hit || is_spent(motion, rebound, push))
        rebound = 0;
    if (!facing && (creeps(motion, touch, tangential, motion->restitution * approach, push) ||
                    runs_to_throat(motion, touch, tangential, approach))) {
        if (motion->restitution == 1)
            tangential = copysign(planar_length(motion->path.v), tangential);
        rebound = 0;
    }
    motion->path.v = facing ? leave_slot(motion, contacts, touch, facing)
                            : planar_moved(planar_times(tangent, tangential), rebound, touch->normal);
    if (contacts->count > 1)
        settle_in_corner(motion, contacts, touch, rebound < approach);
    motion->last_met = touch->feature;
    motion->last_normal = touch->normal;
}

/* The contact that bears the ball as it sets off along `heading`, or NULL if it is in the air. */
static const contact *find_support(const ball_motion *motion, const contact_set *contacts, planar heading) {
    const contact *support = NULL;
    double most = 0;
    for (int i = 0; i < contacts->count; i++) {
        const contact *touch = &contacts->at[i];
        if (planar_dot(touch->normal, heading) > touch->blur * planar_length(heading))
            continue;
        double push = push_at(motion, touch);
        if (push > most && push > touch->blur * motion->gravity && !contact_is_passed(contacts, touch, heading)) {
            most = push;
            support = touch;
        }
    }
    return support;
}

static void plan_slide(ball_motion *motion, const contact *support) {
    const room_wall *wall = &motion->room->walls[support->feature.wall];
    double speed = planar_dot(wall->along, motion->path.v), pull = planar_dot(wall->along, gravity_of(motion));
    motion->mode = BALL_SLIDE;
    motion->path.v = planar_times(wall->along, speed);
    motion->path.a = planar_times(wall->along, pull);
    motion->duration = fmin(fall_time(fmax(support->along, 0), speed, pull),
                            fall_time(fmax(wall->length - support->along, 0), -speed, -pull));
    flight_find_contact(motion);
}

static void plan_motion(ball_motion *motion, const contact_set *contacts) {
    bool wedged;
    planar heading = motion->path.v;
    if (planar_is_zero(heading))
        heading = contacts_allow(contacts, gravity_of(motion), &wedged);
    if (planar_dot(heading, heading) == 0) {
        motion->mode = BALL_REST;
        motion->path.a = (planar){0, 0};
        return;
    }
    const contact *support = find_support(motion, contacts, heading);
    if (!support) {
        flight_find_contact(motion);
        return;
    }
    motion->support = support->feature;
    if (support->feature.is_vertex || is_round_for(motion->room, support->feature.wall, motion->body)) {
        motion->mode = support->feature.is_vertex ? BALL_PIVOT : BALL_SWING;
        motion->path.a = swing_after(motion, 0).a;
        swing_find_end(motion);
    } else {
        plan_slide(motion, support);
    }
}

/* Shows a point ball exactly on the walls that its body touches. */
static planar find_lean(const ball_motion *motion, const contact_set *contacts) {
    planar centre = motion->path.p;
    for (int i = 0; i < contacts->count && motion->radius < least_body(motion->room); i++) {
        ball_feature feature = contacts->at[i].feature;
        if (feature.is_vertex || (contacts->count == 1 && contacts->at[i].curvature != 0))
            return planar_times(contacts->at[i].normal, motion->radius - motion->body);
        if ((motion->mode != BALL_SLIDE && motion->mode != BALL_SWING) || feature.wall == motion->support.wall)
            centre = contact_close_gap(motion->room, feature, centre, motion->radius);
    }
    return planar_minus(centre, motion->path.p);
}

void segment_plan(ball_motion *motion, const contact_set *contacts) {
    if (fabs(motion->path.v.x) + fabs(motion->path.v.y) < LEAST_SPEED)
        motion->path.v = (planar){0, 0};
    motion->mode = BALL_FLIGHT;
    motion->support = motion->target = NO_FEATURE;
    motion->path.a = gravity_of(motion);
    motion->duration = contacts_blocking(contacts, motion->path.v) ? 0 : INFINITY;
    if (motion->duration > 0)
        plan_motion(motion, contacts);
    motion->lean = find_lean(motion, contacts);
    double step = motion->begin_rest + motion->duration;
    motion->end = motion->duration > 0 && step > 0 ? motion->begin + step : motion->begin;
}

ball_path segment_after(const ball_motion *motion, double time) {
    if (time == 0 || motion->mode == BALL_REST)
        return motion->path;
    return is_swinging(motion->mode) ? swing_after(motion, time) : path_after(&motion->path, time);
}

double segment_time(const ball_motion *motion, double t) {
    if (t <= motion->begin)
        return 0;
    return t >= motion->end ? motion->duration
                            : fmin(fmax(t - motion->begin - motion->begin_rest, 0), motion->duration);
}
