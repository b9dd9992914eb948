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

#ifdef WITH_SWITCHES
/* Whether the next link is stuck to link i, which then feels its inertia and its torque. */
INLINE bool carries_next(const series *s, int i) {
    return i + 1 < s->shape.links && s->of[i + 1].mode == STUCK;
}

INLINE real slipping_friction(const coordinate *c) {
    return scaled(whole(-c->mode), c->is.friction);
}

/* Adds order k of the quadratic drag, given that of the velocity of the centre of mass. */
INLINE void add_quadratic_drag(const series *s, coordinate *c, int k, plane velocity) {
    if (has_quadratic_drag(c))
        c->external_force =
            plane_nmad(c->is.quadratic_drag, drag_extend(&c->air, k, velocity, s->instant), c->external_force);
}
#endif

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
        c->turning_load = plane_mad(is->length, outer, plane_scale(is->com, own));
        real inertia = add(is->inertia, plane_dot(normal, c->turning_load));
#ifdef WITH_SWITCHES
        if (carries_next(s, i)) {
            plane carried = plane_scale(is->length, c[1].reach);
            reach = plane_add(reach, c[1].reach);
            c->turning_load = plane_add(c->turning_load, carried);
            inertia = add(inertia, add(c[1].inertia, scaled(whole(2), plane_dot(normal, carried))));
        }
        c->reach = reach;
        c->inertia = inertia;
        c->inverse_inertia = c->mode == STUCK ? constant(0) : inverse(inertia);
#else
        c->inverse_inertia = inverse(inertia);
#endif
        c->reaction = plane_scale(c->inverse_inertia, reach);
        beyond.diagonal =
            plane_sub(plane_add(beyond.diagonal, plane_of(is->mass, is->mass)), plane_mul_each(reach, c->reaction));
        beyond.corner = nmad(plane_x(reach), plane_x(plane_swapped(c->reaction)), beyond.corner);
    }
    if (s->shape.cart)
        s->cart_inverse_mass = inverse(add(s->base.cart_mass, plane_x(beyond.diagonal)));
}

