/* How far a fit can be trusted: its standard errors, and the keys that it leaves open. */
#include "fit/assess/assess.h"

#include <math.h>
#include <string.h>

#define LEAST_COMPONENT 1e-3 /* of a symmetry's direction */
#define UNDETERMINED 0.5     /* an error, in a value's own scale, that leaves it unknown */
#define CORRELATED 0.7       /* a correlation */

static double in_quadrature(double a, double b) {
    return sqrt(a * a + b * b);
}

static double symmetric_overlap(const symmetries *found, int a, int b) {
    double sum = 0;
    for (int i = 0; i < found->count; i++)
        sum += found->directions[i][a] * found->directions[i][b];
    return sum;
}

static double relative_error(const solution *of, int key) {
    return solution_error(of, key) / problem_scale(&of->fit, &of->path.last.estimate, key);
}

static bool is_symmetric(const continuation *path, int key) {
    return symmetric_overlap(&path->symmetric, key, key) > LEAST_COMPONENT * LEAST_COMPONENT;
}

/* Whether `other` is unknown for the same reason as `key`. */
static bool goes_with(const solution *of, int key, int other) {
    const continuation *path = &of->path;
    const symmetries *found = &path->symmetric;
    if (is_symmetric(path, key))
        return is_symmetric(path, other) &&
               pow(symmetric_overlap(found, key, other), 2) >
                   1e-4 * symmetric_overlap(found, key, key) * symmetric_overlap(found, other, other);
    const double *covariance = path->covariance;
    int count = of->fit.count;
    return !is_symmetric(path, other) &&
           solution_error(of, other) > UNDETERMINED / 2 * fabs(solution_value(of, other)) &&
           pow(covariance[key * count + other], 2) >
               CORRELATED * CORRELATED * covariance[key * count + key] * covariance[other * count + other];
}

static void join_group(const solution *of, fit_result *result, int key) {
    int waiting[MAX_FREE] = {key}, count = 1;
    result->keys[key].group = ++result->group_count;
    while (count > 0) {
        int member = waiting[--count];
        for (int other = 0; other < result->key_count; other++)
            if (!result->keys[other].group && goes_with(of, member, other)) {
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
    return spread > 1e-6 * fabs(last->estimate.at[key]) && path->residuals.relative_rms > NEGLIGIBLE ? spread : 0;
}

static void assess_keys(const solution *of, fit_result *result) {
    const fit_problem *fit = &of->fit;
    const continuation *path = &of->path;
    result->key_count = fit->keys->count;
    for (int i = 0; i < result->key_count; i++) {
        double value = solution_value(of, i);
        double error = is_symmetric(path, i) ? INFINITY : solution_error(of, i);
        result->keys[i] = (fitted_key){fit->keys->at[i],
                                       fit->guess.at[i],
                                       value,
                                       error,
                                       .spread = spread_over_lengths(path, i, error),
                                       .at_limit = value <= fit->parameter[i].low || value >= fit->parameter[i].high};
    }
    for (int i = 0; i < result->key_count; i++)
        if (!result->keys[i].group && (is_symmetric(path, i) || relative_error(of, i) > UNDETERMINED))
            join_group(of, result, i);
}

/* An angle if there is one, or else a coordinate. */
static int rank_of(const channel *each) {
    return each->periodic + !each->is_rate;
}

void assess_uncertainty(const solution *of, fit_result *result) {
    const fit_problem *fit = &of->fit;
    const continuation *path = &of->path;
    const channel *channels = fit->data->channels, *first = channels;
    for (int i = 1; i < fit->data->channel_count; i++)
        first = rank_of(&channels[i]) > rank_of(first) ? &channels[i] : first;
    double squares = 0, count = 0;
    for (int i = 0; i < fit->data->channel_count; i++) {
        result->channels[i].rms = path->residuals.rms[i];
        if (fit->offset_at[i] >= 0) {
            /* A pivot from a circle is unsure sideways too, by about this angle. */
            double sideways = i == 0 ? fit->data->pivot_doubt * fit->spread[0] / 2 : 0;
            result->channels[i].offset = solution_value(of, fit->offset_at[i]);
            result->channels[i].offset_error = in_quadrature(solution_error(of, fit->offset_at[i]), sideways);
        }
        if (strcmp(channels[i].unit, first->unit) != 0)
            continue;
        squares += path->residuals.counts[i] * pow(path->residuals.rms[i], 2);
        count += path->residuals.counts[i];
    }
    result->rms = sqrt(squares / count);
    result->rms_unit = first->unit;
    result->window = path->last.length;
    assess_keys(of, result);
}

void assess_widen(fit_result *result, const solution *other) {
    for (int i = 0; i < result->key_count; i++)
        result->keys[i].error = in_quadrature(result->keys[i].error, solution_value(other, i) - result->keys[i].value);
}

bool assess_list_changes(const fit_result *result, const solution *other, const char *lead, text *out) {
    size_t before = out->size;
    for (int i = 0; i < result->key_count; i++) {
        const fitted_key *each = &result->keys[i];
        double value = solution_value(other, i);
        char name[KEY_NAME_SIZE];
        if (each->group || is_symmetric(&other->path, i) || !(fabs(value - each->value) > each->error))
            continue;
        double sureness = fabs(value) / solution_error(other, i);
        text_printf(out, "%s%s is ", out->size == before ? lead : ", ", key_name(each->key, name));
        if (sureness > 2)
            text_printf(out, "%#.*g %s", sureness > 300 ? 4 : sureness > 30 ? 3 : 2, value, each->key.id->unit);
        else
            text_append(out, "as good as 0");
    }
    return out->size > before;
}
