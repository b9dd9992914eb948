/* How far a fit can be trusted: its standard errors, and the keys that it leaves open. */
#include "fit/assess/assess.h"

#include <math.h>
#include <string.h>

#define LEAST_COMPONENT 1e-3 /* of a symmetry's direction */
#define UNDETERMINED 0.5     /* an error, in a value's own scale, that leaves it unknown */
#define CORRELATED 0.7       /* a correlation */

/* Residuals that follow one another count as fewer measurements: errors grow by √((1 + ρ)/(1 - ρ)). */
static double error_inflation(const residual_summary *residuals) {
    double autocorrelation = fmin(fmax(residuals->autocorrelation, 0), 0.999);
    return sqrt((1 + autocorrelation) / (1 - autocorrelation));
}

static double symmetric_overlap(const symmetries *found, int a, int b) {
    double sum = 0;
    for (int i = 0; i < found->count; i++)
        sum += found->directions[i][a] * found->directions[i][b];
    return sum;
}

static double relative_error(const fit_problem *fit, const continuation *path, int key) {
    return error_inflation(&path->residuals) * sqrt(path->covariance[key * fit->count + key]);
}

static bool is_symmetric(const continuation *path, int key) {
    return symmetric_overlap(&path->symmetric, key, key) > LEAST_COMPONENT * LEAST_COMPONENT;
}

/* Whether `other` is unknown for the same reason as `key`. */
static bool goes_with(const fit_problem *fit, const continuation *path, int key, int other) {
    const symmetries *found = &path->symmetric;
    if (is_symmetric(path, key))
        return is_symmetric(path, other) &&
               pow(symmetric_overlap(found, key, other), 2) >
                   1e-4 * symmetric_overlap(found, key, key) * symmetric_overlap(found, other, other);
    const continuation_step *last = &path->history[path->step_count - 1];
    const double *covariance = path->covariance;
    int count = fit->count;
    return !is_symmetric(path, other) &&
           error_inflation(&path->residuals) * last->errors[other] >
               UNDETERMINED / 2 * fabs(last->estimate.at[other]) &&
           pow(covariance[key * count + other], 2) >
               CORRELATED * CORRELATED * covariance[key * count + key] * covariance[other * count + other];
}

static void join_group(const fit_problem *fit, const continuation *path, fit_result *result, int key) {
    int waiting[MAX_FREE] = {key}, count = 1;
    result->keys[key].group = ++result->group_count;
    while (count > 0) {
        int member = waiting[--count];
        for (int other = 0; other < result->key_count; other++)
            if (!result->keys[other].group && goes_with(fit, path, member, other)) {
                result->keys[other].group = result->group_count;
                waiting[count++] = other;
            }
    }
}

/* How far the value was from its last one with intervals down to an eighth as long, if that is beyond their errors. */
static double spread_over_lengths(const continuation *path, int key, double error) {
    const continuation_step *last = &path->history[path->step_count - 1];
    double spread = 0;
    for (const continuation_step *each = path->history; each < last; each++) {
        double change = fabs(each->estimate.at[key] - last->estimate.at[key]);
        if (each->length > last->length / 9 && change > 4 * each->errors[key] && change > 2 * error)
            spread = fmax(spread, change);
    }
    return spread > 1e-6 * fabs(last->estimate.at[key]) && path->residuals.relative_rms > 1e4 * EXACT ? spread : 0;
}

static void assess_keys(const fit_problem *fit, const continuation *path, fit_result *result) {
    const continuation_step *last = &path->history[path->step_count - 1];
    result->key_count = fit->keys->count;
    for (int i = 0; i < result->key_count; i++) {
        double value = last->estimate.at[i];
        double error = is_symmetric(path, i) ? INFINITY : error_inflation(&path->residuals) * last->errors[i];
        result->keys[i] = (fitted_key){fit->keys->at[i],
                                       fit->guess.at[i],
                                       value,
                                       error,
                                       .spread = spread_over_lengths(path, i, error),
                                       .at_limit = value <= fit->parameter[i].low || value >= fit->parameter[i].high};
    }
    for (int i = 0; i < result->key_count; i++)
        if (!result->keys[i].group && (is_symmetric(path, i) || relative_error(fit, path, i) > UNDETERMINED))
            join_group(fit, path, result, i);
}

void assess_uncertainty(const fit_problem *fit, const continuation *path, fit_result *result) {
    const channel *channels = fit->data->channels, *first = channels;
    for (int i = fit->data->channel_count - 1; i >= 0; i--)
        first = channels[i].is_rate ? first : &channels[i];
    double squares = 0, count = 0;
    for (int i = 0; i < fit->data->channel_count; i++) {
        result->channels[i].rms = path->residuals.rms[i];
        result->channels[i].offset = fit->offsets_at < 0 ? 0 : path->last.estimate.at[fit->offsets_at + i];
        if (strcmp(channels[i].unit, first->unit) != 0)
            continue;
        squares += path->residuals.counts[i] * pow(path->residuals.rms[i], 2);
        count += path->residuals.counts[i];
    }
    result->rms = sqrt(squares / count);
    result->rms_unit = first->unit;
    result->window = path->last.length;
    assess_keys(fit, path, result);
}
