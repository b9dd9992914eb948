/* The physics: the Taylor series of a chain, an order at a time, in O(links) each. See docs/equations.md. */
#pragma once

#include "systems/chain/kernel/series.h"

/* Where the caller makes each order a constant, the convolutions need no loops. */
#ifdef ORDERS_ARE_UNROLLED
#define EACH_TERM UNROLLED
#else
#define EACH_TERM
#endif

INLINE plane symmetric_times(symmetric matrix, plane a) {
    return plane_mad(matrix.corner, plane_swapped(a), plane_mul_each(matrix.diagonal, a));
}

/* From the tip inward, finds how heavy the rest of the chain feels at each joint. */
INLINE void factor_masses(series *s) {
    symmetric beyond = {plane_zero(), constant(0)};
    for (int i = s->shape.links - 1; i >= 0; i--) {
        coordinate *c = &s->of[i];
        const link_constants *is = &c->is;
        plane normal = c->normal[0];
        symmetric levered = {plane_scale(is->length, beyond.diagonal), mul(is->length, beyond.corner)};
        plane outer = symmetric_times(levered, normal), own = plane_scale(is->moment, normal);
        plane reach = plane_add(own, outer);
        c->coupling = (symmetric){plane_add(levered.diagonal, plane_of(is->moment, is->moment)), levered.corner};
        c->swing = plane_mad(is->length, outer, plane_scale(is->com, own));
        c->give = inverse(add(is->inertia, plane_dot(normal, c->swing)));
        c->lean = plane_scale(c->give, reach);
        beyond.diagonal =
            plane_sub(plane_add(beyond.diagonal, plane_of(is->mass, is->mass)), plane_mul_each(reach, c->lean));
        beyond.corner = less(plane_x(reach), plane_x(plane_swapped(c->lean)), beyond.corner);
    }
    if (s->shape.cart)
        s->cart_give = inverse(add(s->cart_mass, plane_x(beyond.diagonal)));
}

/* Sets orders 0 and 1 from the coordinates at time t. */
static inline void series_begin(series *s, real t, const point *points) {
    for (int i = 0; i < s->count; i++) {
        coordinate *c = &s->of[i];
        c->position[0] = points[i].position;
        c->position[1] = c->rate[0] = points[i].rate;
        c->residue = points[i].residue;
    }
    plane velocity = plane_of(s->shape.cart ? points[s->shape.links].rate : constant(0), constant(0));
    if (s->shape.driven) {
        plane phase = normal_at(mul(s->omega, t));
        s->wave[0] = plane_x(phase);
        s->wave[1] = mul(s->omega, plane_x(plane_turned(1, phase)));
        velocity = plane_scale(s->wave[1], plane_of(s->drive_x, s->drive_y));
    }
    plane down = plane_of(constant(0), scaled(-1, s->gravity));
    for (int i = 0; i < s->shape.links; i++) {
        coordinate *c = &s->of[i];
        plane sweep = plane_scale(c->rate[0], points[i].normal);
        c->normal[0] = points[i].normal;
        c->normal[1] = plane_turned(1, sweep);
        c->bend = plane_scale(c->rate[0], c->normal[1]);
        c->outside = plane_scale(c->is.mass, down);
        if (s->shape.dragged) {
            c->outside = plane_less(c->is.drag, plane_mad(c->is.com, sweep, velocity), c->outside);
            velocity = plane_mad(c->is.length, sweep, velocity);
        }
    }
    factor_masses(s);
}

/* Order k of the torque that joint i + 1 puts on its own link. */
INLINE real joint_torque(const series *s, int i, int k) {
    const coordinate *c = &s->of[i];
    real torque = mul(c->is.damping, sub(i > 0 ? c[-1].rate[k] : constant(0), c->rate[k]));
    if (i == 0 && s->shape.driven)
        torque = mad(s->drive_torque, s->wave[k], torque);
    return k == 0 && i + 1 == s->shape.joint ? add(torque, s->input) : torque;
}

