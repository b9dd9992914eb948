/* Runs, sweeps, spectra, sections, exponents and maps. Each call does what the command of its name does, to the bit;
 * docs/library.md lists its options and fields. It copies the scene, and gives NULL in place of a result when it fails.
 */
#ifndef PENDULA_ANALYSIS_H
#define PENDULA_ANALYSIS_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A table that is worked out as it is read, so that it may be longer than memory. It keeps the options' functions, and
 * calls them while it is read. */
typedef struct pnd_rows pnd_rows;

PND_API pnd_status pnd_run(const pnd_scene *scene, const pnd_options *options, pnd_rows **rows, pnd_error *error);
PND_API pnd_status pnd_poincare(const pnd_scene *scene, const pnd_options *options, pnd_rows **rows, pnd_error *error);
PND_API void pnd_rows_free(pnd_rows *rows);

/* A record with "columns", the names of a row's numbers, and their "units". It belongs to the rows, and its "notes" are
 * complete once they have ended. */
PND_API const pnd_result *pnd_rows_about(const pnd_rows *rows);

/* Writes up to `capacity` rows, one after another, and counts them; fewer means the end. After a failure the rows
 * counted are good, and every later read fails likewise. */
PND_API pnd_status pnd_rows_read(pnd_rows *rows, double *values, size_t capacity, size_t *count, pnd_error *error);

PND_API pnd_status pnd_sweep(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error);
PND_API pnd_status pnd_spectrum(const pnd_scene *scene, const pnd_options *options, pnd_result **result,
                                pnd_error *error);
PND_API pnd_status pnd_lyapunov(const pnd_scene *scene, const pnd_options *options, pnd_result **result,
                                pnd_error *error);
PND_API pnd_status pnd_horizon(const pnd_scene *scene, const pnd_options *options, pnd_result **result,
                               pnd_error *error);
PND_API pnd_status pnd_bifurcation(const pnd_scene *scene, const pnd_options *options, pnd_result **result,
                                   pnd_error *error);
PND_API pnd_status pnd_map(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error);

#ifdef __cplusplus
}
#endif
#endif
