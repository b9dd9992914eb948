#include "cli/eigen.h"

#include "numeric/matrix.h"

#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

static pnd_status lapack_status(lapack_int info, pnd_error *error) {
    return info == 0 ? PND_OK : FAIL(error, PND_NO_SOLUTION, "LAPACK found no eigenvalues (code %d)", (int)info);
}

typedef struct {
    double square; /* of the frequency */
    int index;
} ranked_mode;

static int by_square(const void *a, const void *b) {
    const ranked_mode *first = a, *second = b;
    return (first->square > second->square) - (first->square < second->square);
}

/* No force depends on where the cart is, so its swing follows from the angles'. */
static void add_mode(normal_modes *modes, const linear_plant *plant, int links, double square, const double *angles) {
    int cart = modes->width - links, first = 0;
    double *shape = modes->shapes + modes->count * modes->width, peak = vector_peak(links, angles);
    while (first + 1 < links && fabs(angles[first]) < 1e-9 * peak)
        first++;
    for (int i = 0; i < links; i++)
        shape[cart + i] = angles[i] / copysign(peak, angles[first]);
    for (int i = 0; cart && i < links; i++)
        shape[0] -= plant->a[plant->size + 2 * (i + 1)] * shape[1 + i] / square;
    modes->frequencies[modes->count++] = sqrt(square);
}

/* angle'' = -stiffness·angle, whose eigenvalues are real. `work` has room for 2n² + 2n numbers. */
static pnd_status solve_modes(const linear_plant *plant, int n, double *work, ranked_mode *ranks, normal_modes *modes,
                              pnd_error *error) {
    int skip = plant->size - 2 * n;
    double *stiffness = work, *vectors = work + n * n, *real = vectors + n * n, *imaginary = real + n;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            stiffness[j * n + i] = -plant->a[(skip + 2 * i + 1) * plant->size + skip + 2 * j];
    TRY(lapack_status(LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'V', n, stiffness, n, real, imaginary, NULL, 1, vectors, n),
                      error));
    for (int i = 0; i < n; i++)
        ranks[i] = (ranked_mode){real[i], i};
    qsort(ranks, (size_t)n, sizeof *ranks, by_square);
    double zero = 1e-14 * vector_peak(n, real);
    for (int i = 0; i < n; i++) {
        if (ranks[i].square > zero)
            add_mode(modes, plant, n, ranks[i].square, vectors + ranks[i].index * n);
        if (ranks[n - 1 - i].square < -zero)
            modes->growth[modes->falling++] = sqrt(-ranks[n - 1 - i].square);
    }
    return PND_OK;
}

pnd_status normal_modes_find(const chain_model *model, bool upright, normal_modes *modes, pnd_error *error) {
    /* Friction depends only on rates, so the columns of positions are the same without it. */
    size_t n = (size_t)model->links;
    *modes = (normal_modes){.width = model->size / 2, .frequencies = calloc(n * (n + 3), sizeof(double))};
    double *work = calloc(2 * n * (n + 1), sizeof *work);
    ranked_mode *ranks = calloc(n, sizeof *ranks);
    linear_plant plant = {0};
    pnd_status status =
        modes->frequencies && work && ranks ? linear_plant_about(model, upright, &plant, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK) {
        modes->growth = modes->frequencies + n;
        modes->shapes = modes->growth + n;
        status = solve_modes(&plant, model->links, work, ranks, modes, error);
    }
    linear_plant_free(&plant);
    free(ranks);
    free(work);
    return status;
}

void normal_modes_free(normal_modes *modes) {
    free(modes->frequencies);
    *modes = (normal_modes){0};
}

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

static pnd_status solve_poles(const linear_plant *plant, const regulator_weights *weights, pole *poles,
                              pnd_error *error) {
    int n = plant->size, m = 2 * n;
    double left[PENCIL * PENCIL], right[PENCIL * PENCIL], real[PENCIL], imaginary[PENCIL], divisor[PENCIL];
    fill_pencil(plant, weights, left, right);
    TRY(lapack_status(
        LAPACKE_dggev(LAPACK_ROW_MAJOR, 'N', 'N', m, left, m, right, m, real, imaginary, divisor, NULL, m, NULL, m),
        error));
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

pnd_status regulator_poles(const chain_model *model, const regulator_weights *weights, double period, pole *poles,
                           pnd_error *error) {
    linear_plant plant;
    pnd_status status = linear_plant_about(model, true, &plant, error);
    if (status == PND_OK && fastest_pole(&plant, weights) * rig_units_of(model).time > WIDEST_SPREAD)
        status = FAIL(error, PND_BAD_SCENE,
                      "control.r is %g, so small beside control.q that rounding would hide the slow poles", weights->r);
    if (status == PND_OK && period > 0)
        status = linear_plant_sample(&plant, period, error);
    if (status == PND_OK)
        status = solve_poles(&plant, weights, poles, error);
    linear_plant_free(&plant);
    return status;
}
