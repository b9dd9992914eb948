/* Dry friction and quadratic drag, against closed forms, the balance of energy and Coulomb's law itself. */
#include "chain/rig.h"

#include "numeric/matrix.h"
#include "numeric/random.h"

#define G 9.81
#define BOB "chain.links=1 chain.length=0.5 chain.mass=0.2 "
#define BOB_WEIGHT (0.2 * G * 0.5) /* N m */
/* A cart whose link is locked: a block of 2 kg. */
#define BLOCK "world.system=cart cart.mass=1.5 chain.links=1 chain.mass=0.5 chain.friction=100 "
#define ROUGH " chain.friction=0.9,0.5,0.3"

static const char *const METHODS[] = {"taylor", "rk4", "semi-euler", "euler"};

static double root_between(double (*f)(double, const double *), const double *given, double positive, double negative) {
    for (int round = 0; round < 200; round++) {
        double middle = (positive + negative) / 2;
        *(f(middle, given) > 0 ? &positive : &negative) = middle;
    }
    return positive;
}

/* The angle at which link 1 next turns back or stops. */
static double next_turn(rig *r) {
    double way = 0;
    for (;; r->steps++) {
        pnd_error error;
        assert_ok(motion_step(r->motion, 0, INFINITY, &error));
        double rate = motion_read(r->motion, (r->motion->begin + r->motion->end) / 2)[1];
        way = way != 0 ? way : rate;
        const double *last = motion_read(r->motion, r->motion->end);
        if (r->motion->ends_in_event && fabs(last[1]) < 1e-12)
            return last[0];
        require(way * rate > 0);
    }
}

/* What is left of a swing from given[0] on reaching -x, against the friction given[1]. */
static double energy_left(double x, const double *given) {
    return BOB_WEIGHT * (cos(x) - cos(given[0])) - given[1] * (given[0] + x);
}

TEST(each_swing_loses_frictions_work_until_it_stops_for_good) {
    const double friction = 0.054;
    rig r = rig_open(scene_from(BOB "chain.angle=1.169rad chain.friction=%g", friction));
    double angle = r.start[0];
    int swings = 0;
    for (; BOB_WEIGHT * fabs(sin(angle)) > friction; swings++) {
        double from = fabs(angle), balance = asin(friction / BOB_WEIGHT);
        angle = -copysign(1, angle) * root_between(energy_left, (double[]){from, friction}, -balance, from);
        assert_near(next_turn(&r), angle, 1e-14);
    }
    assert_int_equal(swings, 10);

    double stopped[2], points[2][4];
    memcpy(stopped, rig_run(&r, 20, 0), sizeof stopped);
    assert_near(stopped[0], angle, 1e-14);
    r.compiled->system->points(r.compiled, 20, motion_read(r.motion, 20), points[0]);
    r.steps = 0;
    assert_memory_equal(rig_run(&r, 1020, 0), ((double[]){stopped[0], 0}), sizeof stopped);
    r.compiled->system->points(r.compiled, 1020, motion_read(r.motion, 1020), points[1]);
    assert_memory_equal(points[0], points[1], sizeof points[0]);
    assert_between((double)r.steps, 1, 1010);
    rig_close(&r);
}

TEST(small_swings_decay_in_a_straight_line_at_the_free_period) {
    const double size = 1e-9, loss = 2 * 0.02 * size, omega = sqrt(G / 0.5);
    rig r = rig_open(scene_from(BOB "chain.angle=%.17grad chain.friction=%.17g", size, loss / 2 * BOB_WEIGHT));
    for (int swing = 1; swing <= 20; swing++) {
        assert_near(fabs(next_turn(&r)), size - swing * loss, 1e-14 * size);
        assert_near(r.motion->end, swing * PI / omega, 1e-12);
    }
    rig_close(&r);
}

TEST(a_block_moves_only_when_pushed_past_the_limit) {
    for (int method = 0; method < 2; method++) {
        rig r = rig_open(scene_from(BLOCK "cart.friction=3 cart.x=0.1 solver.method=%s", METHODS[method]));
        const double pushes[] = {3, -3, 3 + 1e-9, 0, -7, 1, 1, 1};
        /* The nudge of a nanonewton is spent at once. After -7 N for 1 s, 1 N and friction stop it in 1 s more. */
        const double x[] = {
            0.1, 0.1, 0.1 + 2.5e-10, 0.1 + 2.5e-10, -0.9 + 2.5e-10, -1.9 + 2.5e-10, -1.9 + 2.5e-10, -1.9 + 2.5e-10};
        const double v[] = {0, 0, 5e-10, 0, -2, 0, 0, 0};
        for (int i = 0; i < COUNT_OF(pushes); i++) {
            motion_cut(r.motion, i);
            const double *state = rig_run(&r, i + 1, pushes[i]);
            assert_near(state[0], x[i], i < 2 ? 0 : 1e-12);
            assert_near(state[1], v[i], v[i] == 0 && i != 5 ? 0 : 1e-12);
            assert_memory_equal(state + 2, ((double[]){0, 0}), 2 * sizeof *state);
        }
        rig_close(&r);
    }
}

