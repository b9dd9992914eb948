#include "fit/estimate/problem.h"

#include "fit/recording/samples.h"
#include "numeric/elementary.h"
#include "systems/chain/keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TOLERANCE 1e-13 /* of the solver: far below any measurement, and below the nudges */

/* Takes the time scale from the channels that show more than noise. */
static pnd_status measure_channels(problem *fit) {
    const recording *data = fit->data;
    fit->time_scale = INFINITY;
    fit->hidden = fit->size;
    for (int i = 0; i < data->channel_count; i++) {
        const channel *measured = &data->channels[i];
        double time_scale =
            samples_time_scale(data->times, measured->values, data->rows, !measured->is_rate, &fit->spread[i]);
        fit->noise[i] = samples_noise(data->times, measured->values, data->rows);
        if (fit->spread[i] > 1.5 * fit->noise[i])
            fit->time_scale = fmin(fit->time_scale, time_scale);
        fit->spread[i] = fmax(fit->spread[i], 1e-6);
        fit->hidden -= measured->is_rate ? 1 : 2;
    }
    if (!isfinite(fit->time_scale))
        return FAIL(fit->error, PND_BAD_FILE,
                    "the recording shows no motion above its noise, or its rows are too far apart to follow it");
    /* What is not measured shows only in how the rest goes on, which takes longer. */
    double rows_needed = 1 + 2.0 * fit->size / data->channel_count;
    fit->shortest =
        fmax((fit->hidden ? 4 : 1.5) * fit->time_scale, rows_needed * samples_spacing(data->times, data->rows));
    problem_reset_weights(fit);
    return PND_OK;
}

void problem_reset_weights(problem *fit) {
    for (int i = 0; i < fit->data->channel_count; i++)
        fit->weights[i] = 1 / fit->spread[i];
}

double problem_noise_level(const problem *fit) {
    double sum = 0;
    for (int i = 0; i < fit->data->channel_count; i++)
        sum += pow(fit->noise[i] * fit->weights[i], 2);
    return fmax(sum / fit->data->channel_count, EXACT * EXACT);
}

static double natural_size(const problem *fit, key_ref key) {
    const chain_link *link = &fit->base.model->link[key.item < 0 ? 0 : key.item];
    double moment = link->mass * link->length * link->length;
    return key.id == KEY_WORLD_GRAVITY   ? 1
           : key.id == KEY_CHAIN_INERTIA ? 0.05 * moment
           : key.id == KEY_CHAIN_DAMPING ? 0.02 * moment / fit->time_scale
           : key.id == KEY_CHAIN_DRAG    ? 0.02 * link->mass / fit->time_scale
           : key.id == KEY_DRIVE_TORQUE  ? 0.1 * moment / (fit->time_scale * fit->time_scale)
                                         : 0.1 * link->length;
}

static bool is_drive_part(key_id id) {
    return id == KEY_DRIVE_TORQUE || id == KEY_DRIVE_X || id == KEY_DRIVE_Y;
}

static bool is_driven(const problem *fit) {
    const chain_model *model = fit->base.model;
    bool moves = model->drive_torque != 0 || model->drive_x != 0 || model->drive_y != 0;
    for (int i = 0; i < fit->keys->count; i++)
        moves = moves || is_drive_part(fit->keys->at[i].id);
    return moves && model->drive_omega != 0;
}

static void add_unknown(problem *fit, unknown kind, double guess) {
    fit->unknowns[fit->count] = kind;
    fit->guess.at[fit->count++] = guess;
}

/* A drive turned round is the same drive half a period later, so if it has one part only, that keeps its sign. */
static void keep_drive_sign(problem *fit) {
    const chain_model *model = fit->base.model;
    int parts = (model->drive_torque != 0) + (model->drive_x != 0) + (model->drive_y != 0);
    for (int i = 0; i < fit->keys->count; i++) {
        double guess = fit->guess.at[i];
        if (is_drive_part(fit->keys->at[i].id) && parts == (guess != 0)) {
            *(guess < 0 ? &fit->unknowns[i].high : &fit->unknowns[i].low) = 0;
            return;
        }
    }
}

static void list_unknowns(problem *fit) {
    for (int i = 0; i < fit->keys->count; i++) {
        key_ref key = fit->keys->at[i];
        const key_info *about = key_about(key.id);
        double guess = about->form == FORM_PER_PART ? scene_item(fit->scene, key.id, key.item < 0 ? 0 : key.item)
                                                    : scene_number(fit->scene, key.id);
        bool positive = key.id == KEY_CHAIN_MASS || key.id == KEY_CHAIN_LENGTH || key.id == KEY_DRIVE_OMEGA;
        add_unknown(fit, (unknown){about->low, about->high, natural_size(fit, key), positive}, guess);
    }
    fit->phase_at = is_driven(fit) ? fit->count : -1;
    if (fit->phase_at >= 0) {
        keep_drive_sign(fit);
        add_unknown(fit, (unknown){-INFINITY, INFINITY, 1, false},
                    wrap_angle(fit->base.model->drive_omega * fit->data->origin));
    }
    fit->offsets_at = fit->data->unsure_zero ? fit->count : -1;
    for (int i = 0; fit->offsets_at >= 0 && i < fit->data->channel_count; i++)
        add_unknown(fit, (unknown){-INFINITY, INFINITY, fit->spread[i], false}, 0);
}

