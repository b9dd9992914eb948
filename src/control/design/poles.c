#include "control/design/poles.h"

#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>

static int by_real_part(const void *a, const void *b) {
    const pole *first = a, *second = b;
    return (first->real < second->real) - (first->real > second->real);
}

static int by_size(const void *a, const void *b) {
    const pole *first = a, *second = b;
    double one = hypot(first->real, first->imaginary), other = hypot(second->real, second->imaginary);
    return (one < other) - (one > other);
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
    TRY(eigen->pencil(m, left, right, real, imaginary, divisor, error));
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
