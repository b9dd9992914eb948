/* A mechanism as its scene writes it: its parts, its energies and its equations of motion, in one graph. */
#pragma once

#include "systems/mechanism/graph.h"
#include "systems/mechanism/parts.h"

#define MAX_PARAMS 1000
#define MAX_FORMULA_BYTES 262144 /* of all of a scene's formulas */

/* The OP_PARAM leaves: these, and then the scene's own. */
enum { PARAM_GRAVITY, PARAM_INERTIA_SCALE, FIRST_OWN_PARAM };

typedef struct {
    bool undriven;         /* sines and cosines of t alone take their mean, 0, and any other t is 0 */
    bool without_friction; /* dry */
    bool scaled;           /* masses and mechanism.kinetic are multiplied by PARAM_INERTIA_SCALE */
} mechanism_variant;

/* Rates are OP_PRIME nodes here: see calculus.h. */
typedef struct {
    graph graph;
    mechanism_parts parts;
    node_id kinetic, potential, dissipation; /* the bodies' own are included */
    node_id forces[MAX_COORDINATES], frictions[MAX_COORDINATES];
    /* ∂L/∂q - d/dt ∂L/∂q' - ∂D/∂q' + force, which is zero but for dry friction. */
    node_id residuals[MAX_COORDINATES];
    node_id masses[MAX_BODIES + 1], positions[3 * (MAX_BODIES + 1)];
    bool shapes_graph[FIRST_OWN_PARAM + MAX_PARAMS]; /* the param is in an exponent, so its value was used */
} lagrangian;

/* Close it whatever the result. */
pnd_status lagrangian_read(const pnd_scene *scene, mechanism_variant variant, lagrangian *made, pnd_error *error);
void lagrangian_close(lagrangian *self);

/* Explains the graph's failure, if it has one. */
pnd_status lagrangian_check_size(const lagrangian *self, const pnd_scene *scene, pnd_error *error);

/* Reads the coordinates, params, bodies, rods and springs. Free them whatever the result. */
pnd_status parts_read(const pnd_scene *scene, mechanism_parts *parts, pnd_error *error);
void parts_free(mechanism_parts *parts);

/* The coordinate of this name, or -1. */
int parts_find_coordinate(const mechanism_parts *parts, const char *name);

/* Refuses a key such as start.NAME whose NAME is no coordinate. */
pnd_status parts_check_keys(const pnd_scene *scene, const mechanism_parts *parts, pnd_error *error);
