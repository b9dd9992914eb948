#include "systems/ball/contact.h"

static inline contact contact_with_arc(const ball_room *room, ball_feature feature, planar centre, double body) {
    const room_wall *wall = &room->walls[feature.wall];
    arc_height above = wall_height(room, feature.wall, centre);
    double curvature = track_curvature(room->arcs[feature.wall].curvature, body);
    planar normal = above.stretch > 0 ? planar_times(above.gradient, 1 / above.stretch) : planar_left(wall->along);
    return (contact){feature,
                     normal,
                     above.height - body,
                     planar_dot(wall->along, planar_minus(centre, wall->start)),
                     WALL_BLUR + room->slack * fabs(curvature) / 2,
                     curvature};
}

static inline contact contact_with_line(const ball_room *room, int index, planar centre, double body) {
    const room_wall *wall = &room->walls[index];
    planar offset = planar_minus(centre, wall->start);
    return (contact){{index, false},
                     planar_left(wall->along),
                     planar_cross(wall->along, offset) - body,
                     planar_dot(wall->along, offset),
                     WALL_BLUR + room->slack / (4 * wall->length),
                     0};
}

contact contact_with(const ball_room *room, ball_feature feature, planar centre, double body) {
    if (!feature.is_vertex)
        return is_round_for(room, feature.wall, body) ? contact_with_arc(room, feature, centre, body)
                                                      : contact_with_line(room, feature.wall, centre, body);
    planar offset = planar_minus(centre, room->walls[feature.wall].start);
    return (contact){feature, planar_unit(offset), planar_length(offset) - body,
                     .blur = WALL_BLUR + room->slack / (4 * body), .curvature = -1 / body};
}

planar contact_close_gap(const ball_room *room, ball_feature feature, planar centre, double body) {
    if (is_on_arc(room, feature, body)) {
        contact touch = contact_with_arc(room, feature, centre, body);
        return planar_moved(centre, -touch.gap, touch.normal);
    }
    contact touch = feature.is_vertex ? contact_with(room, feature, centre, body)
                                      : contact_with_line(room, feature.wall, centre, body);
    planar start = room->walls[feature.wall].start;
    /* Against a level or upright wall the answer is exact, and users expect to see it so. */
    if (touch.normal.x == 0)
        return (planar){centre.x, start.y + body * touch.normal.y};
    if (touch.normal.y == 0)
        return (planar){start.x + body * touch.normal.x, centre.y};
    return planar_moved(centre, -touch.gap, touch.normal);
}

/* Drops the contact whose normal is most closely flanked by others. */
static void thin_out(contact_set *set) {
    int dropped = 0;
    double least = INFINITY;
    for (int i = 0; i < set->count; i++) {
        double flanks[2] = {4, 4};
        for (int j = 0; j < set->count; j++) {
            planar apart = planar_minus(set->at[j].normal, set->at[i].normal);
            double turn = planar_cross(set->at[i].normal, set->at[j].normal);
            int side = turn == 0 ? j > i : turn > 0;
            if (j != i)
                flanks[side] = fmin(flanks[side], planar_dot(apart, apart));
        }
        if (flanks[0] + flanks[1] < least) {
            least = flanks[0] + flanks[1];
            dropped = i;
        }
    }
    set->at[dropped] = set->at[--set->count];
}

static inline void keep_contact(contact_set *set, contact touch) {
    set->at[set->count++] = touch;
    if (set->count > MAX_CONTACTS)
        thin_out(set);
}

static void try_vertex(contact_set *set, int index, double reach) {
    const ball_room *room = set->room;
    const room_wall *wall = &room->walls[index];
    planar offset = planar_minus(set->centre, wall->start);
    if (planar_dot(wall->along, offset) <= room->slack && planar_dot(offset, offset) <= reach * reach &&
        !planar_is_zero(offset) &&
        planar_dot(wall_onward(room, wall->previous), offset) >= -vertex_lead(wall, room->slack))
        keep_contact(set, contact_with(room, (ball_feature){index, true}, set->centre, set->body));
}

/* Adds a wall, or its vertex, when the centre is within reach of the wall's line. */
static void try_line(contact_set *set, int index, double reach) {
    const room_wall *wall = &set->room->walls[index];
    planar offset = planar_minus(set->centre, wall->start);
    if (planar_cross(wall->along, offset) > 0 && wall_covers(wall, planar_dot(wall->along, offset), set->room->slack))
        keep_contact(set, contact_with_line(set->room, index, set->centre, set->body));
    if (wall->reflex)
        try_vertex(set, index, reach);
}

