/* Gains that hold the goal, by least cost or by their poles, with a reason when a rig has none. */
#pragma once

#include "control/design/linear.h"

#define REGULATOR_MAX_LINKS 12
#define REGULATOR_MAX_SIZE (2 * REGULATOR_MAX_LINKS + 2)

typedef struct {
    double q[REGULATOR_MAX_SIZE], r;
} regulator_weights;

/* Makes the undriven model that a law is told. Refuses a system with no input, or with more than `most` coordinates
 * besides a cart's. `purpose` is for the message. */
pnd_status regulator_model(const pnd_scene *scene, const char *purpose, int most, system_model **model,
                           pnd_error *error);

/* control.q and control.r. */
regulator_weights regulator_weights_given(const pnd_scene *scene, const system_model *model);
/* Weights that suit the model's natural units, the limit on u and the track. Both may be infinite. */
regulator_weights regulator_weights_natural(const system_model *model, double limit, double track);

/* The gains of u = -gain·offset, for u held over `period`, or in continuous time if that is 0. `cost` is as for
 * riccati_solve. A rig or weights that allow none give PND_BAD_SCENE and the reason. */
pnd_status regulator_design(const system_model *model, const regulator_weights *weights, double period, double *gain,
                            double *cost, pnd_error *error);

typedef struct {
    double real, imaginary;
} pole;

/* The same for closed-loop poles, one for each state variable, as poles_sort leaves them: in 1/s, or as a factor for
 * each period if there is one. */
pnd_status regulator_place(const system_model *model, const pole *poles, double period, double *gain, pnd_error *error);

/* A law's model, and the scene that it came from. A law designs again only when a value that matters has changed, which
 * spares maps and sliders. Start from {0}. */
typedef struct {
    pnd_scene *scene;
    system_model *model;
} design_basis;

bool design_is_current(const design_basis *basis, const pnd_scene *scene);
/* As regulator_model, with the Taylor method at `tolerance` unless that is 0. Free the basis whatever the result. */
pnd_status design_basis_create(design_basis *basis, const pnd_scene *scene, const char *purpose, int most,
                               double tolerance, pnd_error *error);
/* Makes a basis that was copied bytewise hold its own references. False when out of memory; it can still be freed. */
bool design_basis_detach(design_basis *basis);
void design_basis_free(design_basis *basis);
