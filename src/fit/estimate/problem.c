#include "fit/estimate/problem.h"

#include "fit/estimate/inverse_kinematics.h"
#include "fit/recording/samples.h"
#include "numeric/elementary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SOLVER_TOLERANCE 1e-13 /* far below any measurement, and below the finite differences */

/* An angle's scale is 1 rad. Any other coordinate's is what the recording shows of it, or else the model's. */
static void scale_state(fit_problem *fit) {
    const state_variable *variables = fit->nominal.model->variables;
    for (int i = 0; i < fit->size; i += 2)
        fit->state_scale[i] = variables[i].scale;
    for (int i = 0; i < fit->data->channel_count; i++) {
        const channel *measured = &fit->data->channels[i];
        int coordinate = measured->variable - measured->is_rate;
        if (measured->variable == NO_VARIABLE)
            continue;
        fit->spread[i] = fmax(fit->spread[i], 1e-6 * variables[coordinate].scale);
        if (!variables[coordinate].periodic)
            fit->state_scale[coordinate] = fit->spread[i] * (measured->is_rate ? fit->time_scale : 1);
    }
    for (int i = 0; i < fit->size; i += 2)
        fit->state_scale[i + 1] = fit->state_scale[i] / fit->time_scale;
}

/* Takes the time scale from the channels that show more than noise. */
static pnd_status measure_channels(fit_problem *fit) {
    const recording *data = fit->data;
    fit->time_scale = INFINITY;
    fit->unmeasured = fit->size;
    for (int i = 0; i < data->channel_count; i++) {
        const channel *measured = &data->channels[i];
        if (measured->variable >= fit->size)
            return FAIL(fit->error, PND_BAD_ARGUMENT, "the recording has %s, which the scene lacks", measured->name);
        double time =
            samples_time_scale(data->times, measured->values, data->rows, measured->periodic, &fit->spread[i]);
        fit->noise[i] = samples_noise(data->times, measured->values, data->rows);
        if (fit->spread[i] > 1.5 * fit->noise[i])
            fit->time_scale = fmin(fit->time_scale, time);
        fit->unmeasured = (int)fmax(fit->unmeasured - (measured->is_rate ? 1 : 2), 0);
    }
    if (!isfinite(fit->time_scale))
        return FAIL(fit->error, PND_BAD_FILE,
                    "the recording shows no motion above its noise, or its rows are too far apart to follow it");
    /* What is not measured shows only in how the rest goes on, which takes longer. */
    double rows_needed = 1 + 2.0 * fit->size / data->channel_count;
    fit->shortest_interval =
        fmax((fit->unmeasured ? 4 : 1.5) * fit->time_scale, rows_needed * samples_spacing(data->times, data->rows));
    scale_state(fit);
    problem_reset_weights(fit);
    return PND_OK;
}

void problem_reset_weights(fit_problem *fit) {
    for (int i = 0; i < fit->data->channel_count; i++)
        fit->weights[i] = 1 / fit->spread[i];
}

double problem_noise_mean_square(const fit_problem *fit) {
    double sum = 0;
    for (int i = 0; i < fit->data->channel_count; i++)
        sum += pow(fit->noise[i] * fit->weights[i], 2);
    return fmax(sum / fit->data->channel_count, EXACT * EXACT);
}

/* Where the system does not say, a hundredth of the key's useful range, or else of its value. */
static double typical_size(const fit_problem *fit, key_ref key) {
    const fitting_ops *own = fit->nominal.model->system->fitting;
    if (own && own->key_scale)
        return own->key_scale(fit->nominal.model, key, fit->time_scale);
    double range = key.id->slider_high - key.id->slider_low;
    range = range > 0 ? range : fabs(scene_item(fit->scene, key.id, key.item < 0 ? 0 : key.item));
    return range > 0 ? range / 100 : 1;
}

static void add_parameter(fit_problem *fit, parameter_info info, double guess) {
    fit->parameter[fit->count] = info;
    fit->guess.at[fit->count++] = guess;
}

/* A drive turned round is the same drive half a period later, so if it has one amplitude only, that keeps its sign. */
static void keep_drive_sign(fit_problem *fit, const key_id *amplitudes) {
    int parts = 0;
    for (const key_id *id = amplitudes; *id; id++)
        parts += scene_number(fit->scene, *id) != 0;
    for (int i = 0; i < fit->keys->count; i++)
        for (const key_id *id = amplitudes; *id; id++)
            if (*id == fit->keys->at[i].id && parts == (fit->guess.at[i] != 0)) {
                *(fit->guess.at[i] < 0 ? &fit->parameter[i].high : &fit->parameter[i].low) = 0;
                return;
            }
}

