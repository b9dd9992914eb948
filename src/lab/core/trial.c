#include "lab/core/trial.h"

#include "lab/core/system.h"

#include <limits.h>
#include <string.h>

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

static void drop_copies(run *of) {
    ensemble_free(of->copies);
    of->copies = NULL;
    error_prefix(&of->aside, "the copies are left out: ");
}

static void drop_ghost(run *of) {
    track_free(&of->ghost);
    error_prefix(&of->aside, "the ghost is left out: ");
}

/* Starts or retunes the ghost, on a scene that has its method and step. */
static pnd_status tune_ghost(run *of, const pnd_scene *scene, pnd_error *error) {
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
                               : track_start(&of->ghost, of->main.system, other, NULL, of->film, error);
    pnd_scene_free(other);
    return status;
}

static pnd_status check_copies(const run *of, const pnd_scene *scene, pnd_error *error) {
    if (sim_law(of->main.sim) && !of->film && scene_int(scene, KEY_ENSEMBLE_COUNT) > LIVE_LAWS)
        return FAIL(error, PND_TOO_LARGE, "under a control law, ensemble.count may be at most %d in the live lab",
                    LIVE_LAWS);
    return PND_OK;
}

pnd_status run_start(run *of, const lab_system *system, const pnd_scene *scene, law *outside, const lab_host *host,
                     pnd_error *error) {
    bool film = !host->clock;
    *of = (run){.film = film};
    TRY(track_start(&of->main, system, scene, outside, film, error));
    if (scene_uses(scene, KEY_VIEW_COMPARE) && scene_int(scene, KEY_VIEW_COMPARE) &&
        tune_ghost(of, scene, &of->aside) != PND_OK)
        drop_ghost(of);
    int count = scene_int(scene, KEY_ENSEMBLE_COUNT);
    ensemble_options options = {.threads = host->threads,
                                .draft = !film && count > DRAFT_COPIES &&
                                         scene_number(scene, KEY_ENSEMBLE_SPREAD) >= DRAFT_SPREAD};
    if (count > 1 && (check_copies(of, scene, &of->aside) != PND_OK ||
                      ensemble_create(scene, &options, &of->copies, &of->aside) != PND_OK))
        drop_copies(of);
    return PND_OK;
}

static void forget_horizon(run *of) {
    horizon_free(of->twins);
    of->twins = NULL;
    of->judging = false;
}

void run_free(run *of) {
    forget_horizon(of);
    track_free(&of->main);
    track_free(&of->ghost);
    ensemble_free(of->copies);
    *of = (run){0};
}

pnd_status run_retune(run *of, const pnd_scene *scene, law *outside, pnd_error *error) {
    planar tip = of->main.system->tip(&of->main);
    TRY(sim_retune(of->main.sim, scene, outside, error));
    if (planar_distance(tip, of->main.system->tip(&of->main)) > 1e-9 * of->main.size) {
        trail_clear(&of->main.path);
        trail_clear(&of->ghost.path);
    }
    track_resume(&of->main);
    if (track_moves(&of->ghost) && tune_ghost(of, scene, &of->aside) != PND_OK)
        drop_ghost(of);
    if (track_moves(&of->ghost))
        track_resume(&of->ghost);
    if (of->copies &&
        (check_copies(of, scene, &of->aside) != PND_OK || ensemble_retune(of->copies, scene, &of->aside) != PND_OK))
        drop_copies(of);
    forget_horizon(of);
    return PND_OK;
}

static void shift(track *of, int component, double amount, double *state) {
    memcpy(state, sim_state(of->sim), (size_t)sim_state_size(of->sim) * sizeof *state);
    state[component] += amount;
    if (sim_place(of->sim, state, NULL) == PND_OK)
        track_resume(of);
}

void run_shift(run *of, int component, double amount, double *room) {
    if (!track_moves(&of->main))
        return;
    if (track_moves(&of->ghost))
        shift(&of->ghost, component, amount, room);
    shift(&of->main, component, amount, room);
    if (of->copies && ensemble_place(of->copies, room, &of->aside) != PND_OK)
        drop_copies(of);
    forget_horizon(of);
}

static pnd_status advance(track *of, double t, deadline limit) {
    int between_looks = 1 + 64 / sim_state_size(of->sim);
    for (int steps = 1; track_moves(of) && sim_time(of->sim) < t; steps++) {
        if (track_step(of, t) == PND_BUSY)
            return PND_BUSY;
        if (steps == between_looks) {
            steps = 0;
            if (deadline_passed(limit))
                break;
        }
    }
    return PND_OK;
}

pnd_status run_lead(run *of, double t, deadline limit) {
    return advance(&of->main, t, limit);
}

bool run_lags(const run *of) {
    double now = of->main.sim ? sim_time(of->main.sim) : 0;
    return (track_moves(&of->ghost) && sim_time(of->ghost.sim) < now) ||
           (of->copies && ensemble_time(of->copies) < now);
}

bool run_follow(run *of, deadline limit) {
    while (run_lags(of)) {
        double now = sim_time(of->main.sim);
        if (track_moves(&of->ghost)) {
            advance(&of->ghost, now, limit);
            if (!track_moves(&of->ghost)) {
                of->aside = of->ghost.failure;
                error_prefix(&of->aside, "the ghost has stopped: ");
            }
        }
        long budget = limit.host->clock ? SLICE * (long)limit.host->threads : LONG_MAX;
        pnd_error cause = {0};
        pnd_status status = of->copies ? ensemble_advance_within(of->copies, now, &budget, &cause) : PND_OK;
        if (status != PND_OK && status != PND_BUSY) {
            of->aside = cause;
            drop_copies(of);
        }
        if (deadline_passed(limit))
            break;
    }
    return !run_lags(of);
}

void run_judge(run *of, deadline limit) {
    if (!of->judging) {
        of->reading = (horizon_reading){0};
        if (horizon_create(of->main.sim, &of->twins, NULL) != PND_OK)
            of->twins = NULL;
        of->judging = true;
    }
    for (long budget = 0; of->twins && budget <= 0 && !of->reading.passed;) {
        budget = 2 + 400 / sim_state_size(of->main.sim);
        of->reading = horizon_follow(of->twins, of->main.sim, &budget);
        if (deadline_passed(limit))
            break;
    }
}
