/* The lab's life, its scenes and its time. */
#include "lab/parts.h"
#include "lab/systems/list.h"
#include "scene/formats.h"

#include <stdlib.h>

#define MEASURING_TIME 0.005 /* s of a tick that the spectrum and the sweep may take, if the motion leaves it */
#define SLICE 250            /* steps of one link, between looks at the clock */

static void follow_change(void *context, bool restarted) {
    lab *self = context;
    explorer_panel_follow(&self->explorer, &self->experiment);
    sweep_panel_follow(&self->sweep, &self->experiment);
    if (restarted) {
        spectrum_panel_clear(&self->spectrum);
        playback_restart(&self->playback);
        self->stage.pointer.part = NO_PART;
        self->orbit.dragging = false;
    }
}

pnd_status lab_create(const pnd_scene *scene, const char *name, const lab_host *host, lab **made, pnd_error *error) {
    *made = NULL;
    lab *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL_NO_MEMORY(error);
    self->experiment = (experiment){
        .host = host ? *host : (lab_host){0}, .systems = LAB_SYSTEMS, .changed = follow_change, .context = self};
    if (self->experiment.host.threads < 1)
        self->experiment.host.threads = 1;
    pnd_status status = lab_open(self, scene, name, error);
    if (status == PND_OK)
        *made = self;
    else
        lab_free(self);
    return status;
}

void lab_free(lab *self) {
    if (!self)
        return;
    experiment_free(&self->experiment);
    pnd_scene_free(self->original);
    pnd_scene_free(self->saved);
    undo_free(&self->changes);
    text_free(&self->link);
    text_free(&self->words);
    explorer_free(self->explorer.map);
    spectrum_panel_clear(&self->spectrum);
    sweep_panel_free(&self->sweep);
    shapes_free(&self->list);
    glow_free(&self->ensemble_light);
    for (int i = 0; i < MOST_TRAILS; i++)
        glow_free(&self->exposures[i].image);
    replay_free(&self->replay);
    free(self);
}

const pnd_scene *lab_scene(const lab *self) {
    return self->experiment.scene;
}

const char *lab_scene_name(const lab *self) {
    return self->name;
}

const char *lab_scene_suggestion(const lab *self) {
    const builtin_scene *builtin = builtin_scene_find(self->name);
    bool same_system = scene_schema_of(lab_scene(self)) == scene_schema_of(self->original);
    return builtin && same_system ? builtin->suggestion : "";
}

void lab_prefer_theme(lab *self, theme_id preferred) {
    self->experiment.preferred_theme = preferred == THEME_LIGHT ? THEME_LIGHT : THEME_DARK;
}

pnd_status lab_show_recording(lab *self, const double *times, const double *angles, int count, int links,
                              pnd_error *error) {
    if (!self->experiment.system->draw_ghost)
        return FAIL(error, PND_UNSUPPORTED, "a recording of angles cannot be shown beside this system");
    return replay_load(&self->replay, times, angles, count, links, error);
}

static void measure(lab *self, double elapsed, deadline limit) {
    deadline own = deadline_in(limit.host, MEASURING_TIME);
    spectrum_panel_tick(&self->spectrum, &self->experiment, elapsed);
    for (bool more = true; more;) {
        more = spectrum_panel_work(&self->spectrum, SLICE);
        more |= self->sweep.drawn && sweep_panel_work(&self->sweep, SLICE);
        more = more && limit.host->clock && !deadline_passed(own.at < limit.at ? own : limit);
    }
}

void lab_tick(lab *self, double elapsed) {
    elapsed = clamp(elapsed, 0, 1e6);
    notice_age(&self->experiment.notice, elapsed);
    deadline limit = playback_tick(&self->playback, &self->experiment, elapsed);
    measure(self, elapsed, limit);
    /* With no clock to stop it, one slice a tick lets the picture fill in all the same. */
    while (!self->lends_explorer && explorer_panel_is_busy(&self->explorer)) {
        explorer_work(self->explorer.map);
        if (!limit.host->clock || deadline_passed(limit))
            break;
    }
}

void lab_lend_explorer(lab *self, bool lends) {
    self->lends_explorer = lends;
}

bool lab_explorer_share(lab *self, struct explorer_share *share) {
    return explorer_panel_is_busy(&self->explorer) && explorer_lend(self->explorer.map, share);
}

void lab_explorer_take(lab *self, const struct explorer_share *share) {
    if (self->explorer.map)
        explorer_take(self->explorer.map, share);
}

pnd_status lab_advance(lab *self, double t, const watcher *progress, pnd_error *error) {
    while (self->experiment.trial.film && sweep_panel_work(&self->sweep, SLICE))
        TRY(watcher_report(progress, 0, error));
    return playback_advance(&self->experiment, t, progress, error);
}

void lab_clear_trails(lab *self) {
    trial_clear_trails(&self->experiment.trial);
}

double lab_time(const lab *self) {
    return trial_time(&self->experiment.trial);
}

bool lab_is_idle(const lab *self) {
    return playback_is_idle(&self->playback, &self->experiment) && !explorer_panel_is_busy(&self->explorer) &&
           !(self->sweep.drawn && self->sweep.busy) && !spectrum_panel_lags(&self->spectrum, &self->experiment) &&
           !self->experiment.notice.text[0];
}
