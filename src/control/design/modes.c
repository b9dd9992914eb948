#include "control/design/modes.h"

#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double square; /* of the frequency */
    int index;
} ranked_mode;

static int by_square(const void *a, const void *b) {
    const ranked_mode *first = a, *second = b;
    return (first->square > second->square) - (first->square < second->square);
}

/* No force depends on where the cart is, so its swing follows from the angles'. */
static void add_mode(normal_modes *modes, const linear_plant *plant, int links, double square, const double *angles) {
    int cart = modes->width - links, first = 0;
    double *shape = modes->shapes + modes->count * modes->width, peak = vector_peak(links, angles);
    while (first + 1 < links && fabs(angles[first]) < 1e-9 * peak)
        first++;
    for (int i = 0; i < links; i++)
        shape[cart + i] = angles[i] / copysign(peak, angles[first]);
    for (int i = 0; cart && i < links; i++)
        shape[0] -= plant->a[plant->size + 2 * (i + 1)] * shape[1 + i] / square;
    modes->frequencies[modes->count++] = sqrt(square);
}

/* angle'' = -stiffness·angle, whose eigenvalues are real. `work` has room for 2n² + 2n numbers. */
static pnd_status solve_modes(const eigen_solver *eigen, const linear_plant *plant, int n, double *work,
                              ranked_mode *ranks, normal_modes *modes, pnd_error *error) {
    int skip = plant->size - 2 * n;
    double *stiffness = work, *vectors = work + n * n, *real = vectors + n * n, *imaginary = real + n;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            stiffness[j * n + i] = -plant->a[(skip + 2 * i + 1) * plant->size + skip + 2 * j];
    TRY(eigen->general(eigen, n, stiffness, real, imaginary, vectors, error));
    for (int i = 0; i < n; i++)
        ranks[i] = (ranked_mode){real[i], i};
    qsort(ranks, (size_t)n, sizeof *ranks, by_square);
    double zero = 1e-14 * vector_peak(n, real);
    for (int i = 0; i < n; i++) {
        if (ranks[i].square > zero)
            add_mode(modes, plant, n, ranks[i].square, vectors + ranks[i].index * n);
        if (ranks[n - 1 - i].square < -zero)
            modes->growth[modes->falling++] = sqrt(-ranks[n - 1 - i].square);
    }
    return PND_OK;
}

pnd_status normal_modes_find(const eigen_solver *eigen, const linear_plant *plant, bool cart, normal_modes *modes,
                             pnd_error *error) {
    /* Friction depends only on rates, so the columns of positions are the same without it. */
    size_t n = (size_t)plant->size / 2 - cart;
    *modes = (normal_modes){.width = plant->size / 2, .frequencies = calloc(n * (n + 3), sizeof(double))};
    double *work = calloc(2 * n * (n + 1), sizeof *work);
    ranked_mode *ranks = calloc(n, sizeof *ranks);
    pnd_status status = modes->frequencies && work && ranks ? PND_OK : FAIL_NO_MEMORY(error);
    if (status == PND_OK) {
        modes->growth = modes->frequencies + n;
        modes->shapes = modes->growth + n;
        status = solve_modes(eigen, plant, (int)n, work, ranks, modes, error);
    }
    free(ranks);
    free(work);
    return status;
}

void normal_modes_free(normal_modes *modes) {
    free(modes->frequencies);
    *modes = (normal_modes){0};
}
