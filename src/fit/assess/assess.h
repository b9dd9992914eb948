/* Turning a finished estimate into figures and warnings. */
#pragma once

#include "fit/estimate/continuation.h"

#define LEAST_LEAD 0.05 /* below it, a recorded u is taken as held from row to row */

/* A problem and its solution. It stays where it was made. */
typedef struct {
    free_keys keys;
    fit_problem fit;
    continuation path;
} solution;

/* Solves afresh, or with `from` by moving on from the solution of a problem that is near. Free it whatever the result.
 */
pnd_status solution_find(const pnd_scene *scene, const recording *data, const free_keys *keys, const solution *from,
                         progress_span progress, solution **found, pnd_error *error);
void solution_free(solution *of);

static inline double solution_value(const solution *of, int parameter) {
    return of->path.last.estimate.at[parameter];
}

/* One standard error, from the residuals alone. */
double solution_error(const solution *of, int parameter);

/* The fall in χ² from one solution to a better one: twice the logarithm of the ratio of their likelihoods. */
double solution_evidence(const solution *worse, const solution *better);

/* Another solution that was only being tried need not exist: this gives PND_OK unless the whole fit must stop. */
static inline pnd_status unless_fatal(pnd_status status) {
    return status == PND_CANCELLED || status == PND_NO_MEMORY ? status : PND_OK;
}

/* Frees one more law of friction at a time, while the data call for it. `fuller` is NULL if they call for none. */
pnd_status friction_try_laws(const pnd_scene *scene, const solution *of, progress_span progress, solution **fuller);

/* Makes the tracked distances the first guesses of the free lengths. */
pnd_status lengths_guess(pnd_scene *scene, const recording *data, const free_keys *keys, pnd_error *error);

/* Fills in the keys, their errors, the offsets and the residuals. */
void assess_uncertainty(const solution *of, fit_result *result);
/* Widens each key's error by how far off its value is in another solution that may be the right one. */
void assess_widen(fit_result *result, const solution *other);
/* Appends each key that differs in another solution by more than its error, after `lead`. Returns whether any did. */
bool assess_list_changes(const fit_result *result, const solution *other, const char *lead, text *out);

/* Widens the errors for an unsure pivot, and for what u does between the rows. */
pnd_status assess_hidden_errors(const pnd_scene *scene, const solution *of, progress_span progress, fit_result *result);

/* These add warnings, and widen the errors. */
void assess_friction(const solution *of, const solution *fuller, fit_result *result);
pnd_status assess_lengths(const pnd_scene *scene, const solution *of, progress_span progress, fit_result *result);

/* The remaining warnings and the notes. `fuller` may be NULL. */
void assess_warnings(const solution *of, const solution *fuller, fit_result *result);
