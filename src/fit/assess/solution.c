/* Solutions, and which of two the data favour. */
#include "fit/assess/assess.h"

#include "fit/recording/samples.h"
#include "numeric/elementary.h"

#include <math.h>
#include <stdlib.h>

pnd_status solution_find(const pnd_scene *scene, const recording *data, const free_keys *keys, const solution *from,
                         progress_span progress, solution **found, pnd_error *error) {
    solution *made = *found = calloc(1, sizeof *made);
    if (!made)
        return FAIL_NO_MEMORY(error);
    made->keys = *keys;
    TRY(problem_open(&made->fit, scene, data, &made->keys, error));
    made->fit.progress = progress;
    return from ? continuation_resume(&made->fit, &made->path, &from->fit, &from->path)
                : continuation_run(&made->fit, &made->path);
}

void solution_free(solution *of) {
    if (!of)
        return;
    shooting_free(&of->path.last);
    problem_close(&of->fit);
    free(of);
}

/* Residuals that follow one another count as fewer measurements: variances grow by (1 + ρ)/(1 - ρ). */
static double variance_inflation(const solution *of) {
    double autocorrelation = fmin(fmax(of->path.residuals.autocorrelation, 0), 0.999);
    return (1 + autocorrelation) / (1 - autocorrelation);
}

double solution_error(const solution *of, int parameter) {
    return sqrt(variance_inflation(of)) * of->path.history[of->path.step_count - 1].errors[parameter];
}

/* The mean over the channels of ln(the noise's variance / the measurements'), which no unit changes. */
static double log_misfit(const solution *of) {
    const recording *data = of->fit.given;
    const residual_summary *residuals = &of->path.residuals;
    double sum = 0, count = 0;
    for (int i = 0; i < data->channel_count; i++) {
        double deviation = samples_summarise(data->channels[i].values, data->rows).deviation;
        if (!isfinite(residuals->rms[i]))
            return INFINITY;
        if (deviation > 0)
            sum += 2 * residuals->counts[i] * own_log(fmax(residuals->rms[i] / deviation, NEGLIGIBLE));
        count += residuals->counts[i];
    }
    return residuals->degrees_of_freedom > 0 ? sum / count + own_log(count / residuals->degrees_of_freedom) : INFINITY;
}

double solution_evidence(const solution *worse, const solution *better) {
    double independent = fmax(better->path.residuals.degrees_of_freedom / variance_inflation(better), 2);
    return independent * (log_misfit(worse) - log_misfit(better));
}