TEST(a_drive_breaks_a_joint_loose_when_it_reaches_the_limit) {
    /* The torque 0.5·cos(2t) less the weight's 0.4 falls to -0.6 at cos(2t) = -0.4. */
    rig r = rig_open(scene_from(BOB "chain.angle=%.17grad chain.friction=0.6 drive.torque=0.5 drive.omega=2",
                                asin(0.4 / BOB_WEIGHT)));
    double loose = acos(-0.4) / 2;
    assert_memory_equal(rig_run(&r, loose - 1e-12, 0), r.start, 2 * sizeof(double));
    assert_near(rig_run(&r, loose + 1e-5, 0)[1] / (-sin(2 * loose) / 0.05 * 1e-10 / 2), 1, 1e-4);
    rig_close(&r);
}

TEST(links_stuck_together_swing_as_one_body) {
    rig pair = rig_open(
        scene_from("chain.length=1,0.5 chain.mass=2,1 chain.angle=1rad,%.17grad chain.friction=0,50", 1 + PI / 2));
    /* The bobs are at (1, 0) and (1, 0.5) in the first link's frame. */
    double com = hypot(1, 0.5 / 3), lead = atan2(0.5 / 3, 1);
    rig body =
        rig_open(scene_from("chain.links=1 chain.mass=3 chain.com=%.17g chain.inertia=%.17g chain.angle=%.17grad", com,
                            3.25 - 3 * com * com, 1 + lead));
    for (int t = 1; t <= 20; t++) {
        const double *state = rig_run(&pair, t, 0);
        assert_near(state[0] + lead, rig_run(&body, t, 0)[0], 1e-12);
        assert_near(state[2] - state[0], PI / 2, 1e-15);
        require(state[1] == state[3]);
    }
    rig_close(&pair);
    rig_close(&body);
}

/* Under θ'' = -ω²·sin θ - k·θ'|θ'|, θ'² is linear in itself, which joins a turn at given[0] to the next at -x. */
static double rate_left(double x, const double *given) {
    double k = given[1], from = given[0];
    return (cos(x) - 2 * k * sin(x)) - (cos(from) + 2 * k * sin(from)) * exp(-2 * k * (from + x));
}

TEST(quadratic_drag_has_its_closed_forms) {
    rig r = rig_open(scene_from(BOB "chain.angle=2rad chain.quadratic_drag=0.03"));
    double angle = 2;
    for (int swing = 0; swing < 30; swing++) {
        angle = root_between(rate_left, (double[]){angle, 0.03 * 0.5 / 0.2}, 0, angle);
        assert_near(fabs(next_turn(&r)), angle, 2e-14);
    }
    assert_between((double)r.steps, 30, 30 * 16);
    rig_close(&r);

    /* A block pushed from rest nears its terminal speed as tanh. */
    r = rig_open(scene_from(BLOCK "cart.friction=1 chain.quadratic_drag=0.5"));
    for (int t = 1; t < 5; t++)
        assert_near(rig_run(&r, t, -3)[1], -2 * tanh(t / 2.0), 1e-14);
    rig_close(&r);
}

static double slip_of(const chain_model *model, const double *state, int joint) {
    return state[2 * joint + 1] - (joint > model->cart ? state[2 * joint - 1] : 0);
}

/* Joints count from the cart, if there is one. */
static double friction_of(const chain_model *model, int joint) {
    return model->cart && joint == 0 ? model->cart_friction : model->link[joint - model->cart].friction;
}

/* W, less that of u. */
static double power_lost(const chain_model *model, const double *state, double u) {
    double power = -u * slip_of(model, state, model->joint - !model->cart), vx = model->cart ? state[1] : 0, vy = 0;
    for (int joint = 0; joint < model->size / 2; joint++)
        power += friction_of(model, joint) * fabs(slip_of(model, state, joint));
    for (int i = 0; i < model->links; i++) {
        const double *own = state + chain_angle_index(model, i);
        const chain_link *link = &model->link[i];
        double across = own[1] * cos(own[0]), up = own[1] * sin(own[0]);
        power += link->quadratic_drag * pow(hypot(vx + link->com * across, vy + link->com * up), 3);
        vx += link->length * across;
        vy += link->length * up;
    }
    return power;
}

