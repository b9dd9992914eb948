/* A cart is steered by the centre of mass of all that moves. The force accelerates that centre directly, so a limit on
 * one is a limit on the other, however hard a heavy chain throws the cart about. */
#include "control/laws/energy.h"

#include "control/plan/plan.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"

#include <math.h>

#define CATCH_LEAN 0.5  /* rad */
#define PUMPING_TIME 60 /* time units to look ahead */
#define PATIENCE 30     /* time units of pumping before it pushes harder, or without gain before it has stalled */

typedef struct {
    double mass;
    double x, v;
    double room; /* m each side of 0 in which the cart is on its track however the links lie */
    double home; /* the target, or as near it as leaves room to swing */
} centre;

static simple_pendulum pendulum_of(const rig *of) {
    return of->model->system->actuator->pendulum(of->model);
}

static centre centre_of(const rig *of, const double *state) {
    mass_centre all = of->model->system->actuator->centre(of->model, state);
    return (centre){all.mass, all.x, all.v, fmax(0.9 * of->track - all.reach, of->track / 4),
                    clamp_to(fmax(0, of->track - 2 * of->units.length), of->target)};
}

/* Lowers an acceleration toward one end of the track, so that braking can still stop short of it. */
static double spare_end(const rig *of, double mass, double room, double speed, double acceleration) {
    double braking = fmin(0.6 * of->limit / mass, 2 * pendulum_of(of).gravity);
    double lag = fmax(3 * of->beat, 0.1 * of->units.time), slack = braking * lag;
    room -= speed * lag;
    double safe_speed = copysign(sqrt(2 * braking * fabs(room) + slack * slack) - slack, room);
    return fmin(acceleration, (safe_speed - speed) / lag);
}

static double force_for(const rig *of, const centre *at, const double *state, double acceleration) {
    if (isfinite(at->room)) {
        acceleration = spare_end(of, at->mass, at->room - at->x, at->v, acceleration);
        acceleration = -spare_end(of, at->mass, at->room + at->x, -at->v, -acceleration);
    }
    simple_pendulum link = pendulum_of(of);
    /* The way that it will slide over this beat, so that a cart at rest is pushed loose. */
    double sliding = state[1] + acceleration * of->beat;
    return at->mass * acceleration + link.cart_damping * state[1] +
           link.cart_friction * ((sliding > 0) - (sliding < 0));
}

/* A critically damped acceleration against errors of position and speed, gentler than the chain's own swing. */
static double pull(const rig *of, double position, double speed) {
    double rate = 0.4 / of->units.time;
    return -rate * (rate * clamp_to(of->units.length, position) + 2 * speed);
}

/* One link in the rig's units, seen from the centre of mass. */
typedef struct {
    double sine, cosine, rate;
    double wanted;         /* the energy that it lacks to rest upright: 2 when hanging at rest */
    double friction;       /* the torque for a unit of rate */
    double dry, quadratic; /* the torque at any rate, and for a unit of its square */
} swing;

/* `inertia_ratio` is how much more the link's speed is worth than the model says. */
static swing swing_of(const rig *of, const double *state, double inertia_ratio) {
    simple_pendulum link = pendulum_of(of);
    double time = of->units.time, moment = link.moment, inertia = link.inertia;
    double recoil = of->cart ? moment * moment / (inertia * (link.mass + link.cart_mass)) : 0;
    swing now = {.rate = state[2 * of->cart + 1] * time, .friction = (link.damping + link.drag) * time / inertia};
    now.dry = link.friction * time * time / inertia;
    now.quadratic = link.quadratic_drag / inertia;
    own_sincos(state[2 * of->cart], &now.sine, &now.cosine);
    double kinetic = inertia_ratio * (1 - recoil * now.cosine * now.cosine) * now.rate * now.rate / 2;
    now.wanted = moment * link.gravity * (1 + now.cosine) * time * time / inertia - kinetic;
    /* At dead rest any direction will do, but one must be chosen. */
    if (fabs(now.wanted) > 1.9 && fabs(now.rate) < 0.05)
        now.rate = copysign(0.05, now.rate);
    /* Dry friction can hold it aside against a push, so from there it is sent downhill. */
    bool held = state[2 * of->cart + 1] == 0 || (fabs(now.rate) <= 0.05 && fabs(now.sine) > now.dry);
    if (now.dry > 0 && now.wanted > 1 && held)
        now.rate = copysign(0.05, -moment * now.sine);
    return now;
}

/* An acceleration of -k·rate·cos(angle) feeds the swing, and for a steady k it takes the centre to k·rate and back,
 * with no drift. So k is the steady value that would make up the energy on the way to the top, within the limit and
 * the track, and the centre is pulled toward that path. To end any stand-off with friction, k aims higher as
 * time units elapse, and at last overdrives the limit, which squares the wave. */
