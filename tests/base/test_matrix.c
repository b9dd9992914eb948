#include "support/check.h"

#include "numeric/matrix.h"
#include "numeric/random.h"

enum { N = 7, AREA = N * N };

static void draw(uint64_t seed, double *a) {
    random_stream random = {seed};
    for (int i = 0; i < AREA; i++)
        a[i] = random_normal(&random);
}

static double gap(const double *a, const double *b) {
    double difference[AREA];
    vector_copy(AREA, a, difference);
    vector_add(AREA, -1, b, difference);
    return vector_peak(AREA, difference);
}

TEST(products_follow_rows_and_columns) {
    const double a[] = {1, 2, 3, 4, 5, 6}, b[] = {1, 0, -1};
    double out[3];
    const double turned[] = {1, 4, 2, 5, 3, 6};
    matrix_multiply(2, 3, 1, a, b, out);
    assert_true(out[0] == -2 && out[1] == -2);
    matrix_multiply_transposed(2, 3, 1, turned, (double[]){1, 1, 1}, out);
    assert_true(out[0] == 6 && out[1] == 15);
    assert_true(isnan(vector_peak(3, (double[]){1, NAN, 2})));
}

TEST(solving_undoes_multiplying) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        double a[AREA], square[AREA], x[AREA], b[AREA];
        draw(seed, a);
        draw(seed + 100, x);
        matrix_multiply_transposed(N, N, N, a, a, square);
        for (int i = 0; i < N; i++)
            square[i * N + i] += 1; /* well clear of singular */
        matrix_multiply(N, N, N, square, x, b);
        assert_true(matrix_cholesky(N, square));
        matrix_cholesky_solve(N, square, N, b);
        assert_near(gap(b, x), 0, 1e-13);
    }
    assert_false(matrix_cholesky(2, (double[]){1, 2, 2, 1}));
}

TEST(qr_is_orthonormal_even_for_nearly_parallel_vectors) {
    double a[AREA], q[AREA], r[AREA], product[AREA], identity[AREA];
    draw(1, a);
    vector_add(N, 1e9, a, a + N);
    vector_copy(AREA, a, q);
    matrix_qr(N, N, q, r);
    matrix_multiply_transposed(N, N, N, q, q, product);
    matrix_identity(N, identity);
    assert_near(gap(product, identity), 0, 1e-15);
    matrix_multiply_transposed(N, N, N, r, q, product);
    assert_near(gap(product, a), 0, 1e-6);
}

TEST(the_exponential_of_a_turn_is_a_rotation) {
    const double angles[] = {1e-9, 0.1, 3, 100};
    for (int i = 0; i < COUNT_OF(angles); i++) {
        double angle = angles[i], out[4], work[4];
        matrix_exponential(2, (double[]){0, -angle, angle, 0}, out, work);
        assert_near(out[0], cos(angle), 1e-15 * (1 + angle));
        assert_near(out[2], sin(angle), 1e-15 * angle);
    }
}

TEST(a_string_of_beads_has_sine_waves_for_eigenvectors) {
    double a[AREA] = {0}, values[N], vectors[AREA];
    for (int i = 0; i < N; i++) {
        a[i * N + i] = 2;
        if (i > 0)
            a[i * N + i - 1] = a[(i - 1) * N + i] = -1;
    }
    matrix_symmetric_eigen(N, a, values, vectors);
    for (int k = 0; k < N; k++) {
        double phase = M_PI * (k + 1) / (N + 1);
        assert_near(values[k], 2 - 2 * cos(phase), 4e-15);
        for (int i = 0; i < N; i++)
            assert_near(vectors[k * N + i] * copysign(1, vectors[k * N]), sin(phase * (i + 1)) / 2, 4e-15);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_follow_rows_and_columns),
        cmocka_unit_test(solving_undoes_multiplying),
        cmocka_unit_test(qr_is_orthonormal_even_for_nearly_parallel_vectors),
        cmocka_unit_test(the_exponential_of_a_turn_is_a_rotation),
        cmocka_unit_test(a_string_of_beads_has_sine_waves_for_eigenvectors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
