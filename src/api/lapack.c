/* The public calls that use LAPACK. This file is an object of its own in the static library and needs nothing else of
 * the core's, so that only a program that makes these calls needs LAPACK to link. */
#include "api/linear.h"

#if PENDULA_LAPACK
#include <lapacke.h>
#include <stdio.h>

static pnd_status check(lapack_int info, pnd_error *error) {
    if (info == 0)
        return PND_OK;
    snprintf(error->text, sizeof error->text, "LAPACK found no eigenvalues (code %d)", (int)info);
    return error->status = PND_NO_SOLUTION;
}

static pnd_status general(const eigen_solver *self, int n, double *a, double *real, double *imaginary, double *vectors,
                          pnd_error *error) {
    (void)self;
    return check(
        LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', vectors ? 'V' : 'N', n, a, n, real, imaginary, NULL, 1, vectors, n),
        error);
}

static pnd_status pencil(const eigen_solver *self, int n, double *left, double *right, double *real, double *imaginary,
                         double *divisor, pnd_error *error) {
    (void)self;
    return check(
        LAPACKE_dggev(LAPACK_ROW_MAJOR, 'N', 'N', n, left, n, right, n, real, imaginary, divisor, NULL, n, NULL, n),
        error);
}

static const eigen_solver *const SOLVER = &(const eigen_solver){general, pencil};
#else
static const eigen_solver *const SOLVER = NULL;
#endif

pnd_status pnd_linearize(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    return pnd_internal_linearize(SOLVER, scene, options, result, error);
}

pnd_status pnd_lqr(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    return pnd_internal_lqr(SOLVER, scene, options, result, error);
}
