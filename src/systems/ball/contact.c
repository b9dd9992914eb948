#include "systems/ball/contact.h"

contact contact_with(const ball_room *room, ball_feature feature, planar centre, double body) {
    const room_wall *wall = &room->walls[feature.wall];
    planar offset = planar_minus(centre, wall->start);
    if (feature.is_vertex)
        return (contact){feature, planar_unit(offset), planar_length(offset) - body, 0,
                         WALL_BLUR + room->slack / (4 * body)};
    return (contact){feature, planar_left(wall->along), planar_cross(wall->along, offset) - body,
                     planar_dot(wall->along, offset), WALL_BLUR + room->slack / (4 * wall->length)};
}

planar contact_close_gap(const ball_room *room, ball_feature feature, planar centre, double body) {
    contact touch = contact_with(room, feature, centre, body);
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

static void add_contact(contact_set *set, int wall, bool is_vertex) {
    set->at[set->count++] = contact_with(set->room, (ball_feature){wall, is_vertex}, set->centre, set->body);
    if (set->count > MAX_CONTACTS)
        thin_out(set);
}

/* Adds a wall, or its vertex, when the centre is within reach of the wall's line. */
static void try_contact(contact_set *set, int index, double reach) {
    const ball_room *room = set->room;
    const room_wall *wall = &room->walls[index];
    planar offset = planar_minus(set->centre, wall->start);
    double along = planar_dot(wall->along, offset);
    if (planar_cross(wall->along, offset) > 0 && wall_covers(wall, along, room->slack))
        add_contact(set, index, false);
    if (wall->reflex && along <= room->slack && planar_dot(offset, offset) <= reach * reach &&
        !planar_is_zero(offset) && planar_dot(room->walls[wall_before(room, index)].along, offset) >= -room->slack)
        add_contact(set, index, true);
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
            if (fabs(planar_cross(wall->along, planar_minus(centre, wall->start))) <= reach)
                try_contact(set, walls[i], reach);
        }
}

bool contact_is_passed(const contact_set *set, const contact *touch, planar heading) {
    const ball_room *room = set->room;
    const room_wall *wall = &room->walls[touch->feature.wall];
    double rate = planar_dot(wall->along, heading);
    if (!touch->feature.is_vertex)
        return rate > 0 ? touch->along > wall->length - room->slack : rate < 0 && touch->along < room->slack;
    planar offset = planar_minus(set->centre, wall->start),
           back = room->walls[wall_before(room, touch->feature.wall)].along;
    return (planar_dot(wall->along, offset) >= -room->slack && rate > 0) ||
           (planar_dot(back, offset) <= room->slack && planar_dot(back, heading) < 0);
}

/* Past a jutting vertex the room opens out, and the feature left behind is no obstacle. In a hollow it still is. */
static bool falls_away(const contact_set *set, const contact *touch, planar heading) {
    if (!contact_is_passed(set, touch, heading))
        return false;
    int wall = touch->feature.wall;
    bool forward = planar_dot(set->room->walls[wall].along, heading) > 0;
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
