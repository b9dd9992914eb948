#include "control/estimate/forecast.h"

#include "control/design/regulator.h"
#include "numeric/matrix.h"

#include <math.h>

#define MOST_STEPS 200 /* for one advance */

/* Carries tangents over the motion's present step, by the exponential of the Jacobian at its middle. That is only
 * second-order accurate, which does for a search direction or a gain, and is several times quicker than motion_carry.
 */
static void carry(system_motion *motion, dynamics *equations, double *tangents) {
    enum { TERMS = 4 };
    int n = motion->model->size;
    double end = motion->end, span = end - motion->begin;
    double a[REGULATOR_MAX_SIZE * REGULATOR_MAX_SIZE], b[REGULATOR_MAX_SIZE];
    dynamics_jacobians(equations, 0, motion_read(motion, end - span / 2), motion->input, a, b);
    for (int j = 0; j <= n; j++) {
        double *tangent = tangents + j * n, term[REGULATOR_MAX_SIZE], next[REGULATOR_MAX_SIZE];
        vector_copy(n, tangent, term);
        for (int k = 1; k <= TERMS; k++) {
            double share = span / k;
            for (int i = 0; i < n; i += 2) {
                next[i] = share * term[i + 1];
                next[i + 1] = share * (vector_dot(n, a + (i + 1) * n, term) + (j == n && k == 1 ? b[i + 1] : 0));
            }
            vector_copy(n, next, term);
            vector_add(n, 1, term, tangent);
        }
    }
}

bool forecast_extend(system_motion *motion, dynamics *equations, double *state, double u, double time, double *tangents,
                     long *work) {
    int n = motion->model->size;
    double end = motion->end + time;
    if (!isfinite(u))
        return false;
    for (int step = 0; motion->end < end; step++) {
        *work += tangents ? n + 2 : 1;
        if (step == MOST_STEPS || motion_step(motion, u, end, NULL) != PND_OK)
            return false;
        tangent_set all = {tangents, n + 1, .stride = n};
        if (tangents && motion_cross(motion, &all, NULL) != PND_OK)
            return false;
        if (tangents)
            carry(motion, equations, tangents);
    }
    vector_copy(n, motion_read(motion, end), state);
    return true;
}

bool forecast_advance(system_motion *motion, dynamics *equations, double *state, double u, double time,
                      double *tangents, long *work) {
    int n = motion->model->size;
    if (!isfinite(vector_peak(n, state)))
        return false;
    if (tangents) {
        matrix_identity(n, tangents);
        vector_fill(n, 0, tangents + n * n);
    }
    motion_place(motion, 0, state, NULL);
    return forecast_extend(motion, equations, state, u, time, tangents, work);
}
