/* Mechanisms against closed forms, conserved quantities and the chain. */
#include "written.h"

#include "numeric/elementary.h"
#include "numeric/random.h"
#include "sim/batch.h"

#include <limits.h>
#include <stdlib.h>

#define G 9.81

TEST(the_built_in_scenes_keep_their_energy_unless_they_are_damped) {
    static const char *const kept[] = {"elastic",  "coupled", "spherical",   "spherical2",
                                       "foucault", "atwood",  "wilberforce", "top"};
    for (int i = 0; i < COUNT_OF(kept); i++) {
        pnd_sim *sim = sim_from(kept[i]);
        assert_true(sim_model(sim)->conservative);
        assert_near(energy_change(kept[i], 50), 0, 1e-11);
        pnd_sim_free(sim);
    }
    assert_true(energy_change("magnets", 5) < -0.1 && energy_change("furuta control.law=none", 5) < -0.01);
    assert_near(energy_change("magnets param.drag=0", 20), 0, 1e-12);
    assert_near(value_at("furuta", 10, "a"), PI, 1e-6);
}

static double about_vertical(pnd_sim *sim, double t, const char *body) {
    const double h = 1e-3, weights[] = {1, -8, 0, 8, -1};
    char names[2][32];
    snprintf(names[0], sizeof names[0], "%s_x", body);
    snprintf(names[1], sizeof names[1], "%s_z", body);
    double at[2] = {0}, speed[2] = {0};
    for (int i = 0; i < 5; i++)
        for (int axis = 0; axis < 2; axis++) {
            double value = column_at(sim, t + i * h, names[axis]);
            speed[axis] += weights[i] * value / (12 * h);
            at[axis] = i == 2 ? value : at[axis];
        }
    return at[1] * speed[0] - at[0] * speed[1];
}

TEST(momenta_about_the_vertical_are_kept) {
    pnd_sim *sims[] = {sim_from("spherical"), sim_from("spherical2 param.m1=1 param.m2=0.5"),
                       sim_from("spherical2 param.m1=1 param.m2=0.5"), sim_from("top param.radius=0.4")};
    double first[4];
    for (int t = 0; t < 12; t += 3) {
        double tilt = column_at(sims[3], t, "tilt"), turning = column_at(sims[3], t, "rate_turn");
        double about_axle = 0.08 * (column_at(sims[3], t, "rate_spin") + turning * cos(tilt));
        double momenta[] = {about_vertical(sims[0], t, "bob"),
                            about_vertical(sims[1], t, "elbow") + 0.5 * about_vertical(sims[2], t, "tip"), about_axle,
                            about_axle * cos(tilt) + (0.04 + 0.16) * turning * sin(tilt) * sin(tilt)};
        for (int i = 0; i < 4; i++) {
            first[i] = t ? first[i] : momenta[i];
            assert_true(fabs(first[i]) > 0.1);
            assert_near(momenta[i], first[i], i < 2 ? 1e-6 : 1e-12);
        }
    }
    for (int i = 0; i < COUNT_OF(sims); i++)
        pnd_sim_free(sims[i]);
}

TEST(the_built_in_scenes_follow_their_closed_forms) {
    const double t = 7.3, small = 1e-9;
    assert_near(value_at("elastic start.a=0 start.r=1.3 param.m=0.5 param.k=19.62 param.rest=0.75", t, "r"),
                1 + 0.3 * cos(sqrt(39.24) * t), 1e-13);
    assert_near(value_at("coupled start.a=1e-6rad start.b=0 param.l=1 param.m=1 param.k=0.8", t, "b") / 1e-6,
                (cos(sqrt(G) * t) - cos(sqrt(G + 1.6) * t)) / 2, 1e-5);
    /* A cone of 60°, on which ω² = g/(l·cos 60°). */
    char cone[200];
    snprintf(cone, sizeof cone, "spherical param.l=1 start.a=60deg start.b=0 rate.a=0 rate.b=%.17g",
             sqrt(2 * G * 0.75));
    assert_near(value_at(cone, t, "bob_z"), sqrt(0.75) * sin(sqrt(2 * G) * t), 1e-13);
    /* Its plane turns clockwise, seen from above, at spin·sin(latitude). */
    double spin = 0.1 * sin(PI / 6), pace = sqrt(G / 3 + spin * spin);
    assert_near(value_at("foucault param.l=3 param.spin=0.1 param.latitude=30deg start.east=1e-9", t, "south") / small,
                sin(spin * t) * cos(pace * t) - spin / pace * cos(spin * t) * sin(pace * t), 1e-12);
    assert_near(value_at("atwood param.M=3 param.m=1 start.r=1 start.a=0", 0.5, "r"), 1 - G / 2 * 0.25 / 2, 1e-15);
    /* Both have ω² = 40, and the coupling splits that by ±0.2/√(0.5·0.01). */
    double split = 0.2 / sqrt(0.005);
    assert_near(
        value_at("wilberforce world.gravity=0 start.s=1 param.m=0.5 param.radius=0.2 param.k=20 param.torsion=0.4 "
                 "param.coupling=0.2",
                 t, "s"),
        (cos(sqrt(40 + split) * t) + cos(sqrt(40 - split) * t)) / 2, 1e-12);
}