static double work_in_segment(rig *r) {
    static const double nodes[] = {0.1834346424956498, 0.5255324099163290, 0.7966664774136267, 0.9602898564975363};
    static const double weights[] = {0.3626837833783620, 0.3137066458778873, 0.2223810344533745, 0.1012285362903763};
    double half = (r->motion->end - r->motion->begin) / 2, work = 0;
    for (int i = 0; i < 8; i++) {
        double t = r->motion->begin + half * (1 + (i % 2 ? 1 : -1) * nodes[i / 2]);
        work += half * weights[i / 2] * power_lost(r->model, motion_read(r->motion, t), r->motion->input);
    }
    return work;
}

/* Newton's laws, link by link from the tip, give the friction that the motion's own accelerations need at each joint.
 * It must oppose any slip at full size, and never pass that. Returns how many joints are at rest. */
static int check_coulombs_law(rig *r, double t) {
    const chain_model *model = r->model;
    double state[RIG_MOST_STATES] = {0}, turning[RIG_MOST_STATES / 2] = {0}, needed[RIG_MOST_STATES / 2] = {0};
    memcpy(state, motion_read(r->motion, t), (size_t)model->size * sizeof *state);
    for (int i = 0; i < model->size / 2; i++) {
        double terms[SERIES_TERMS];
        for (int k = motion_polynomial(r->motion, 2 * i + 1, terms); k > 0; k--)
            turning[i] = turning[i] * (t - r->motion->begin) + k * terms[k];
    }
    double joint_v[2] = {model->cart ? state[1] : 0, 0}, joint_a[2] = {model->cart ? turning[0] : 0, 0};
    double force[RIG_MOST_STATES / 2][2] = {{0}}, normal[RIG_MOST_STATES / 2][2] = {{0}};
    for (int j = model->cart; j < model->size / 2; j++) {
        const chain_link *link = &model->link[j - model->cart];
        double c = normal[j][0] = cos(state[2 * j]), s = normal[j][1] = sin(state[2 * j]), rate = state[2 * j + 1];
        double v[] = {rate * c, rate * s}, a[] = {turning[j] * c - rate * rate * s, turning[j] * s + rate * rate * c};
        double speed = hypot(joint_v[0] + link->com * v[0], joint_v[1] + link->com * v[1]);
        for (int axis = 0; axis < 2; axis++) {
            force[j][axis] = link->mass * (joint_a[axis] + link->com * a[axis] + axis * model->gravity) +
                             link->quadratic_drag * speed * (joint_v[axis] + link->com * v[axis]);
            joint_v[axis] += link->length * v[axis];
            joint_a[axis] += link->length * a[axis];
        }
    }
    double beyond[2] = {0}, torque = 0;
    for (int j = model->size / 2 - 1; j >= model->cart; j--) {
        const chain_link *link = &model->link[j - model->cart];
        needed[j] = torque += link->inertia * turning[j] + link->com * vector_dot(2, normal[j], force[j]) +
                              link->length * vector_dot(2, normal[j], beyond);
        vector_add(2, 1, force[j], beyond);
    }
    if (model->cart)
        needed[0] = model->cart_mass * turning[0] + beyond[0];
    needed[model->joint - !model->cart] -= r->motion->input;
    int resting = 0;
    for (int j = 0; j < model->size / 2; j++) {
        double slip = slip_of(model, state, j), limit = friction_of(model, j);
        if (fabs(slip) > 1e-13)
            assert_near(needed[j], -copysign(limit, slip), 1e-7);
        else
            assert_between(fabs(needed[j]), 0, limit + 1e-7);
        resting += slip == 0;
    }
    return resting;
}

static pnd_scene *random_chain(random_stream *chance, int links) {
    static const struct {
        const char *key, *unit;
        double low, high, share_zero;
    } lists[] = {{"length", "", 0.2, 0.6, 0},    {"mass", "", 0.1, 1, 0},
                 {"com", "", 0.1, 0.4, 0},       {"inertia", "", 0, 0.02, 0.3},
                 {"angle", "rad", -2, 2, 0.2},   {"rate", "", -2, 2, 0.7},
                 {"friction", "", 0, 1.5, 0.15}, {"quadratic_drag", "", 0, 0.3, 0.6}};
    text words = {0};
    text_printf(&words, "chain.links=%d control.joint=%d", links, 1 + (int)(random_bits(chance) % (uint64_t)links));
    if (random_bits(chance) % 2)
        text_printf(&words, " world.system=cart cart.friction=%.3f control.joint=0", random_between(chance, 0, 5));
    for (int k = 0; k < COUNT_OF(lists); k++) {
        text_printf(&words, " chain.%s=", lists[k].key);
        for (int i = 0; i < links; i++) {
            double value = random_between(chance, lists[k].low, lists[k].high);
            text_printf(&words, "%s%.3f%s", i ? "," : "",
                        random_between(chance, 0, 1) < lists[k].share_zero ? 0 : value, lists[k].unit);
        }
    }
    pnd_scene *scene = scene_from("%s", words.data);
    text_free(&words);
    return scene;
}