/* Sets orders 0 and 1 at time t, once every coordinate has its start. */
static inline void series_begin(series *s, real t) {
    plane velocity = plane_of(s->shape.cart ? s->of[s->shape.links].rate[0] : constant(0), constant(0));
    if (s->shape.driven) {
        plane phase = normal_at(mul(s->base.omega, t));
        s->drive[0] = plane_x(phase);
        s->drive[1] = mul(s->base.omega, plane_x(plane_turned(whole(1), phase)));
        velocity = plane_scale(s->drive[1], plane_of(s->base.drive_x, s->base.drive_y));
    }
    plane down = plane_of(constant(0), scaled(whole(-1), s->base.gravity));
    for (int i = 0; i < s->shape.links; i++) {
        coordinate *c = &s->of[i];
        plane sweep = plane_scale(c->rate[0], c->normal[0]);
        c->normal[1] = plane_turned(whole(1), sweep);
        c->bias = plane_scale(c->rate[0], c->normal[1]);
        c->external_force = plane_scale(c->is.mass, down);
        if (s->shape.dragged) {
            plane centre = plane_mad(c->is.com, sweep, velocity);
            c->external_force = plane_nmad(c->is.drag, centre, c->external_force);
#ifdef WITH_SWITCHES
            add_quadratic_drag(s, c, 0, centre);
#endif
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
        torque = mad(s->base.drive_torque, s->drive[k], torque);
#ifdef WITH_SWITCHES
    if (k == 0)
        torque = add(torque, slipping_friction(c));
#endif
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

        force = plane_sub(force, symmetric_times(c->coupling, c->bias));
        plane load = plane_mad(c->is.length, force, plane_scale(c->is.overhang, c->bias));
        if (pushed) {
            load = plane_mad(c->is.com, c->external_force, load);
            force = plane_add(force, c->external_force);
        }
        real torque = plane_sum(plane_mad_each(c->normal[0], load, earlier));
        if (twisted) {
            real own_torque = joint_torque(s, i, k);
            torque = add(torque, sub(own_torque, outer_torque));
            outer_torque = own_torque;
        }
#ifdef WITH_SWITCHES
        if (carries_next(s, i))
            torque = add(torque, nmad(c->is.length, plane_dot(c[1].reach, c->bias), c[1].torque));
#endif
        c->load[k] = load;
        c->torque = torque;
        force = plane_nmad(torque, c->reaction, force);
    }
    return force;
}

INLINE void set_acceleration(coordinate *c, int k, real acceleration) {
    c->rate[k + 1] = scaled(reciprocal(k + 1), acceleration);
    c->position[k + 2] = scaled(reciprocal(k + 2), c->rate[k + 1]);
}

/* Order k of the base's acceleration. */
INLINE plane move_base(series *s, int k, plane force) {
    if (s->shape.cart) {
        coordinate *cart = &s->of[s->shape.links];
        real push = nmad(s->base.cart_damping, cart->rate[k], plane_x(force));
        if (k == 0 && s->shape.joint == 0)
            push = add(push, s->input);
#ifdef WITH_SWITCHES
        if (cart->mode == STUCK) {
            cart->hold[k] = scaled(whole(-1), push);
            push = constant(0);
        } else if (k == 0) {
            push = add(push, slipping_friction(cart));
        }
#endif
        real acceleration = mul(push, s->cart_inverse_mass);
        set_acceleration(cart, k, acceleration);
        return plane_of(acceleration, constant(0));
    }
    if (!s->shape.driven)
        return plane_zero();
    real shake = mul(mul(s->base.omega, s->base.omega), scaled(whole(-1), s->drive[k]));
    s->drive[k + 2] = scaled(ratio_product(reciprocal(k + 1), reciprocal(k + 2)), shake);
    return plane_scale(shake, plane_of(s->base.drive_x, s->base.drive_y));
}

/* From the base outward, accelerates each link, and readies it for the next order. */
INLINE void spread_accelerations(series *s, int k, plane joint) {
    bool dragged = s->shape.dragged;
#ifdef WITH_SWITCHES
    real inner_turn = constant(0);
#endif
    for (int i = 0; i < s->shape.links; i++) {
        coordinate *c = &s->of[i];
        real turn = sub(mul(c->inverse_inertia, c->torque), plane_dot(c->reaction, joint));
#ifdef WITH_SWITCHES
        if (c->mode == STUCK) {
            turn = inner_turn;
            c->hold[k] = sub(mad(c->inertia, turn, plane_dot(c->reach, joint)), c->torque);
        }
        inner_turn = turn;
#endif
        plane end = plane_mad(turn, c->normal[0], c->bias);
        set_acceleration(c, k, turn);
        c->normal[k + 2] = plane_turned(reciprocal(k + 2), plane_scaled(reciprocal(k + 1), end));
        c->load[k] = plane_nmad(turn, c->turning_load, plane_sub(c->load[k], symmetric_times(c->coupling, joint)));
        if (dragged) {
            plane centre = plane_mad(c->is.com, end, joint);
            c->external_force = plane_scale(scaled(ratio_negated(reciprocal(k + 1)), c->is.drag), centre);
#ifdef WITH_SWITCHES
            add_quadratic_drag(s, c, k + 1, plane_scaled(reciprocal(k + 1), centre));
#endif
        }
        joint = plane_mad(c->is.length, end, joint);

        /* The terms just found come last, so that the processor can sum the others while it waits for them. */
        plane bias = plane_scale(c->rate[1], c->normal[k + 1]);
        EACH_TERM
        for (int j = 2; j <= k + 1; j++)
            bias = plane_mad(c->rate[j], c->normal[k + 2 - j], bias);
        c->bias = plane_scaled(whole(k + 2), plane_mad(c->rate[0], c->normal[k + 2], bias));
    }
}

/* Solves order k of the accelerations, which raises the degree to k + 2. */
INLINE void series_extend(series *s, int k) {
    spread_accelerations(s, k, move_base(s, k, gather_forces(s, k)));
    s->degree = k + 2;
}

/* The equations of motion themselves: leaves each coordinate's rate in rate[0] and its acceleration in rate[1]. */
static inline void series_accelerate(series *s, real t) {
    series_begin(s, t);
    series_extend(s, 0);
}
