#include "numeric/grid.h"

#include <math.h>

/* The first convergent of the continued fraction that rounds to the interval. */
time_grid time_grid_of(double interval) {
    time_grid before = {0, 1}, latest = {1, 0};
    for (double left = interval; left < 1e10;) {
        double whole = floor(left);
        time_grid next = {whole * latest.numerator + before.numerator, whole * latest.denominator + before.denominator};
        if (next.numerator > 1e6 || next.denominator > 1e10)
            break;
        if (next.numerator / next.denominator == interval)
            return next;
        before = latest;
        latest = next;
        left = 1 / (left - whole);
    }
    return (time_grid){interval, 1};
}

double time_grid_last(time_grid grid, double t) {
    return floor(t * grid.denominator / grid.numerator * (1 + 0x1p-49));
}
