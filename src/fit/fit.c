#include "fit/assess/assess.h"

#include "fit/recording/samples.h"
#include "numeric/elementary.h"

#include <math.h>
#include <stdlib.h>

#define DECISIVE 12        /* a fall in χ² that chooses a unit */
#define LEAST_DEGREES 0.25 /* RMS: hardly anyone records a smaller swing */

static pnd_status set_start(const fit_problem *fit, pnd_scene *scene, const double *state) {
    for (int i = 0; i < fit->size; i++)
        TRY(scene_set_number(scene, fit->nominal.model->variables[i].start, state[i], fit->error));
    return PND_OK;
}

/* A scene's drive is at its crest at t = 0. If the recording's is clearly not, the scene starts at the next one. */
static double wait_for_crest(const fit_problem *fit, const continuation *path) {
    if (fit->phase_at < 0)
        return 0;
    double phase = wrap_angle(path->last.estimate.at[fit->phase_at]), omega = fit->nominal.model->drive_frequency;
    if (fabs(phase) < fmax(4 * path->history[path->step_count - 1].errors[fit->phase_at], 1e-6))
        return 0;
    double delay = -phase / omega;
    return delay < 0 ? delay + TAU / fabs(omega) : delay;
}

static pnd_status make_scene(fit_problem *fit, const continuation *path, const pnd_scene *scene, fit_result *result) {
    if (!(result->scene = scene_clone(scene)))
        return FAIL_NO_MEMORY(fit->error);
    for (int i = 0; i < result->key_count; i++)
        TRY(scene_set_number(result->scene, result->keys[i].key, result->keys[i].value, fit->error));
    result->delay = wait_for_crest(fit, path);
    const shooting_interval *from = path->last.intervals;
    while (from + 1 < path->last.intervals + path->last.count && fit->data->times[from[1].first] <= result->delay)
        from++;
    double state[MAX_STATE];
    if (!interval_state_at(fit, from, result->delay, state))
        return FAIL(fit->error, PND_BLEW_UP, "the fitted scene breaks down before its drive's first crest");
    return set_start(fit, result->scene, state);
}

static pnd_status keep_curves(fit_problem *fit, const multiple_shooting *last, fit_result *result) {
    double *modelled[MAX_CHANNELS];
    for (int i = 0; i < fit->data->channel_count; i++)
        if (!(modelled[i] = result->channels[i].modelled = calloc(fit->data->rows, sizeof(double))))
            return FAIL_NO_MEMORY(fit->error);
    shooting_residuals(fit, last, modelled);
    if (!(result->window_starts = calloc(last->count, sizeof(size_t))))
        return FAIL_NO_MEMORY(fit->error);
    for (; result->window_count < last->count; result->window_count++)
        result->window_starts[result->window_count] = last->intervals[result->window_count].first;
    return PND_OK;
}

/* One way to read the recording, and what comes of it. */
typedef struct {
    recording data; /* shares all with the given one but the values that it scales */
    double *scaled;
    solution *solved;
    solution *fuller; /* with the laws of friction that it lacks, if any */
} reading;

static void reading_free(reading *of) {
    solution_free(of->fuller);
    solution_free(of->solved);
    free(of->scaled);
}

static const solution *best_of(const reading *of) {
    return of->fuller ? of->fuller : of->solved;
}

static progress_span part_of(progress_span whole, double from, double to) {
    double size = whole.to - whole.from;
    return (progress_span){whole.watch, whole.from + from * size, fmin(whole.from + to * size, whole.to)};
}

static pnd_status solve_reading(const pnd_scene *scene, reading *of, const free_keys *keys, progress_span progress,
                                pnd_error *error) {
    TRY(solution_find(scene, &of->data, keys, NULL, part_of(progress, 0, 0.75), &of->solved, error));
    return friction_try_laws(scene, of->solved, part_of(progress, 0.75, 1), &of->fuller);
}

