/* The lengths that tracked points measure, against the scene's. */
#include "fit/assess/assess.h"

#include <math.h>

#define HELD_SLACK 0.02 /* the share by which a ruler and a film's scale may differ */
#define FREE_SLACK 0.05 /* and by which a fitted length may, since it also takes up the size of the bob */
#define GROSS 0.1       /* a share that no such cause explains */

static const fitting_ops *ops_with_lengths(const pnd_scene *scene) {
    const fitting_ops *own = system_of(scene)->fitting;
    return own && own->part_length ? own : NULL;
}

static bool is_in_metres(const channel *of) {
    return of->radius > 0 && length_is_in_metres(of->radius, of->radius_unit);
}

static int part_of(const system_model *model, const channel *tracked) {
    return (tracked->variable - model_first_coordinate(model)) / 2;
}

pnd_status lengths_guess(pnd_scene *scene, const recording *data, const free_keys *keys, pnd_error *error) {
    const fitting_ops *own = ops_with_lengths(scene);
    if (!own || scene_is_set(scene, own->part_length))
        return PND_OK;
    system_model *model;
    TRY(model_create(scene, NULL, &model, error));
    pnd_status status = PND_OK;
    for (const channel *each = data->channels; each < data->channels + data->channel_count && status == PND_OK;
         each++) {
        key_ref length = {own->part_length, part_of(model, each)};
        if (is_in_metres(each) && free_keys_find(keys, length) >= 0 && own->is_tracked_at_end(model, length.item))
            status = scene_set_number(scene, length, each->radius, error);
    }
    model_release(model);
    return status;
}

/* What a channel's track makes its part's length, in m; or 0. Without a unit, the first track gives the scale. */
static double measured_length(const solution *of, const pnd_scene *fitted, const channel *tracked, double *error) {
    const fitting_ops *own = ops_with_lengths(fitted);
    const system_model *model = of->fit.nominal.model;
    const channel *first = of->fit.data->channels;
    if (!own->is_tracked_at_end(model, part_of(model, tracked)))
        return 0;
    while (first->radius == 0)
        first++;
    bool scaled = is_in_metres(first);
    double scale = scaled ? 1 : scene_item(fitted, own->part_length, part_of(model, first)) / first->radius;
    *error = scale * (tracked->radius_error + (scaled ? 0 : first->radius_error));
    return scale * tracked->radius;
}

/* Names one clash, and gives it as a share of the length; or 0. A length that is not free is put right in `mended`. */
static pnd_status compare_length(const solution *of, const channel *tracked, fit_result *result, pnd_scene *mended,
                                 double *worst) {
    const pnd_scene *fitted = result->scene;
    key_ref key = {ops_with_lengths(fitted)->part_length, part_of(of->fit.nominal.model, tracked)};
    int free_at = free_keys_find(&of->keys, key);
    double error = 0, measured = measured_length(of, fitted, tracked, &error),
           length = scene_item(fitted, key.id, key.item);
    double allowed = free_at < 0 ? HELD_SLACK * length : FREE_SLACK * length + 3 * result->keys[free_at].error;
    if (measured == 0 || !(fabs(measured - length) > allowed + 2 * error))
        return PND_OK;
    char name[KEY_NAME_SIZE];
    key_name(scene_item_count(fitted, key.id) > 1 ? key : (key_ref){key.id, KEY_ALL}, name);
    text_printf(&result->warnings, "%s %s %.4g m, but the file tracks that point %.4g m from its %s%s. ", name,
                free_at < 0 ? "is" : "comes out as", length, measured, key.item ? "joint" : "pivot",
                !is_in_metres(tracked)  ? ", on the scale of the first track"
                : *tracked->radius_unit ? ""
                                        : ", if its unit is metres");
    if (free_at >= 0) {
        text_append(&result->warnings,
                    "Check the film's scale and frame rate, and whether the mass is really all at that point\n");
        return PND_OK;
    }
    text_printf(&result->warnings, "Unless the film's scale is off, set %s=%.4g\n", name, measured);
    *worst = fmax(*worst, fabs(measured / length - 1));
    return scene_set_number(mended, key, measured, of->fit.error);
}

/* Angles show only gravity/length, so a gravity from a length that nobody gave is anybody's guess. */
static void question_gravity(const pnd_scene *scene, const solution *of, fit_result *result) {
    key_id length = ops_with_lengths(scene)->part_length;
    int at = free_keys_find(&of->keys, (key_ref){KEY_WORLD_GRAVITY, KEY_ALL});
    if (at < 0 || result->keys[at].group || scene_is_set(scene, length) || is_in_metres(of->fit.data->channels) ||
        fabs(result->keys[at].value / KEY_WORLD_GRAVITY->preset - 1) < HELD_SLACK)
        return;
    text_printf(&result->warnings,
                "world.gravity is in proportion to %s, which was left at its default of %g m. Measure it, and set it\n",
                length->name, length->preset);
}

static pnd_status refit_with_lengths(const pnd_scene *mended, const solution *of, bool gross, progress_span progress,
                                     fit_result *result) {
    solution *other;
    pnd_status status = solution_find(mended, of->fit.given, &of->keys, NULL, progress, &other, of->fit.error);
    if (status == PND_OK &&
        assess_list_changes(result, other, "with the lengths that the file measures, ", &result->warnings))
        text_append(&result->warnings, gross ? "; the errors here are widened to reach that\n" : "\n");
    if (status == PND_OK && gross)
        assess_widen(result, other);
    solution_free(other);
    return unless_fatal(status);
}

pnd_status assess_lengths(const pnd_scene *scene, const solution *of, progress_span progress, fit_result *result) {
    if (!ops_with_lengths(scene))
        return PND_OK;
    question_gravity(scene, of, result);
    pnd_scene *mended = scene_clone(scene);
    pnd_status status = mended ? PND_OK : FAIL_NO_MEMORY(of->fit.error);
    double worst = 0;
    for (int i = 0; i < of->fit.data->channel_count && status == PND_OK; i++)
        if (of->fit.data->channels[i].radius > 0)
            status = compare_length(of, &of->fit.data->channels[i], result, mended, &worst);
    if (status == PND_OK && worst > 0 && of->keys.count > 0)
        status = refit_with_lengths(mended, of, worst > GROSS, progress, result);
    pnd_scene_free(mended);
    return status;
}
