#include "control/design/poles.h"

#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int by_real_part(const void *a, const void *b) {
    const pole *first = a, *second = b;
    return (first->real < second->real) - (first->real > second->real);
}

static int by_size(const void *a, const void *b) {
    const pole *first = a, *second = b;
    double one = hypot(first->real, first->imaginary), other = hypot(second->real, second->imaginary);
    return (one < other) - (one > other);
}

static int by_real_part_then_frequency(const void *a, const void *b) {
    double one = fabs(((const pole *)a)->imaginary), other = fabs(((const pole *)b)->imaginary);
    return by_real_part(a, b) ? by_real_part(a, b) : (one > other) - (one < other);
}

bool poles_sort(pole *poles, int count, bool sampled, pole *unpaired) {
    qsort(poles, (size_t)count, sizeof *poles, sampled ? by_size : by_real_part_then_frequency);
    for (int i = 0; i < count; i += 1 + (poles[i].imaginary != 0)) {
        pole first = poles[i];
        if (first.imaginary == 0)
            continue;
        int partner = i + 1;
        while (partner < count && (poles[partner].real != first.real || poles[partner].imaginary != -first.imaginary))
            partner++;
        if (partner == count) {
            *unpaired = first;
            return false;
        }
        memmove(poles + i + 2, poles + i + 1, (size_t)(partner - i - 1) * sizeof *poles);
        poles[i].imaginary = fabs(first.imaginary);
        poles[i + 1] = (pole){first.real, -fabs(first.imaginary)};
    }
    return true;
}

/* Of `a`, whose rows are `stride` apart. A real part that is only rounding beside the largest eigenvalue becomes 0, as
 * does a whole eigenvalue below `least` of it, or of 1. */
static pnd_status find_eigenvalues(const eigen_solver *eigen, int n, const double *a, int stride, double least,
                                   pole *values, pnd_error *error) {
    if (n < 1)
        return PND_OK;
    double *matrix = calloc((size_t)n * ((size_t)n + 2), sizeof *matrix);
    if (!matrix)
        return FAIL_NO_MEMORY(error);
    double *real = matrix + n * n, *imaginary = real + n;
    for (int i = 0; i < n; i++)
        vector_copy(n, a + i * stride, matrix + i * n);
    pnd_status status = n > 0 ? eigen->general(eigen, n, matrix, real, imaginary, NULL, error) : PND_OK;
    double largest = vector_peak(2 * n, real);
    for (int i = 0; i < n; i++) {
        bool zero = hypot(real[i], imaginary[i]) <= least * fmax(largest, 1);
        values[i] = (pole){zero || fabs(real[i]) <= 1e-14 * largest ? 0 : real[i], zero ? 0 : imaginary[i]};
    }
    poles_sort(values, n, false, &(pole){0});
    free(matrix);
    return status;
}

pnd_status plant_poles(const eigen_solver *eigen, const linear_plant *plant, pole *poles, pnd_error *error) {
    return find_eigenvalues(eigen, plant->size, plant->a, plant->size, 0, poles, error);
}

/* The system matrix [A b; c 0] of a plant that is shrinking. */
typedef struct {
    int size;
    double a[REGULATOR_MAX_SIZE][REGULATOR_MAX_SIZE], b[REGULATOR_MAX_SIZE], c[REGULATOR_MAX_SIZE];
} system_matrix;

static void swap(double *a, double *b) {
    double kept = *a;
    *a = *b;
    *b = kept;
}

/* Changes variables so that the output is the last of them, by elimination with c's largest entry as the pivot. */
static void make_output_last(system_matrix *s) {
    int last = s->size - 1, pivot = last;
    for (int i = 0; i < last; i++)
        pivot = fabs(s->c[i]) > fabs(s->c[pivot]) ? i : pivot;
    swap(&s->b[pivot], &s->b[last]);
    swap(&s->c[pivot], &s->c[last]);
    for (int i = 0; i <= last; i++)
        swap(&s->a[pivot][i], &s->a[last][i]);
    for (int i = 0; i <= last; i++)
        swap(&s->a[i][pivot], &s->a[i][last]);
    for (int j = 0; j < last; j++) {
        double share = s->c[j] / s->c[last];
        s->b[last] += share * s->b[j];
        vector_add(s->size, share, s->a[j], s->a[last]);
        for (int i = 0; i <= last; i++)
            s->a[i][j] -= share * s->a[i][last];
    }
}

/* The zeros are the poles of the motion that is left when u holds the output at zero. While u has no direct hold on the
 * output, its derivative must be zero too, and is the output of a plant with one variable fewer. */