static pnd_status variant_open(problem *fit, variant *made) {
    system_model *model;
    TRY(model_create_plant(fit->scene, &model, fit->error));
    motion_free(made->motion);
    model_release(made->compiled);
    made->compiled = model;
    made->model = chain_of(model);
    made->motion = motion_create(model);
    for (int i = 0; made == &fit->base && i < model->size; i++) {
        motion_free(fit->neighbours[i]);
        if (!(fit->neighbours[i] = motion_create(model)))
            return FAIL_NO_MEMORY(fit->error);
    }
    return made->motion ? PND_OK : FAIL_NO_MEMORY(fit->error);
}

static void variant_close(variant *of) {
    motion_free(of->motion);
    model_release(of->compiled);
}

static pnd_status keep_recording(problem *fit, const recording *data) {
    fit->kept = *data;
    for (fit->kept.channel_count = 0; fit->kept.channel_count < data->channel_count; fit->kept.channel_count++) {
        channel *each = &fit->kept.channels[fit->kept.channel_count];
        double *copy = malloc(data->rows * sizeof *copy);
        if (!copy)
            return FAIL_NO_MEMORY(fit->error);
        each->values = memcpy(copy, each->values, data->rows * sizeof *copy);
    }
    return PND_OK;
}

pnd_status problem_open(problem *fit, const pnd_scene *scene, const recording *data, const free_keys *keys,
                        pnd_error *error) {
    *fit = (problem){.data = &fit->kept, .given = data, .keys = keys, .error = error, .random = {1}};
    TRY(keep_recording(fit, data));
    TRY(fit_check_scene(scene, error));
    fit->links = scene_int(scene, KEY_CHAIN_LINKS);
    fit->size = 2 * fit->links;
    if (!(fit->scene = scene_clone(scene)))
        return FAIL_NO_MEMORY(error);
    TRY(scene_set_number(fit->scene, (key_ref){KEY_SOLVER_METHOD, KEY_ALL}, METHOD_TAYLOR, error));
    TRY(scene_set_number(fit->scene, (key_ref){KEY_SOLVER_TOLERANCE, KEY_ALL}, TOLERANCE, error));
    TRY(measure_channels(fit));
    TRY(variant_open(fit, &fit->base));
    list_unknowns(fit);
    for (int i = 0; i < fit->count; i++)
        TRY(variant_open(fit, &fit->nudged[i]));
    return PND_OK;
}

void problem_close(problem *fit) {
    for (int i = 0; i < fit->size; i++)
        motion_free(fit->neighbours[i]);
    for (int i = 0; i < fit->count; i++)
        variant_close(&fit->nudged[i]);
    variant_close(&fit->base);
    pnd_scene_free(fit->scene);
    for (int i = 0; i < fit->kept.channel_count; i++)
        free(fit->kept.channels[i].values);
}

double problem_scale(const problem *fit, const values *from, int index) {
    const unknown *kind = &fit->unknowns[index];
    return kind->logarithmic ? from->at[index] : fmax(fabs(from->at[index]), kind->natural);
}

uint64_t problem_move(const problem *fit, const values *from, const double *move, values *to) {
    uint64_t stopped = 0;
    for (int i = 0; i < fit->count; i++) {
        const unknown *kind = &fit->unknowns[i];
        double wanted =
            kind->logarithmic ? from->at[i] * exp(move[i]) : from->at[i] + problem_scale(fit, from, i) * move[i];
        to->at[i] = fmin(fmax(wanted, kind->low), kind->high);
        stopped |= (uint64_t)(to->at[i] != wanted) << i;
    }
    return stopped;
}

static bool variant_load(problem *fit, variant *into, const values *now) {
    for (int i = 0; i < fit->keys->count; i++)
        if (scene_set_number(fit->scene, fit->keys->at[i], now->at[i], NULL) != PND_OK)
            return false;
    if (variant_open(fit, into) != PND_OK)
        return false;
    into->clock = fit->phase_at < 0 ? 0 : now->at[fit->phase_at] / into->model->drive_omega;
    for (int i = 0; fit->offsets_at >= 0 && i < fit->data->channel_count; i++)
        into->offsets[i] = now->at[fit->offsets_at + i];
    return true;
}

bool problem_load(problem *fit, const values *now) {
    return variant_load(fit, &fit->base, now);
}

bool problem_load_nudged(problem *fit, const values *now, const values *scales_from) {
    for (int i = 0; i < fit->count; i++) {
        values moved = *now;
        double scale = problem_scale(fit, fit->unknowns[i].logarithmic ? now : scales_from, i);
        fit->nudges[i] = now->at[i] + NUDGE * scale > fit->unknowns[i].high ? -NUDGE : NUDGE;
        moved.at[i] += fit->nudges[i] * scale;
        if (!variant_load(fit, &fit->nudged[i], &moved))
            return false;
    }
    return problem_load(fit, now);
}

pnd_status problem_report(problem *fit, double share) {
    fit->done += share * fmax(0, fit->goal - fit->done);
    return watcher_report(fit->progress, fit->done, fit->error);
}