/* What swings to and fro by itself does so about its rest, however far off the sensor's zero is. */
static double guess_offset(const fit_problem *fit, const channel *measured) {
    const recording *data = fit->data;
    samples_summary all = samples_summarise(measured->values, data->rows);
    double evenness;
    if (!measured->periodic && !measured->is_rate) {
        double away = all.mean - (measured->variable == NO_VARIABLE ? fit->rest_readings[measured - data->channels]
                                                                    : fit->rest[measured->variable]);
        return fabs(away) > all.high - all.low + 0.3 * fit->nominal.model->units.length ? away : 0;
    }
    bool swings =
        measured->periodic && fit->phase_at < 0 && !data->input && all.high - all.low < 2 &&
        samples_crossings(data->times, measured->values, data->rows, all.mean, all.deviation / 2, &evenness) > 2;
    return swings ? wrap_angle(all.mean - fit->rest[measured->variable]) : 0;
}

static void list_sensor_parameters(fit_problem *fit) {
    const recording *data = fit->data;
    fit->lead_at = data->input ? fit->count : -1;
    if (data->input) {
        add_parameter(fit, (parameter_info){0, 1, 1, false}, 0);
        fit->input_scale = fabs(data->input[samples_summarise(data->input, data->rows).farthest]);
    }
    fit->first_offset = fit->count;
    for (int i = 0; i < data->channel_count; i++) {
        bool has_zero = data->channels[i].variable == NO_VARIABLE ||
                        data->channels[i].variable >= model_first_coordinate(fit->nominal.model);
        fit->offset_at[i] = has_zero ? fit->count : -1;
        if (has_zero)
            add_parameter(fit, (parameter_info){-INFINITY, INFINITY, fit->spread[i], false},
                          guess_offset(fit, &data->channels[i]));
    }
}

static void list_parameters(fit_problem *fit) {
    const system_model *model = fit->nominal.model;
    const fitting_ops *own = model->system->fitting;
    bool driven = model->driven;
    fit->frequency_at = -1;
    for (int i = 0; i < fit->keys->count; i++) {
        key_ref key = fit->keys->at[i];
        if (own && key.id == own->drive_frequency)
            fit->frequency_at = i;
        else
            driven = driven || key.id->roles & ROLE_DRIVE;
        bool positive = fit->frequency_at == i || (key.id->low == 0 && key.id->flags & KEY_ABOVE_LOW);
        add_parameter(fit, (parameter_info){key.id->low, key.id->high, typical_size(fit, key), positive},
                      scene_item(fit->scene, key.id, key.item < 0 ? 0 : key.item));
    }
    fit->phase_at = driven && model->drive_frequency != 0 ? fit->count : -1;
    if (fit->phase_at >= 0 && own && own->drive_amplitudes)
        keep_drive_sign(fit, own->drive_amplitudes);
    if (fit->phase_at >= 0)
        add_parameter(fit, (parameter_info){-INFINITY, INFINITY, 1, false},
                      wrap_angle(model->drive_frequency * fit->data->origin));
    list_sensor_parameters(fit);
}

static pnd_status replace_motion(system_motion **motion, const system_model *model, pnd_error *error) {
    motion_free(*motion);
    return (*motion = motion_create(model)) ? PND_OK : FAIL_NO_MEMORY(error);
}

/* Compiles the scene as it now is: the plant that `run` follows, but always by the Taylor method. A scene that is
 * refused leaves the instance as it was. */
static pnd_status compile_instance(fit_problem *fit, model_instance *into, pnd_error *error) {
    model_options options = plant_options(fit->scene);
    options.tolerance = SOLVER_TOLERANCE;
    system_model *model;
    TRY(model_create(fit->scene, &options, &model, error));
    model_release(into->model);
    into->model = model;
    for (int i = 0; into == &fit->nominal && i < model->size; i++)
        TRY(replace_motion(&fit->neighbours[i], model, error));
    return replace_motion(&into->motion, model, error);
}

static pnd_status keep_recording(fit_problem *fit, const recording *data) {
    fit->inliers = *data;
    for (fit->inliers.channel_count = 0; fit->inliers.channel_count < data->channel_count;
         fit->inliers.channel_count++) {
        channel *each = &fit->inliers.channels[fit->inliers.channel_count];
        double *copy = malloc(data->rows * sizeof *copy);
        if (!copy)
            return FAIL_NO_MEMORY(fit->error);
        each->values = memcpy(copy, each->values, data->rows * sizeof *copy);
    }
    return PND_OK;
}

static pnd_status find_rest(fit_problem *fit) {
    system_model *model;
    TRY(model_create_with_rest(fit->scene, &model, fit->error));
    double *augmented = calloc((size_t)model->augmented_size, sizeof *augmented);
    for (int i = 0; i < fit->size; i++)
        fit->rest[i] = model->variables[i].rest;
    if (augmented) {
        model_augment(model, fit->rest, augmented);
        channels_read(fit->data, model, 0, augmented, fit->rest_readings);
    }
    model_release(model);
    pnd_status status = augmented ? PND_OK : FAIL_NO_MEMORY(fit->error);
    free(augmented);
    return status;
}

