#include "lab/core/experiment.h"

#include "lab/core/swept_key.h"
#include "scene/schema.h"

#include <stdlib.h>

change_kind change_for_key(const pnd_scene *scene, key_id id) {
    /* A state means nothing in another system, at another size or inside another outline, and a ghost needs a start. */
    if (id->roles & (ROLE_START | ROLE_ENSEMBLE) || id == KEY_WORLD_SYSTEM || scene_is_size_key(scene, id) ||
        key_is_shape(id) || id->fills || id == KEY_VIEW_COMPARE || id == KEY_VIEW_COMPARE_STEP ||
        id == KEY_DISTURBANCE_IMPULSE || id == KEY_DISTURBANCE_TIME)
        return CHANGE_START;
    return id->roles == ROLE_VIEW ? CHANGE_QUIETLY : CHANGE_MODEL;
}

change_kind change_between(const pnd_scene *from, const pnd_scene *to) {
    if (scene_schema_of(from) != scene_schema_of(to))
        return CHANGE_SCENE;
    change_kind kind = CHANGE_QUIETLY;
    for (int side = 0; side < 2; side++) /* each may name keys that the other lacks */
        for (key_walk key = scene_keys(side ? from : to); key_next(&key);)
            if (!scene_same_value(from, to, key.id) && change_for_key(to, key.id) > kind)
                kind = change_for_key(to, key.id);
    return kind;
}

static pnd_status find_system(const experiment *of, const pnd_scene *scene, const lab_system **found,
                              pnd_error *error) {
    for (int i = 0; (*found = of->systems[i]); i++)
        if ((*found)->schema == scene_schema_of(scene))
            return PND_OK;
    return FAIL(error, PND_UNSUPPORTED, "the lab cannot show world.system = %s", scene_schema_of(scene)->name);
}

/* A plotted column that the sim lacks is refused if it has just been named, and otherwise gives way to the usual. */
static pnd_status check_column(const trajectory *of, pnd_scene *scene, const pnd_scene *before, key_id id,
                               pnd_error *error) {
    const pnd_sim *sim = of->sim;
    const char *name = scene_text(scene, id);
    if (!sim || !*name || history_column(&of->rows, name) >= 0)
        return PND_OK;
    if (!before || !scene_same_value(scene, before, id))
        return FAIL(error, PND_BAD_VALUE, "%s is '%.40s', but this scene has no such column; it has t, %s, energy…",
                    id->name, name, pnd_sim_column_name(sim, 1));
    scene_unset(scene, id);
    return PND_OK;
}

/* Likewise the sweep's key. Its range goes with it. */
static pnd_status check_swept_key(pnd_scene *scene, const pnd_scene *before, pnd_error *error) {
    key_ref key;
    if (!*scene_text(scene, KEY_VIEW_SWEEP_KEY) || scene_swept_key(scene, &key, NULL) == PND_OK)
        return PND_OK;
    if (!before || !scene_same_value(scene, before, KEY_VIEW_SWEEP_KEY))
        return scene_swept_key(scene, &key, error);
    scene_unset(scene, KEY_VIEW_SWEEP_KEY);
    scene_forget_swept_range(scene);
    return PND_OK;
}

static pnd_status check_columns(const trial *of, pnd_scene *scene, const pnd_scene *before, pnd_error *error) {
    if (before || scene_int(scene, KEY_VIEW_SWEEP)) { /* a sweep that is off never keeps a scene from opening */
        TRY(check_swept_key(scene, before, error));
        TRY(check_column(&of->main, scene, before, KEY_VIEW_SWEEP_OF, error));
    }
    TRY(check_column(&of->main, scene, before, KEY_VIEW_PLOT_Y, error));
    return check_column(&of->main, scene, before, KEY_VIEW_PLOT_X, error);
}

static pnd_status start_trial(experiment *of, const lab_system *system, pnd_scene *scene, const pnd_scene *before,
                              law *outside, pnd_error *error) {
    trial fresh;
    pnd_status status = trial_start(&fresh, system, scene, outside, &of->host, error);
    if (status_blames_input(status) && system->may_wait && system->may_wait(scene, error)) {
        fresh.main.failure = *error;
        status = PND_OK;
    }
    if (status == PND_OK)
        status = check_columns(&fresh, scene, before, error);
    trial_free(status == PND_OK ? &of->trial : &fresh);
    if (status == PND_OK)
        of->trial = fresh;
    return status;
}

static void free_own(experiment *of) {
    if (of->own && of->system->release)
        of->system->release(of->own);
    free(of->own);
}

