/* Draws an ensemble in a colour sweep: a few copies as lines, and many as a sum of light. */
#pragma once

#include "lab/core/experiment.h"

/* Gives how much of the scene's own body should show among the copies, from 0 to 1. */
double ensemble_view_draw(const experiment *of, const stage *on, glow *light);

/* The system's frame, widened for copies that are larger than the scene's own. */
framing ensemble_view_frame(const experiment *of, const stage *on);
