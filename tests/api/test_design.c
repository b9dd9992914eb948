/* Poles, zeros and placed gains, against closed forms and the University of Michigan's Control Tutorials (CTMS). */
#include "api/support.h"
#include "control/ctms.h"

#include <stdio.h>
#include <stdlib.h>

#define TUTORIAL "single " CTMS

static void assert_numbers(const pnd_result *result, const char *name, size_t count, const double *wanted,
                           double tolerance) {
    size_t found;
    const double *got = pnd_result_numbers(result, name, &found);
    assert_int_equal(found, count);
    for (size_t i = 0; i < count; i++)
        assert_near(got[i], wanted[i], tolerance * fmax(1, fabs(wanted[i])));
}

static void assert_gains(result_call *call, const char *words, size_t count, const double *wanted) {
    pnd_result *result = result_of(call, request_from(words));
    assert_numbers(result, "K", count, wanted, 1e-11);
    pnd_result_free(result);
}

TEST(the_tutorial_has_its_poles_and_zeros) {
    pnd_result *model = result_of(pnd_linearize, request_from(TUTORIAL " --about=up"));
    assert_numbers(model, "poles", 8,
                   (double[]){5.565107579431315, 0, 0, 0, -0.14283163569479118, 0, -5.604094125554724, 0}, 1e-12);
    /* With the cart held still, the pole falls at √(m·g·l/(I + m·l²)). */
    double held = sqrt(0.2 * 9.8 * 0.3 / (0.006 + 0.2 * 0.09));
    assert_numbers(pnd_result_field(model, "zeros"), "cart_x", 4, (double[]){held, 0, -held, 0}, 1e-12);
    assert_numbers(pnd_result_field(model, "zeros"), "angle1", 4, (double[]){0, 0, 0, 0}, 0);
    pnd_result_free(model);
}

/* Two unit links with a torque at the pivot. The numerators are s² + g and s². */
TEST(zeros_are_the_motions_of_the_rest_while_the_output_is_held) {
    pnd_result *model = result_of(pnd_linearize, request_from("double world.gravity=4"));
    double slow = sqrt(4 * (2 - sqrt(2))), fast = sqrt(4 * (2 + sqrt(2)));
    assert_numbers(model, "poles", 8, (double[]){0, slow, 0, -slow, 0, fast, 0, -fast}, 1e-12);
    assert_numbers(pnd_result_field(model, "zeros"), "angle1", 4, (double[]){0, 2, 0, -2}, 1e-12);
    assert_numbers(pnd_result_field(model, "zeros"), "angle2", 4, (double[]){0, 0, 0, 0}, 0);
    pnd_result_free(model);
    /* A link that hangs from its centre of mass feels no force on the cart. */
    model = result_of(pnd_linearize, request_from("cartpole chain.com=0 chain.inertia=1"));
    assert_null(pnd_result_field(pnd_result_field(model, "zeros"), "angle1"));
    assert_non_null(pnd_result_field(pnd_result_field(model, "zeros"), "cart_x"));
    pnd_result_free(model);
}

#define UNIT "single world.gravity=9 " /* angle'' = ±9·angle + u */

TEST(placed_gains_match_the_characteristic_polynomial) {
    assert_gains(pnd_place, UNIT "--poles=-2,-2", 2, (double[]){4 + 9, 4});
    assert_gains(pnd_place, UNIT "--poles=-2,-2 --about=down", 2, (double[]){4 - 9, 4});
    assert_gains(pnd_place, UNIT "control.about=down --poles=[-3-j,-3+j]", 2, (double[]){10 - 9, 6});
    assert_gains(pnd_place, UNIT "--poles=−3±1i", 2, (double[]){10 + 9, 6});
    assert_gains(pnd_place, "single world.gravity=0 control.period=0.5 --discrete --poles=0,0", 2,
                 (double[]){4, 3}); /* deadbeat: 1/T² and 3/(2·T) */
    assert_gains(pnd_place, TUTORIAL " --poles=-1.5,-2,-4+2i,-4-2i", 4,
                 (double[]){-1.34693877551022, -2.2102040816326887, 18.61877551020427, 3.3740816326530965});
    assert_gains(pnd_lqr, TUTORIAL " control.q=10,1,50,1 control.r=0.1 --about=down", 4,
                 (double[]){10, 8.547426125356445, -24.876309510813133, -1.4712603948339673});
}

TEST(placing_the_poles_of_an_lqr_gives_back_its_gains) {
    pnd_error error;
    unsigned short seed[3] = {7};
    for (int trial = 0; trial < 20; trial++) {
        char words[200];
        snprintf(words, sizeof words,
                 "single world.system=%s chain.links=%d chain.length=%g chain.mass=%g chain.damping=0.02 --about=%s%s",
                 trial % 2 ? "cart" : "chain", 1 + trial % 5, 0.2 + 2 * erand48(seed), 0.2 + 2 * erand48(seed),
                 trial % 3 ? "up" : "down", trial % 4 == 3 ? " --discrete" : "");
        pnd_result *best = result_of(pnd_lqr, request_from(words));
        size_t count;
        const double *poles = pnd_result_numbers(best, "poles", &count);
        request asked = request_from(words);
        double exact[24];
        memcpy(exact, poles, count * sizeof *poles);
        assert_ok(pnd_options_set_numbers(asked.options, "poles", exact, count, &error));
        pnd_result *placed = result_of(pnd_place, asked);
        assert_numbers(placed, "K", count / 2, pnd_result_numbers(best, "K", NULL), 1e-5);
        assert_numbers(placed, "poles", count, poles, 0);
        pnd_result_free(placed);
        pnd_result_free(best);
    }
}

