/* A ball that swings round a vertex like an inverted pendulum. Each segment is one step of a Taylor series. */
#pragma once

#include "systems/ball/motion.h"

/* Sets the motion's `duration` and `target`: to the end of the step, or sooner if the ball lifts off, reaches one of
 * the vertex's walls or meets something else. */
void pivot_find_end(ball_motion *motion);

ball_path pivot_after(const ball_motion *motion, double time);

/* How small changes of the distance and speed round the vertex, at the segment's start, have grown after `time`:
 * {distance by distance, distance by speed, speed by distance, speed by speed}. */
void pivot_growth(const ball_motion *motion, double time, double growth[4]);
