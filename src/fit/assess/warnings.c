/* What a user should know before quoting a fit. */
#include "fit/assess/assess.h"

#include "fit/recording/samples.h"
#include "numeric/elementary.h"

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

static void warn_of_spreads(fit_result *result) {
    for (const fitted_key *each = result->keys; each < result->keys + result->key_count; each++) {
        char name[KEY_NAME_SIZE];
        if (each->spread > 2 * each->error && !each->group)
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
    double times;
    const shooting_interval *worst = shooting_odd_interval(fit, last, &times);
    if (!worst && path->regular && last->count > 1 && last->length >= 1 && !residuals_are_poor(fit, &path->residuals))
        text_printf(&result->warnings,
                    "the motion is regular, yet the model follows it for only %.3g s at a time. Look for a knock, a "
                    "draught or a jump in the times, and do not rely on the damping\n",
                    last->length);
    if (worst)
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

/* Fewer than two rows a swing, such as a table of its peaks, are met as well by other frequencies. */
static void warn_of_sparse_rows(const fit_problem *fit, fit_result *result) {
    const system_model *model = fit->nominal.model;
    double spacing = samples_spacing(fit->data->times, fit->data->rows);
    if (model->size == 2 && spacing > PI * model->units.time)
        text_printf(&result->warnings,
                    "the rows are %.3g s apart, which is over half a swing, so quite other values may fit as well. "
                    "Record the whole motion, with ten rows or more in a swing\n",
                    spacing);
}

static bool shows_offset(const fitted_channel *found, const channel *measured) {
    return fabs(found->offset) > fmax(3 * found->offset_error, measured->periodic ? 0.01 * DEGREE : NEGLIGIBLE);
}

/* A camera that is not level turns every tracked link by the same angle. */
static bool is_one_tilt(const recording *data, const fit_result *result) {
    const fitted_channel *found = result->channels;
    for (int i = 0; i < data->channel_count; i++)
        if (data->channels[i].radius == 0 ||
            fabs(found[i].offset - found->offset) > 3 * (found[i].offset_error + found->offset_error))
            return false;
    return shows_offset(found, data->channels);
}

static void note_offsets(const recording *data, fit_result *result) {
    bool tilt = is_one_tilt(data, result);
    for (int i = 0; i < (tilt ? 1 : data->channel_count); i++) {
        const channel *measured = &data->channels[i];
        const fitted_channel *found = &result->channels[i];
        double unit = measured->periodic ? DEGREE : 1;
        if (!shows_offset(found, measured))
            continue;
        if (tilt)
            text_append(&result->notes, "the camera is tilted: a hanging link reads ");
        else
            text_printf(&result->notes,
                        data->unsure_zero ? "the zero of %s is off by a further "
                        : measured->variable == NO_VARIABLE
                            ? "%s is measured from another origin: the scene's own is at "
                            : "%s has an offset: at rest it reads ",
                        measured->name);
        double error = fmax(found->offset_error, 1e-5 * fabs(found->offset)) / unit;
        int decimals = (int)fmax(0, ceil(-own_log(error) / own_log(10)));
        text_printf(&result->notes, "%.*f ± %.*f%s%s, which the fit allows for\n", decimals, found->offset / unit,
                    decimals, error, measured->periodic ? "" : " ", measured->periodic ? "°" : measured->unit);
    }
}

static void note_lead(const solution *of, fit_result *result) {
    int at = of->fit.lead_at;
    if (at >= 0 && solution_value(of, at) > fmax(LEAST_LEAD, 3 * solution_error(of, at)))
        text_printf(&result->notes, "between two rows, u fits best as %.0f%% of the first and %.0f%% of the second\n",
                    100 - 100 * solution_value(of, at), 100 * solution_value(of, at));
}

void assess_warnings(const solution *of, const solution *fuller, fit_result *result) {
    note_offsets(of->fit.data, result);
    note_lead(of, result);
    for (int group = 1; group <= result->group_count; group++)
        warn_of_group(result, group);
    warn_of_outliers(&of->fit, result);
    warn_of_sparse_rows(&of->fit, result);
    /* What a missing law of friction accounts for needs no other advice. */
    if (fuller && !residuals_are_poor(&fuller->fit, &fuller->path.residuals) && fuller->path.last.count == 1)
        return;
    warn_of_spreads(result);
    warn_of_residuals(&of->fit, &of->path, result);
}
