/* The two halves of an event: what the contacts do to the velocity, and which motion follows. */
#pragma once

#include "systems/ball/contact.h"

/* Turns the velocity at the contact that is approached fastest, if any is, and sets `hit` and `impact`. */
void segment_collide(ball_motion *motion, const contact_set *contacts);

/* Chooses the segment that starts from the motion's position and velocity at `begin`, and finds its end. */
void segment_plan(ball_motion *motion, const contact_set *contacts);

/* The body's path, `time` after the segment begins. */
ball_path segment_after(const ball_motion *motion, double time);

/* How long after the segment's beginning a time is, kept within the segment. */
double segment_time(const ball_motion *motion, double t);

/* A ball smaller than this moves as a body of this radius, which has an inside that rounding cannot cross. */
static inline double least_body(const ball_room *room) {
    return 4 * room->slack;
}
