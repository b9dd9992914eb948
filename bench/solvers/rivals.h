/* The solvers that are compiled here, with the best flags for this machine. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each follows `double` from its start for `time` (s), and gives the largest energy error (J) at `samples` even times.
 * The setting is a step (s) or a tolerance. */
double rk4_trajectory(double time, int samples, double step);
double gsl_trajectory(double time, int samples, double tolerance);
double odeint_trajectory(double time, int samples, double tolerance);

/* When either link first points up, for each start; INFINITY if not within `time`. The second has a draft's lanes of
 * floats, and refills each lane as it finishes. */
typedef const double *start_of(void *context, size_t index);
void rk4_flips(size_t count, start_of *start, void *context, double time, double step, double *times);
void rk4_draft_flips(size_t count, start_of *start, void *context, double time, double step, double *times);

#ifdef __cplusplus
}
#endif
