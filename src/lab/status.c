/* What the lab says: readouts, hints, help, the mode and the notice. */
#include "integrate/smooth.h"
#include "lab/instruments/period.h"
#include "lab/parts.h"

#include <string.h>

#define SLOW_SHARE 0.85 /* of the speed asked for */
#define PATIENCE 0.3    /* s before a busy law is mentioned */

const lab_readout *lab_readouts(lab *self, int *count) {
    readouts_gather(&self->readouts, &self->experiment.trial, scene_number(lab_scene(self), KEY_VIEW_SPEED),
                    period_read(&self->experiment.trial.main));
    if (self->experiment.system->mode(&self->experiment).absent)
        readouts_blank(&self->readouts);
    *count = self->readouts.count;
    return self->readouts.rows;
}

/* `pairs` ends with {0}. */
static void append(lab_pair *list, int *count, const lab_pair *pairs) {
    while (pairs->label && *count < LAB_MOST_PAIRS)
        list[(*count)++] = *pairs++;
}

const lab_pair *lab_hints(lab *self, int *count) {
    static const lab_pair last[LAB_STANDING_HINTS + 1] = {
        {"o", "scenes"}, {"e", "settings"}, {"?", "help"}, {"q", "quit"}};
    const experiment *of = &self->experiment;
    lab_mode mode = of->system->mode(of);
    *count = 0;
    bool sweeping = self->sweep.area.width > 0;
    if (of->finger) {
        if (sweeping)
            append(self->hints, count, (lab_pair[]){{"tap the curve", "set that value"}, {0}});
        append(self->hints, count, mode.touches ? mode.touches : mode.hints);
        return self->hints;
    }
    if (!mode.obstacle)
        append(self->hints, count, (lab_pair[]){{"Space", of->paused ? "resume" : "pause"}, {"r", "reset"}, {0}});
    if (self->tabs.row.width > 0 && self->tabs.count > 1)
        append(self->hints, count, (lab_pair[]){{"j", "next instrument"}, {0}});
    if (sweeping)
        append(self->hints, count, (lab_pair[]){{"click the curve", "set that value"}, {0}});
    append(self->hints, count, mode.hints);
    if (!mode.obstacle)
        append(self->hints, count, (lab_pair[]){{"z", "undo"}, {0}});
    append(self->hints, count, last);
    return self->hints;
}

const lab_pair *lab_help(lab *self, int *count) {
    const experiment *of = &self->experiment;
    int offered = *count = 0;
    const lab_action *actions = lab_actions(self, &offered);
    if (of->finger)
        append(self->help, count, of->system->touches ? of->system->touches : of->system->gestures);
    /* A front end has buttons of its own for requests, under other names. */
    for (int i = 0; i < offered && *count < LAB_MOST_PAIRS; i++)
        if (!of->finger || !(actions[i].flags & LAB_ACTION_REQUEST))
            self->help[(*count)++] = (lab_pair){of->finger ? actions[i].label : actions[i].key, actions[i].help};
    if (!of->finger)
        append(self->help, count, of->system->gestures);
    return self->help;
}

void lab_notify(lab *self, lab_severity severity, const char *message) {
    notice_set(&self->experiment.notice, severity, "%s", message);
}

void lab_pin_notice(lab *self, lab_severity severity, const char *message) {
    notice_set(&self->pinned, severity, "%s", message ? message : "");
}

static void explain_slowness(const experiment *of, double share, notice *to) {
    const char *key = motion_stiff_key(sim_motion(of->trial.main.sim));
    notice_set(to, LAB_WARNING, "Slowed to %.2g%% of the speed asked for: %s%s.", 100 * share,
               key             ? key
               : of->law.inner ? "the controller or this machine"
                               : "this machine",
               key ? " makes the equations stiff, so set Method to implicit" : " cannot keep up");
}

static void explain_mistake(const char *problem, notice *to) {
    bool has_line = text_starts_fold(problem, TYPED_NAME ":");
    notice_set(to, LAB_ERROR, "The last good version goes on. %s%s", has_line ? "Line " : "",
               has_line ? problem + strlen(TYPED_NAME ":") : problem);
}

/* Errors come first, then what was just said, then lasting conditions. */
static void choose_notice(const experiment *of, const playback *clock, lab_mode mode, const notice *pinned,
                          notice *to) {
    const trial *all = &of->trial;
    const notice *passing = &of->notice;
    bool running = experiment_is_running(of);
    if (passing->text[0] && passing->severity != LAB_INFO)
        *to = *passing;
    else if (pinned->text[0] && pinned->severity == LAB_ERROR)
        *to = *pinned;
    else if (manuscript_is_refused(of->written))
        explain_mistake(of->written->problem.text, to);
    else if (of->law.failure.status != PND_OK)
        notice_set(to, LAB_ERROR, "u is 0: %s", of->law.failure.text);
    else if (all->main.failure.status != PND_OK && !mode.obstacle)
        notice_set(to, all->main.sim ? LAB_ERROR : LAB_WARNING, "%s%s",
                   all->main.sim ? "Stopped: " : "It does not move, because ", all->main.failure.text);
    else if (passing->text[0] || pinned->text[0])
        *to = passing->text[0] ? *passing : *pinned;
    else if (mode.obstacle)
        notice_set(to, LAB_INFO, "%s", mode.obstacle);
    else if (running && clock->planning > (of->law.waiting ? PATIENCE : 0))
        notice_set(to, LAB_INFO, of->law.waiting ? "Waiting for the controller…" : "Planning…");
    else if (all->warning.status != PND_OK)
        notice_set(to, LAB_WARNING, "%s", all->warning.text);
    else if (running && clock->share < SLOW_SHARE)
        explain_slowness(of, clock->share, to);
    else if (mode.warning)
        notice_set(to, LAB_WARNING, "%s", mode.warning);
    else
        *to = (notice){0};
}

const lab_status *lab_state(lab *self) {
    const experiment *of = &self->experiment;
    const pointer_state *pointer = &self->stage.pointer;
    lab_mode mode = of->system->mode(of);
    choose_notice(of, &self->playback, mode, &self->pinned, &self->shown);
    const char *plain = of->paused ? "Paused" : experiment_is_running(of) || of->held ? "Running" : "Stopped";
    bool aiming =
        box_holds(self->explorer.area, pointer->at) || self->sweep.hovered || (pointer->present && mode.aiming);
    lab_cursor cursor = aiming                                             ? LAB_CURSOR_CROSS
                        : pointer->part != NO_PART || self->orbit.dragging ? LAB_CURSOR_HAND
                                                                           : LAB_CURSOR_ARROW;
    uint32_t look = experiment_theme(of);
    self->status =
        (lab_status){mode.name ? mode.name : plain, self->shown.text, self->shown.severity, cursor, of->paused, look};
    return &self->status;
}