/* From the tip inward, gathers the force on each joint if that joint did not accelerate. Returns the base's. */
INLINE plane gather_forces(series *s, int k) {
    bool pushed = k == 0 || s->shape.dragged, twisted = k == 0 || s->shape.damped || s->shape.driven;
    plane force = plane_zero();
    real outer_torque = constant(0);
    for (int i = s->shape.links - 1; i >= 0; i--) {
        coordinate *c = &s->of[i];
        plane earlier = k > 0 ? plane_mul_each(c->normal[k], c->load[0]) : plane_zero();
        EACH_TERM
        for (int j = 1; j < k; j++)
            earlier = plane_mad_each(c->normal[k - j], c->load[j], earlier);

        force = plane_sub(force, symmetric_times(c->coupling, c->bend));
        plane load = plane_mad(c->is.length, force, plane_scale(c->is.overhang, c->bend));
        if (pushed) {
            load = plane_mad(c->is.com, c->outside, load);
            force = plane_add(force, c->outside);
        }
        real torque = plane_sum(plane_mad_each(c->normal[0], load, earlier));
        if (twisted) {
            real own_torque = joint_torque(s, i, k);
            torque = add(torque, sub(own_torque, outer_torque));
            outer_torque = own_torque;
        }
        c->load[k] = load;
        c->torque = torque;
        force = plane_less(torque, c->lean, force);
    }
    return force;
}

INLINE void set_acceleration(coordinate *c, int k, real acceleration) {
    c->rate[k + 1] = scaled(stepping_inverse[k + 1], acceleration);
    c->position[k + 2] = scaled(stepping_inverse[k + 2], c->rate[k + 1]);
}

/* Order k of the base's acceleration. */
INLINE plane move_base(series *s, int k, plane force) {
    if (s->shape.cart) {
        coordinate *cart = &s->of[s->shape.links];
        real push = less(s->cart_damping, cart->rate[k], plane_x(force));
        if (k == 0 && s->shape.joint == 0)
            push = add(push, s->input);
        real acceleration = mul(push, s->cart_give);
        set_acceleration(cart, k, acceleration);
        return plane_of(acceleration, constant(0));
    }
    if (!s->shape.driven)
        return plane_zero();
    real shake = mul(mul(s->omega, s->omega), scaled(-1, s->wave[k]));
    s->wave[k + 2] = scaled(stepping_inverse[k + 1] * stepping_inverse[k + 2], shake);
    return plane_scale(shake, plane_of(s->drive_x, s->drive_y));
}

/* From the base outward, accelerates each link, and readies it for the next order. */
INLINE void spread_accelerations(series *s, int k, plane joint) {
    bool dragged = s->shape.dragged;
    for (int i = 0; i < s->shape.links; i++) {
        coordinate *c = &s->of[i];
        real turn = sub(mul(c->give, c->torque), plane_dot(c->lean, joint));
        plane end = plane_mad(turn, c->normal[0], c->bend);
        set_acceleration(c, k, turn);
        c->normal[k + 2] = plane_turned(stepping_inverse[k + 2], plane_scaled(stepping_inverse[k + 1], end));
        c->load[k] = plane_less(turn, c->swing, plane_sub(c->load[k], symmetric_times(c->coupling, joint)));
        if (dragged)
            c->outside = plane_scale(scaled(-stepping_inverse[k + 1], c->is.drag), plane_mad(c->is.com, end, joint));
        joint = plane_mad(c->is.length, end, joint);

        /* The terms just found come last, so that the processor can sum the others while it waits for them. */
        plane bend = plane_scale(c->rate[1], c->normal[k + 1]);
        EACH_TERM
        for (int j = 2; j <= k + 1; j++)
            bend = plane_mad(c->rate[j], c->normal[k + 2 - j], bend);
        c->bend = plane_scaled(k + 2, plane_mad(c->rate[0], c->normal[k + 2], bend));
    }
}

/* Solves order k of the accelerations, which raises the degree to k + 2. */
INLINE void series_extend(series *s, int k) {
    spread_accelerations(s, k, move_base(s, k, gather_forces(s, k)));
    s->degree = k + 2;
}

/* The equations of motion themselves: leaves each coordinate's rate in rate[0] and its acceleration in rate[1]. */
static inline void series_accelerate(series *s, real t, const point *points) {
    series_begin(s, t, points);
    series_extend(s, 0);
}
