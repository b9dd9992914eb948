#include "support/check.h"

#include "control/design/regulator.h"
#include "control/design/riccati.h"
#include "numeric/matrix.h"

#define CART_DOUBLE                                                                             \
    "world.system=cart chain.length=0.807,0.741 chain.mass=1.186,2.379 chain.com=0.449,0.462 "  \
    "chain.inertia=0.092,0.04 chain.damping=0.026,0.037 chain.drag=0.126,0.117 cart.mass=1.76 " \
    "cart.damping=0.4 control.q=10,1,100,1,100,1 control.r=0.1"

static pnd_status design(const char *words, double period, double *gain, pnd_error *error) {
    pnd_scene *scene = scene_from("%s", words);
    system_model *model;
    pnd_status status = regulator_model(scene, "lqr", REGULATOR_MAX_LINKS, &model, error);
    if (status == PND_OK) {
        regulator_weights weights = regulator_weights_given(scene, model);
        status = regulator_design(model, &weights, period, gain, NULL, error);
    }
    model_release(model);
    pnd_scene_free(scene);
    return status;
}

static void assert_gains(const char *words, double period, int size, const double *wanted) {
    pnd_error error;
    double gain[REGULATOR_MAX_SIZE] = {0};
    assert_ok(design(words, period, gain, &error));
    for (int i = 0; i < size; i++)
        assert_near(gain[i], wanted[i], 1e-9 * fabs(wanted[i]));
}

static linear_plant plant_of(const char *words, bool upright) {
    pnd_error error;
    pnd_scene *scene = scene_from("%s", words);
    system_model *model;
    linear_plant plant;
    assert_ok(regulator_model(scene, "linearize", REGULATOR_MAX_LINKS, &model, &error));
    assert_ok(linear_plant_about(model, upright, &plant, &error));
    model_release(model);
    pnd_scene_free(scene);
    return plant;
}

TEST(the_cart_pole_has_its_textbook_matrices) {
    const double cart = 5, bob = 1, rod = 2, g = 9.8, damping = 1;
    for (int side = -1; side <= 1; side += 2) {
        linear_plant plant = plant_of("cartpole", side > 0);
        const double a[4][4] = {{0, 1, 0, 0},
                                {0, -damping / cart, bob * g / cart, 0},
                                {0, 0, 0, 1},
                                {0, -side * damping / (cart * rod), side * (cart + bob) * g / (cart * rod), 0}};
        const double b[] = {0, 1 / cart, 0, side / (cart * rod)};
        for (int i = 0; i < 16; i++)
            assert_near(plant.a[i], a[i / 4][i % 4], 1e-14);
        for (int i = 0; i < 4; i++)
            assert_near(plant.b[i], b[i], 1e-15);
        linear_plant_free(&plant);
    }
}

TEST(sampling_is_exact_and_ignores_the_drive) {
    pnd_error error;
    linear_plant plant = plant_of("chain.links=1 world.gravity=4 drive.y=0.3 drive.omega=9", true);
    assert_ok(linear_plant_sample(&plant, 0.7, &error));
    assert_near(plant.a[0], cosh(1.4), 1e-14);
    assert_near(plant.a[2], 2 * sinh(1.4), 1e-14);
    assert_near(plant.b[0], (cosh(1.4) - 1) / 4, 1e-14);
    assert_near(plant.b[1], sinh(1.4) / 2, 1e-14);
    linear_plant_free(&plant);
}

TEST(riccati_matches_closed_forms) {
    pnd_error error;
    double gain[2], cost[4], golden = (1 + sqrt(5)) / 2;
    linear_plant sum = {1, (double[]){1}, (double[]){1}, 1}, mass = {2, (double[]){0, 1, 0, 0}, (double[]){0, 1}, 0};
    assert_ok(riccati_solve(&sum, (double[]){3}, 3, 1e6, gain, cost, &error));
    assert_near(cost[0], 3 * golden, 1e-15);
    assert_near(gain[0], 1 / golden, 2e-16);
    assert_ok(riccati_solve(&mass, (double[]){1, 1}, 1, 1e6, gain, cost, &error));
    assert_near(gain[1], sqrt(3), 1e-15);
    assert_near(cost[0], sqrt(3), 1e-15);
    /* With no weights the cheapest cure is to mirror the falling pole: here from +2 to -2. */
    assert_gains("chain.links=1 world.gravity=4 control.q=0", 0, 2, (double[]){8, 4});
}

/* From python-control. The first is also the inverted pendulum of the University of Michigan's Control Tutorials. */
TEST(gains_match_another_solver) {
    assert_gains("cartpole chain.length=0.6 chain.mass=0.2 chain.com=0.3 chain.inertia=0.006 cart.mass=0.5 "
                 "cart.damping=0.1 control.q=5000,0,100,0 control.r=1",
                 0, 4, (double[]){-70.71067811831813, -37.83445399334539, 105.52978191579757, 20.92384374916125});
    assert_gains(CART_DOUBLE, 0, 6,
                 (double[]){10, 18.327245594905513, 657.0050372428225, 10.111951568049534, -767.4000365894324,
                            -87.20137962092521});
    assert_gains(CART_DOUBLE, 0.02, 6,
                 (double[]){7.082153424479075, 13.039362282580937, 543.7903547267417, 12.206160841285062,
                            -608.1541709873692, -67.70869118870124});
}

/* Kalman's identity fixes the gain on cart_x at √(q/r), while the others here pass ten million. */
TEST(the_longest_chain_keeps_every_digit) {
    pnd_error error;
    double gain[REGULATOR_MAX_SIZE] = {0};
    assert_ok(design("cartpole2 chain.links=12 control.q=9 control.r=4", 0, gain, &error));
    assert_near(gain[0], 1.5, 1e-13);
    assert_true(vector_peak(REGULATOR_MAX_SIZE, gain) > 1e7);
}

TEST(each_hopeless_design_has_its_reason) {
    pnd_error error;
    double gain[REGULATOR_MAX_SIZE];
    assert_fails(design("cartpole control.joint=1", 0, gain, &error), PND_BAD_SCENE, "control.joint=0");
    assert_fails(design("cartpole world.gravity=0", 0, gain, &error), PND_BAD_SCENE, "world.gravity");
    assert_fails(design("cartpole control.q=0,1,1,1", 0, gain, &error), PND_BAD_SCENE, "cart_x no weight");
    assert_fails(design("cartpole control.r=1e-300", 0, gain, &error), PND_BAD_SCENE, "control.r");
    assert_fails(design("cartpole", 20, gain, &error), PND_BAD_SCENE, "control.period");
    assert_fails(design("chain.com=1,0 chain.inertia=0.1", 0, gain, &error), PND_BAD_SCENE, "cannot be stabilised");
    assert_fails(design("chain.links=13", 0, gain, &error), PND_TOO_LARGE, "at most 12");
    assert_fails(design("room", 0, gain, &error), PND_BAD_SCENE, "ball");
    /* The same flywheel, driven at its own joint, is a reaction wheel. */
    assert_ok(design("chain.com=1,0 chain.inertia=0.1 control.joint=2", 0, gain, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cart_pole_has_its_textbook_matrices),
        cmocka_unit_test(sampling_is_exact_and_ignores_the_drive),
        cmocka_unit_test(riccati_matches_closed_forms),
        cmocka_unit_test(gains_match_another_solver),
        cmocka_unit_test(the_longest_chain_keeps_every_digit),
        cmocka_unit_test(each_hopeless_design_has_its_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
