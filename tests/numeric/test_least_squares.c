/* The solver against closed forms, and against MINPACK on problems that are known to be hard. */
#include "support/check.h"

#include "numeric/least_squares.h"
#include "numeric/matrix.h"
#include "numeric/random.h"

#include <cminpack.h>

#define MOST_ROWS 40
#define MOST_UNKNOWNS 4

/* Gives residual i, and its derivatives. */
typedef double residual_function(int i, const double *x, double *gradient);

static double valley(int i, const double *x, double *gradient) {
    gradient[0] = i ? -1 : -20 * x[0];
    gradient[1] = i ? 0 : 10;
    return i ? 1 - x[0] : 10 * (x[1] - x[0] * x[0]);
}

/* A decaying cosine, against one with other values and a ripple that it cannot follow. */
static double decay(int i, const double *x, double *gradient) {
    double t = 0.1 * i, envelope = exp(-x[1] * t), phase = x[2] * t + x[3];
    gradient[0] = envelope * cos(phase);
    gradient[1] = -t * x[0] * gradient[0];
    gradient[3] = -x[0] * envelope * sin(phase);
    gradient[2] = t * gradient[3];
    return x[0] * gradient[0] - 1.5 * exp(-0.4 * t) * cos(3 * t + 0.2) - 0.05 * sin(17 * t);
}

/* Large residuals at the minimum, where the Jacobian is singular. */
static double exponentials(int i, const double *x, double *gradient) {
    gradient[0] = -(i + 1) * exp((i + 1) * x[0]);
    gradient[1] = -(i + 1) * exp((i + 1) * x[1]);
    return 4 + 2 * i + (gradient[0] + gradient[1]) / (i + 1);
}

/* Only the product of the first two unknowns matters, and the third not at all. */
static double redundant(int i, const double *x, double *gradient) {
    gradient[0] = i * x[1];
    gradient[1] = i * x[0];
    gradient[2] = 0;
    return i * x[0] * x[1] - 3 * i - cos(i);
}

/* Has no value beyond x = 0, where a full step from 3 lands. */
static double logarithm(int i, const double *x, double *gradient) {
    gradient[0] = 1 / x[0];
    return x[0] > 0 ? log(x[0]) + i : 1e200;
}

typedef struct {
    residual_function *residual;
    int rows, unknowns;
    double guess[MOST_UNKNOWNS];
    bool has_one_minimum;
    int evaluations, fails_at;
} example;

static pnd_status example_norm(void *context, const double *x, double *norm) {
    example *of = context;
    double squares = 0, gradient[MOST_UNKNOWNS];
    for (int i = 0; i < of->rows; i++)
        squares += pow(of->residual(i, x, gradient), 2);
    *norm = sqrt(squares);
    return ++of->evaluations == of->fails_at ? PND_CANCELLED : PND_OK;
}

static pnd_status example_jacobian(void *context, const double *x, qr_factor *factor) {
    const example *of = context;
    for (int i = 0; i < of->rows; i++) {
        double row[MOST_UNKNOWNS + 1];
        row[of->unknowns] = of->residual(i, x, row);
        qr_add_row(factor, row);
    }
    return PND_OK;
}

static least_squares plan_for(example *of) {
    return (least_squares){of->unknowns, example_norm, example_jacobian, of, 10, 1e-14, 0, 200};
}

static int for_minpack(void *context, int rows, int unknowns, const double *x, double *residuals, double *jacobian,
                       int stride, int wanted) {
    const example *of = context;
    for (int i = 0; i < rows; i++) {
        double gradient[MOST_UNKNOWNS], residual = of->residual(i, x, gradient);
        if (wanted == 1)
            residuals[i] = residual;
        for (int j = 0; j < unknowns && wanted == 2; j++)
            jacobian[j * stride + i] = gradient[j];
    }
    return 0;
}

/* Returns how many evaluations it took. */
static int solve_by_minpack(example *of, double *x, double *norm, double *covariance) {
    int n = of->unknowns, evaluations, jacobians, order[MOST_UNKNOWNS];
    double residuals[MOST_ROWS], jacobian[MOST_ROWS * MOST_UNKNOWNS], work[5][MOST_ROWS], scales[] = {1, 1, 1, 1};
    vector_copy(n, of->guess, x);
    lmder(for_minpack, of, of->rows, n, x, residuals, jacobian, of->rows, 1e-14, 1e-12, 0, 200, scales, 2,
          10 / enorm(n, x), 0, &evaluations, &jacobians, order, work[0], work[1], work[2], work[3], work[4]);
    *norm = enorm(of->rows, residuals);
    covar(n, jacobian, of->rows, order, 0, work[0]);
    for (int j = 0; j < n; j++)
        vector_copy(n, jacobian + j * of->rows, covariance + j * n);
    return evaluations;
}