static double pump_cart(const rig *of, const double *state, swing now, double elapsed) {
    double boost = fmin(1 + 0.1 * elapsed, 10), overdue = fmax(0, elapsed - PATIENCE) / PATIENCE;
    centre at = centre_of(of, state);
    double gravity = pendulum_of(of).gravity, side = copysign(1, pendulum_of(of).moment);
    double s = copysign(sqrt((1 - now.cosine) / 2), now.sine * now.rate);        /* -1 to 1 from top to top */
    double to_gain = 4 * (7.0 / 15 - s * (1 - s * s * (4.0 / 3 - 0.8 * s * s))); /* ∫(rate·cos)² dt from here */
    double c = sqrt(fmax(1 - s * s, 0)), to_turn = now.dry > 0 || now.quadratic > 0 ? 2 * own_atan2(c, s) : 0;
    double to_lose = 4 * now.friction * (1 - s) + now.dry * to_turn + 2 * now.quadratic * (to_turn - 2 * s * c);
    double fastest = sqrt(2 * fmax(0, 2 - now.wanted)) + 0.2;
    double by_limit = fmin(1, 2 * of->limit / (at.mass * gravity)),
           by_track = (at.room - fabs(at.home)) / of->units.length;
    double spare = 0.05 * (overdue / 3 - floor(overdue / 3)); /* sweeps through any shortfall at the top */
    double needed = boost * (now.wanted + to_lose + spare) / (to_gain + 0.3);
    double k = side * clamp_to(fmin(fmin(by_limit * fmin(1 + 3 * overdue, 10), by_track) / fastest, 1.5), needed);
    double sweep = clamp_to(fmin(fmin(by_limit, by_track) / fastest, 1.5), needed) * of->units.length;
    double back = pull(of, at.x - at.home - sweep * now.rate, at.v + side * sweep * now.sine / of->units.time);
    return force_for(of, &at, state, back - k * gravity * now.rate * now.cosine);
}

static double pump_input(const rig *of, const double *state, swing now, double elapsed) {
    if (of->cart)
        return pump_cart(of, state, now, elapsed / of->units.time);
    double distance;
    if (pendulum_of(of).gravity == 0)
        return rig_hold(of, state, &distance); /* there is no height to gain */
    double gain = fmin(10, of->units.time / of->beat / 4);
    double push = fmin(of->limit, 1.2 * of->units.input) * clamp_to(1, gain * now.wanted * now.rate);
    double friction = now.friction * now.rate * of->units.input / (1 + now.friction);
    friction += copysign(now.dry + now.quadratic * now.rate * now.rate, now.rate) * pendulum_of(of).inertia /
                (of->units.time * of->units.time);
    return push + (now.wanted > 0 ? friction : 0);
}

/* A length that is a few per cent off would leave the link short of the top for ever. So its rate's changes are
 * compared with the model's, by least squares over the last few swings. */
static void learn(pump_memory *memory, rig *of, const double *state) {
    int rate = of->size - 1;
    double before[RIG_MAX_SIZE], after[RIG_MAX_SIZE], time = of->units.time, share = of->beat / time;
    dynamics_derivative(of->dynamics, 0, memory->state, memory->u, before);
    dynamics_derivative(of->dynamics, 0, state, memory->u, after);
    double expected = (before[rate] + after[rate]) / 2 * time * time;
    double residual = (state[rate] - memory->state[rate]) * time / share - expected;
    double kept = 1 / (1 + share / 20);
    memory->residual = kept * memory->residual + share * expected * clamp_to(2, residual); /* more is a shove */
    memory->excitation = kept * memory->excitation + share * expected * expected;
}

double energy_pump(pump_memory *memory, rig *of, const double *state) {
    if (memory->elapsed > 0)
        learn(memory, of, state);
    double inertia_ratio = 1 / (1 + clamp_to(0.7, memory->residual / (memory->excitation + 0.2)));
    swing now = swing_of(of, state, inertia_ratio);
    memory->u = clamp_to(of->limit, pump_input(of, state, now, memory->elapsed));
    memory->elapsed += of->beat;
    double energy = 2 - now.wanted;
    if (energy > 1.01 * memory->most_energy) {
        memory->most_energy = energy;
        memory->last_gain = memory->elapsed;
    }
    vector_copy(of->size, state, memory->state);
    return memory->u;
}

bool energy_pump_stalled(const pump_memory *memory, const rig *of) {
    return memory->elapsed > fmax(memory->last_gain, PATIENCE * of->units.time) + PATIENCE * of->units.time;
}

bool energy_can_hand_over(rig *of, const double *state) {
    double distance;
    return model_lean(of->model, state) < CATCH_LEAN && fabs(rig_hold(of, state, &distance)) <= of->strength &&
           plan_succeeds(of, NULL, 0, state);
}

bool energy_pump_succeeds(rig *of, const double *start) {
    double state[RIG_MAX_SIZE];
    vector_copy(of->size, start, state);
    for (int beat = 0; beat < 4 * PLAN_MAX_KNOTS && beat * of->beat < PUMPING_TIME * of->units.time; beat++) {
        double u = clamp_to(of->limit, pump_input(of, state, swing_of(of, state, 1), beat * of->beat));
        if (!rig_advance(of, state, u, of->beat, NULL) || fabs(state[0]) > of->track)
            return false;
        if (energy_can_hand_over(of, state))
            return true;
    }
    return false;
}

/* The speed that u works against, the cart's or the driven joint's; or from a derivative, its rate of change. */
static double driven_part(const rig *of, const double *values) {
    return of->model->system->actuator->input_velocity(of->model, values);
}

double energy_drain(rig *of, const double *state) {
    double coasting[RIG_MAX_SIZE], pushed[RIG_MAX_SIZE];
    dynamics_derivative(of->dynamics, 0, state, 0, coasting);
    dynamics_derivative(of->dynamics, 0, state, of->strength, pushed);
    double inertia = of->strength / (driven_part(of, pushed) - driven_part(of, coasting));
    double firmest = 0.5 * inertia / of->beat; /* a stiffer damper would overshoot within a beat */
    if (!of->cart)
        return -fmin(0.3 * of->units.input * of->units.time, firmest) * driven_part(of, state);
    centre at = centre_of(of, state);
    double share = fmin(1, firmest * of->units.time / at.mass);
    return force_for(of, &at, state, share * pull(of, state[0] - at.home, state[1]));
}