static const char *written_chain(int links) {
    text file = {0};
    text_append(&file, "[world]\nsystem = mechanism\n[mechanism]\ncoordinates = ");
    for (int i = 1; i <= links; i++)
        text_printf(&file, "a%d%s", i, i < links ? ", " : "\n[body.b0]\nx = 0.05*cos(3*t)\n");
    for (int i = 1; i <= links; i++)
        text_printf(&file,
                    "[body.b%d]\nmass = 0.7\nx = b%d.x + 0.4*sin(a%d)\ny = b%d.y - 0.4*cos(a%d)\n[start]\na%d = 1\n", i,
                    i - 1, i, i - 1, i, i);
    const char *path = scratch_file("chain.ini", file.data);
    text_free(&file);
    return path;
}

TEST(a_chain_written_as_a_mechanism_moves_as_the_chain) {
    static const struct {
        int links;
        const char *method;
    } cases[] = {{1, "taylor"}, {2, "taylor"},     {5, "taylor"}, {32, "taylor"},
                 {3, "rk4"},    {3, "semi-euler"}, {3, "euler"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char words[2][400];
        snprintf(words[0], sizeof words[0], "%s solver.method=%s", written_chain(cases[i].links), cases[i].method);
        snprintf(words[1], sizeof words[1],
                 "chain.links=%d chain.mass=0.7 chain.length=0.4 chain.angle=1rad drive.x=0.05 drive.omega=3 "
                 "solver.method=%s",
                 cases[i].links, cases[i].method);
        pnd_sim *written = sim_from(words[0]), *chain = sim_from(words[1]);
        assert_ok(pnd_sim_advance(written, 1, &error));
        assert_ok(pnd_sim_advance(chain, 1, &error));
        for (int j = 0; j < 2 * cases[i].links; j++)
            assert_near(pnd_sim_state(written)[j], pnd_sim_state(chain)[j], 1e-10);
        assert_true(sim_model(written)->drive_frequency == 3 && !sim_model(written)->conservative);
        pnd_sim_free(written);
        pnd_sim_free(chain);
    }
}

TEST(a_steadily_turning_hoop_has_no_drive) {
    pnd_sim *sim = sim_from("world.system=mechanism mechanism.coordinates=a body.b.mass=1 body.b.x=sin(a)*cos(5*t) "
                            "body.b.z=sin(a)*sin(5*t) body.b.y=-cos(a) start.a=1");
    assert_true(!sim_model(sim)->driven && sim_model(sim)->conservative);
    assert_near(column_at(sim, 9, "energy"), -G * cos(1) - 12.5 * sin(1) * sin(1), 1e-12);
    pnd_sim_free(sim);
}

static void append_random_formula(random_stream *random, int depth, bool with_rates, text *out) {
    static const char *const leaves[] = {"x", "y", "0.7", "(x-y)", "x'", "y'"};
    static const char *const forms[] = {"sin(@)",      "cos(@)",        "atan(@)",    "tanh(@)",
                                        "exp(sin(@))", "log(2+cos(@))", "hypot(1,@)", "(2+sin(@))^0.7",
                                        "tan(sin(@))", "(@+@)",         "(@*@)",      "(@/(2+sin(@)))"};
    const char *form =
        depth ? forms[random_bits(random) % COUNT_OF(forms)] : leaves[random_bits(random) % (with_rates ? 6 : 4)];
    for (; *form; form++)
        if (*form == '@')
            append_random_formula(random, depth - 1, with_rates, out);
        else
            text_append_bytes(out, form, 1);
}

/* The energy comes from other derivatives than the motion does, and tangents from other arithmetic. */
static void assert_tangents_match_neighbours(const char *words, double t, double tolerance) {
    pnd_scene *scene = scene_from("%s", words);
    system_model *model;
    assert_ok(model_create(scene, NULL, &model, &error));
    double ends[3][4], tangent[4] = {0.3, -0.8, 0.5, 0.4}, change[4];
    memcpy(change, tangent, sizeof change);
    for (int side = -1; side <= 1; side++) {
        system_motion *motion = motion_create(model);
        tangent_set set = {tangent, side == 0, .stride = 4};
        model_start_state(model, scene, ends[side + 1]);
        for (int i = 0; i < model->size; i++)
            ends[side + 1][i] += side * 1e-6 * change[i];
        assert_ok(motion_place(motion, 0, ends[side + 1], &error));
        while (motion->end < t) {
            assert_ok(motion_step(motion, 0, t, &error));
            assert_ok(motion_cross(motion, &set, &error));
            assert_ok(motion_carry(motion, motion->begin, motion->end, &set, &error));
        }
        memcpy(ends[side + 1], motion_read(motion, t), (size_t)model->size * sizeof(double));
        motion_free(motion);
    }
    for (int i = 0; i < model->size; i++)
        assert_near(tangent[i], (ends[2][i] - ends[0][i]) / 2e-6, tolerance * (1 + fabs(tangent[i])));
    model_release(model);
    pnd_scene_free(scene);
}

TEST(random_lagrangians_keep_their_energy_and_have_true_tangents) {
    random_stream random = {17};
    for (int trial = 0; trial < 40; trial++) {
        text words = {0};
        text_append(&words, IN_PLANE "start.x=0.4 start.y=-0.3 rate.y=0.5 world.gravity=1 body.b.mass=0.5");
        const char *keys[] = {" body.b.x=", " body.b.y=", " mechanism.potential=x^2+y^2+0.02*"};
        for (int i = 0; i < COUNT_OF(keys); i++) {
            text_append(&words, keys[i]);
            append_random_formula(&random, 1 + trial % 3, i == 2, &words);
        }
        assert_near(energy_change(words.data, 3), 0, 1e-13);
        assert_tangents_match_neighbours(words.data, 2, 1e-7);
        text_free(&words);
    }
}

TEST(kinks_are_events) {
    /* Parabolas with a period of 4 s; on a cone too, straight through its tip. */
    assert_near(value_at(ON_LINE "mechanism.potential=abs(s) start.s=0.5", 8.5, "s"), 0.375, 1e-13);
    assert_near(value_at(ON_LINE "mechanism.potential=sqrt(s^2) rate.s=1", 7, "s"), -0.5, 1e-13);
    assert_near(value_at(IN_PLANE "mechanism.potential=hypot(x,y) start.x=0.3 start.y=0.4", 8.5, "x"), 0.225, 1e-7);
    /* Half a swing at ω = 3, and a quarter at ω = 1. */
    assert_near(value_at(ON_LINE "mechanism.potential=s^2/2+4*max(s,0)^2 rate.s=1", PI / 3 + PI / 2, "s"), -1, 1e-14);
    assert_true(value_at(ON_LINE "mechanism.potential=abs(s)", 5, "s") == 0);
    assert_near(value_at(ON_LINE "mechanism.potential=abs(s)+3*s", 2, "s"), -4, 1e-14);
    /* No force shows the clock's pace until the first pulse. */
    assert_near(value_at(ON_LINE "force.s=max(0,sin(50*t)-0.6)", TAU, "rate_s"), 1.6 - 1.2 * acos(0.6), 1e-13);
    assert_near(energy_change(ON_LINE "mechanism.potential=s^2/2+1000*max(s,0)^2.5 start.s=-1", 10), 0, 1e-11);
    assert_near(energy_change(ON_LINE "mechanism.potential=abs(s)^1.3 rate.s=1", 10), 0, 1e-10);
    assert_tangents_match_neighbours(ON_LINE "mechanism.potential=abs(s)+max(s,0.2) start.s=0.5", 5, 1e-7);
}

TEST(a_speed_has_a_kink_at_rest) {
    assert_near(value_at(IN_PLANE "force.x=0.6-x'*hypot(x',y') force.y=0.8-y'*hypot(x',y')", 3, "x"),
                0.6 * log(cosh(3)), 1e-14);
    double straight = value_at(ON_LINE "force.s=-s-0.3*s'*abs(s') start.s=1", 30, "s");
    assert_near(value_at(IN_PLANE
                         "mechanism.potential=(x^2+y^2)/2 mechanism.dissipation=0.1*(x'^2+y'^2)^1.5 start.x=0.6 "
                         "start.y=0.8",
                         30, "y"),
                0.8 * straight, 1e-11);
    assert_true(value_at(IN_PLANE "force.x=-x'*hypot(x',y')", 3, "x") == 0);
}

TEST(steps_leap_over_nothing) {
    assert_near(energy_change(ON_LINE "mechanism.potential=s^4/4 rate.s=1", 10), 0, 1e-14);
    const char *barrier = ON_LINE "mechanism.potential=2*exp(-((s-5)/0.01)^2) rate.s=1";
    assert_near(value_at(barrier, 10, "rate_s"), -1, 1e-11);
    assert_near(value_at(ON_LINE "force.s=1+tanh(1000*(t-2.5))", 4, "rate_s"), 3, 1e-12);
}

TEST(dry_friction_sticks_and_slips) {
    /* Each half swing loses 0.2. */
    const char *spring = ON_LINE "mechanism.potential=s^2/2 friction.s=0.1 start.s=1.05";
    assert_near(value_at(spring, 40, "s"), -0.05, 1e-14);
    assert_true(value_at(spring, 40, "rate_s") == 0);
    assert_tangents_match_neighbours(ON_LINE "mechanism.potential=s^2/2 friction.s=0.1 start.s=1.05 rate.s=0.1", 8,
                                     1e-7);
    assert_near(value_at(ON_LINE "force.s=t friction.s=2", 5, "s"), 27.0 / 6, 1e-11);
    assert_near(value_at(ON_LINE "rate.s=1 friction.s=1+s", 9, "s"), sqrt(2) - 1, 1e-14);
    static const char *const methods[] = {"taylor", "rk4"};
    for (int i = 0; i < COUNT_OF(methods); i++) {
        char words[2][400];
        snprintf(words[0], sizeof words[0],
                 "world.system=mechanism mechanism.coordinates=a,b body.p.mass=1 body.p.x=sin(a) body.p.y=-cos(a) "
                 "body.q.mass=1 body.q.x=p.x+sin(a+b) body.q.y=p.y-cos(a+b) friction.a=2 friction.b=0.5 start.a=2 "
                 "solver.method=%s",
                 methods[i]);
        snprintf(words[1], sizeof words[1], "chain.angle=2rad chain.friction=2,0.5 solver.method=%s", methods[i]);
        assert_near(value_at(words[0], 15, "q_x"), value_at(words[1], 15, "x2"), i ? 1e-6 : 1e-10);
    }
}

TEST(a_run_that_cannot_go_on_says_when_and_why) {
    static const char *const cases[][2] = {
        {ON_LINE "mechanism.potential=log(s) start.s=1", "t = 1.25331 s, leaving the domain of mechanism.potential"},
        {ON_LINE "mechanism.potential=-1/s start.s=1",
         "t = 1.11072 s, leaving the domain of mechanism.potential: it divides"},
        {IN_PLANE "mechanism.potential=-1/hypot(x,y) start.x=1", "t = 1.11072 s, leaving the domain of mechanism.pot"},
        {IN_PLANE "mechanism.potential=-1/hypot(x,y) start.x=1 rate.y=1e-4", "t = 1.11072 s, leaving the domain"},
        {ON_LINE "body.b.y=sqrt(1-s) rate.s=1", "t = 1 s, leaving the domain of body.b.y"},
        {ON_LINE "body.b.y=sqrt(1-s) rate.s=1 solver.method=rk4", "t = 1 s, leaving the domain of body.b.y"},
        {"top start.tilt=0", "t = 0 s, in a singular pose: spin has no inertia"},
        {ON_LINE "mechanism.kinetic=(s*s')^2/2 start.s=1 rate.s=-1", "t = 0.5 s, in a singular pose"},
        {ON_LINE "mechanism.dissipation=abs(s') rate.s=2",
         "t = 2 s: the forces on both sides of a kink in mechanism.diss"},
        {ON_LINE "body.b.mass=1 body.b.y=max(s,0) start.s=-1 rate.s=2", "t = 0.5 s, at a corner or a step in body.b.y"},
        {ON_LINE "force.s=-1e12*s' rate.s=1", "use solver.method=implicit"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pnd_sim *sim = sim_from(cases[i][0]);
        pnd_status status = pnd_sim_advance(sim, 10, &error);
        assert_true(status != PND_OK && !status_blames_input(status));
        assert_contains(error.text, cases[i][1]);
        pnd_sim_free(sim);
    }
}

/* Whatever the run's own error, it is the reference's distance from a closed form too. */
TEST(the_reference_has_more_digits_in_every_function) {
    pnd_sim *sim = sim_from(ON_LINE "start.s=0.7 solver.tolerance=1e-9 force.s=0.1*(tan(atan(s))+log(exp(s))+"
                                    "sqrt(s^2+s+1)^2-s^2-1+((s+3)^0.3)^(1/0.3)-3+log((1+tanh(s))/(1-tanh(s)))/2-15*s)");
    reference_motion *truth = sim_motion(sim)->ops->reference(sim_motion(sim), sim_state(sim));
    require(truth);
    while (truth->step(truth) < 2000)
        continue;
    double difference[2] = {0}, exact = (double)(0.7L * cosl(2000));
    truth->error(truth, 2000, &exact, difference);
    assert_near(difference[0], 0, 2e-16);
    free(truth);
    pnd_sim_free(sim);
}

enum { COPIES = 11 };

typedef struct {
    pnd_scene *scene;
    system_model *models[COPIES];
} family;

static void start_of(void *context, int copy, double *state) {
    const family *of = context;
    model_start_state(of->models[0], of->scene, state);
    state[0] *= 1 - 0.03 * copy;
    state[1] += 0.1 * copy;
}

static void assert_lanes_have_the_bits_of_motions(family *of, instruction_set set, bool forced) {
    batch copies;
    lane_request request = {COPIES, of->models, COPIES, start_of, of, forced, .instructions = set, .threads = 1};
    assert_ok(batch_open(&copies, &request, 0, &error));
    assert_true(copies.store->width > 1);
    system_motion *motions[COPIES];
    double state[8];
    for (int copy = 0; copy < COPIES; copy++) {
        start_of(of, copy, state);
        assert_ok(motion_place(motions[copy] = motion_create(of->models[copy]), 0, state, &error));
    }
    for (int tick = 1; tick < 25; tick++) {
        double t = 0.007 * tick * tick, limit = forced ? t : INFINITY;
        for (int copy = 0; copy < COPIES && forced; copy++)
            copies.u[copy] = 0.01 * sin(tick + copy);
        for (int group = 0; group < copies.groups; group++)
            assert_ok(batch_advance_group(&copies, group, 0, t, limit, &(long){LONG_MAX}, &error));
        for (int copy = 0; copy < COPIES; copy++) {
            while (motions[copy]->end < t)
                assert_ok(motion_step(motions[copy], forced ? copies.u[copy] : 0, limit, &error));
            batch_state(&copies, copy, t, state);
            for (int i = 0; i < of->models[0]->size; i++)
                assert_near(state[i], motion_read(motions[copy], t)[i], 0);
        }
    }
    for (int copy = 0; copy < COPIES; copy++)
        motion_free(motions[copy]);
    batch_close(&copies);
}

TEST(lanes_have_the_bits_of_one_trajectory) {
    static const char *const scenes[] = {
        "spherical2", "magnets", "furuta control.law=none",
        IN_PLANE "start.x=1 force.x=u-g*x-x'*hypot(x',y')+tanh(40*x)+sin(t) force.y=-y*(2+y)^0.3-exp(-99*x^2)*y"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        family of = {.scene = scene_from("%s", scenes[i])};
        for (int copy = 0; copy < COPIES; copy++) {
            assert_ok(scene_set_number(of.scene, (key_ref){KEY_WORLD_GRAVITY, KEY_ALL}, 5 + copy, &error));
            assert_ok(model_create(of.scene, NULL, &of.models[copy], &error));
        }
        for (instruction_set set = INSTRUCTIONS_BASELINE; set < INSTRUCTIONS_COUNT; set++)
            for (int forced = 0; forced < 2 && instructions_available(set); forced++)
                assert_lanes_have_the_bits_of_motions(&of, set, forced);
        for (int copy = 0; copy < COPIES; copy++)
            model_release(of.models[copy]);
        pnd_scene_free(of.scene);
    }
}

/* From s = 0, the series of a well s^n has a term only in every n-th place. */
TEST(a_steep_well_keeps_its_energy_from_its_centre) {
    for (int n = 6; n <= 18; n += 2) {
        char words[200];
        snprintf(words, sizeof words, ON_LINE "mechanism.potential=s^%d rate.s=1", n);
        assert_near(energy_change(words, 5), 0, 1e-11);
    }
    static const char *const walls[] = {
        "s^20",      "(s/0.05)^40", "((s^4)^4)^4",  "exp(-200*(s-0.2)^2)^4+s^2", "(1+tanh(30*(s-1)))^3",
        "1e20*s^20", "abs(s)^30.3", "(s-0.001)^200"};
    for (int i = 0; i < COUNT_OF(walls); i++) {
        char words[200];
        snprintf(words, sizeof words, ON_LINE "mechanism.potential=%s rate.s=1", walls[i]);
        assert_near(energy_change(words, 5), 0, 1e-11);
    }
}

/* These forces are smooth where the root is zero, so the coordinates' series alone do not show that it is near. */
TEST(a_smooth_well_keeps_its_energy_through_the_zero_of_its_root) {
    static const char *const wells[] = {"hypot(x,y)^4", "1-cos(hypot(x,y))", "(hypot(x,y)/0.3)^21"};
    for (int i = 0; i < COUNT_OF(wells); i++) {
        char words[200];
        snprintf(words, sizeof words, IN_PLANE "rate.x=1 rate.y=0.37 mechanism.potential=%s", wells[i]);
        assert_near(energy_change(words, 20), 0, 1e-11);
    }
}

/* Along an axis the root's series ends after two terms, and the rest of it is rounding, which is often exactly zero. */
TEST(a_cone_keeps_its_energy_along_an_axis_through_its_tip) {
    for (int speed = 7; speed <= 13; speed++) {
        char words[200];
        snprintf(words, sizeof words, IN_PLANE "rate.x=%g mechanism.potential=x/2+hypot(x,y)", speed / 10.0);
        assert_near(energy_change(words, 20), 0, 1e-7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_scenes_keep_their_energy_unless_they_are_damped),
        cmocka_unit_test(momenta_about_the_vertical_are_kept),
        cmocka_unit_test(the_built_in_scenes_follow_their_closed_forms),
        cmocka_unit_test(a_chain_written_as_a_mechanism_moves_as_the_chain),
        cmocka_unit_test(a_steadily_turning_hoop_has_no_drive),
        cmocka_unit_test(random_lagrangians_keep_their_energy_and_have_true_tangents),
        cmocka_unit_test(kinks_are_events),
        cmocka_unit_test(a_speed_has_a_kink_at_rest),
        cmocka_unit_test(steps_leap_over_nothing),
        cmocka_unit_test(dry_friction_sticks_and_slips),
        cmocka_unit_test(a_run_that_cannot_go_on_says_when_and_why),
        cmocka_unit_test(the_reference_has_more_digits_in_every_function),
        cmocka_unit_test(lanes_have_the_bits_of_one_trajectory),
        cmocka_unit_test(a_steep_well_keeps_its_energy_from_its_centre),
        cmocka_unit_test(a_smooth_well_keeps_its_energy_through_the_zero_of_its_root),
        cmocka_unit_test(a_cone_keeps_its_energy_along_an_axis_through_its_tip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
