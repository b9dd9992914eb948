/* Going along a chain from its base, adding up where each joint is and the energy so far. */
#pragma once

#include "systems/chain/model.h"

typedef struct {
    const chain_model *model;
    double x, y, vx, vy; /* of the joint reached */
    energy_parts energy;
} chain_walk;

/* The cart's position and velocity are ignored if there is none. */
chain_walk walk_from_base(const chain_model *model, double t, double cart_x, double cart_v);

static inline void walk_link(chain_walk *walk, int index, double cosine, double sine, double rate) {
    const chain_link *link = &walk->model->link[index];
    double vx = walk->vx + link->com * rate * cosine, vy = walk->vy + link->com * rate * sine;
    walk->energy.kinetic += 0.5 * (link->mass * (vx * vx + vy * vy) + link->inertia * rate * rate);
    walk->energy.potential += link->mass * walk->model->gravity * (walk->y - link->com * cosine);
    walk->x += link->length * sine;
    walk->y -= link->length * cosine;
    walk->vx += link->length * rate * cosine;
    walk->vy += link->length * rate * sine;
}

/* Notes the joint reached as point `index`, unless `points` is NULL. */
static inline void walk_mark(const chain_walk *walk, int index, double *points) {
    if (!points)
        return;
    points[2 * index] = walk->x;
    points[2 * index + 1] = walk->y;
}
