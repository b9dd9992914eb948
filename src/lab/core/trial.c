#include "lab/core/trial.h"

#include "sim/variation.h"

#include <limits.h>

#define SLICE 4000         /* units of an ensemble's budget: a millisecond or two */
#define DRAFT_COPIES 50000 /* more than these run in single precision when live, if their spread allows */
#define DRAFT_SPREAD 0.01  /* any less, and neighbours would round to the same start */
#define LIVE_LAWS 200      /* each controlled copy designs its own law at every change, and the lab waits meanwhile */

deadline deadline_in(const lab_host *host, double seconds) {
    return (deadline){host, host->clock ? host->clock(host->context) + seconds : 0};
}

bool deadline_passed(deadline limit) {
    return limit.host->clock && limit.host->clock(limit.host->context) > limit.at;
}

static void drop_copies(trial *of) {
    ensemble_free(of->copies);
    of->copies = NULL;
    copy_trails_free(&of->copy_paths);
    error_prefix(&of->warning, "the copies are left out: ");
}

static void drop_ghost(trial *of) {
    trajectory_free(&of->ghost);
    error_prefix(&of->warning, "the ghost is left out: ");
}

/* Starts or retunes the ghost, on a scene that has its method and step. */
static pnd_status tune_ghost(trial *of, const pnd_scene *scene, pnd_error *error) {
    pnd_scene *other = scene_clone(scene);
    if (!other)
        return FAIL_NO_MEMORY(error);
    double step = scene_number(scene, KEY_VIEW_COMPARE_STEP);
    pnd_status status =
        scene_set_number(other, (key_ref){KEY_SOLVER_METHOD, KEY_ALL}, scene_int(scene, KEY_VIEW_COMPARE) - 1, error);
    if (status == PND_OK && !isnan(step))
        status = scene_set_number(other, (key_ref){KEY_SOLVER_STEP, KEY_ALL}, step, error);
    if (status == PND_OK)
        status = of->ghost.sim ? sim_retune(of->ghost.sim, other, NULL, error)
                               : trajectory_start(&of->ghost, of->main.system, other, NULL, of->film, error);
    pnd_scene_free(other);
    return status;
}

static pnd_status check_copies(const trial *of, const pnd_scene *scene, pnd_error *error) {
    if (sim_law(of->main.sim) && !of->film && scene_int(scene, KEY_ENSEMBLE_COUNT) > LIVE_LAWS)
        return FAIL(error, PND_TOO_LARGE, "under a control law, ensemble.count may be at most %d in the live lab",
                    LIVE_LAWS);
    return PND_OK;
}

/* Copies that differ in a length need more room. The first or the last is the largest. */
static void size_copies(trial *of, const pnd_scene *scene) {
    variation varied;
    of->copies_size = 1;
    const lab_system *system = of->main.system;
    if (!of->copies || !system->size || variation_read(scene, &varied, NULL) != PND_OK ||
        !variation_needs_scenes(&varied))
        return;
    pnd_scene *own = scene_clone(scene);
    for (int last = 0; own && last < 2; last++)
        if (variation_scene(&varied, scene, last * (varied.count - 1), own, NULL) == PND_OK)
            of->copies_size = fmax(of->copies_size, system->size(own) / system->size(scene));
    pnd_scene_free(own);
}

void trial_clear_trails(trial *of) {
    trajectory_clear_trails(&of->main);
    trajectory_clear_trails(&of->ghost);
    trail_clear(&of->main.marks);
    copy_trails_start(&of->copy_paths, of->copies, &of->main);
}

pnd_status trial_start(trial *of, const lab_system *system, const pnd_scene *scene, law *outside, const lab_host *host,
                       pnd_error *error) {
    bool film = !host->clock;
    *of = (trial){.film = film};
    TRY(trajectory_start(&of->main, system, scene, outside, film, error));
    if (scene_uses(scene, KEY_VIEW_COMPARE) && scene_int(scene, KEY_VIEW_COMPARE) &&
        tune_ghost(of, scene, &of->warning) != PND_OK)
        drop_ghost(of);
    int count = scene_int(scene, KEY_ENSEMBLE_COUNT);
    ensemble_options options = {.threads = host->threads,
                                .draft = !film && count > DRAFT_COPIES &&
                                         scene_number(scene, KEY_ENSEMBLE_SPREAD) >= DRAFT_SPREAD};
    if (count > 1 && (check_copies(of, scene, &of->warning) != PND_OK ||
                      ensemble_create(scene, &options, &of->copies, &of->warning) != PND_OK))
        drop_copies(of);
    size_copies(of, scene);
    copy_trails_start(&of->copy_paths, of->copies, &of->main);
    return PND_OK;
}

static void forget_horizon(trial *of) {
    horizon_free(of->twins);
    of->twins = NULL;
    of->measuring = false;
}

void trial_free(trial *of) {
    forget_horizon(of);
    trajectory_free(&of->main);
    trajectory_free(&of->ghost);
    ensemble_free(of->copies);
    copy_trails_free(&of->copy_paths);
    *of = (trial){0};
}