/* Takes `scene` on success. */
static pnd_status adopt(experiment *of, pnd_scene *scene, change_kind kind, pnd_error *error) {
    const lab_system *system = NULL;
    TRY(scene_check(scene, error));
    TRY(find_system(of, scene, &system, error));
    const pnd_scene *before = kind == CHANGE_SCENE ? NULL : of->scene;
    if (before && system != of->system) {
        scene_unset(scene, KEY_VIEW_PLOT_X);
        scene_unset(scene, KEY_VIEW_PLOT_Y);
        for (key_walk key = all_keys(); key_next(&key);)
            if (key.id->group == &GROUP_SWEEP)
                scene_unset(scene, key.id);
        before = NULL;
    }
    void *own = before ? NULL : calloc(1, system->own_size + 1);
    if (!before && !own)
        return FAIL_NO_MEMORY(error);

    /* The host is asked for another law only once the scene is known to run, since it then drops the present one. */
    bool same_law = before && scene_same_value(before, scene, KEY_CONTROL_LAW);
    failsafe old_law = of->law;
    if (!same_law)
        failsafe_init(&of->law);
    law *outside = law_has(scene, LAW_IS_OUTSIDE) ? &of->law.base : NULL;
    /* Whatever has stopped or been left out gets a new start, since the change may be the cure. */
    bool sound = trajectory_moves(&of->trial.main) && of->trial.warning.status == PND_OK;
    bool goes_on = kind == CHANGE_QUIETLY ||
                   (kind == CHANGE_MODEL && sound && trial_retune(&of->trial, scene, outside, NULL) == PND_OK);
    pnd_status status = goes_on ? check_columns(&of->trial, scene, before, error)
                                : start_trial(of, system, scene, before, outside, error);
    if (status != PND_OK) {
        if (!same_law)
            of->law = old_law;
        free(own);
        return status;
    }

    if (own) {
        free_own(of);
        of->own = own;
    }
    pnd_scene *old = of->scene;
    of->scene = scene;
    of->system = system;
    if (!same_law)
        failsafe_connect(&of->law, &of->host, scene);
    if (system->adopt)
        system->adopt(of, before);
    pnd_scene_free(old);
    of->trial.ghost.memory = scene_number(scene, KEY_VIEW_FADE);
    of->trial.main.memory = scene_int(scene, KEY_VIEW_TRAIL) == TRAIL_STAY ? INFINITY : of->trial.ghost.memory;
    trajectory *main = &of->trial.main;
    if (main->sim && main->rows.columns)
        waveform_follow(&main->wave, &main->rows.named.columns[experiment_plot_column(of, KEY_VIEW_PLOT_Y)], main->sim);
    notice_dismiss(&of->notice);
    of->changed(of->context, !goes_on);
    return PND_OK;
}

pnd_scene *experiment_copy_scene(const experiment *of) {
    pnd_scene *copy = scene_clone(of->scene);
    if (copy)
        scene_rebase(copy);
    return copy;
}

pnd_status experiment_commit(experiment *of, pnd_scene *edited, change_kind kind, pnd_status status, pnd_error *cause) {
    if (!edited)
        status = FAIL_NO_MEMORY(cause);
    if (status == PND_OK)
        status = adopt(of, edited, kind, cause);
    if (status != PND_OK) {
        pnd_scene_free(edited);
        notice_set(&of->notice, LAB_ERROR, "%s", cause->text);
    }
    return status;
}

pnd_status experiment_change(experiment *of, change_kind kind, const key_value *values, int count) {
    pnd_error cause;
    pnd_scene *edited = experiment_copy_scene(of);
    pnd_status status = PND_OK;
    for (int i = 0; i < count && edited && status == PND_OK; i++)
        status = scene_set_number(edited, (key_ref){values[i].id, KEY_ALL}, values[i].value, &cause);
    return experiment_commit(of, edited, kind, status, &cause);
}

void experiment_take_text(experiment *of, manuscript *written) {
    manuscript_release(of->written);
    of->written = written;
}

void experiment_free(experiment *of) {
    manuscript_release(of->written);
    trial_free(&of->trial);
    free_own(of);
    pnd_scene_free(of->scene);
}

int experiment_plot_column(const experiment *of, key_id id) {
    const pnd_sim *sim = of->trial.main.sim;
    int column = history_column(&of->trial.main.rows, scene_text(of->scene, id));
    const char *usual = id == KEY_VIEW_PLOT_X ? of->system->plot_x : of->system->plot_y;
    if (id == KEY_VIEW_SWEEP_OF)
        usual = model_variable_column(sim_model(sim), model_first_coordinate(sim_model(sim)))->name;
    else if (!usual)
        usual = model_variable_column(sim_model(sim), id == KEY_VIEW_PLOT_Y)->name;
    return column >= 0 ? column : pnd_sim_column(sim, usual);
}