TEST(random_chains_keep_coulombs_law_and_the_balance_of_energy) {
    long resting = 0, events = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        random_stream chance = {seed};
        rig r = rig_open(random_chain(&chance, seed % 20 ? 1 + (int)(seed % 7) : 30));
        double energy = rig_energy(&r, 0, 0);
        for (int tick = 1; tick <= 12; tick++) {
            double u = tick % 3 ? random_between(&chance, -3, 3) : 0, until = 0.25 * tick;
            while (r.motion->end < until) {
                pnd_error error;
                assert_ok(motion_step(r.motion, u, until, &error));
                require(!r.motion->jumped);
                events += r.motion->ends_in_event;
                energy -= work_in_segment(&r);
                if (r.motion->end - r.motion->begin > 1e-6)
                    resting += check_coulombs_law(&r, random_between(&chance, r.motion->begin, r.motion->end));
            }
            assert_near(rig_energy(&r, until, u), energy, 1e-9);
        }
        rig_close(&r);
    }
    require(resting > 5000 && events > 1500);
}

TEST(a_long_chain_comes_to_rest_to_the_bit) {
    rig r = rig_open(scene_from("chain.links=100 chain.length=0.02 chain.mass=0.01 chain.com=0.01 chain.inertia=3e-7 "
                                "chain.angle=0.3rad chain.friction=0.15"));
    rig_run(&r, 0.1, 0);
    assert_between(check_coulombs_law(&r, 0.1), 1, 99);
    rig_run(&r, 60, 0);
    assert_int_equal(check_coulombs_law(&r, 60), 100);
    rig_close(&r);
}

TEST(the_fixed_steps_converge_and_stick_too) {
    const char *keys = RIG_TRIPLE ROUGH RIG_CART " cart.friction=2 chain.quadratic_drag=0.2";
    rig exact = rig_open(scene_from("%s", keys));
    rig_run(&exact, 1, 0);
    for (int method = 1; method < COUNT_OF(METHODS); method++) {
        rig r = rig_open(scene_from("%s solver.method=%s solver.step=1e-4", keys, METHODS[method]));
        assert_between(largest_difference(rig_run(&r, 1, 0), exact.state, 8), 0, method == 1 ? 1e-9 : 0.05);
        rig_close(&r);
        r = rig_open(scene_from("%s solver.method=%s", keys, METHODS[method]));
        rig_run(&r, 40, 0);
        for (int i = 1; i < 8; i += 2)
            require(r.state[i] == 0);
        rig_close(&r);
    }
    rig_close(&exact);
}

/* Runs from the start moved by `amount` of a change, carrying any tangents. */
static void run_moved(rig *r, const double *change, double amount, double t, tangent_set *tangents) {
    pnd_error error;
    memcpy(r->state, r->start, sizeof r->state);
    vector_add(r->model->size, amount, change, r->state);
    assert_ok(motion_place(r->motion, 0, r->state, &error));
    while (r->motion->end < t) {
        assert_ok(motion_step(r->motion, 0, t, &error));
        if (!tangents)
            continue;
        assert_ok(motion_cross(r->motion, tangents, &error));
        assert_ok(motion_carry(r->motion, r->motion->begin, r->motion->end, tangents, &error));
    }
    rig_run(r, t, 0);
}