/* The present state may lie outside the domain of the new scene's formulas. */
static pnd_status retune_main(trajectory *main, const pnd_scene *scene, law *outside, pnd_error *error) {
    pnd_scene *before = scene_clone(sim_scene(main->sim));
    pnd_status status = before ? sim_retune(main->sim, scene, outside, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK && isnan(trajectory_energy(main))) {
        sim_retune(main->sim, before, outside, NULL);
        status = FAIL(error, PND_BAD_SCENE, "the present state has no energy in this scene");
    }
    pnd_scene_free(before);
    return status;
}

pnd_status trial_retune(trial *of, const pnd_scene *scene, law *outside, pnd_error *error) {
    spatial tip = trajectory_head(&of->main, 0);
    TRY(retune_main(&of->main, scene, outside, error));
    bool jumped = spatial_distance(tip, trajectory_head(&of->main, 0)) > 1e-9 * of->main.size;
    if (jumped) {
        trajectory_clear_trails(&of->main);
        trajectory_clear_trails(&of->ghost);
    }
    trajectory_resume(&of->main);
    if (trajectory_moves(&of->ghost) && tune_ghost(of, scene, &of->warning) != PND_OK)
        drop_ghost(of);
    if (trajectory_moves(&of->ghost))
        trajectory_resume(&of->ghost);
    if (of->copies &&
        (check_copies(of, scene, &of->warning) != PND_OK || ensemble_retune(of->copies, scene, &of->warning) != PND_OK))
        drop_copies(of);
    size_copies(of, scene);
    if (jumped)
        copy_trails_start(&of->copy_paths, of->copies, &of->main);
    forget_horizon(of);
    return PND_OK;
}

static void shift(trajectory *of, int component, double amount) {
    double *state = trajectory_copy_state(of);
    state[component] += amount;
    if (sim_place(of->sim, state, NULL) == PND_OK)
        trajectory_resume(of);
}

void trial_shift(trial *of, int component, double amount) {
    if (!trajectory_moves(&of->main))
        return;
    if (trajectory_moves(&of->ghost))
        shift(&of->ghost, component, amount);
    shift(&of->main, component, amount);
    if (of->copies && ensemble_place(of->copies, of->main.state, &of->warning) != PND_OK)
        drop_copies(of);
    copy_trails_start(&of->copy_paths, of->copies, &of->main);
    forget_horizon(of);
}

static pnd_status advance(trajectory *of, double t, deadline limit) {
    int between_looks = 1 + 64 / sim_state_size(of->sim);
    for (int steps = 1; trajectory_moves(of) && sim_time(of->sim) < t; steps++) {
        if (trajectory_step(of, t) == PND_BUSY)
            return PND_BUSY;
        if (steps == between_looks) {
            steps = 0;
            if (deadline_passed(limit))
                break;
        }
    }
    return PND_OK;
}

pnd_status trial_lead(trial *of, double t, deadline limit) {
    return advance(&of->main, t, limit);
}

bool trial_lags(const trial *of) {
    double now = trial_time(of);
    return (trajectory_moves(&of->ghost) && sim_time(of->ghost.sim) < now) ||
           (of->copies && ensemble_time(of->copies) < now);
}

/* Its sim would advise on the solver's keys, which are the main trajectory's. */
static void explain_ghost(const trajectory *ghost, pnd_error *warning) {
    const pnd_scene *scene = sim_scene(ghost->sim);
    int method = scene_int(scene, KEY_SOLVER_METHOD);
    *warning = ghost->failure;
    if (warning->status == PND_BLEW_UP && !method_is_adaptive(method))
        error_set(warning, PND_BLEW_UP,
                  "it blew up at t = %.3g s, since a step of %g s is too long for %s; shorten view.compare_step, or "
                  "choose another view.compare",
                  sim_time(ghost->sim), scene_number(scene, KEY_SOLVER_STEP), KEY_SOLVER_METHOD->choices[method]);
    error_prefix(warning, "the ghost has stopped: ");
}

bool trial_follow(trial *of, deadline limit) {
    while (trial_lags(of)) {
        double now = sim_time(of->main.sim);
        if (trajectory_moves(&of->ghost)) {
            advance(&of->ghost, now, limit);
            if (!trajectory_moves(&of->ghost))
                explain_ghost(&of->ghost, &of->warning);
        }
        long budget = limit.host->clock ? SLICE * (long)limit.host->threads : LONG_MAX;
        pnd_error cause = {0};
        pnd_status status =
            of->copies ? copy_trails_advance(&of->copy_paths, of->copies, &of->main, now, &budget, &cause) : PND_OK;
        if (status != PND_OK && status != PND_BUSY) {
            of->warning = cause;
            drop_copies(of);
        }
        if (deadline_passed(limit))
            break;
    }
    return !trial_lags(of);
}

void trial_measure_horizon(trial *of, deadline limit) {
    if (!of->measuring) {
        of->reading = (horizon_reading){0};
        if (horizon_create(of->main.sim, &of->twins, NULL) != PND_OK)
            of->twins = NULL;
        of->measuring = true;
    }
    for (long budget = 0; of->twins && budget <= 0 && !of->reading.passed;) {
        budget = 2 + 400 / sim_state_size(of->main.sim);
        of->reading = horizon_follow(of->twins, of->main.sim, &budget);
        if (deadline_passed(limit))
            break;
    }
}