static void try_arc(contact_set *set, int index, double reach) {
    if (arc_covers(set->room, index, set->centre)) {
        contact touch = contact_with_arc(set->room, (ball_feature){index, false}, set->centre, set->body);
        if (touch.gap > -set->body && touch.gap <= reach - set->body)
            keep_contact(set, touch);
    }
    if (set->room->walls[index].reflex)
        try_vertex(set, index, reach);
}

void contacts_gather(contact_set *set, const ball_room *room, planar centre, double body, double margin) {
    set->room = room;
    set->body = body;
    set->centre = centre;
    set->count = 0;
    double reach = body + margin;
    nearby_walls walk;
    nearby_start(&walk, room, centre, reach + room->slack);
    const int *walls;
    for (int count; (count = nearby_next(&walk, &walls)) > 0;)
        for (int i = 0; i < count; i++) {
            const room_wall *wall = &room->walls[walls[i]];
            if (is_round_for(room, walls[i], body))
                try_arc(set, walls[i], reach);
            else if (fabs(planar_cross(wall->along, planar_minus(centre, wall->start))) <= reach)
                try_line(set, walls[i], reach);
        }
}

bool contact_is_passed(const contact_set *set, const contact *touch, planar heading) {
    const ball_room *room = set->room;
    const room_wall *wall = &room->walls[touch->feature.wall];
    if (is_on_arc(room, touch->feature, set->body)) {
        double onward = planar_cross(heading, touch->normal);
        return onward > 0 ? wall_beyond(room, touch->feature.wall, set->centre) > -room->slack
                          : onward < 0 && touch->along < room->slack;
    }
    double rate = planar_dot(wall->along, heading);
    if (!touch->feature.is_vertex)
        return rate > 0 ? touch->along > wall->length - room->slack : rate < 0 && touch->along < room->slack;
    planar offset = planar_minus(set->centre, wall->start), back = wall_onward(room, wall->previous);
    return (planar_dot(wall->along, offset) >= -room->slack && rate > 0) ||
           (planar_dot(back, offset) <= room->slack && planar_dot(back, heading) < 0);
}

/* Past a jutting vertex the room opens out, and the feature left behind is no obstacle. In a hollow it still is. */
static bool falls_away(const contact_set *set, const contact *touch, planar heading) {
    if (!contact_is_passed(set, touch, heading))
        return false;
    int wall = touch->feature.wall;
    bool forward = planar_cross(heading, touch->normal) > 0;
    return touch->feature.is_vertex || set->room->walls[forward ? wall_after(set->room, wall) : wall].reflex;
}

/* `blur` is that of the heading itself. */
static const contact *find_blocking(const contact_set *set, planar heading, double blur) {
    const contact *fastest = NULL;
    double most = 0;
    for (int i = 0; i < set->count; i++) {
        const contact *touch = &set->at[i];
        double approach = -planar_dot(touch->normal, heading);
        if (approach > most && approach > (blur + touch->blur) * planar_length(heading) &&
            !falls_away(set, touch, heading)) {
            most = approach;
            fastest = touch;
        }
    }
    return fastest;
}

const contact *contacts_blocking(const contact_set *set, planar heading) {
    return find_blocking(set, heading, 0);
}

/* In the plane, the answer lies along the contact that is run into fastest, or is zero. */
planar contacts_allow(const contact_set *set, planar wanted, bool *wedged) {
    *wedged = false;
    const contact *first = contacts_blocking(set, wanted);
    if (!first)
        return wanted;
    planar tangent = planar_right(first->normal);
    double amount = planar_dot(tangent, wanted);
    if (fabs(amount) <= first->blur * planar_length(wanted))
        return (planar){0, 0};
    planar allowed = planar_times(tangent, amount);
    *wedged = find_blocking(set, allowed, first->blur) != NULL;
    return *wedged ? (planar){0, 0} : allowed;
}

const contact *contact_facing(const contact_set *set, const contact *touch) {
    for (int i = 0; i < set->count; i++)
        if (normals_face(set->at[i].normal, touch->normal))
            return &set->at[i];
    return NULL;
}
