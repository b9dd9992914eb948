#include "control/estimate/kalman.h"

#include "numeric/matrix.h"

#include <math.h>

#define OUTLIER 6   /* standard deviations */
#define FINEST 1e-7 /* of a variable's scale: no reading is trusted further, which keeps the covariance positive */

enum { MOST = REGULATOR_MAX_SIZE };

void kalman_start(kalman_filter *filter, int size, const double *guess, const double *variance) {
    vector_copy(size, guess, filter->estimate);
    vector_fill(size * size, 0, filter->covariance);
    for (int i = 0; i < size; i++)
        filter->covariance[i * size + i] = variance[i];
}

bool kalman_predict(kalman_filter *filter, system_motion *motion, dynamics *equations, double u, double time,
                    double doubt, long *work) {
    const system_model *model = motion->model;
    int n = model->size;
    double before[MOST], tangents[(MOST + 1) * MOST], half[MOST * MOST];
    vector_copy(n, filter->estimate, before);
    if (!forecast_advance(motion, equations, filter->estimate, u, time, tangents, work))
        return false;
    matrix_multiply(n, n, n, filter->covariance, tangents, half);
    matrix_multiply_transposed(n, n, n, tangents, half, filter->covariance);
    double share = time / model->units.time;
    for (int i = 1; i < n; i += 2) {
        double deviation = 0.1 * (filter->estimate[i] - before[i]), least = doubt * model->variables[i].scale;
        filter->covariance[i * n + i] += deviation * deviation + least * least * share;
    }
    return true;
}

/* Where every variable is read with the same variance v, the gain is (P + v)⁻¹·P and the new P is v times that. */
static bool correct_all_alike(kalman_filter *filter, int n, const double *reading, double variance) {
    double innovation[MOST], spread[MOST * MOST];
    vector_copy(n * n, filter->covariance, spread);
    for (int i = 0; i < n; i++) {
        spread[i * n + i] += variance;
        innovation[i] = reading[i] - filter->estimate[i];
    }
    if (!matrix_cholesky(n, spread))
        return false;
    matrix_cholesky_solve(n, spread, n, filter->covariance);
    matrix_symmetrise(n, filter->covariance);
    for (int i = 0; i < n; i++)
        filter->estimate[i] += vector_dot(n, filter->covariance + i * n, innovation);
    for (int i = 0; i < n * n; i++)
        filter->covariance[i] *= variance;
    return true;
}

/* One sensor, with h its row of the identity. Joseph's form, P = (1 - k·h)·P·(1 - k·h)ᵀ + k·v·kᵀ, survives rounding. */
static void correct_one(kalman_filter *filter, int n, int variable, double reading, double variance) {
    double *p = filter->covariance, gain[MOST], row[MOST];
    vector_copy(n, p + variable * n, row);
    for (int i = 0; i < n; i++)
        gain[i] = row[i] / (row[variable] + variance);
    vector_add(n, reading - filter->estimate[variable], gain, filter->estimate);
    for (int i = 0; i < n; i++) {
        vector_add(n, -gain[i], row, p + i * n);
        vector_add(n, variance * gain[i] - p[i * n + variable], gain, p + i * n);
    }
    matrix_symmetrise(n, p);
}

bool kalman_correct(kalman_filter *filter, const system_model *model, const double *reading, const double *variance) {
    int n = model->size;
    double trusted[MOST];
    bool alike = variance[0] > 0;
    for (int i = 0; i < n; i++) {
        double finest = FINEST * model->variables[i].scale;
        trusted[i] = fmax(variance[i], finest * finest);
        alike &= variance[i] == variance[0] && !isnan(reading[i]);
        double bound = OUTLIER * sqrt(filter->covariance[i * n + i] + trusted[i]);
        if (!isnan(reading[i]) && !(fabs(reading[i] - filter->estimate[i]) < bound))
            return false;
    }
    if (alike)
        return correct_all_alike(filter, n, reading, variance[0]);
    for (int i = 0; i < n; i++)
        if (!isnan(reading[i]))
            correct_one(filter, n, i, reading[i], trusted[i]);
    return isfinite(vector_peak(n, filter->estimate));
}
