/* Motion under a constant acceleration, in the air or along a wall, and the first thing that it meets.
 *
 * A feature counts as met only if the ball would sink into it by more than the room's slack. The time given is still
 * that of first touch, so impacts are exact, while rounding alone never makes one. A ball that already touches the
 * feature is let sink that far instead, so time always moves on. */
#pragma once

#include "systems/ball/contact.h"

static inline ball_path path_after(const ball_path *path, double time) {
    return (ball_path){planar_moved(path->p, time, planar_moved(path->v, time / 2, path->a)),
                       planar_moved(path->v, time, path->a), path->a};
}

/* When height + rate·t + acceleration·t²/2 next falls through zero; infinite if it never does. */
static inline double fall_time(double height, double rate, double acceleration) {
    double discriminant = rate * rate - 2 * acceleration * height;
    if (discriminant < 0)
        return INFINITY;
    if (rate < 0)
        return height >= 0 ? 2 * height / (sqrt(discriminant) - rate) : INFINITY;
    return acceleration < 0 ? (rate + sqrt(discriminant)) / -acceleration : INFINITY;
}

/* Sets the motion's `duration` and `target` to the first contact along its path, if one comes within `duration`. */
void flight_find_contact(ball_motion *motion);

/* When a path first meets an arc, from `from` on; infinite if it does not, or perhaps if that is after `earliest`. By
 * `latest`, which is finite, it has sunk into whatever it meets. */
double flight_to_arc(const ball_room *room, int wall, const ball_path *path, double body, double from, double earliest,
                     double latest);

/* The same for a path with no acceleration, by a quadratic's root. False if the path all but grazes the arc, its ends
 * or its own start, which takes the care of flight_to_arc. */
bool line_to_arc(const ball_room *room, int wall, const ball_path *path, double body, double earliest, double *time);