pnd_status plant_zeros(const eigen_solver *eigen, const linear_plant *plant, int output, pole *zeros, int *count,
                       pnd_error *error) {
    const double rounding = 1e-11, split = 1e-7; /* rounding splits a double zero by its square root */
    int n = plant->size;
    double push = vector_peak(n, plant->b), pull = vector_peak(n * n, plant->a);
    system_matrix s = {.size = n};
    for (int i = 0; i < n; i++)
        vector_copy(n, plant->a + i * n, s.a[i]);
    vector_copy(n, plant->b, s.b);
    s.c[output] = 1;
    *count = -1;
    do {
        make_output_last(&s);
        int last = --s.size;
        if (fabs(s.b[last]) > rounding * push) {
            for (int i = 0; i < last; i++)
                vector_add(last, -s.b[i] / s.b[last], s.a[last], s.a[i]);
            return find_eigenvalues(eigen, *count = last, s.a[0], REGULATOR_MAX_SIZE, split, zeros, error);
        }
        vector_copy(last, s.a[last], s.c);
    } while (vector_peak(s.size, s.c) > rounding * pull);
    return PND_OK;
}

enum { PENCIL = 2 * REGULATOR_MAX_SIZE };
#define WIDEST_SPREAD 1e7 /* between the fastest pole and the rig's own frequency */

/* Roughly, in 1/s, when u is cheap. */
static double fastest_pole(const linear_plant *plant, const regulator_weights *weights) {
    double square = 0;
    for (int i = 0; i < plant->size; i++)
        square += plant->b[i] * plant->b[i] * weights->q[i] / weights->r;
    return sqrt(square);
}

/* The equations of the state and the costate, whose eigenvalues are the poles and their mirror images. With several
 * links the gains are so large that the eigenvalues of A - B·K would be lost in their rounding. */
static void fill_pencil(const linear_plant *plant, const regulator_weights *weights, double *left, double *right) {
    int n = plant->size, m = 2 * n;
    bool sampled = plant->period > 0;
    double push = vector_peak(n, plant->b), heaviest = vector_peak(n, weights->q) / weights->r;
    double balance = heaviest > 0 ? push / sqrt(heaviest) : push * push; /* makes the two couplings alike in size */
    matrix_identity(m, left);
    matrix_identity(m, right);
    for (int i = 0; i < n; i++) {
        left[(n + i) * m + i] = -balance * weights->q[i] / weights->r;
        for (int j = 0; j < n; j++) {
            double *costate = sampled ? right : left, sign = sampled ? 1 : -1;
            left[i * m + j] = plant->a[i * n + j];
            costate[i * m + n + j] = sign * plant->b[i] * plant->b[j] / balance;
            costate[(n + i) * m + n + j] = sign * plant->a[j * n + i];
        }
    }
}

static pnd_status solve_poles(const eigen_solver *eigen, const linear_plant *plant, const regulator_weights *weights,
                              pole *poles, pnd_error *error) {
    int n = plant->size, m = 2 * n;
    double left[PENCIL * PENCIL], right[PENCIL * PENCIL], real[PENCIL], imaginary[PENCIL], divisor[PENCIL];
    fill_pencil(plant, weights, left, right);
    TRY(eigen->pencil(eigen, m, left, right, real, imaginary, divisor, error));
    pole all[PENCIL];
    for (int i = 0; i < m; i++)
        all[i] = divisor[i] != 0 ? (pole){real[i] / divisor[i], imaginary[i] / divisor[i]} : (pole){INFINITY, 0};
    qsort(all, (size_t)m, sizeof *all, plant->period > 0 ? by_size : by_real_part);
    for (int i = 0; i < n; i++) {
        bool second = i > 0 && poles[i - 1].imaginary > 0;
        poles[i] = second ? (pole){poles[i - 1].real, -poles[i - 1].imaginary}
                          : (pole){all[n + i].real, fabs(all[n + i].imaginary)};
    }
    return PND_OK;
}

pnd_status regulator_poles(const eigen_solver *eigen, const system_model *model, const regulator_weights *weights,
                           double period, pole *poles, pnd_error *error) {
    linear_plant plant;
    pnd_status status = linear_plant_about(model, true, &plant, error);
    if (status == PND_OK && fastest_pole(&plant, weights) * model->units.time > WIDEST_SPREAD)
        status = FAIL(error, PND_BAD_SCENE,
                      "control.r is %g, so small beside control.q that rounding would hide the slow poles", weights->r);
    if (status == PND_OK && period > 0)
        status = linear_plant_sample(&plant, period, error);
    if (status == PND_OK)
        status = solve_poles(eigen, &plant, weights, poles, error);
    linear_plant_free(&plant);
    return status;
}
