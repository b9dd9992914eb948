/* What pnd_linearize and pnd_lqr give in a library that was built without LAPACK. */
#include "api/linear.h"
#include "api/result.h"
#include "support/check.h"

TEST(only_the_modes_and_poles_are_left_out) {
    pnd_error error;
    pnd_scene *scene = scene_from("single chain.length=1 chain.mass=1 world.gravity=9 control.q=1 control.r=1");
    pnd_result *model, *gains;
    assert_ok(pnd_internal_linearize(NULL, scene, NULL, &model, &error));
    assert_near(pnd_result_numbers(model, "A", NULL)[2], -9, 1e-14);
    assert_null(pnd_result_field(model, "frequencies"));
    assert_contains(result_text_at(model, "notes", 0), "without LAPACK");
    assert_ok(pnd_internal_lqr(NULL, scene, NULL, &gains, &error));
    assert_near(pnd_result_numbers(gains, "K", NULL)[0], 9 + sqrt(82), 1e-9);
    assert_null(pnd_result_field(gains, "poles"));
    assert_contains(result_text_at(gains, "notes", 0), "without LAPACK");
    pnd_result_free(gains);
    pnd_result_free(model);
    pnd_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_the_modes_and_poles_are_left_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
