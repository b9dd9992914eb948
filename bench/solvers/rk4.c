#include "rivals.h"
#include "textbook.h"

static void rk4_step(double *y, double h) {
    double k[4][4], stage[4];
    textbook_slope(y, k[0]);
    for (int s = 1; s < 4; s++) {
        for (int i = 0; i < 4; i++)
            stage[i] = y[i] + (s < 3 ? h / 2 : h) * k[s - 1][i];
        textbook_slope(stage, k[s]);
    }
    for (int i = 0; i < 4; i++)
        y[i] += h / 6 * (k[0][i] + 2 * (k[1][i] + k[2][i]) + k[3][i]);
}

double rk4_trajectory(double time, int samples, double step) {
    double y[] = TEXTBOOK_START, start = textbook_energy(y), worst = 0;
    long steps = lround(time / samples / step);
    for (int sample = 0; sample < samples; sample++) {
        for (long i = 0; i < steps; i++)
            rk4_step(y, step);
        worst = fmax(worst, fabs(textbook_energy(y) - start));
    }
    return worst;
}

static double flip_of(const double *start, double time, double step) {
    double y[] = {start[0], start[1], start[2], start[3]};
    for (long i = 0; (double)i * step < time; i++) {
        double before1 = y[0], before2 = y[2];
        rk4_step(y, step);
        if (fabs(y[0]) >= M_PI || fabs(y[2]) >= M_PI) {
            double flip = ((double)i + fmin(share_to_top(before1, y[0]), share_to_top(before2, y[2]))) * step;
            return flip <= time ? flip : INFINITY;
        }
    }
    return INFINITY;
}

void rk4_flips(size_t count, start_of *start, void *context, double time, double step, double *times) {
    for (size_t i = 0; i < count; i++)
        times[i] = flip_of(start(context, i), time, step);
}
