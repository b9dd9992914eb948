/* Laws from outside the library, which come with a call's options: a controller function, or a front end's C file. */
#pragma once

#include "control/law.h"
#include "scene/options.h"
#include "scene/schema.h"

/* Gives the `outside` of sim_create: the controller function if control.law is script, the loader's law if it is a C
 * file, and otherwise NULL. */
pnd_status outside_law_open(const pnd_options *options, const pnd_scene *scene, law **made, pnd_error *error);
void outside_law_close(law *outside); /* may be NULL */

controller_facts controller_facts_of(const pnd_scene *scene);
