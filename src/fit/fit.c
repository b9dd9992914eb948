#include "fit/assess/assess.h"

#include "fit/recording/samples.h"
#include "numeric/elementary.h"

#include <math.h>
#include <stdlib.h>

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

static pnd_status solve(fit_problem *fit, continuation *path, const pnd_scene *scene, fit_result *result) {
    TRY(continuation_run(fit, path));
    assess_uncertainty(fit, path, result);
    assess_warnings(fit, path, result);
    TRY(keep_curves(fit, &path->last, result));
    TRY(make_scene(fit, path, scene, result));
    return result->warnings.failed || fit->out_of_memory ? FAIL_NO_MEMORY(fit->error) : PND_OK;
}

static pnd_status fit_once(const pnd_scene *scene, const recording *data, const free_keys *keys,
                           const watcher *progress, fit_result *result, pnd_error *error) {
    *result = (fit_result){0};
    fit_problem fit;
    continuation path = {0};
    pnd_status status = problem_open(&fit, scene, data, keys, error);
    fit.progress = progress;
    if (status == PND_OK)
        status = solve(&fit, &path, scene, result);
    shooting_free(&path.last);
    problem_close(&fit);
    return status;
}

/* The first angle as they would be from a pivot that lay one standard error nearer to the middle of their arc. */
static void move_pivot(const recording *data, double *moved) {
    const double *angles = data->channels[0].values;
    double middle = samples_mean_direction(angles, data->rows);
    for (size_t i = 0; i < data->rows; i++)
        moved[i] = angles[i] + data->pivot_doubt * sin(angles[i] - middle);
}

/* A misplaced pivot stretches every angle alike, which no residual shows. A second fit finds what that is worth. */
static pnd_status widen_for_pivot(const recording *data, const free_keys *keys, const watcher *progress,
                                  fit_result *result, pnd_error *error) {
    recording other = *data;
    double *moved = other.channels[0].values = calloc(data->rows, sizeof *moved);
    if (!moved)
        return FAIL_NO_MEMORY(error);
    move_pivot(data, moved);
    fit_result second;
    pnd_status status = fit_once(result->scene, &other, keys, progress, &second, error);
    for (int i = 0; status == PND_OK && i < result->key_count; i++)
        result->keys[i].error = hypot(result->keys[i].error, second.keys[i].value - result->keys[i].value);
    fit_result_free(&second);
    free(moved);
    return status == PND_CANCELLED || status == PND_NO_MEMORY ? status : PND_OK;
}

pnd_status fit_run(const pnd_scene *scene, const recording *data, const free_keys *keys, const watcher *progress,
                   fit_result *result, pnd_error *error) {
    TRY(fit_once(scene, data, keys, progress, result, error));
    return data->pivot_doubt > 0 && keys->count ? widen_for_pivot(data, keys, progress, result, error) : PND_OK;
}

void fit_result_free(fit_result *result) {
    for (int i = 0; i < MAX_CHANNELS; i++)
        free(result->channels[i].modelled);
    free(result->window_starts);
    pnd_scene_free(result->scene);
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
