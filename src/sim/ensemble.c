/* Time is crossed in slices, sized so that one pass over the copies finishes a slice within the budget. Between slices
 * all copies stand at the same time, and the caller may draw them or stop. */
#include "sim/ensemble.h"

#include "analysis/ensemble_pass.h"
#include "base/parallel.h"
#include "sim/sim.h"
#include "systems/ball/keys.h"
#include "systems/ball/motion.h"
#include "systems/chain/keys.h"
#include "systems/chain/lane_kernel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_SLICE 0.05   /* s */
#define LEAST_ALLOWANCE 12 /* steps of a group in one pass */
#define REPORT_WORK 100000 /* between reports to a watcher, a thread */
#define THREAD_WORK 300    /* below this, starting a thread costs more than it saves */
#define SCOUT_TIME 1e-3    /* s */
#define SCOUT_STEPS 10000
#define MOST_SCOUT_WORK 1e7 /* link-steps */

struct ensemble {
    ensemble_options options;
    int count;
    double spread;
    pnd_sim *sim;
    law stand_in;
    flock *copies;

    double slice; /* s */
    double goal;  /* s; the end of the slice under way */
    bool under_way;
    int next_group;
    long most_steps; /* of a group, so far in this slice */
    long last_work;  /* of the last pass */
};

void flock_origin_state(const flock_origin *origin, int copy, double *state) {
    if (origin->from) {
        origin->from->kind->state(origin->from, copy, state);
        return;
    }
    memcpy(state, origin->centre, (size_t)origin->state_size * sizeof *state);
    if (origin->count > 1)
        state[origin->spread_index] += origin->spread * ((double)copy / (origin->count - 1) - 0.5);
}

static const flock_kind *kind_for(const pnd_scene *scene) {
    if (scene_schema_of(scene) == &ball_schema)
        return &ball_flock;
    return scene_int(scene, KEY_CONTROL_LAW) == LAW_NONE ? &lane_flock : &sim_flock;
}

/* Puts the copies under `scene`: spread about `centre`, or where they are if that is NULL. */
static pnd_status regroup(ensemble *all, const pnd_scene *scene, const double *centre, pnd_error *error) {
    flock *old = all->copies, *made = NULL;
    flock_origin origin = {.scene = scene,
                           .options = &all->options,
                           .count = all->count,
                           .state_size = sim_state_size(all->sim),
                           .t = old ? old->t : 0,
                           .from = centre ? NULL : old,
                           .centre = centre,
                           .spread_index = scene_schema_of(scene) == &cart_schema ? 2 : 0,
                           .spread = all->spread};
    const flock_kind *kind = kind_for(scene);
    if (old && old->kind == kind && kind->renew)
        return kind->renew(old, &origin, error);
    pnd_status status = kind->create(&origin, &made, error);
    flock *spare = status == PND_OK ? old : made;
    if (spare)
        spare->kind->destroy(spare);
    if (status == PND_OK) {
        all->copies = made;
        all->under_way = false;
        all->slice = FIRST_SLICE;
    }
    return status;
}

static pnd_status hold_still(law *self, const law_reading *reading, double *u, pnd_error *error) {
    (void)self, (void)reading, (void)error;
    *u = 0;
    return PND_OK;
}

/* The ensemble's own sim never runs, so this stands in for any law and gives it the column u. */
static law *stand_in_for(const pnd_scene *scene, law *stand_in) {
    *stand_in = (law){.decide = hold_still};
    return kind_for(scene) == &sim_flock ? stand_in : NULL;
}

