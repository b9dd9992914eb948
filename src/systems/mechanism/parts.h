/* What a mechanism is made of, and where its bodies are. All of it lasts as long as the model. */
#pragma once

#include "system/model.h"

#define MAX_COORDINATES 64
#define MAX_BODIES 256

/* Coordinate i is state variable 2i, and its rate is 2i + 1. */
typedef struct {
    const char *name;
    bool is_angle;
    key_id start, rate, goal;
} mechanism_coordinate;

/* Two bodies to draw a rod or a spring between. */
typedef struct {
    int from, to;
} body_pair;

/* Body 0 is `origin`, and the scene's own follow in its order. They are also the model's points. */
typedef struct {
    int coordinate_count, param_count, body_count, rod_count, spring_count, wheel_count, trail_count;
    mechanism_coordinate *coordinates;
    key_id *params;
    const char **body_names;
    body_pair *rods, *springs, *wheels; /* a wheel goes from its hub to its rim */
    int *trails;                        /* the bodies in draw.trails */
    bool leaves_plane;                  /* a body has a z */
} mechanism_parts;

const mechanism_parts *mechanism_parts_of(const system_model *model);

/* In kg; 0 for a point to draw from. */
double mechanism_mass(const system_model *model, int body);

/* Writes x, y, z (m) of each body. It reads only the state's coordinates, and gives NaN outside a formula's domain. */
void mechanism_positions(const system_model *model, double t, const double *state, double *xyz);

/* jacobian[i·3·body_count + j] = ∂xyz[j]/∂(coordinate i). */
void mechanism_jacobian(const system_model *model, double t, const double *state, double *jacobian);
