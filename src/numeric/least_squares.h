/* Least squares in little memory: a QR factor that takes rows one at a time, and Levenberg-Marquardt on top of it. */
#pragma once

#include "base/error.h"

#define QR_MAX_COLUMNS 64

/* The upper triangular R of A = QR. It holds all that least squares needs of A, however many rows that has. */
typedef struct {
    int columns;
    double r[QR_MAX_COLUMNS * QR_MAX_COLUMNS]; /* row by row, `columns` apart */
} qr_factor;

/* Starts with A = diagonal·I, which for 0 is no rows at all. */
void qr_begin(qr_factor *factor, int columns, double diagonal);
/* Appends a row to A, by Givens rotations. */
void qr_add_row(qr_factor *factor, const double *row);

static inline const double *qr_row(const qr_factor *factor, int row) {
    return factor->r + row * factor->columns;
}

/* The x that minimises |A₁x - a|, where A₁ is the first `count` columns and a is a later `column`. */
void qr_solve(const qr_factor *factor, int count, int column, double *x);
/* (A₁ᵀA₁)⁻¹, `count` by `count`. */
void qr_covariance(const qr_factor *factor, int count, double *covariance);

/* Minimise |r(x)|², for unknowns x that are all of a like scale. Any status but PND_OK from a callback ends the work.
 */
typedef struct {
    int unknowns;
    /* Gives |r(x)|, which may be infinite. */
    pnd_status (*residual_norm)(void *context, const double *x, double *norm);
    /* Adds a row [∂rᵢ/∂x, rᵢ] for each residual. `x` is the best point so far, and the last one tried. */
    pnd_status (*jacobian)(void *context, const double *x, qr_factor *factor);
    void *context;
    double first_radius; /* of the trust region */
    double tolerance;    /* stop when |r|² falls by less than this share of itself */
    double small_norm;   /* or when |r| is no more than this */
    int max_evaluations; /* or after this many of `residual_norm` */
} least_squares;

/* Moves `x` to the best point that Levenberg-Marquardt finds, and gives |r| there. Returns the callbacks' status. */
pnd_status least_squares_solve(const least_squares *problem, double *x, double *norm);
