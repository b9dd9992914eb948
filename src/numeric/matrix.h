/* Small dense matrices, stored row by row. Arithmetic only, so they give the same bits on every platform.
 * Nothing here allocates, and a result must not overlap an operand unless a comment allows it. */
#pragma once

#include <stdbool.h>

static inline double vector_dot(int size, const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < size; i++)
        sum += a[i] * b[i];
    return sum;
}

/* to += factor·from */
static inline void vector_add(int size, double factor, const double *from, double *to) {
    for (int i = 0; i < size; i++)
        to[i] += factor * from[i];
}

void vector_copy(int size, const double *from, double *to);
void vector_fill(int size, double value, double *to);
/* The largest magnitude; NaN if any item is. */
double vector_peak(int size, const double *values);

void matrix_identity(int n, double *out);
/* out = a·b, with `a` rows × inner and `b` inner × columns. */
void matrix_multiply(int rows, int inner, int columns, const double *a, const double *b, double *out);
/* out = aᵀ·b, with `a` inner × rows and `b` inner × columns. */
void matrix_multiply_transposed(int rows, int inner, int columns, const double *a, const double *b, double *out);
/* Replaces `a` with the mean of itself and its transpose. */
void matrix_symmetrise(int n, double *a);

/* Replaces a symmetric `a` with the lower triangle l of l·lᵀ = a. False if `a` is not positive definite. */
bool matrix_cholesky(int n, double *a);
/* Replaces `b` (n × columns) with the x of l·lᵀ·x = b. */
void matrix_cholesky_solve(int n, const double *l, int columns, double *b);

/* Replaces `a` with L and U, of which L has a unit diagonal. No rows are exchanged, so `a` should be near to diagonal
 * or definite, and a row of the identity stays one to the bit. */
void matrix_lu(int n, double *a);
/* Replaces b, whose items are `stride` apart, with the x of L·U·x = b. */
void matrix_lu_solve(int n, const double *lu, int stride, double *b);

/* Makes `count` vectors of `size` numbers, stored one after another, orthonormal in place. Old vector j is the sum
 * over i of r[i·count + j] times new vector i: `r` is upper triangular, with a diagonal of zero or more. A vector
 * with nothing left once those before it are taken out stays zero. */
void matrix_qr(int count, int size, double *vectors, double *r);

/* out = exp(a). `work` has room for n² numbers. */
void matrix_exponential(int n, const double *a, double *out, double *work);

/* The eigenvalues of a symmetric `a`, ascending, and unless `vectors` is NULL the unit eigenvectors as its rows.
 * Destroys `a`. */
void matrix_symmetric_eigen(int n, double *a, double *values, double *vectors);
