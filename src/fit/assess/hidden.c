/* Errors of the recording that its residuals do not show. Each is measured by fitting again with the error made. */
#include "fit/assess/assess.h"

#include "fit/recording/samples.h"
#include "numeric/elementary.h"

#include <stdlib.h>

#define INPUT_DRAWS 4

static pnd_status widen_by_refit(const pnd_scene *scene, const solution *of, const recording *changed,
                                 progress_span progress, fit_result *result) {
    solution *second;
    progress.to = progress.from;
    pnd_status status = solution_find(scene, changed, &of->keys, of, progress, &second, of->fit.error);
    if (status == PND_OK)
        assess_widen(result, second);
    solution_free(second);
    return unless_fatal(status);
}

/* A misplaced pivot stretches every angle alike. These are the first link's from one that lay a standard error nearer
 * to the middle of their arc. */
static recording move_pivot(const recording *data, double *moved) {
    recording other = *data;
    const double *angles = data->channels[0].values;
    double middle = samples_mean_direction(angles, data->rows);
    for (size_t i = 0; i < data->rows; i++)
        moved[i] = angles[i] + data->pivot_doubt * own_sin(angles[i] - middle);
    other.channels[0].values = moved;
    return other;
}

/* A u that is not held from row to row is known between them only as well as its neighbours foretell a row's. Each draw
 * has half that error, so that four add up to it. */
static recording shake_input(const recording *data, random_stream *random, double *shaken) {
    recording other = *data;
    for (size_t i = 0; i < data->rows; i++) {
        const double *u = data->input + (i == 0 ? 1 : i + 1 == data->rows ? i - 1 : i);
        shaken[i] = data->input[i] + (u[0] - (u[-1] + u[1]) / 2) * random_normal(random) / 2;
    }
    other.input = shaken;
    return other;
}

pnd_status assess_hidden_errors(const pnd_scene *scene, const solution *of, progress_span progress,
                                fit_result *result) {
    const recording *data = of->fit.data;
    double lead = of->fit.lead_at < 0 ? 0 : solution_value(of, of->fit.lead_at);
    bool sampled = lead > LEAST_LEAD && lead < 1 - LEAST_LEAD;
    if (of->keys.count == 0 || (data->pivot_doubt == 0 && !sampled))
        return PND_OK;
    double *values = calloc(data->rows, sizeof *values);
    pnd_status status = values ? PND_OK : FAIL_NO_MEMORY(of->fit.error);
    if (status == PND_OK && data->pivot_doubt > 0) {
        recording other = move_pivot(data, values);
        status = widen_by_refit(scene, of, &other, progress, result);
    }
    random_stream random = {1};
    for (int draw = 0; sampled && draw < INPUT_DRAWS && status == PND_OK; draw++) {
        recording other = shake_input(data, &random, values);
        status = widen_by_refit(scene, of, &other, progress, result);
    }
    free(values);
    return status;
}
