/* Evenly spaced times. The interval is held as the fraction that it was written as, so that the third tenth is 0.3,
 * and grids of different intervals agree to the bit wherever they meet. */
#pragma once

typedef struct {
    double numerator, denominator;
} time_grid;

/* The interval (s) must be finite and above zero. */
time_grid time_grid_of(double interval);

static inline double time_grid_at(time_grid grid, double index) {
    return index * grid.numerator / grid.denominator;
}

/* The index of the last time that is not past t, forgiving a few roundings. */
double time_grid_last(time_grid grid, double t);
