/* Readouts, hints, help and the notice. */
#include "lab/parts.h"
#include "systems/chain/motion.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define NOTICE_SECONDS 4 /* twice as long for a warning or an error */
#define SLOW_SHARE 0.85  /* of the speed asked for */
#define PATIENCE 0.3     /* s before a busy law is mentioned */

/* ---- Readouts ---- */

static void add_text(lab *self, const char *label, int number, const char *format, ...) PRINTF_LIKE(4, 5);
static void add_text(lab *self, const char *label, int number, const char *format, ...) {
    int row = self->readout_count++;
    char *name = self->readout_words[row].label, *value = self->readout_words[row].text;
    snprintf(name, sizeof self->readout_words[row].label, number ? "%s %d" : "%s", label, number);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof self->readout_words[row].text, format, arguments);
    va_end(arguments);
    self->readouts[row] = (lab_readout){name, value, 0};
}

void lab_flag_readout(lab *self, unsigned flags) {
    self->readouts[self->readout_count - 1].flags |= flags;
}

void lab_add_readout(lab *self, const char *label, int number, double value, int decimals, const char *unit) {
    double least = 0.5;
    for (int i = 0; i < decimals; i++)
        least /= 10;
    /* A value that rounds to zero shows no sign, which would only flicker. */
    add_text(self, label, number, fabs(value) < 1e5 ? "%.*f%s" : "%.*e%s", fabs(value) < 1e5 ? decimals : 1,
             fabs(value) <= least ? 0 : value, unit);
}

void lab_add_law_readouts(lab *self, const char *unit) {
    const law *in_charge = sim_law(self->run.main.sim);
    if (!in_charge)
        return;
    lab_add_readout(self, "u", 0, sim_input(self->run.main.sim), 2, unit);
    if (in_charge->phase && in_charge->phase(in_charge)) {
        add_text(self, "Law", 0, "%s", in_charge->phase(in_charge));
        lab_flag_readout(self, LAB_READOUT_BESIDE | LAB_READOUT_STATUS);
    }
}

static void add_energy_change(lab *self, const char *label, const track *of) {
    double change = track_energy(of) - of->energy;
    if (change != 0 && fabs(change) < 0.01)
        add_text(self, label, 0, "%.1e J", change);
    else
        lab_add_readout(self, label, 0, change, fabs(change) >= 100 || change == 0 ? 0 : 2, " J");
}

static void add_energies(lab *self) {
    const track *main = &self->run.main;
    double potential = sim_potential(main->sim);
    bool conserved = sim_conserves_energy(main->sim);
    add_energy_change(self, conserved ? "Energy error" : "Energy change", main);
    if (self->run.ghost.sim) {
        add_energy_change(self, conserved ? "Ghost's error" : "Ghost's change", &self->run.ghost);
        lab_flag_readout(self, LAB_READOUT_BESIDE);
    }
    lab_add_readout(self, "Kinetic", 0, track_energy(main) - potential, 3, " J");
    lab_add_readout(self, "Potential", 0, potential, 3, " J");
    lab_flag_readout(self, LAB_READOUT_BESIDE);
}

static void add_horizon(lab *self) {
    const horizon_reading *reading = &self->run.reading;
    if (!self->run.judging) {
        add_text(self, "Horizon", 0, lab_time(self) == 0 ? "exact at the start" : "accuracy counted from here on");
    } else if (!reading->known) {
        add_text(self, "Horizon", 0, "accuracy not known for this run");
    } else if (reading->passed) {
        add_text(self, "Horizon", 0, "past the horizon: plausible, no longer a prediction");
    } else {
        int exponent = -15;
        for (double bound = 1e-15; bound < reading->error && exponent < 99; exponent++) // NOLINT: a short count
            bound *= 10;
        add_text(self, "Horizon", 0,
                 reading->time < lab_time(self) - 0.25 * scene_number(self->scene, KEY_VIEW_SPEED)
                     ? "accurate to 1e%d %s up to %.1f s"
                     : "accurate to 1e%d %s",
                 exponent, reading->unit, reading->time);
    }
}

const lab_readout *lab_readouts(lab *self, int *count) {
    self->readout_count = 0;
    lab_add_readout(self, "Time", 0, lab_time(self), 2, " s");
    if (scene_number(self->scene, KEY_VIEW_SPEED) != 1) {
        add_text(self, "Playback", 0, "%.3g×", scene_number(self->scene, KEY_VIEW_SPEED));
        lab_flag_readout(self, LAB_READOUT_BESIDE | LAB_READOUT_STATUS);
    }
    if (self->run.main.sim) {
        self->system->add_readouts(self);
        add_energies(self);
    }
    add_horizon(self);
    lab_flag_readout(self, LAB_READOUT_STATUS | LAB_READOUT_PHRASE);
    *count = self->readout_count;
    return self->readouts;
}

/* ---- Hints and help ---- */

void lab_add_hints(lab *self, const lab_pair *hints) {
    while (hints->label)
        self->hints[self->hint_count++] = *hints++;
}

