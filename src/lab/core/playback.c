/* Ties simulated time to the wall clock, or to a film's. */
#include "lab/parts.h"

#define FRAME (1.0 / 60) /* s: a single step, and what a gap counts as */
#define LONG_GAP 0.5     /* s between ticks */
#define MOST_DEBT 0.1    /* s of wall time that may be made up later */
#define LEAST_WORK 0.012 /* s that a tick may take; more when frames are slow anyway */
#define MOST_WORK 0.04
#define JUDGING_TIME 0.5 /* s over which the speed is averaged */
#define FILM_SLICE 0.25  /* s of simulated time between reports of progress */

double lab_time(const lab *self) {
    return self->run.main.sim ? sim_time(self->run.main.sim) : 0;
}

static bool can_move(const lab *self) {
    return track_moves(&self->run.main) && !self->pointer.holding &&
           !(self->system->obstacle && self->system->obstacle(self));
}

bool lab_is_running(const lab *self) {
    return !self->paused && can_move(self);
}

static bool explorer_has_work(const lab *self) {
    return self->explorer && self->explorer_area.width > 0 && explorer_is_busy(self->explorer);
}

bool lab_is_idle(const lab *self) {
    bool stepping = can_move(self) && lab_time(self) < self->pace.step_to;
    return !lab_is_running(self) && !stepping && !run_lags(&self->run) && !explorer_has_work(self);
}

/* Works toward t, and says whether the law is what held it up. A built-in law is planning, so it is asked again; one
 * from outside is waiting for its process, so asking would only spin. */
static bool lead(lab *self, double t, deadline limit) {
    while (run_lead(&self->run, t, limit) == PND_BUSY)
        if (self->guard.waiting || deadline_passed(limit))
            return true;
    return false;
}

static void judge_speed(pacer *pace, double elapsed, double asked, double achieved) {
    pace->asked += asked;
    pace->achieved += achieved;
    pace->judged_for += elapsed;
    if (pace->judged_for < JUDGING_TIME || pace->asked <= 0)
        return;
    pace->share = pace->achieved / pace->asked;
    pace->asked = pace->achieved = pace->judged_for = 0;
}

static void move_on(lab *self, double elapsed, double counted, deadline limit) {
    pacer *pace = &self->pace;
    double speed = scene_number(self->scene, KEY_VIEW_SPEED), before = lab_time(self);
    double most = before + fmax(counted, MOST_DEBT) * speed * pace->throttle;
    pace->target = self->paused ? pace->step_to : fmin(fmax(pace->target, before) + counted * speed, most);
    bool busy = run_follow(&self->run, limit) && lead(self, fmin(pace->target, MAX_TIME), limit);
    /* The followers show only where they have all arrived, so ask no more of them than one tick can do. */
    bool followed = run_follow(&self->run, limit);
    pace->throttle = clamp(pace->throttle * (followed ? 1.1 : 0.6), 1e-4, 1);

    bool stuck = busy && lab_time(self) == before;
    pace->planning = stuck ? pace->planning + elapsed : 0;
    if (busy && !self->guard.waiting)
        pace->target = lab_time(self);
    else if (!self->paused)
        judge_speed(pace, elapsed, elapsed * speed, lab_time(self) - before);
}

void lab_tick(lab *self, double elapsed) {
    pacer *pace = &self->pace;
    elapsed = clamp(elapsed, 0, 1e6);
    self->passing_left -= elapsed;
    if (self->passing_left <= 0 && !self->passing_is_new)
        self->passing.text[0] = '\0';
    if (self->passing_is_new) /* the time before it was posted does not count */
        self->passing_left += elapsed;
    self->passing_is_new = false;

    /* One long gap is a hidden tab or a stopped process. Several in a row are a slow machine. */
    bool gap = elapsed > LONG_GAP, slow = gap && pace->after_gap;
    double counted = slow ? LONG_GAP : gap || pace->resting ? fmin(elapsed, FRAME) : elapsed;
    pace->after_gap = gap && !pace->resting;
    pace->resting = !lab_is_running(self);
    deadline limit = deadline_in(&self->host, clamp(0.75 * counted, LEAST_WORK, MOST_WORK));

    if (can_move(self)) {
        if (!self->run.judging)
            run_judge(&self->run, limit);
        move_on(self, slow ? elapsed : counted, counted, limit);
        run_judge(&self->run, limit);
    } else {
        run_follow(&self->run, limit);
    }
    /* With no clock to stop it, one slice a tick lets the picture fill in all the same. */
    while (explorer_has_work(self)) {
        explorer_work(self->explorer);
        if (!self->host.clock || deadline_passed(limit))
            break;
    }
}

void lab_single_step(lab *self) {
    self->paused = true;
    self->pace.step_to = lab_time(self) + FRAME * scene_number(self->scene, KEY_VIEW_SPEED);
    lab_tick(self, 0);
}

static pnd_status report(const pnd_error *failure, pnd_error *error) {
    return failure->status == PND_OK ? PND_OK : FAIL(error, failure->status, "%s", failure->text);
}

pnd_status lab_advance(lab *self, double t, const watcher *progress, pnd_error *error) {
    static const lab_host unhurried = {0};
    run *all = &self->run;
    if (!(t >= lab_time(self) && t <= MAX_TIME))
        return FAIL(error, PND_BAD_ARGUMENT, "the lab cannot go from t = %g s to %g s", lab_time(self), t);
    if (!all->film && !all->judging && all->main.sim)
        run_judge(all, (deadline){&unhurried, 0});
    for (double first = lab_time(self);;) {
        TRY(report(&all->main.failure, error));
        TRY(report(&self->guard.failure, error));
        if (track_moves(&all->ghost) || !all->ghost.sim) /* a ghost that blows up is what the film is about */
            TRY(report(&all->aside, error));
        double now = lab_time(self);
        if (now >= t)
            return PND_OK;
        TRY(watcher_report(progress, (now - first) / (t - first), error));
        run_lead(all, fmin(now + FILM_SLICE, t), (deadline){&unhurried, 0});
        run_follow(all, (deadline){&unhurried, 0});
    }
}