/* The first channel that has no unit, or NULL. */
static const channel *find_unsure(const recording *data) {
    for (const channel *each = data->channels; each < data->channels + data->channel_count; each++)
        if (each->unsure_unit)
            return each;
    return NULL;
}

static pnd_status read_as_degrees(reading *of, pnd_error *error) {
    recording *data = &of->data;
    if (!(of->scaled = calloc(data->rows * (size_t)data->channel_count, sizeof(double))))
        return FAIL_NO_MEMORY(error);
    for (int i = 0; i < data->channel_count; i++) {
        channel *each = &data->channels[i];
        if (!each->unsure_unit)
            continue;
        double *values = of->scaled + (size_t)i * data->rows;
        for (size_t row = 0; row < data->rows; row++)
            values[row] = each->values[row] * DEGREE;
        each->values = values;
    }
    return PND_OK;
}

static void advise_on_unit(const channel *unsure, text *out) {
    const char *per = unsure->is_rate ? "/s" : "";
    text_printf(out, ". Put (deg%s) or (rad%s) in its heading, or name it in `columns` as %s:deg%s or %s:rad%s\n", per,
                per, unsure->name, per, unsure->name, per);
}

/* A wide swing is slower than a small one, and has another shape. Where noise hides both, the units fit alike. */
static void warn_of_unit(const reading *used, const reading *other, fit_result *result) {
    const channel *unsure = find_unsure(&used->data);
    text changes = {0};
    if (used->scaled) {
        text_printf(&result->notes, "%s is in degrees after all\n", unsure->name);
        text_printf(&result->warnings,
                    "%s has no unit, and fits better in degrees than in radians, so it was read in degrees",
                    unsure->name);
        advise_on_unit(unsure, &result->warnings);
    } else if (solution_evidence(best_of(other), best_of(used)) > DECISIVE) {
        text_printf(&result->notes, "%s fits better in radians than in degrees\n", unsure->name);
    } else if (assess_list_changes(result, other->solved, "", &changes)) {
        text_printf(&result->warnings,
                    "%s has no unit, and the data cannot choose between radians and degrees. It was read in radians; "
                    "in degrees, %s",
                    unsure->name, text_string(&changes));
        if (samples_summarise(unsure->values, used->data.rows).deviation > LEAST_DEGREES) {
            text_append(&result->warnings, ", and the errors here are widened to reach that");
            assess_widen(result, other->solved);
        }
        advise_on_unit(unsure, &result->warnings);
    }
    text_free(&changes);
}

/* `other` is the reading that was not used, if one was tried. */
static pnd_status conclude(const pnd_scene *scene, const pnd_scene *start, reading *used, const reading *other,
                           progress_span progress, fit_result *result) {
    solution *solved = used->solved;
    assess_uncertainty(solved, result);
    for (int i = 0; i < used->data.channel_count; i++)
        result->channels[i].scale = used->scaled && used->data.channels[i].unsure_unit ? DEGREE : 1;
    TRY(keep_curves(&solved->fit, &solved->path.last, result));
    TRY(make_scene(&solved->fit, &solved->path, scene, result));
    TRY(assess_hidden_errors(start, solved, part_of(progress, 0, 0.3), result));
    TRY(assess_lengths(scene, solved, part_of(progress, 0.3, 1), result));
    if (other)
        warn_of_unit(used, other, result);
    if (used->fuller)
        assess_friction(solved, used->fuller, result);
    assess_warnings(solved, used->fuller, result);
    bool failed = result->warnings.failed || result->notes.failed || solved->fit.out_of_memory;
    return failed ? FAIL_NO_MEMORY(solved->fit.error) : PND_OK;
}

/* Chaos that the model follows is proof enough of the unit. */
static bool may_be_degrees(const reading *radians, pnd_status status) {
    if (!find_unsure(&radians->data) || unless_fatal(status) != PND_OK)
        return false;
    return status == PND_NO_SOLUTION ||
           (status == PND_OK && (radians->solved->path.regular ||
                                 residuals_are_poor(&radians->solved->fit, &radians->solved->path.residuals)));
}