pnd_status problem_open(fit_problem *fit, const pnd_scene *scene, const recording *data, const free_keys *keys,
                        pnd_error *error) {
    *fit = (fit_problem){.data = &fit->inliers, .given = data, .keys = keys, .error = error, .random = {1}};
    TRY(keep_recording(fit, data));
    TRY(fit_check_scene(scene, error));
    if (!data->input && scene_uses(scene, KEY_CONTROL_LAW) && scene_int(scene, KEY_CONTROL_LAW) != LAW_NONE)
        return FAIL(error, PND_UNSUPPORTED,
                    "the scene has a controller, but the recording has no column u for what it did. Add one, or set "
                    "control.law=none for a pendulum left to itself");
    if (!(fit->scene = scene_clone(scene)))
        return FAIL_NO_MEMORY(error);
    TRY(compile_instance(fit, &fit->nominal, error));
    fit->size = fit->nominal.model->size;
    TRY(measure_channels(fit));
    TRY(find_rest(fit));
    list_parameters(fit);
    return PND_OK;
}

static void close_instance(model_instance *of) {
    motion_free(of->motion);
    model_release(of->model);
}

void problem_close(fit_problem *fit) {
    for (int i = 0; i < MAX_STATE; i++)
        motion_free(fit->neighbours[i]);
    for (int i = 0; i < fit->count; i++)
        close_instance(&fit->perturbed[i]);
    close_instance(&fit->nominal);
    pnd_scene_free(fit->scene);
    for (int i = 0; i < fit->inliers.channel_count; i++)
        free(fit->inliers.channels[i].values);
}

double problem_scale(const fit_problem *fit, const parameters *from, int index) {
    const parameter_info *kind = &fit->parameter[index];
    return kind->logarithmic ? from->at[index] : fmax(fabs(from->at[index]), kind->typical);
}

uint64_t problem_move(const fit_problem *fit, const parameters *from, const double *move, parameters *to) {
    uint64_t stopped = 0;
    for (int i = 0; i < fit->count; i++) {
        const parameter_info *kind = &fit->parameter[i];
        double wanted =
            kind->logarithmic ? from->at[i] * own_exp(move[i]) : from->at[i] + problem_scale(fit, from, i) * move[i];
        to->at[i] = fmin(fmax(wanted, kind->low), kind->high);
        stopped |= (uint64_t)(to->at[i] != wanted) << i;
    }
    return stopped;
}

static bool instance_load(fit_problem *fit, model_instance *into, const parameters *estimate) {
    for (int i = 0; i < fit->keys->count; i++)
        if (scene_set_number(fit->scene, fit->keys->at[i], estimate->at[i], NULL) != PND_OK)
            return false;
    pnd_status status = fit->out_of_memory ? PND_NO_MEMORY : compile_instance(fit, into, NULL);
    fit->out_of_memory = status == PND_NO_MEMORY;
    if (status != PND_OK)
        return false;
    into->clock = fit->phase_at < 0 ? 0 : estimate->at[fit->phase_at] / into->model->drive_frequency;
    into->lead = fit->lead_at < 0 ? 0 : estimate->at[fit->lead_at];
    for (int i = 0; i < fit->data->channel_count; i++)
        into->offsets[i] = fit->offset_at[i] < 0 ? 0 : estimate->at[fit->offset_at[i]];
    return true;
}

bool problem_load(fit_problem *fit, const parameters *estimate) {
    return instance_load(fit, &fit->nominal, estimate);
}

bool problem_load_perturbed(fit_problem *fit, const parameters *estimate, const parameters *scales_from) {
    for (int i = 0; i < fit->count; i++) {
        parameters moved = *estimate;
        double scale = fit->scales[i] = problem_scale(fit, fit->parameter[i].logarithmic ? estimate : scales_from, i);
        fit->steps[i] =
            estimate->at[i] + DIFFERENCE_STEP * scale > fit->parameter[i].high ? -DIFFERENCE_STEP : DIFFERENCE_STEP;
        moved.at[i] += fit->steps[i] * scale;
        if (i < fit->first_offset && !instance_load(fit, &fit->perturbed[i], &moved))
            return false;
    }
    return problem_load(fit, estimate);
}

pnd_status problem_report(fit_problem *fit, double share) {
    fit->done += share * fmax(0, fit->goal - fit->done);
    if (fit->out_of_memory)
        return FAIL_NO_MEMORY(fit->error);
    progress_span span = fit->progress;
    return watcher_report(span.watch, fmin(span.from + fit->done * (span.to - span.from), span.to), fit->error);
}
