/* The pointer on the stage: hovering, and taking hold of a system's parts. */
#pragma once

#include "lab/core/experiment.h"

/* The event is at on->pointer.at. */
void pointer_event(stage *on, experiment *of, lab_pointer_kind kind, lab_button button);
/* Ends any drag, as a release would. It must come before any other change to the scene. */
void pointer_let_go(stage *on, experiment *of);
/* Finds what is under a pointer that holds nothing, since the scene moves beneath it. */
void pointer_hover(stage *on, const experiment *of);
