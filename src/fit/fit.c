#include "fit/estimate/continuation.h"

#include "numeric/elementary.h"
#include "systems/chain/keys.h"

#include <math.h>
#include <stdlib.h>

static pnd_status set_start(pnd_scene *scene, const double *state, pnd_error *error) {
    for (int link = 0; link < scene_int(scene, KEY_CHAIN_LINKS); link++) {
        TRY(scene_set_number(scene, (key_ref){KEY_CHAIN_ANGLE, link}, state[2 * link], error));
        TRY(scene_set_number(scene, (key_ref){KEY_CHAIN_RATE, link}, state[2 * link + 1], error));
    }
    return PND_OK;
}

/* A scene's drive is at its crest at t = 0. If the recording's is clearly not, the scene starts at the next one. */
static double wait_for_crest(const problem *fit, const growth *grown) {
    if (fit->phase_at < 0)
        return 0;
    double phase = wrap_angle(grown->last.now.at[fit->phase_at]), omega = fit->base.model->drive_omega;
    if (fabs(phase) < fmax(4 * grown->history[grown->stages - 1].errors[fit->phase_at], 1e-6))
        return 0;
    double delay = -phase / omega;
    return delay < 0 ? delay + TAU / fabs(omega) : delay;
}

static pnd_status make_scene(problem *fit, const growth *grown, const pnd_scene *scene, fit_result *result) {
    if (!(result->scene = scene_clone(scene)))
        return FAIL_NO_MEMORY(fit->error);
    for (int i = 0; i < result->key_count; i++)
        TRY(scene_set_number(result->scene, result->keys[i].key, result->keys[i].value, fit->error));
    result->delay = wait_for_crest(fit, grown);
    const window *from = grown->last.windows;
    while (from + 1 < grown->last.windows + grown->last.count && fit->data->times[from[1].first] <= result->delay)
        from++;
    double state[MAX_STATE];
    if (!window_state_at(fit, from, result->delay, state))
        return FAIL(fit->error, PND_BLEW_UP, "the fitted scene breaks down before its drive's first crest");
    return set_start(result->scene, state, fit->error);
}

static pnd_status keep_curves(problem *fit, const stage *last, fit_result *result) {
    double *modelled[MAX_FIT_LINKS];
    for (int i = 0; i < fit->data->channel_count; i++)
        if (!(modelled[i] = result->channels[i].modelled = calloc(fit->data->rows, sizeof(double))))
            return FAIL_NO_MEMORY(fit->error);
    stage_residuals(fit, last, modelled);
    if (!(result->window_starts = calloc(last->count, sizeof(size_t))))
        return FAIL_NO_MEMORY(fit->error);
    for (; result->window_count < last->count; result->window_count++)
        result->window_starts[result->window_count] = last->windows[result->window_count].first;
    return PND_OK;
}

static pnd_status solve(problem *fit, growth *grown, const pnd_scene *scene, fit_result *result) {
    TRY(growth_run(fit, grown));
    growth_assess(fit, grown, result);
    TRY(keep_curves(fit, &grown->last, result));
    TRY(make_scene(fit, grown, scene, result));
    return result->warnings.failed ? FAIL_NO_MEMORY(fit->error) : PND_OK;
}

static pnd_status fit_once(const pnd_scene *scene, const recording *data, const free_keys *keys,
                           const watcher *progress, fit_result *result, pnd_error *error) {
    *result = (fit_result){0};
    problem fit;
    growth grown = {0};
    pnd_status status = problem_open(&fit, scene, data, keys, error);
    fit.progress = progress;
    if (status == PND_OK)
        status = solve(&fit, &grown, scene, result);
    stage_free(&grown.last);
    problem_close(&fit);
    return status;
}

/* Link 1's angles as they would be from a pivot that lay one standard error nearer to the middle of their arc. */
static void move_pivot(const recording *data, double *moved) {
    const double *angles = data->channels[0].values;
    double across = 0, down = 0;
    for (size_t i = 0; i < data->rows; i++) {
        across += isnan(angles[i]) ? 0 : sin(angles[i]);
        down += isnan(angles[i]) ? 0 : cos(angles[i]);
    }
    double middle = atan2(across, down);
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
    for (int i = 0; i < MAX_FIT_LINKS; i++)
        free(result->channels[i].modelled);
    free(result->window_starts);
    pnd_scene_free(result->scene);
    text_free(&result->warnings);
    *result = (fit_result){0};
}

/* Starts with a short window, and doubles it for as long as the scene keeps following the recording. */
static window follow_start(problem *fit) {
    const recording *data = fit->data;
    size_t end = 1;
    while (end < data->rows && data->times[end] <= fit->shortest)
        end++;
    window best = window_over(fit, 0, end);
    window_search(fit, &best, NULL, 1.5 * problem_noise_level(fit));
    while (best.end < data->rows && data->times[best.end] < 50 * fit->time_scale) {
        window longer = window_over(fit, 0, 2 * best.end < data->rows ? 2 * best.end : data->rows);
        state_move(fit, best.state, (double[MAX_STATE]){0}, longer.state);
        window_settle(fit, &longer);
        if (!(window_level(fit, &longer) <= 2 * fmax(window_level(fit, &best), problem_noise_level(fit))))
            break;
        best = longer;
    }
    return best;
}

pnd_status fit_start_state(pnd_scene *scene, const recording *data, pnd_error *error) {
    problem fit;
    const free_keys none = {0};
    pnd_status status = problem_open(&fit, scene, data, &none, error);
    if (status == PND_OK) {
        window start = follow_start(&fit);
        status = set_start(scene, start.state, error);
    }
    problem_close(&fit);
    return status;
}
