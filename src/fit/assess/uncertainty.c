/* How far a fit can be trusted: its errors, the keys that it leaves open, and its warnings. */
#include "fit/estimate/continuation.h"

#include <math.h>

#define TAKES_PART 1e-3 /* of a symmetry's direction */
#define VAGUE 0.5       /* an error, in a value's own scale, that leaves it unknown */
#define ENTWINED 0.7    /* a correlation */

/* Residuals that follow one another count as fewer measurements. */
static double inflation(const residual_summary *residuals) {
    double persistence = fmin(fmax(residuals->persistence, 0), 0.999);
    return sqrt((1 + persistence) / (1 - persistence));
}

static double symmetric_overlap(const symmetries *found, int a, int b) {
    double sum = 0;
    for (int i = 0; i < found->count; i++)
        sum += found->directions[i][a] * found->directions[i][b];
    return sum;
}

static double relative_error(const problem *fit, const growth *grown, int key) {
    return inflation(&grown->residuals) * sqrt(grown->covariance[key * fit->count + key]);
}

static bool is_symmetric(const growth *grown, int key) {
    return symmetric_overlap(&grown->symmetric, key, key) > TAKES_PART * TAKES_PART;
}

/* Whether `other` is unknown for the same reason as `key`. */
static bool goes_with(const problem *fit, const growth *grown, int key, int other) {
    const symmetries *found = &grown->symmetric;
    if (is_symmetric(grown, key))
        return is_symmetric(grown, other) &&
               pow(symmetric_overlap(found, key, other), 2) >
                   1e-4 * symmetric_overlap(found, key, key) * symmetric_overlap(found, other, other);
    const milestone *last = &grown->history[grown->stages - 1];
    const double *covariance = grown->covariance;
    int count = fit->count;
    return !is_symmetric(grown, other) &&
           inflation(&grown->residuals) * last->errors[other] > VAGUE / 2 * fabs(last->now.at[other]) &&
           pow(covariance[key * count + other], 2) >
               ENTWINED * ENTWINED * covariance[key * count + key] * covariance[other * count + other];
}

static void join_group(const problem *fit, const growth *grown, fit_result *result, int key) {
    int waiting[MAX_FREE] = {key}, count = 1;
    result->keys[key].group = ++result->group_count;
    while (count > 0) {
        int member = waiting[--count];
        for (int other = 0; other < result->key_count; other++)
            if (!result->keys[other].group && goes_with(fit, grown, member, other)) {
                result->keys[other].group = result->group_count;
                waiting[count++] = other;
            }
    }
}

/* How far the value was from its last one with windows down to an eighth as long, if that is beyond their errors. */
static double spread_over_windows(const growth *grown, int key, double error) {
    const milestone *last = &grown->history[grown->stages - 1];
    double spread = 0;
    for (const milestone *each = grown->history; each < last; each++) {
        double change = fabs(each->now.at[key] - last->now.at[key]);
        if (each->length > last->length / 9 && change > 4 * each->errors[key] && change > 2 * error)
            spread = fmax(spread, change);
    }
    return spread > 1e-6 * fabs(last->now.at[key]) && grown->residuals.misfit > 1e4 * EXACT ? spread : 0;
}

static void assess_keys(const problem *fit, const growth *grown, fit_result *result) {
    const milestone *last = &grown->history[grown->stages - 1];
    result->key_count = fit->keys->count;
    for (int i = 0; i < result->key_count; i++) {
        double value = last->now.at[i];
        double error = is_symmetric(grown, i) ? INFINITY : inflation(&grown->residuals) * last->errors[i];
        result->keys[i] = (fitted_key){fit->keys->at[i],
                                       fit->guess.at[i],
                                       value,
                                       error,
                                       .spread = spread_over_windows(grown, i, error),
                                       .at_limit = value <= fit->unknowns[i].low || value >= fit->unknowns[i].high};
    }
    for (int i = 0; i < result->key_count; i++)
        if (!result->keys[i].group && (is_symmetric(grown, i) || relative_error(fit, grown, i) > VAGUE))
            join_group(fit, grown, result, i);
}

