/* Running a controlled scene with its tally. */
#pragma once

#include "support/check.h"

#include "analysis/measure/balance.h"

#include <limits.h>

typedef struct {
    pnd_scene *scene;
    pnd_sim *sim;
    balance_tally tally;
    int waits; /* how often the law was busy */
} trial;

/* Takes over the scene. */
static inline trial trial_begin(pnd_scene *scene) {
    pnd_error error;
    trial run = {.scene = scene};
    assert_ok(pnd_sim_create(scene, &run.sim, &error));
    balance_tally_begin(&run.tally, run.sim);
    return run;
}

static inline pnd_status trial_try(trial *run, double t, pnd_error *error) {
    long budget = LONG_MAX;
    pnd_status status;
    while ((status = balance_tally_advance(&run->tally, run->sim, t, &budget, error)) == PND_BUSY)
        run->waits++;
    return status;
}

static inline void trial_advance(trial *run, double t) {
    pnd_error error;
    assert_ok(trial_try(run, t, &error));
}

/* As a slider does. */
static inline void trial_retune(trial *run, const char *assignment) {
    pnd_error error;
    assert_ok(scene_assign(run->scene, assignment, &error));
    assert_ok(sim_retune(run->sim, run->scene, NULL, &error));
}

static inline void trial_end(trial *run) {
    pnd_sim_free(run->sim);
    pnd_scene_free(run->scene);
}

/* Insists that the run is at rest upright by time t, at its target and without having left its track, and ends it. */
static inline void trial_end_balanced(trial *run, double t) {
    trial_advance(run, t);
    assert_between(run->tally.settled, 0, t - 2);
    assert_between(model_lean(sim_model(run->sim), sim_state(run->sim)), 0, 0.005);
    assert_true(isinf(run->tally.left_track));
    if (run->tally.has_cart)
        assert_near(sim_state(run->sim)[0], scene_number(run->scene, KEY_CONTROL_TARGET), 0.02);
    trial_end(run);
}

static inline void assert_balances(pnd_scene *scene, double t) {
    trial run = trial_begin(scene);
    trial_end_balanced(&run, t);
}