TEST(tangents_match_differences_through_every_kind_of_event) {
    static const char *const scenes[] = {
        BOB "chain.angle=1rad chain.rate=0.1 chain.friction=0.02",
        BOB "chain.angle=1rad chain.quadratic_drag=0.1",
        "chain.angle=1rad,-1rad chain.quadratic_drag=0.3",
        BOB "chain.rate=0.1 chain.friction=0.1 chain.quadratic_drag=0.2 drive.torque=0.217 drive.omega=1.2",
        RIG_TRIPLE ROUGH,
        RIG_TRIPLE ROUGH RIG_DRIVE RIG_FRICTION " chain.quadratic_drag=0.2",
        RIG_TRIPLE ROUGH RIG_CART " cart.friction=6 chain.quadratic_drag=0.2",
        RIG_TRIPLE ROUGH " solver.method=rk4 solver.step=5e-4"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        rig r = rig_open(scene_from("%s", scenes[i]));
        double change[] = {0.3, -0.8, 0.5, 0.2, -0.4, 0.6, 0.7, -0.1}, tangent[8], ahead[8];
        const double t = 4, amount = 1e-7;
        memcpy(tangent, change, sizeof tangent);
        run_moved(&r, change, 0, t, &(tangent_set){tangent, 1, .stride = 8});
        run_moved(&r, change, amount, t, NULL);
        memcpy(ahead, r.state, sizeof ahead);
        run_moved(&r, change, -amount, t, NULL);
        for (int j = 0; j < r.model->size; j++)
            assert_near(tangent[j], (ahead[j] - r.state[j]) / (2 * amount),
                        1e-6 * (1 + vector_peak(r.model->size, tangent)));
        rig_close(&r);
    }
}

TEST(a_trace_of_either_changes_next_to_nothing) {
    static const char *const starts[] = {"chain.angle=2rad,1rad", "chain.links=5 chain.angle=0rad,0rad,0rad,0rad,1rad",
                                         "chain.rate=1e-40 drive.x=0.1 drive.omega=5",
                                         "chain.links=4 chain.angle=90deg"};
    static const char *const traces[] = {"friction=1e-14", "friction=1e-18", "friction=1e-300", "quadratic_drag=1e-14"};
    for (int i = 0; i < COUNT_OF(starts); i++) {
        rig smooth = rig_open(scene_from("%s", starts[i]));
        rig_run(&smooth, 1, 0);
        for (int k = 0; k < COUNT_OF(traces); k++) {
            rig r = rig_open(scene_from("%s chain.%s", starts[i], traces[k]));
            assert_between(largest_difference(rig_run(&r, 1, 0), smooth.state, r.model->size), 0, 1e-11);
            rig_close(&r);
        }
        rig_close(&smooth);
    }
}

TEST(friction_as_small_as_rounding_does_not_hold_up_a_fixed_step) {
    rig r = rig_open(scene_from("chain.links=12 chain.angle=1rad chain.angle.12=pi chain.friction=1e-16 "
                                "chain.friction.12=9.81 solver.method=rk4"));
    rig_run(&r, 0.1, 9.81);
    assert_between((double)r.steps, 50, 3000);
    rig_close(&r);
}

TEST(a_thousand_joints_at_rest_find_their_mode) {
    rig r =
        rig_open(scene_from("chain.links=1000 chain.length=0.002 chain.mass=0.001 chain.angle=1rad chain.friction=1"));
    rig_run(&r, 1e-3, 0);
    assert_between(check_coulombs_law(&r, 1e-3), 900, 999);
    rig_close(&r);
}

TEST(a_late_start_loses_no_digits_to_the_clock) {
    rig early = rig_open(scene_from(RIG_TRIPLE ROUGH " chain.quadratic_drag=0.2"));
    rig late = rig_open(scene_from(RIG_TRIPLE ROUGH " chain.quadratic_drag=0.2"));
    motion_place(late.motion, 1e6, late.start, NULL);
    assert_between(largest_difference(rig_run(&early, 3, 0), rig_run(&late, 1e6 + 3, 0), 6), 0, 2e-11);
    rig_close(&early);
    rig_close(&late);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_swing_loses_frictions_work_until_it_stops_for_good),
        cmocka_unit_test(small_swings_decay_in_a_straight_line_at_the_free_period),
        cmocka_unit_test(a_block_moves_only_when_pushed_past_the_limit),
        cmocka_unit_test(a_drive_breaks_a_joint_loose_when_it_reaches_the_limit),
        cmocka_unit_test(links_stuck_together_swing_as_one_body),
        cmocka_unit_test(quadratic_drag_has_its_closed_forms),
        cmocka_unit_test(random_chains_keep_coulombs_law_and_the_balance_of_energy),
        cmocka_unit_test(a_long_chain_comes_to_rest_to_the_bit),
        cmocka_unit_test(the_fixed_steps_converge_and_stick_too),
        cmocka_unit_test(tangents_match_differences_through_every_kind_of_event),
        cmocka_unit_test(a_trace_of_either_changes_next_to_nothing),
        cmocka_unit_test(friction_as_small_as_rounding_does_not_hold_up_a_fixed_step),
        cmocka_unit_test(a_thousand_joints_at_rest_find_their_mode),
        cmocka_unit_test(a_late_start_loses_no_digits_to_the_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