/* Gives the mode's name. */
static const char *gather_hints(lab *self) {
    static const lab_pair last[LAB_STANDING_HINTS + 1] = {
        {"o", "scenes"}, {"e", "settings"}, {"?", "help"}, {"q", "quit"}};
    self->hint_count = 0;
    if (!self->system->obstacle || !self->system->obstacle(self))
        lab_add_hints(self, (lab_pair[]){{"Space", self->paused ? "resume" : "pause"}, {"r", "reset"}, {0}});
    const char *mode = self->system->add_hints(self);
    lab_add_hints(self, last);
    return mode                                            ? mode
           : self->paused                                  ? "Paused"
           : lab_is_running(self) || self->pointer.holding ? "Running"
                                                           : "Stopped";
}

const lab_pair *lab_hints(lab *self, int *count) {
    gather_hints(self);
    *count = self->hint_count;
    return self->hints;
}

const lab_pair *lab_help(lab *self, int *count) {
    const lab_action *actions = lab_actions(self, count);
    for (int i = 0; i < *count; i++)
        self->help[i] = (lab_pair){actions[i].key, actions[i].help};
    for (const lab_pair *gesture = self->system->gestures; gesture->label; gesture++)
        self->help[(*count)++] = *gesture;
    return self->help;
}

/* ---- Notices ---- */

static void write_notice(notice *to, lab_severity severity, const char *format, va_list arguments) PRINTF_LIKE(3, 0);
static void write_notice(notice *to, lab_severity severity, const char *format, va_list arguments) {
    vsnprintf(to->text, sizeof to->text, format, arguments);
    utf8_clean(to->text);
    to->severity = severity;
}

static void set_notice(notice *to, lab_severity severity, const char *format, ...) PRINTF_LIKE(3, 4);
static void set_notice(notice *to, lab_severity severity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_notice(to, severity, format, arguments);
    va_end(arguments);
}

void lab_say(lab *self, lab_severity severity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_notice(&self->passing, severity, format, arguments);
    va_end(arguments);
    self->passing_left = NOTICE_SECONDS * (severity == LAB_INFO ? 1 : 2);
    self->passing_is_new = true;
}

void lab_notify(lab *self, lab_severity severity, const char *message) {
    lab_say(self, severity, "%s", message);
}

void lab_pin_notice(lab *self, lab_severity severity, const char *message) {
    set_notice(&self->pinned, severity, "%s", message ? message : "");
}

static void explain_slowness(lab *self, notice *to) {
    const chain_motion *motion = sim_chain(self->run.main.sim);
    const char *key = motion ? chain_motion_stiffness(motion) : NULL;
    set_notice(to, LAB_WARNING, "Slowed to %.2g%% of the speed asked for: %s%s.", 100 * self->pace.share,
               key                 ? key
               : self->guard.inner ? "the controller or this machine"
                                   : "this machine",
               key ? " makes the chain stiff, so lower it" : " cannot keep up");
}

/* Errors come first, then what was just said, then lasting conditions. */
static void choose_notice(lab *self, notice *to) {
    const run *all = &self->run;
    const char *obstacle = self->system->obstacle ? self->system->obstacle(self) : NULL;
    bool running = lab_is_running(self);
    if (self->passing.text[0] && self->passing.severity != LAB_INFO)
        *to = self->passing;
    else if (self->pinned.text[0] && self->pinned.severity == LAB_ERROR)
        *to = self->pinned;
    else if (self->guard.failure.status != PND_OK)
        set_notice(to, LAB_ERROR, "u is 0: %s", self->guard.failure.text);
    else if (all->main.failure.status != PND_OK && !obstacle)
        set_notice(to, all->main.sim ? LAB_ERROR : LAB_WARNING, "%s%s",
                   all->main.sim ? "Stopped: " : "It does not move, because ", all->main.failure.text);
    else if (self->passing.text[0] || self->pinned.text[0])
        *to = self->passing.text[0] ? self->passing : self->pinned;
    else if (obstacle)
        set_notice(to, LAB_INFO, "%s", obstacle);
    else if (running && self->pace.planning > (self->guard.waiting ? PATIENCE : 0))
        set_notice(to, LAB_INFO, self->guard.waiting ? "Waiting for the controller…" : "Planning…");
    else if (all->aside.status != PND_OK)
        set_notice(to, LAB_WARNING, "%s", all->aside.text);
    else if (running && self->pace.share < SLOW_SHARE)
        explain_slowness(self, to);
    else if (all->main.left_track)
        set_notice(to, LAB_WARNING, "The cart has left the track.");
    else
        *to = (notice){"", LAB_INFO};
}

const lab_status *lab_state(lab *self) {
    const pointer_state *pointer = &self->pointer;
    choose_notice(self, &self->shown);
    const char *mode = gather_hints(self);
    bool aiming = box_holds(self->explorer_area, pointer->at) ||
                  (pointer->present && self->system->obstacle && self->editor.tool != TOOL_NONE);
    self->status = (lab_status){mode,
                                self->shown.text,
                                self->shown.severity,
                                aiming                     ? LAB_CURSOR_CROSS
                                : pointer->part != NO_PART ? LAB_CURSOR_HAND
                                                           : LAB_CURSOR_ARROW,
                                self->paused,
                                (uint32_t)scene_int(self->scene, KEY_VIEW_THEME)};
    return &self->status;
}
