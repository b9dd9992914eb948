#include "lab/core/playback.h"

#define FRAME (1.0 / 60) /* s: a single step, and what a gap counts as */
#define LONG_GAP 0.5     /* s between ticks */
#define MOST_DEBT 0.1    /* s of wall time that may be made up later */
#define LEAST_WORK 0.012 /* s that a tick may take; more when frames are slow anyway */
#define MOST_WORK 0.04
#define AVERAGING_TIME 0.5 /* s over which the speed is averaged */
#define FILM_SLICE 0.25    /* s of simulated time between reports of progress */

void playback_restart(playback *clock) {
    *clock = (playback){.throttle = 1, .share = 1, .resting = clock->resting};
}

bool playback_is_idle(const playback *clock, const experiment *of) {
    bool moving = experiment_can_move(of) && (!of->paused || trial_time(&of->trial) < clock->step_to);
    return !moving && !trial_lags(&of->trial);
}

/* Works toward t, and says whether the law is what held it up. A built-in law is planning, so it is asked again; one
 * from outside is waiting for its process, so asking would only spin. */
static bool lead(experiment *of, double t, deadline limit) {
    while (trial_lead(&of->trial, t, limit) == PND_BUSY)
        if (of->law.waiting || deadline_passed(limit))
            return true;
    return false;
}

static void measure_speed(playback *clock, double elapsed, double asked, double achieved) {
    clock->asked += asked;
    clock->achieved += achieved;
    clock->measured_for += elapsed;
    if (clock->measured_for < AVERAGING_TIME || clock->asked <= 0)
        return;
    clock->share = clock->achieved / clock->asked;
    clock->asked = clock->achieved = clock->measured_for = 0;
}

static void move_on(playback *clock, experiment *of, double elapsed, double counted, deadline limit) {
    double speed = scene_number(of->scene, KEY_VIEW_SPEED), before = trial_time(&of->trial);
    double most = before + fmax(counted, MOST_DEBT) * speed * clock->throttle;
    clock->target = of->paused ? clock->step_to : fmin(fmax(clock->target, before) + counted * speed, most);
    bool busy = trial_follow(&of->trial, limit) && lead(of, fmin(clock->target, MAX_TIME), limit);
    /* The followers show only where they have all arrived, so ask no more of them than one tick can do. */
    bool followed = trial_follow(&of->trial, limit);
    clock->throttle = clamp(clock->throttle * (followed ? 1.1 : 0.6), 1e-4, 1);

    bool stuck = busy && trial_time(&of->trial) == before;
    clock->planning = stuck ? clock->planning + elapsed : 0;
    if (busy && !of->law.waiting)
        clock->target = trial_time(&of->trial);
    else if (!of->paused)
        measure_speed(clock, elapsed, elapsed * speed, trial_time(&of->trial) - before);
}

deadline playback_tick(playback *clock, experiment *of, double elapsed) {
    /* One long gap is a hidden tab or a stopped process. Several in a row are a slow machine. */
    bool gap = elapsed > LONG_GAP, slow = gap && clock->after_gap;
    double counted = slow ? LONG_GAP : gap || clock->resting ? fmin(elapsed, FRAME) : elapsed;
    clock->after_gap = gap && !clock->resting;
    clock->resting = !experiment_is_running(of);
    deadline limit = deadline_in(&of->host, clamp(0.75 * counted, LEAST_WORK, MOST_WORK));

    if (experiment_can_move(of)) {
        if (!of->trial.measuring)
            trial_measure_horizon(&of->trial, limit);
        move_on(clock, of, slow ? elapsed : counted, counted, limit);
        trial_measure_horizon(&of->trial, limit);
    } else {
        trial_follow(&of->trial, limit);
    }
    return limit;
}

void playback_toggle_pause(playback *clock, experiment *of) {
    of->paused = !of->paused;
    clock->target = clock->step_to = 0;
}

void playback_step(playback *clock, experiment *of) {
    of->paused = true;
    clock->step_to = trial_time(&of->trial) + FRAME * scene_number(of->scene, KEY_VIEW_SPEED);
}

static pnd_status report(const pnd_error *failure, pnd_error *error) {
    return failure->status == PND_OK ? PND_OK : FAIL(error, failure->status, "%s", failure->text);
}

pnd_status playback_advance(experiment *of, double t, const watcher *progress, pnd_error *error) {
    static const lab_host unhurried = {0};
    trial *all = &of->trial;
    if (!(t >= trial_time(&of->trial) && t <= MAX_TIME))
        return FAIL(error, PND_BAD_ARGUMENT, "the lab cannot go from t = %g s to %g s", trial_time(&of->trial), t);
    if (!all->film && !all->measuring && all->main.sim)
        trial_measure_horizon(all, (deadline){&unhurried, 0});
    for (double first = trial_time(&of->trial);;) {
        TRY(report(&all->main.failure, error));
        TRY(report(&of->law.failure, error));
        if (trajectory_moves(&all->ghost) || !all->ghost.sim) /* a ghost that blows up is what the film is about */
            TRY(report(&all->warning, error));
        double now = trial_time(&of->trial);
        if (now >= t)
            return PND_OK;
        TRY(watcher_report(progress, (now - first) / (t - first), error));
        trial_lead(all, fmin(now + FILM_SLICE, t), (deadline){&unhurried, 0});
        trial_follow(all, (deadline){&unhurried, 0});
    }
}
