/* The instruments beside the scene: an energy bar, a column against time and against another, and the section. */
#pragma once

#include "lab/core/experiment.h"

/* The stage gives the list, the theme and the font. */
void plots_draw(const experiment *of, const stage *on, box area);
