/* A step's power series, and reading them. An arithmetic comes first. */
#pragma once

#include "numeric/vector.h"
#include "systems/chain/stepping.h"

#include <stddef.h>

/* One coordinate at one time. Coordinates are the links in order, and then the cart if there is one. */
typedef struct {
    real position, rate;
    plane normal; /* (cos, sin) of a link's angle: the way its far end moves */
    real residue; /* what rounding has left out of the position */
} point;

typedef struct {
    real length, mass, com, inertia, damping, drag;
    real moment;   /* mass·com */
    real overhang; /* moment·(length - com) */
} link_constants;

/* A symmetric 2 by 2 matrix. */
typedef struct {
    plane diagonal;
    real corner;
} symmetric;

/* The names in capitals are those of docs/equations.md. The cart uses only its position and rate. */
typedef struct {
    link_constants is;

    /* The mass matrix at the step's start, factored. */
    symmetric coupling; /* H */
    plane lean;         /* H·normal / D */
    plane swing;        /* J·normal */
    real give;          /* 1 / D */

    /* The order being solved. */
    plane bend;    /* the part of e'' that lower orders fix */
    plane outside; /* weight and drag */
    real torque;   /* on the link if it and its joint did not accelerate */

    plane normal[CHAIN_MAX_DEGREE + 1];
    plane load[CHAIN_MAX_DEGREE - 1]; /* W */
    real rate[CHAIN_MAX_DEGREE];
    real position[CHAIN_MAX_DEGREE + 1];
    real residue;

    real first_slope[2], mean_slope[2]; /* of position and rate, in a fixed step */
} coordinate;

typedef struct {
    chain_shape shape;
    int count;  /* of coordinates */
    int degree; /* of positions and normals; rates have one less */
    real gravity, cart_mass, cart_damping, omega, drive_torque, drive_x, drive_y;
    real per_length; /* 1/m, to weigh the cart's terms against angles */
    real input;
    real cart_give;                  /* 1/kg, with the chain on it */
    real wave[CHAIN_MAX_DEGREE + 1]; /* cos(omega·t) */
    point *trial;                    /* a stage of a fixed step */
    coordinate *of;
} series;

/* The memory that a series' coordinates take, with `spare` more sets of points for its owner. */
static inline size_t series_bytes(int count, int spare) {
    return (size_t)count * (sizeof(coordinate) + (size_t)(1 + spare) * sizeof(point));
}

/* Returns the spare points. */
static inline point *series_attach(series *s, int count, void *memory) {
    s->count = count;
    s->of = memory;
    s->trial = (point *)(s->of + count);
    return s->trial + count;
}

/* Where coordinate i has its position in a state. */
INLINE int state_index(const series *s, int i) {
    return i == s->shape.links ? 0 : 2 * (i + s->shape.cart);
}

static inline void series_load(series *s, int lane, const chain_model *model) {
    s->shape = chain_shape_of(model);
    set_lane(&s->gravity, lane, model->gravity);
    set_lane(&s->cart_mass, lane, model->cart_mass);
    set_lane(&s->cart_damping, lane, model->cart_damping);
    set_lane(&s->omega, lane, model->drive_omega);
    set_lane(&s->drive_torque, lane, model->drive_torque);
    set_lane(&s->drive_x, lane, model->drive_x);
    set_lane(&s->drive_y, lane, model->drive_y);
    set_lane(&s->per_length, lane, 1 / model->link[0].length);
    for (int i = 0; i < model->links; i++) {
        const chain_link *link = &model->link[i];
        link_constants *is = &s->of[i].is;
        set_lane(&is->length, lane, link->length);
        set_lane(&is->mass, lane, link->mass);
        set_lane(&is->com, lane, link->com);
        set_lane(&is->inertia, lane, link->inertia);
        set_lane(&is->damping, lane, link->damping);
        set_lane(&is->drag, lane, link->drag);
        set_lane(&is->moment, lane, link->mass * link->com);
        set_lane(&is->overhang, lane, link->mass * link->com * (link->length - link->com));
    }
}

INLINE real plane_dot(plane a, plane b) {
    return plane_sum(plane_mul_each(a, b));
}

INLINE plane plane_zero(void) {
    return plane_of(constant(0), constant(0));
}

/* The largest term of degree k, in radians or the like. */
INLINE real series_size(const series *s, int k) {
    plane sizes = plane_zero();
    for (int i = 0; i < s->shape.links; i++)
        sizes = plane_outgrow(sizes, s->of[i].normal[k]);
    real size = plane_largest(sizes);
    if (s->shape.cart)
        size = outgrow(size, mul(s->per_length, s->of[s->shape.links].position[k]));
    return s->shape.driven ? outgrow(size, s->wave[k]) : size;
}

/* Sets the position to from + rise, and keeps what rounding drops. */
INLINE void point_rise(point *at, real from, real rise) {
    at->position = add(from, rise);
    at->residue = sub(rise, sub(at->position, from));
}

/* Coordinate i, a time `after` into the step. */
INLINE point series_point(const series *s, int i, real after) {
    const coordinate *c = &s->of[i];
    real rise = c->position[s->degree], rate = c->rate[s->degree - 1];
    plane normal = c->normal[s->degree];
    for (int k = s->degree - 1; k > 0; k--) {
        rise = mad(rise, after, c->position[k]);
        rate = mad(rate, after, c->rate[k - 1]);
        normal = plane_mad(after, normal, c->normal[k]);
    }
    point at = {.rate = rate};
    point_rise(&at, c->position[0], mad(rise, after, c->residue));
    if (s->shape.method == METHOD_TAYLOR) {
        normal = plane_mad(after, normal, c->normal[0]);
        at.normal = plane_mad(scaled(0.5, sub(constant(1), plane_dot(normal, normal))), normal, normal);
    } else {
        at.normal = normal_at(at.position);
    }
    return at;
}