static pnd_status solve_readings(const pnd_scene *scene, pnd_scene *start, reading both[2], const free_keys *keys,
                                 const watcher *watch, fit_result *result, pnd_error *error) {
    reading *radians = &both[0], *degrees = &both[1];
    double middle = find_unsure(&radians->data) ? 0.6 : 0.9;
    const progress_span last = {watch, 0.9, 1};
    TRY(lengths_guess(start, &radians->data, keys, error));
    pnd_status status = solve_reading(start, radians, keys, (progress_span){watch, 0, middle}, error);
    if (!may_be_degrees(radians, status))
        return status == PND_OK ? conclude(scene, start, radians, NULL, last, result) : status;
    TRY(read_as_degrees(degrees, error));
    pnd_status second = solve_reading(start, degrees, keys, (progress_span){watch, middle, 0.9}, error);
    TRY(unless_fatal(second));
    if (second != PND_OK)
        return status == PND_OK ? conclude(scene, start, radians, NULL, last, result) : second;
    const solution *in_degrees = best_of(degrees);
    bool sound = !residuals_are_poor(&in_degrees->fit, &in_degrees->path.residuals);
    if (status != PND_OK || (sound && solution_evidence(best_of(radians), in_degrees) > DECISIVE))
        return conclude(scene, start, degrees, radians, last, result);
    return conclude(scene, start, radians, sound ? degrees : NULL, last, result);
}

pnd_status fit_run(const pnd_scene *scene, const recording *data, const free_keys *keys, const watcher *progress,
                   fit_result *result, pnd_error *error) {
    *result = (fit_result){0};
    reading both[2] = {{.data = *data}, {.data = *data}};
    pnd_scene *start = scene_clone(scene);
    pnd_status status =
        start ? solve_readings(scene, start, both, keys, progress, result, error) : FAIL_NO_MEMORY(error);
    reading_free(&both[0]);
    reading_free(&both[1]);
    pnd_scene_free(start);
    return status;
}

void fit_result_free(fit_result *result) {
    for (int i = 0; i < MAX_CHANNELS; i++)
        free(result->channels[i].modelled);
    free(result->window_starts);
    pnd_scene_free(result->scene);
    text_free(&result->notes);
    text_free(&result->warnings);
    *result = (fit_result){0};
}

/* Starts with a short interval, and doubles it for as long as the scene keeps following the recording. */
static shooting_interval follow_start(fit_problem *fit) {
    const recording *data = fit->data;
    size_t end = 1;
    while (end < data->rows && data->times[end] <= fit->shortest_interval)
        end++;
    shooting_interval best = interval_over(fit, 0, end);
    interval_search_state(fit, &best, NULL, 1.5 * problem_noise_mean_square(fit));
    while (best.end < data->rows && data->times[best.end] < 50 * fit->time_scale) {
        shooting_interval longer = interval_over(fit, 0, 2 * best.end < data->rows ? 2 * best.end : data->rows);
        state_move(fit, best.state, (double[MAX_STATE]){0}, longer.state);
        interval_fit_state(fit, &longer);
        if (!(interval_mean_square(fit, &longer) <=
              2 * fmax(interval_mean_square(fit, &best), problem_noise_mean_square(fit))))
            break;
        best = longer;
    }
    return best;
}

pnd_status fit_start_state(pnd_scene *scene, const recording *data, pnd_error *error) {
    fit_problem fit;
    const free_keys none = {0};
    pnd_status status = problem_open(&fit, scene, data, &none, error);
    if (status == PND_OK) {
        shooting_interval start = follow_start(&fit);
        status = set_start(&fit, scene, start.state);
    }
    problem_close(&fit);
    return status;
}