pnd_status ensemble_scout(const pnd_scene *scene, double time, pnd_error *error) {
    int count = scene_int(scene, KEY_ENSEMBLE_COUNT), choice = scene_int(scene, KEY_CONTROL_LAW);
    if (count == 1)
        return PND_OK;
    /* A linear law can drive the motion ever faster, so it is followed for longer. The others are slow to start. */
    bool is_ball = scene_schema_of(scene) == &ball_schema,
         linear = !is_ball && (choice == LAW_PID || choice == LAW_LQR);
    double span = is_ball ? BALL_EVENT_SPAN : linear ? time : SCOUT_TIME;
    long budget = is_ball ? BALL_MAX_EVENTS + 1 : SCOUT_STEPS;
    if (linear)
        budget = (long)fmin((double)count * SCOUT_STEPS, MOST_SCOUT_WORK / scene_number(scene, KEY_CHAIN_LINKS));
    law stand_in;
    pnd_sim *sim;
    TRY(sim_create(scene, linear ? NULL : stand_in_for(scene, &stand_in), &sim, error));
    pnd_status status = sim_advance_within(sim, fmin(time, span), &budget, error);
    pnd_sim_free(sim);
    return status == PND_STALLED ? status : PND_OK;
}

static pnd_status build(ensemble *all, const pnd_scene *scene, pnd_error *error) {
    TRY(lanes_resolve(&all->options.lanes, error));
    if (all->options.threads < 1)
        all->options.threads = parallel_cores();
    if (all->options.threads > MAX_THREADS)
        all->options.threads = MAX_THREADS;
    TRY(sim_create(scene, stand_in_for(scene, &all->stand_in), &all->sim, error));
    all->count = scene_int(scene, KEY_ENSEMBLE_COUNT);
    all->spread = scene_number(scene, KEY_ENSEMBLE_SPREAD);
    return regroup(all, scene, sim_state(all->sim), error);
}

pnd_status ensemble_create(const pnd_scene *scene, const ensemble_options *options, ensemble **made, pnd_error *error) {
    *made = NULL;
    ensemble *all = calloc(1, sizeof *all);
    if (!all)
        return FAIL_NO_MEMORY(error);
    if (options)
        all->options = *options;
    pnd_status status = build(all, scene, error);
    if (status == PND_OK)
        *made = all;
    else
        ensemble_free(all);
    return status;
}

void ensemble_free(ensemble *all) {
    if (!all)
        return;
    if (all->copies)
        all->copies->kind->destroy(all->copies);
    pnd_sim_free(all->sim);
    free(all);
}

int ensemble_count(const ensemble *all) {
    return all->count;
}

double ensemble_time(const ensemble *all) {
    return all->copies->t;
}

const pnd_sim *ensemble_sim(const ensemble *all) {
    return all->sim;
}

static void begin_slice(ensemble *all, double t) {
    all->goal = fmin(t, fmax(all->copies->t + all->slice, nextafter(all->copies->t, t)));
    all->under_way = true;
    all->next_group = 0;
    all->most_steps = 0;
}

/* The next slice aims at two thirds of the allowance. One that the caller's time cut short says little, unless even it
 * was too long. */
static void end_slice(ensemble *all, long allowance) {
    double crossed = all->goal - all->copies->t;
    double growth = fmin(8, 2.0 / 3 * (double)allowance / (double)(all->most_steps + 1));
    all->slice = growth < 1 && crossed > 0 ? crossed * growth : fmax(all->slice, crossed * growth);
    all->copies->t = all->goal;
    all->under_way = false;
}

/* Works on the next batch of the slice under way. Gives PND_BUSY only if a law is. */
static pnd_status work_on_slice(ensemble *all, long allowance, long *budget, pnd_error *error) {
    flock *copies = all->copies;
    int count = copies->groups - all->next_group < copies->batch ? copies->groups - all->next_group : copies->batch;
    long worthwhile = 1 + all->last_work / THREAD_WORK;
    int threads = worthwhile < all->options.threads ? (int)worthwhile : all->options.threads;
    pass_tally tally = {0};
    pnd_status status = ensemble_pass(copies, all->next_group, count, all->goal, allowance, threads, &tally, error);

    /* Even a copy with nothing to do has to be looked at. */
    long work = tally.steps * copies->step_cost + count / 16;
    *budget -= work;
    all->last_work = tally.waiting ? (long)THREAD_WORK * MAX_THREADS : work;
    if (status == PND_BUSY) {
        all->most_steps += tally.most_steps;
        return tally.waiting ? PND_BUSY : PND_OK;
    }
    TRY(status);
    all->most_steps = tally.most_steps > all->most_steps ? tally.most_steps : all->most_steps;
    all->next_group += count;
    if (all->next_group == copies->groups)
        end_slice(all, allowance);
    return PND_OK;
}