static void check_against_minpack(example of) {
    int n = of.unknowns;
    double x[MOST_UNKNOWNS], norm, covariance[MOST_UNKNOWNS * MOST_UNKNOWNS];
    double wanted[MOST_UNKNOWNS], wanted_norm, wanted_covariance[MOST_UNKNOWNS * MOST_UNKNOWNS];
    int evaluations = solve_by_minpack(&of, wanted, &wanted_norm, wanted_covariance);
    least_squares plan = plan_for(&of);
    vector_copy(n, of.guess, x);
    assert_int_equal(least_squares_solve(&plan, x, &norm), PND_OK);
    assert_near(norm, wanted_norm, 1e-9);
    assert_between(of.evaluations, 2, 1.5 * evaluations + 2);
    if (!of.has_one_minimum)
        return;
    qr_factor factor;
    qr_begin(&factor, n + 1, 0);
    example_jacobian(&of, x, &factor);
    qr_covariance(&factor, n, covariance);
    for (int i = 0; i < n; i++)
        assert_near(x[i], wanted[i], 1e-6);
    for (int i = 0; i < n * n; i++)
        assert_near(covariance[i], wanted_covariance[i], 1e-4 * vector_peak(n * n, wanted_covariance));
}

TEST(hard_problems_end_where_minpack_ends) {
    check_against_minpack((example){valley, 2, 2, {-1.2, 1}, .has_one_minimum = true});
    check_against_minpack((example){valley, 2, 2, {-120, 100}, .has_one_minimum = true});
    check_against_minpack((example){logarithm, 3, 1, {3}, .has_one_minimum = true});
    check_against_minpack((example){exponentials, 10, 2, {0.3, 0.4}, .has_one_minimum = false});
    check_against_minpack((example){redundant, 9, 3, {5, 4, 7}, .has_one_minimum = false});
    random_stream random = {1};
    for (int draw = 0; draw < 30; draw++) {
        example of = {decay, MOST_ROWS, 4, {1.5, 0.4, 3, 0.2}, .has_one_minimum = true};
        for (int j = 0; j < of.unknowns; j++)
            of.guess[j] += random_between(&random, -0.35, 0.35);
        check_against_minpack(of);
    }
}

TEST(a_line_has_its_textbook_slope_and_covariance) {
    const double y[] = {1, 2, 2, 5}; /* at t = 0, 1, 2, 3 */
    qr_factor factor;
    qr_begin(&factor, 3, 0);
    for (int t = 0; t < 4; t++)
        qr_add_row(&factor, (double[]){1, t, y[t]});
    double line[2], covariance[4];
    qr_solve(&factor, 2, 2, line);
    qr_covariance(&factor, 2, covariance);
    assert_near(line[0], 0.7, 1e-14);
    assert_near(line[1], 1.2, 1e-14);
    assert_near(qr_row(&factor, 2)[2], sqrt(1.8), 1e-14);
    for (int i = 0; i < 4; i++)
        assert_near(covariance[i], ((double[]){0.7, -0.3, -0.3, 0.2})[i], 1e-14);
}

TEST(an_unknown_with_no_effect_stays_and_a_failure_keeps_the_best_point) {
    example of = {redundant, 9, 3, .fails_at = 5};
    least_squares plan = plan_for(&of);
    double x[] = {5, 4, 7}, first, norm, again;
    example_norm(&(example){redundant, 9, .unknowns = 3}, x, &first);
    assert_int_equal(least_squares_solve(&plan, x, &norm), PND_CANCELLED);
    example_norm(&of, x, &again);
    assert_true(norm == again && norm < first && x[2] == 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_problems_end_where_minpack_ends),
        cmocka_unit_test(a_line_has_its_textbook_slope_and_covariance),
        cmocka_unit_test(an_unknown_with_no_effect_stays_and_a_failure_keeps_the_best_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
