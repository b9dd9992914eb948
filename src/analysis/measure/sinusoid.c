#include "analysis/measure/sinusoid.h"

#include "numeric/elementary.h"
#include "numeric/matrix.h"

#define MOST_ROUNDS 20
#define SETTLED 1e-10 /* of the reach */

/* The fit is linear in the first four. The derivative by the frequency is a sum of the last two. */
enum { ONE, TIME, COSINE, SINE, LINEAR, TIME_COSINE = LINEAR, TIME_SINE, BASES };

/* Fits all but the frequency, and gives Gauss and Newton's step for that. NaN if the fit has no one answer. */
static double fit_linear(const weighted_series *series, sinusoid *fit) {
    double products[BASES][BASES] = {0}, loads[BASES] = {0};
    for (size_t n = 0; n < series->count; n++) {
        double t = series->times[n], base[BASES] = {1, t};
        own_sincos(fit->frequency * t, &base[SINE], &base[COSINE]);
        base[TIME_COSINE] = t * base[COSINE];
        base[TIME_SINE] = t * base[SINE];
        for (int i = 0; i < BASES; i++) {
            loads[i] += series->weights[n] * base[i] * series->values[n];
            vector_add(BASES, series->weights[n] * base[i], base, products[i]);
        }
    }
    double factor[LINEAR * LINEAR], x[LINEAR];
    for (int i = 0; i < LINEAR; i++)
        vector_copy(LINEAR, products[i], factor + i * LINEAR);
    vector_copy(LINEAR, loads, x);
    if (!matrix_cholesky(LINEAR, factor))
        return NAN;
    matrix_cholesky_solve(LINEAR, factor, 1, x);
    *fit = (sinusoid){fit->frequency, x[ONE], x[TIME], x[COSINE], x[SINE]};
    double change[] = {x[SINE], -x[COSINE]}, pull = 0, stiffness = 0;
    for (int i = 0; i < 2; i++) {
        pull += change[i] * (loads[LINEAR + i] - vector_dot(LINEAR, products[LINEAR + i], x));
        stiffness += change[i] * vector_dot(2, products[LINEAR + i] + LINEAR, change);
    }
    return pull / stiffness;
}

/* Where the amplitude changes along the series, those steps fall short. The secant method finds where they vanish. */
bool sinusoid_fit(const weighted_series *series, double reach, sinusoid *fit) {
    double start = fit->frequency, move = 0, last_step = 0;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double step = fit_linear(series, fit), gain = round > 0 ? move / (last_step - step) : 1;
        if (!isfinite(step))
            return false;
        move = fmax(fmin((gain > 0 ? gain : 1) * step, reach / 2), -reach / 2);
        if (fabs(move) <= SETTLED * reach + 1e-15 * start)
            return true;
        fit->frequency += move;
        last_step = step;
        if (!(fabs(fit->frequency - start) <= reach && fit->frequency > reach / 2))
            return false;
    }
    return fabs(move) < 1e-3 * reach;
}

double sinusoid_swing(const sinusoid *of, double t) {
    double sine, cosine;
    own_sincos(of->frequency * t, &sine, &cosine);
    return of->cosine * cosine + of->sine * sine;
}

void sinusoid_add(weighted_series *series, const sinusoid *added, double factor) {
    for (size_t n = 0; n < series->count; n++)
        series->values[n] +=
            factor * (added->level + added->slope * series->times[n] + sinusoid_swing(added, series->times[n]));
}

void series_remove_line(weighted_series *series) {
    /* Counting from one of the values spares the sums the rounding of a large constant. */
    double origin = series->values[series->count / 2], weight = 0, time = 0, value = 0, square = 0, product = 0;
    for (size_t n = 0; n < series->count; n++) {
        double w = series->weights[n], t = series->times[n], x = series->values[n] - origin;
        weight += w, time += w * t, value += w * x, square += w * t * t, product += w * t * x;
    }
    double spread = weight * square - time * time, slope = spread > 0 ? (weight * product - time * value) / spread : 0;
    sinusoid_add(series, &(sinusoid){.level = origin + (value - slope * time) / weight, .slope = slope}, -1);
}