pnd_status ensemble_advance_within(ensemble *all, double t, long *budget, pnd_error *error) {
    const flock *copies = all->copies;
    if (t < copies->t)
        return PND_OK;
    long allowance = (*budget < 100L * REPORT_WORK ? *budget : 100L * REPORT_WORK) / copies->step_cost / copies->groups;
    if (allowance < LEAST_ALLOWANCE)
        allowance = LEAST_ALLOWANCE;
    /* Even at the present time there is one pass, in which laws give their u. */
    do {
        if (*budget <= 0)
            return PND_BUSY;
        if (!all->under_way)
            begin_slice(all, t);
        TRY(work_on_slice(all, allowance, budget, error));
    } while (all->under_way || copies->t < t);
    return PND_OK;
}

pnd_status ensemble_advance(ensemble *all, double t, const watcher *progress, pnd_error *error) {
    double from = ensemble_time(all);
    if (!(t >= from && t <= MAX_TIME))
        return FAIL(error, PND_BAD_ARGUMENT, "an ensemble at t = %g s cannot advance to t = %g s", from, t);
    for (;;) {
        long budget = (long)REPORT_WORK * all->options.threads;
        pnd_status status = ensemble_advance_within(all, t, &budget, error);
        if (status != PND_BUSY)
            return status;
        TRY(watcher_report(progress, t > from ? (ensemble_time(all) - from) / (t - from) : 0, error));
    }
}

void ensemble_row(ensemble *all, int copy, double *row) {
    all->copies->kind->row(all->copies, copy, row);
}

void ensemble_state(ensemble *all, int copy, double *state) {
    all->copies->kind->state(all->copies, copy, state);
}

int ensemble_points_per_copy(const ensemble *all) {
    return all->copies->point_count;
}

void ensemble_points(ensemble *all, int first, int count, double *points) {
    for (int i = 0; i < count; i++)
        all->copies->kind->points(all->copies, first + i, points + 2 * (size_t)i * (size_t)all->copies->point_count);
}

pnd_status ensemble_place(ensemble *all, const double *state, pnd_error *error) {
    TRY(sim_place(all->sim, state, error));
    return regroup(all, sim_scene(all->sim), state, error);
}

pnd_status ensemble_retune(ensemble *all, const pnd_scene *scene, pnd_error *error) {
    const pnd_scene *before = sim_scene(all->sim);
    TRY(scene_check(scene, error));
    if (scene_schema_of(scene) != scene_schema_of(before) ||
        (sim_chain(all->sim) && !scene_same_value(scene, before, KEY_CHAIN_LINKS)))
        return FAIL(error, PND_BAD_ARGUMENT, "a running ensemble cannot change its system or its number of links");
    if (!sim_scene_moves_differently(before, scene))
        return sim_retune(all->sim, scene, stand_in_for(scene, &all->stand_in), error);

    /* Bring the copies level if that is quick. If it is not, or fails, the new values may be the cure. */
    long budget = REPORT_WORK;
    if (all->under_way)
        ensemble_advance_within(all, all->goal, &budget, NULL);
    TRY(regroup(all, scene, NULL, error));

    /* The sim's own state is stale, and might lie outside a new room. */
    double ball[BALL_STATE_SIZE];
    if (sim_ball(all->sim)) {
        ensemble_state(all, 0, ball);
        sim_place(all->sim, ball, NULL);
    }
    return sim_retune(all->sim, scene, stand_in_for(scene, &all->stand_in), error);
}
