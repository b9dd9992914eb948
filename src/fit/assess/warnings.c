/* What a user should know before quoting a fit. */
#include "fit/assess/assess.h"

#include <math.h>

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
                    " apart: changed together, they give %s same motion. Measure one and take it out of `free`\n",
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

static void warn_of_residuals(const fit_problem *fit, const continuation *path, fit_result *result) {
    const multiple_shooting *last = &path->last;
    if (residuals_are_poor(fit, &path->residuals))
        text_printf(&result->warnings,
                    "the fit is poor: the residual is %.0f%% of the motion. Check the keys that are not free, the "
                    "units, where zero is and which way y points\n",
                    100 * path->residuals.relative_rms);
    if (last->length < 1 && last->count > 1)
        text_printf(&result->warnings,
                    "the model follows the recording for only %.2g s at a time, and windows so short can bias the "
                    "damping. Check the keys that are not free\n",
                    last->length);
    const shooting_interval *worst = last->intervals;
    for (const shooting_interval *each = worst; each < last->intervals + last->count; each++)
        if (interval_mean_square(fit, each) > interval_mean_square(fit, worst))
            worst = each;
    double times = sqrt(interval_mean_square(fit, worst) /
                        fmax(shooting_typical_mean_square(fit, last), problem_noise_mean_square(fit)));
    if (times > 5 && path->residuals.relative_rms > 1e4 * EXACT)
        text_printf(&result->warnings,
                    "from %.4g to %.4g s the residual is %.0f times the usual, so that part counts for less. If a hand "
                    "or a tracking slip is the cause, cut it off with `from` or `to`\n",
                    fit->data->origin + fit->data->times[worst->first],
                    fit->data->origin + fit->data->times[worst->end - 1], times);
}

static void warn_of_outliers(const fit_problem *fit, fit_result *result) {
    size_t outliers = 0, first = 0;
    for (size_t row = 0; row < fit->data->rows; row++)
        for (int i = 0; i < fit->data->channel_count; i++)
            if (isnan(fit->data->channels[i].values[row]) && !isnan(fit->given->channels[i].values[row]) &&
                outliers++ == 0)
                first = row;
    if (outliers > 0)
        text_printf(&result->warnings,
                    "left out %zu %s far off both the model and the rows around, the first at %.6g s\n", outliers,
                    outliers == 1 ? "value that lies" : "values that lie", fit->data->origin + fit->data->times[first]);
}

void assess_warnings(const fit_problem *fit, const continuation *path, fit_result *result) {
    warn_of_keys(result);
    warn_of_outliers(fit, result);
    warn_of_residuals(fit, path, result);
}