TEST(poles_that_cannot_be_had_are_refused) {
    static const char *const cases[][2] = {
        {"cartpole", "needs `poles`: 4"},
        {"cartpole --poles=-1,-2,-3", "has 3; this scene has 4"},
        {"cartpole --poles=-1,-2,-3+1i,-3+1i", "without its conjugate -3-1i"},
        {"cartpole --poles=-1,-2,-3,-4x", "'-4x'"},
        {"cartpole --poles=-1,-2,-3,1i+2", "'1i+2'"},
        {"cartpole --poles=-1e90,-1e90,-1e90,-1e90", "so large"},
        {"cartpole chain.com=0 chain.inertia=1 --poles=-1,-2,-3,-4", "not controllable"},
        {"room --poles=-1", "takes an input"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pnd_error error;
        pnd_result *result;
        request asked = request_from(cases[i][0]);
        assert_in_range(pnd_place(asked.scene, asked.options, &result, &error), 1, 99);
        assert_contains(error.text, cases[i][1]);
        request_free(&asked);
    }
}

TEST(the_tutorial_has_its_step_response) {
    pnd_result *step = result_of(
        pnd_response, request_from(TUTORIAL " control.law=lqr control.q=5000,0,100,0 control.target=0.2 --time=5"));
    assert_near(pnd_result_number(step, "rise"), 0.406, 0.001);
    assert_between(pnd_result_number(step, "settling"), 1.032, 1.034);
    assert_near(pnd_result_number(step, "overshoot"), 7.58e-6, 1e-8);
    assert_near(pnd_result_number(step, "peak_lean"), 0.162253, 1e-5);
    assert_near(pnd_result_number(step, "error"), 0, 1e-9);
    pnd_result_free(step);
}

/* Without gains, it is the damping alone that acts: angle'' = -2·ζ·ω·angle' - ω²·angle. */
#define FREE UNIT "control.law=gains control.gains=0 control.about=down control.period=1 "

TEST(a_recovery_has_the_figures_of_a_second_order_system) {
    pnd_result *back = result_of(pnd_response, request_from(FREE "chain.damping=3 chain.angle=1e-5rad"));
    assert_near(pnd_result_number(back, "overshoot"), exp(-M_PI * 0.5 / sqrt(0.75)), 1e-9);
    pnd_result_free(back);
    /* At critical damping, (1 + ω·t)·exp(-ω·t) of the way is left. */
    back = result_of(pnd_response, request_from(FREE "chain.damping=6 chain.angle=-1e-5rad"));
    assert_near(pnd_result_number(back, "rise") * 3, 3.889720169867429 - 0.531811608389612, 1e-8);
    assert_near(pnd_result_number(back, "settling") * 3, 5.833921701917391, 1e-8);
    assert_near(pnd_result_number(back, "overshoot"), 0, 1e-9);
    pnd_result_free(back);
    /* After a blow J it is J·t·exp(-ω·t), which peaks at 1/ω and then comes back in the same way. */
    back = result_of(pnd_response,
                     request_from(FREE "chain.damping=6 chain.angle=0 disturbance.impulse=1e-5 disturbance.time=0.4"));
    assert_near(pnd_result_number(back, "peak_lean"), 1e-5 / 3 / M_E, 1e-15);
    assert_near(pnd_result_number(back, "settling"), 0.4 + (1 + 5.833921701917391) / 3, 1e-8);
    pnd_result_free(back);
}

TEST(a_steady_push_leaves_an_error_of_the_force_over_the_gain) {
    pnd_result *step = result_of(
        pnd_response, request_from("crane control.law=gains control.gains=20,30,-50,-5 disturbance.force=4 --time=40"));
    assert_near(pnd_result_number(step, "error"), -4.0 / 20, 1e-9);
    assert_true(isnan(pnd_result_number(step, "settling")));
    assert_contains(text_at(step, "notes", 0), "cart_x has not settled");
    pnd_result_free(step);
}

TEST(a_pose_on_a_kink_is_pointed_out) {
    const struct {
        const char *force;
        bool kinked;
    } cases[] = {{"u-max(0,s)", true},
                 {"u-max(0,s')", true},
                 {"max(u,u/2)", true},
                 {"u-max(0,s-0.1)", false},
                 {"u-abs(s')*s'", false}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char words[200];
        snprintf(words, sizeof words,
                 "single world.system=mechanism mechanism.coordinates=s mechanism.kinetic=s'^2/2 "
                 "mechanism.potential=s^2 force.s=%s",
                 cases[i].force);
        pnd_result *result = result_of(pnd_linearize, request_from(words));
        assert_int_equal(pnd_result_count(pnd_result_field(result, "notes")), cases[i].kinked);
        if (cases[i].kinked)
            assert_contains(text_at(result, "notes", 0), "kink");
        pnd_result_free(result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tutorial_has_its_poles_and_zeros),
        cmocka_unit_test(zeros_are_the_motions_of_the_rest_while_the_output_is_held),
        cmocka_unit_test(placed_gains_match_the_characteristic_polynomial),
        cmocka_unit_test(placing_the_poles_of_an_lqr_gives_back_its_gains),
        cmocka_unit_test(poles_that_cannot_be_had_are_refused),
        cmocka_unit_test(the_tutorial_has_its_step_response),
        cmocka_unit_test(a_recovery_has_the_figures_of_a_second_order_system),
        cmocka_unit_test(a_steady_push_leaves_an_error_of_the_force_over_the_gain),
        cmocka_unit_test(a_pose_on_a_kink_is_pointed_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