static void warn_of_group(fit_result *result, int group) {
    int members = 0, listed = 0;
    bool exact = false;
    for (int i = 0; i < result->key_count; i++)
        members += result->keys[i].group == group;
    text_append(&result->warnings, members > 1 ? "the data cannot tell " : "the data cannot determine ");
    for (int i = 0; i < result->key_count; i++) {
        char name[KEY_NAME_SIZE];
        if (result->keys[i].group != group)
            continue;
        const char *joint = ++listed == 1 ? "" : listed < members ? ", " : " and ";
        text_printf(&result->warnings, "%s%s", joint, key_name(result->keys[i].key, name));
        exact = isinf(result->keys[i].error);
    }
    if (members > 1)
        text_printf(&result->warnings,
                    " apart: changed together, they give %s same motion. Measure one and take it out of --free\n",
                    exact ? "the very" : "almost the");
    else
        text_append(&result->warnings,
                    exact ? ": it has no effect on this motion\n" : ": a wide range of values fits about as well\n");
}

static void warn_of_keys(fit_result *result) {
    for (int group = 1; group <= result->group_count; group++)
        warn_of_group(result, group);
    for (const fitted_key *each = result->keys; each < result->keys + result->key_count; each++) {
        char name[KEY_NAME_SIZE];
        if (each->spread > 0 && !each->group)
            text_printf(&result->warnings,
                        "%s moves by %.2g with the length of the windows, %.0f times its standard error: the model "
                        "misses something, so take that as its uncertainty\n",
                        key_name(each->key, name), each->spread, each->spread / each->error);
    }
}

static void warn_of_residuals(const problem *fit, const growth *grown, fit_result *result) {
    const stage *last = &grown->last;
    if (growth_is_poor(fit, &grown->residuals))
        text_printf(&result->warnings,
                    "the fit is poor: the residual is %.0f%% of the motion. Check the keys that are not free, the "
                    "units, where zero is and which way y points\n",
                    100 * grown->residuals.misfit);
    if (last->length < 1 && last->count > 1)
        text_printf(&result->warnings,
                    "the model follows the recording for only %.2g s at a time, and windows so short can bias the "
                    "damping. Check the keys that are not free\n",
                    last->length);
    const window *worst = last->windows;
    for (const window *each = worst; each < last->windows + last->count; each++)
        if (window_level(fit, each) > window_level(fit, worst))
            worst = each;
    double times = sqrt(window_level(fit, worst) / fmax(stage_typical_level(fit, last), problem_noise_level(fit)));
    if (times > 5 && grown->residuals.misfit > 1e4 * EXACT)
        text_printf(&result->warnings,
                    "from %.4g to %.4g s the residual is %.0f times the usual, so that part counts for less. If a hand "
                    "or a tracking slip is the cause, cut it off with --from or --to\n",
                    fit->data->origin + fit->data->times[worst->first],
                    fit->data->origin + fit->data->times[worst->end - 1], times);
}

static void warn_of_slips(const problem *fit, fit_result *result) {
    size_t slips = 0, first = 0;
    for (size_t row = 0; row < fit->data->rows; row++)
        for (int i = 0; i < fit->data->channel_count; i++)
            if (isnan(fit->data->channels[i].values[row]) && !isnan(fit->given->channels[i].values[row]) &&
                slips++ == 0)
                first = row;
    if (slips > 0)
        text_printf(&result->warnings,
                    "left out %zu %s far off both the model and the rows around, the first at %.6g s\n", slips,
                    slips == 1 ? "value that lies" : "values that lie", fit->data->origin + fit->data->times[first]);
}

void growth_assess(problem *fit, const growth *grown, fit_result *result) {
    const recording *data = fit->data;
    double squares[2] = {0}, counts[2] = {0};
    for (int i = 0; i < data->channel_count; i++) {
        result->channels[i].rms = grown->residuals.rms[i];
        result->channels[i].offset = fit->offsets_at < 0 ? 0 : grown->last.now.at[fit->offsets_at + i];
        squares[data->channels[i].is_rate] += grown->residuals.counts[i] * pow(grown->residuals.rms[i], 2);
        counts[data->channels[i].is_rate] += grown->residuals.counts[i];
    }
    result->rms_of_rates = counts[0] == 0;
    result->rms = sqrt(squares[result->rms_of_rates] / counts[result->rms_of_rates]);
    result->window = grown->last.length;
    assess_keys(fit, grown, result);
    warn_of_keys(result);
    warn_of_slips(fit, result);
    warn_of_residuals(fit, grown, result);
}
