/* Eigenvalues of general matrices. The core has no solver of its own, and is handed LAPACK's: see api/lapack.c. */
#pragma once

#include "base/error.h"

/* Both destroy their matrices, and need an `error`. */
typedef struct eigen_solver eigen_solver;
struct eigen_solver {
    /* `a` lies column by column, as do the right eigenvectors, which may be NULL. */
    pnd_status (*general)(const eigen_solver *self, int n, double *a, double *real, double *imaginary, double *vectors,
                          pnd_error *error);
    /* The λ = (real + i·imaginary) / divisor of left·x = λ·right·x. These matrices lie row by row. */
    pnd_status (*pencil)(const eigen_solver *self, int n, double *left, double *right, double *real, double *imaginary,
                         double *divisor, pnd_error *error);
};
