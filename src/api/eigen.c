#include "api/eigen.h"

#include "numeric/matrix.h"

#include <math.h>

pnd_status pnd_options_eigensolver(pnd_options *options, pnd_eigensolver *solver, void *user, pnd_error *error) {
    if (!options)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_options_eigensolver needs options");
    options->eigensolver = solver;
    options->eigensolver_user = user;
    return PND_OK;
}

static pnd_status ask(const eigen_solver *self, int n, const double *a, const double *b, double *real,
                      double *imaginary, double *vectors, pnd_error *error) {
    const pnd_options *options = ((const options_solver *)self)->options;
    bool found = options->eigensolver(options->eigensolver_user, (size_t)n, a, b, real, imaginary, vectors);
    return found && !isnan(vector_peak(n, real) + vector_peak(n, imaginary))
               ? PND_OK
               : FAIL(error, PND_NO_SOLUTION, "the eigensolver found no eigenvalues");
}

static pnd_status general(const eigen_solver *self, int n, double *a, double *real, double *imaginary, double *vectors,
                          pnd_error *error) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) {
            double other = a[j * n + i];
            a[j * n + i] = a[i * n + j];
            a[i * n + j] = other;
        }
    return ask(self, n, a, NULL, real, imaginary, vectors, error);
}

static pnd_status pencil(const eigen_solver *self, int n, double *left, double *right, double *real, double *imaginary,
                         double *divisor, pnd_error *error) {
    vector_fill(n, 1, divisor);
    return ask(self, n, left, right, real, imaginary, NULL, error);
}

const eigen_solver *eigen_choose(const pnd_options *options, const eigen_solver *usual, options_solver *place) {
    *place = (options_solver){{general, pencil}, options};
    return options && options->eigensolver ? &place->base : usual;
}
