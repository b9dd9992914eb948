#include "support/check.h"

#include "numeric/elementary.h"
#include "numeric/polynomial.h"
#include "numeric/random.h"

/* The distance from a long double's answer, in units of the last place. */
static double ulps(double got, long double want) {
    return (double)fabsl(got - want) / (nextafter(fabs((double)want), INFINITY) - fabs((double)want));
}

TEST(sine_and_cosine_are_right_to_the_last_place) {
    random_stream stream = {1};
    for (int i = 0; i < 100000; i++) {
        double x = ldexp(random_between(&stream, -1, 1), i % 60 - 20);
        assert_between(ulps(own_sin(x), sinl(x)), 0, 1);
        assert_between(ulps(own_cos(x), cosl(x)), 0, 1);
        assert_near(wrap_angle(x), (double)atan2l(sinl(x), cosl(x)), 5e-16);
    }
    assert_between(ulps(own_sin(PI), sinl(PI)), 0, 1);
    assert_between(own_sin(1e300), -1, 1);
    assert_true(own_sin(0) == 0 && own_cos(0) == 1 && isnan(own_sin(INFINITY)));
}

TEST(the_other_functions_are_right_to_two_places) {
    random_stream stream = {2};
    for (int i = 0; i < 100000; i++) {
        double x = ldexp(random_between(&stream, -1, 1), i % 13 - 4), y = random_between(&stream, -2, 2);
        assert_between(ulps(own_atan2(y, x), atan2l(y, x)), 0, 2);
        assert_between(ulps(own_exp(x), expl(x)), 0, 2);
        assert_between(ulps(own_log(fabs(x)), logl(fabs(x))), 0, 2);
    }
    assert_true(own_atan2(0, -1) == PI && own_atan2(0, 0) == 0 && own_atan2(-1, 0) == -PI / 2);
    assert_true(own_exp(-1000) == 0 && isinf(own_exp(1000)) && isnan(own_exp(NAN)));
    assert_true(own_log(1) == 0 && own_log(0) == -INFINITY && isnan(own_log(-1)));
}

TEST(every_root_of_a_product_is_found) {
    random_stream stream = {3};
    for (int trial = 0; trial < 2000; trial++) {
        int degree = 1 + trial % 7;
        double roots[7], p[8] = {1};
        for (int i = 0; i < degree; i++) {
            roots[i] = (i + random_between(&stream, 0.1, 0.9)) / degree;
            for (int k = i + 1; k >= 0; k--)
                p[k] = (k ? p[k - 1] : 0) - roots[i] * p[k];
        }
        crossing found[7];
        require(polynomial_crossings(p, degree, 0, 0, 1, found) == degree);
        for (int i = 0; i < degree; i++) {
            assert_near(found[i].x, roots[i], 1e-10);
            assert_int_equal(found[i].direction, (degree - i) % 2 ? 1 : -1);
        }
    }
}

TEST(a_graze_gives_two_crossings_and_a_shared_end_one) {
    const double bump[] = {0, 2, -1}, line[] = {0, 1};
    crossing found[2];
    require(polynomial_crossings(bump, 2, 1 - 1e-12, 0, 3, found) == 2);
    assert_near(found[1].x - found[0].x, 2e-6, 1e-9);
    assert_int_equal(polynomial_crossings(bump, 2, 1 + 1e-12, 0, 3, found), 0);
    assert_int_equal(polynomial_crossings(line, 1, 1, 0, 1, found), 1);
    assert_int_equal(polynomial_crossings(line, 1, 1, 1, 2, found), 0);
}

TEST(normal_numbers_have_the_moments_of_a_gaussian) {
    enum { COUNT = 200000 };
    random_stream stream = {4};
    double mean = 0, second = 0, fourth = 0;
    for (int i = 0; i < COUNT; i++) {
        double x = random_normal(&stream);
        mean += x / COUNT;
        second += x * x / COUNT;
        fourth += x * x * x * x / COUNT;
    }
    assert_near(mean, 0, 0.01);
    assert_near(second, 1, 0.02);
    assert_near(fourth, 3, 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_are_right_to_the_last_place),
        cmocka_unit_test(the_other_functions_are_right_to_two_places),
        cmocka_unit_test(every_root_of_a_product_is_found),
        cmocka_unit_test(a_graze_gives_two_crossings_and_a_shared_end_one),
        cmocka_unit_test(normal_numbers_have_the_moments_of_a_gaussian),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
