/* What the calls that design a law have in common. */
#pragma once

#include "api/call.h"
#include "control/design/regulator.h"

/* Reads `about` in place of the default given, and makes that the control.about of the call's scene. */
pnd_status design_take_pose(api_call *call, const pnd_options *options, about_id *about, pnd_error *error);

/* Reads `about` and `discrete`, and makes the model. The period is 0 in continuous time. */
pnd_status design_begin(api_call *call, const pnd_options *options, const char *purpose, system_model **model,
                        double *period, pnd_error *error);

void design_note_left_out(api_call *call, const system_model *model, bool goal);
void design_add_state_names(pnd_result *result, const system_model *model);
/* As [real, imaginary] pairs. */
void design_add_poles(pnd_result *to, const char *name, const pole *poles, int count);
/* `poles` may be NULL. Fields added after these are extras. */
void design_add_gains(api_call *call, const system_model *model, double period, const double *gain, const pole *poles);
