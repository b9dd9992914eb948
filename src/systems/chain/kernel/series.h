/* A step's power series, and reading them. */
#pragma once

#include "numeric/arithmetic.h"
#include "systems/chain/shape.h"

#include <stddef.h>

/* A source file that defines WITH_SWITCHES gets the terms that are not smooth: dry friction and quadratic drag. */
#ifdef WITH_SWITCHES
#include "systems/chain/kernel/quadratic_drag.h"
#define STUCK 0
#endif

/* One coordinate at one time. Coordinates are the links in order, and then the cart if there is one. */
typedef struct {
    real position, rate;
    plane normal; /* (cos, sin) of a link's angle: the way its far end moves */
    real residue; /* what rounding has left out of the position */
} coordinate_state;

typedef struct {
    real length, mass, com, inertia, damping, drag;
    real moment;   /* mass·com */
    real overhang; /* moment·(length - com) */
#ifdef WITH_SWITCHES
    real friction, quadratic_drag;
#endif
} link_constants;

typedef struct {
    real gravity, cart_mass, cart_damping, omega, drive_torque, drive_x, drive_y;
    real per_length; /* 1/m, to weigh the cart's terms against angles */
} base_constants;

/* A symmetric 2 by 2 matrix. */
typedef struct {
    plane diagonal;
    real corner;
} symmetric;

/* The names in capitals are those of docs/equations.md. The cart uses only its position and rate. */
typedef struct {
    link_constants is;

    /* The mass matrix at the step's start, factored as articulated bodies (Featherstone 2008, ch. 7). */
    symmetric coupling;   /* H, kg m: how the link's turning loads its joint */
    plane reaction;       /* H·normal / D, 1/m: the force on its joint for a unit of torque */
    plane turning_load;   /* J·normal, kg m² */
    real inverse_inertia; /* 1 / D, in 1/(kg m²): about its joint, with all beyond it free to swing */

    /* The order being solved. */
    plane bias;           /* the part of e'' that lower orders fix: at order 0, the centripetal one */
    plane external_force; /* weight and drag, N */
    real torque;          /* on the link if it and its joint did not accelerate */

    plane normal[SEGMENT_MAX_DEGREE + 1];
    plane load[SEGMENT_MAX_DEGREE - 1]; /* W */
    real rate[SEGMENT_MAX_DEGREE];
    real position[SEGMENT_MAX_DEGREE + 1];
    real residue;

#ifdef WITH_SWITCHES
    int mode;                          /* the way that its joint slips, or STUCK */
    plane reach;                       /* U, kg m */
    real inertia;                      /* D */
    real hold[SEGMENT_MAX_DEGREE - 1]; /* the torque, or for the cart the force, that keeps it stuck */
    drag_series air;
#endif
} coordinate;

typedef struct {
    chain_shape shape;
    int count;  /* of coordinates */
    int degree; /* of positions and normals; rates have one less */
    base_constants base;
    real input;
    real cart_inverse_mass;             /* 1/kg, with the chain on it */
    real drive[SEGMENT_MAX_DEGREE + 1]; /* cos(omega·t) */
#ifdef WITH_SWITCHES
    double instant; /* s; a speed that is this near to its zero is taken to be there */
#endif
    coordinate of[];
} series;

#ifdef WITH_SWITCHES
INLINE bool has_quadratic_drag(const coordinate *c) {
    return value_of(c->is.quadratic_drag) != 0;
}
#endif

static inline size_t series_bytes(chain_shape shape) {
    return sizeof(series) + (size_t)(shape.links + shape.cart) * sizeof(coordinate);
}

static inline void series_open(series *s, chain_shape shape) {
    s->shape = shape;
    s->count = shape.links + shape.cart;
}

/* Where coordinate i has its position in a state. */
INLINE int state_index(const series *s, int i) {
    return i == s->shape.links ? 0 : 2 * (i + s->shape.cart);
}

static inline void series_load(series *s, int lane, const chain_model *model) {
    set_parameter(&s->base.gravity, lane, model->gravity);
    set_parameter(&s->base.cart_mass, lane, model->cart_mass);
    set_parameter(&s->base.cart_damping, lane, model->cart_damping);
    set_parameter(&s->base.omega, lane, model->drive_omega);
    set_parameter(&s->base.drive_torque, lane, model->drive_torque);
    set_parameter(&s->base.drive_x, lane, model->drive_x);
    set_parameter(&s->base.drive_y, lane, model->drive_y);
    set_parameter(&s->base.per_length, lane, 1 / model->link[0].length);
    for (int i = 0; i < model->links; i++) {
        const chain_link *link = &model->link[i];
        link_constants *is = &s->of[i].is;
        set_parameter(&is->length, lane, link->length);
        set_parameter(&is->mass, lane, link->mass);
        set_parameter(&is->com, lane, link->com);
        set_parameter(&is->inertia, lane, link->inertia);
        set_parameter(&is->damping, lane, link->damping);
        set_parameter(&is->drag, lane, link->drag);
        is->moment = mul(is->mass, is->com);
        is->overhang = mul(is->moment, sub(is->length, is->com));
#ifdef WITH_SWITCHES
        set_parameter(&is->quadratic_drag, lane, link->quadratic_drag);
#endif
    }
#ifdef WITH_SWITCHES
    for (int i = 0; i < s->count; i++)
        set_parameter(&s->of[i].is.friction, lane, chain_dry_friction(model, i));
#endif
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
        sizes = plane_max_abs(sizes, s->of[i].normal[k]);
    real size = plane_largest(sizes);
    if (s->shape.cart)
        size = max_abs(size, mul(s->base.per_length, s->of[s->shape.links].position[k]));
#ifdef WITH_SWITCHES
    /* A speed's series fails near its zero sooner than the motion's does, so the way travelled counts too. */
    for (const coordinate *c = s->of; k > 2 && c < s->of + s->shape.links; c++)
        if (has_quadratic_drag(c) && k > c->air.lead)
            size = max_abs(size, mul(s->base.per_length, scaled(reciprocal(k), c->air.speed[k - 1 - c->air.lead])));
#endif
    return s->shape.driven ? max_abs(size, s->drive[k]) : size;
}

/* Sets where coordinate i begins. */
INLINE void series_start(series *s, int i, coordinate_state at) {
    coordinate *c = &s->of[i];
    c->position[0] = at.position;
    c->position[1] = c->rate[0] = at.rate;
    c->normal[0] = at.normal;
    c->residue = at.residue;
}

/* Compensated summation: sets the position to from + rise, and keeps what rounding drops. */
INLINE void set_position(coordinate_state *at, real from, real rise) {
    at->position = add(from, rise);
    at->residue = sub(rise, sub(at->position, from));
}

/* Coordinate i, a time `after` into the step. */
INLINE coordinate_state series_state(const series *s, int i, real after) {
    const coordinate *c = &s->of[i];
    real rise = c->position[s->degree], rate = c->rate[s->degree - 1];
    plane normal = c->normal[s->degree];
    for (int k = s->degree - 1; k > 0; k--) {
        rise = mad(rise, after, c->position[k]);
        rate = mad(rate, after, c->rate[k - 1]);
        normal = plane_mad(after, normal, c->normal[k]);
    }
    coordinate_state at = {.rate = rate};
    set_position(&at, c->position[0], mad(rise, after, c->residue));
    /* One step of Newton's method keeps the normal a unit vector. */
    normal = plane_mad(after, normal, c->normal[0]);
    at.normal = plane_mad(scaled(reciprocal(2), sub(constant(1), plane_dot(normal, normal))), normal, normal);
    return at;
}
