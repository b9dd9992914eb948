/* Time is crossed in slices, sized so that one pass over the copies finishes a slice within the budget. Between slices
 * all copies stand at the same time, and the caller may draw them or stop. */
#include "sim/ensemble.h"

#include "numeric/matrix.h"
#include "sim/batch.h"
#include "sim/sim.h"
#include "sim/variation.h"

#include <math.h>
#include <stdlib.h>

#define FIRST_SLICE 0.05   /* s */
#define LEAST_ALLOWANCE 12 /* steps of a group in one pass */
#define REPORT_WORK 100000 /* between reports to a watcher, a thread */
#define THREAD_WORK 300    /* below this, waking a thread costs more than it saves */
#define SCOUT_TIME 1e-3    /* s */
#define SCOUT_STEPS 10000
#define MOST_SCOUT_WORK 1e7 /* link-steps */

#define MOST_VARIED_COST 200000 /* links in all, of copies that each have a model */
#define MOST_CONTROLLED 10000
#define MOST_CONTROLLED_COST 100000 /* links in all */
#define CONTROLLED_A_THREAD 8       /* copies between looks at the budget: planning takes each of them milliseconds */

typedef struct {
    control_loop loop;
    law *outside;
} controller;

struct ensemble {
    ensemble_options options;
    int count;
    variation varied;
    pnd_sim *sim;
    law stand_in;
    batch copies;
    double *states; /* one that the copies were spread about, and then one for each thread */
    bool at_centre; /* they have not moved since, so their states are known to the bit */

    controller *controllers; /* NULL without a law */
    double *reached;         /* s, by each group */

    double slice; /* s */
    double goal;  /* s; the end of the slice under way */
    bool under_way;
    int next_group;
    long most_steps; /* of a group, so far in this slice */
    long last_work;  /* of the last pass */
};

static double *worker_state(const ensemble *all, int worker) {
    return all->states + (size_t)(1 + worker) * sim_state_size(all->sim);
}

static void spread_state(const ensemble *all, const double *centre, int copy, double *state) {
    variation_state(&all->varied, sim_model(all->sim), centre, copy, state);
}

void ensemble_state(ensemble *all, int copy, double *state) {
    if (all->at_centre)
        spread_state(all, all->states, copy, state);
    else
        batch_state(&all->copies, copy, all->copies.t, state);
}

static void free_controllers(ensemble *all) {
    for (int copy = 0; all->controllers && copy < all->count; copy++) {
        loop_free(&all->controllers[copy].loop);
        law_destroy(all->controllers[copy].outside);
    }
    free(all->controllers);
    free(all->reached);
    all->controllers = NULL;
    all->reached = NULL;
}

/* Puts a scene in charge of one copy, making or dropping its outside law as that scene needs. */
static pnd_status configure(const ensemble *all, controller *own, const pnd_scene *scene, pnd_error *error) {
    bool from_outside = law_has(scene, LAW_IS_OUTSIDE);
    if (from_outside && !own->outside)
        TRY(all->options.make_law(all->options.law_context, scene, &own->outside, error));
    TRY(loop_configure(&own->loop, scene, from_outside ? own->outside : NULL, sim_state_size(all->sim), all->copies.t,
                       error));
    if (!from_outside) {
        law_destroy(own->outside);
        own->outside = NULL;
    }
    return PND_OK;
}

static pnd_status check_controlled(const ensemble *all, const pnd_scene *scene, pnd_error *error) {
    int most = (int)fmin(MOST_CONTROLLED, (double)MOST_CONTROLLED_COST / sim_model(all->sim)->cost);
    if (all->count > most)
        return FAIL(error, PND_TOO_LARGE, "ensemble.count is %d; under a control.law it can be at most %d here",
                    all->count, most);
    if (law_has(scene, LAW_IS_OUTSIDE) && !all->options.make_law)
        return FAIL(error, PND_UNSUPPORTED,
                    "only a built-in control.law can run an ensemble here; choose one, or set ensemble.count=1");
    return PND_OK;
}

/* Makes *own, which starts as NULL, a copy's scene, unless all have the same. */
static pnd_status vary(const ensemble *all, const pnd_scene *scene, int copy, pnd_scene **own, pnd_error *error) {
    if (!variation_needs_scenes(&all->varied))
        return PND_OK;
    if (!*own && !(*own = scene_clone(scene)))
        return FAIL_NO_MEMORY(error);
    pnd_status status = variation_scene(&all->varied, scene, copy, *own, error);
    if (status != PND_OK)
        error_prefix(error, "ensemble.spread is too wide for copy %d: ", copy);
    return status;
}

static pnd_status make_models(const ensemble *all, const pnd_scene *scene, system_model **models, int count,
                              pnd_error *error) {
    pnd_scene *own = NULL;
    pnd_status status = PND_OK;
    for (int copy = 0; status == PND_OK && copy < count; copy++) {
        status = vary(all, scene, copy, &own, error);
        if (status == PND_OK)
            status = model_create_plant(own ? own : scene, &models[copy], error);
    }
    pnd_scene_free(own);
    return status;
}

static pnd_status govern(ensemble *all, const pnd_scene *scene, pnd_error *error) {
    bool had_law = all->controllers;
    pnd_status status = PND_OK;
    if (!had_law) {
        all->controllers = calloc((size_t)all->count, sizeof *all->controllers);
        all->reached = calloc((size_t)all->count, sizeof *all->reached);
        status = all->controllers && all->reached ? PND_OK : FAIL_NO_MEMORY(error);
    }
    pnd_scene *own = NULL;
    for (int copy = 0; status == PND_OK && copy < all->count; copy++) {
        status = vary(all, scene, copy, &own, error);
        if (status == PND_OK)
            status = configure(all, &all->controllers[copy], own ? own : scene, error);
    }
    pnd_scene_free(own);
    if (status == PND_OK)
        vector_fill(all->count, all->copies.t, all->reached);
    else if (!had_law)
        free_controllers(all);
    return status;
}

typedef struct {
    ensemble *all;
    const double *centre;
} origin;

static void origin_state(void *context, int copy, double *state) {
    const origin *from = context;
    if (from->centre)
        spread_state(from->all, from->centre, copy, state);
    else
        ensemble_state(from->all, copy, state);
}

/* Puts the copies under `scene`: spread about `centre`, or where they are if that is NULL. */
static pnd_status regroup(ensemble *all, const pnd_scene *scene, const double *centre, pnd_error *error) {
    bool controlled = law_has(scene, LAW_ACTS);
    TRY(controlled ? check_controlled(all, scene, error)
                   : batch_check_count(sim_model(all->sim), all->count, "ensemble.count", error));
    int model_count = variation_needs_scenes(&all->varied) ? all->count : 1,
        most = MOST_VARIED_COST / sim_model(all->sim)->cost;
    if (model_count > 1 && model_count > most)
        return FAIL(error, PND_TOO_LARGE, "ensemble.count is %d; with this ensemble.key it can be at most %d",
                    all->count, most);
    system_model **models = (system_model **)calloc((size_t)model_count, sizeof(system_model *));
    if (!models)
        return FAIL_NO_MEMORY(error);
    origin from = {all, centre};
    lane_request request = {all->count,
                            models,
                            model_count,
                            origin_state,
                            &from,
                            controlled,
                            all->options.draft && !controlled,
                            all->options.lanes,
                            all->options.threads,
                            .starting = !all->copies.store};
    batch made = {0};
    pnd_status status = make_models(all, scene, models, model_count, error);
    if (status == PND_OK)
        status = batch_open(&made, &request, all->copies.t, error);
    for (int i = 0; i < model_count; i++)
        model_release(models[i]);
    free((void *)models);
    if (status == PND_OK && controlled)
        status = govern(all, scene, error);
    batch_close(status == PND_OK ? &all->copies : &made);
    TRY(status);
    if (!controlled)
        free_controllers(all);
    all->copies = made;
    all->under_way = false;
    all->slice = FIRST_SLICE;
    if (centre) {
        vector_copy(sim_state_size(all->sim), centre, all->states);
        all->at_centre = sim_model(all->sim)->system->smooth && !disturbance_of(scene).acts &&
                         !disturbance_has_key(all->varied.key.id);
    }
    return PND_OK;
}

static pnd_status hold_still(law *self, const law_reading *reading, double *u, pnd_error *error) {
    (void)self, (void)reading, (void)error;
    *u = 0;
    return PND_OK;
}

/* The ensemble's own sim never runs, so this stands in for any law and gives it the column u. */
static law *stand_in_for(const pnd_scene *scene, law *stand_in) {
    *stand_in = (law){.decide = hold_still};
    return law_has(scene, LAW_ACTS) ? stand_in : NULL;
}

pnd_status ensemble_scout(const pnd_scene *scene, double time, pnd_error *error) {
    int count = scene_int(scene, KEY_ENSEMBLE_COUNT);
    if (count == 1)
        return PND_OK;
    /* A linear law can drive the motion ever faster, so it is followed for longer. The others are slow to start. */
    bool linear = law_has(scene, LAW_IS_LINEAR);
    law stand_in;
    pnd_sim *sim;
    TRY(sim_create(scene, linear ? NULL : stand_in_for(scene, &stand_in), &sim, error));
    const system_model *model = sim_model(sim);
    double span = linear ? time : fmax(model->system->stall_time, SCOUT_TIME);
    long budget = (long)(linear ? fmin((double)count * SCOUT_STEPS, MOST_SCOUT_WORK / model->cost)
                                : fmax((double)model->system->stall_segments, SCOUT_STEPS));
    pnd_status status = sim_advance_within(sim, fmin(time, span), &budget, error);
    pnd_sim_free(sim);
    return status == PND_STALLED ? status : PND_OK;
}

static pnd_status build(ensemble *all, const pnd_scene *scene, pnd_error *error) {
    if (all->options.threads < 1)
        all->options.threads = parallel_cores();
    if (all->options.threads > MAX_THREADS)
        all->options.threads = MAX_THREADS;
    TRY(sim_create(scene, stand_in_for(scene, &all->stand_in), &all->sim, error));
    all->count = scene_int(scene, KEY_ENSEMBLE_COUNT);
    TRY(variation_read(scene, &all->varied, error));
    all->states = calloc((size_t)(1 + all->options.threads) * sim_state_size(all->sim), sizeof *all->states);
    if (!all->states)
        return FAIL_NO_MEMORY(error);
    model_start_state(sim_model(all->sim), scene, worker_state(all, 0));
    return regroup(all, scene, worker_state(all, 0), error);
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
    batch_close(&all->copies);
    free_controllers(all);
    free(all->states);
    pnd_sim_free(all->sim);
    free(all);
}

int ensemble_count(const ensemble *all) {
    return all->count;
}

double ensemble_time(const ensemble *all) {
    return all->copies.t;
}

const pnd_sim *ensemble_sim(const ensemble *all) {
    return all->sim;
}

static void begin_slice(ensemble *all, double t) {
    all->goal = fmin(t, fmax(all->copies.t + all->slice, nextafter(all->copies.t, t)));
    all->under_way = true;
    all->next_group = 0;
    all->most_steps = 0;
}

/* The next slice aims at two thirds of the allowance. One that the caller's time cut short says little, unless even it
 * was too long. */
static void end_slice(ensemble *all, long allowance) {
    double crossed = all->goal - all->copies.t;
    double growth = fmin(8, 2.0 / 3 * (double)allowance / (double)(all->most_steps + 1));
    all->slice = growth < 1 && crossed > 0 ? crossed * growth : fmax(all->slice, crossed * growth);
    all->at_centre &= crossed == 0;
    all->copies.t = all->goal;
    all->under_way = false;
}

/* Gives every copy of a group its u at each tick, and takes them on to the next. */
static pnd_status control_group(ensemble *all, int group, int worker, long *steps, pnd_error *error) {
    batch *copies = &all->copies;
    int first = group * copies->store->width, end = (int)fmin(first + copies->store->width, all->count);
    double *reached = &all->reached[group], *state = worker_state(all, worker);
    for (;;) {
        for (int copy = first; copy < end; copy++) {
            control_loop *loop = &all->controllers[copy].loop;
            if (loop->tick_time <= *reached) {
                batch_state(copies, copy, *reached, state);
                TRY(blame_copy(copy, loop_tick(loop, state, error), error));
            }
            copies->u[copy] = loop->acting;
        }
        const control_loop *loop = &all->controllers[first].loop;
        double t = loop_is_due(loop, all->goal) ? loop->tick_time : all->goal;
        if (t <= *reached)
            return PND_OK;
        TRY(batch_advance_group(copies, group, worker, t, loop->tick_time, steps, error));
        *reached = t;
    }
}

static pnd_status advance_group(void *context, int group, int worker, long *steps, pnd_error *error) {
    ensemble *all = context;
    return all->controllers ? control_group(all, group, worker, steps, error)
                            : batch_advance_group(&all->copies, group, worker, all->goal, INFINITY, steps, error);
}

/* Works on the next groups of the slice under way. Gives PND_BUSY only if a law is. */
static pnd_status work_on_slice(ensemble *all, long allowance, long *budget, pnd_error *error) {
    batch *copies = &all->copies;
    int count = copies->groups - all->next_group, width = copies->store->width;
    if (all->controllers)
        count = (int)fmin(count, all->options.threads * ceil((double)CONTROLLED_A_THREAD / width));
    long worthwhile = 1 + all->last_work / THREAD_WORK;
    int threads = worthwhile < all->options.threads ? (int)worthwhile : all->options.threads;
    batch_tally tally = {0};
    batch_work pass = {advance_group, all, all->next_group, count, allowance, threads};
    pnd_status status = batch_run(copies, &pass, &tally, error);
    /* Even a copy with nothing to do has to be looked at. */
    long work = tally.steps * sim_model(all->sim)->cost + count / 16;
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
    const batch *copies = &all->copies;
    if (t < copies->t)
        return PND_OK;
    long allowance =
        (*budget < 100L * REPORT_WORK ? *budget : 100L * REPORT_WORK) / sim_model(all->sim)->cost / copies->groups;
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
    ensemble_state(all, copy, worker_state(all, 0));
    batch_row(&all->copies, copy, worker_state(all, 0), row);
    if (all->controllers)
        row[1 + sim_model(all->sim)->column_count] = all->controllers[copy].loop.acting;
}

column_moment ensemble_moment(ensemble *all, int copy) {
    batch *copies = &all->copies;
    ensemble_state(all, copy, copies->augmented);
    model_augment(batch_model(copies, copy), copies->augmented, copies->augmented);
    return (column_moment){batch_model(copies, copy), copies->t, copies->augmented,
                           all->controllers ? &all->controllers[copy].loop : NULL};
}

const law *ensemble_law(const ensemble *all, int copy) {
    return all->controllers ? all->controllers[copy].loop.law : NULL;
}

int ensemble_points_per_copy(const ensemble *all) {
    return sim_model(all->sim)->point_count;
}

void ensemble_points(ensemble *all, int first, int count, double *points) {
    lane_store *store = all->copies.store;
    store->ops->points(store, first, count, all->copies.t, points);
}

pnd_status ensemble_place(ensemble *all, const double *state, pnd_error *error) {
    TRY(sim_place(all->sim, state, error));
    return regroup(all, sim_scene(all->sim), state, error);
}

pnd_status ensemble_retune(ensemble *all, const pnd_scene *scene, pnd_error *error) {
    const pnd_scene *before = sim_scene(all->sim);
    TRY(sim_check_retune(all->sim, scene, error));
    if (!scene_differs(before, scene, ROLE_MOTION))
        return sim_retune(all->sim, scene, stand_in_for(scene, &all->stand_in), error);

    /* Bring the copies level if that is quick. If it is not, or fails, the new values may be the cure. */
    long budget = REPORT_WORK;
    if (all->under_way)
        ensemble_advance_within(all, all->goal, &budget, NULL);
    TRY(regroup(all, scene, NULL, error));

    /* The sim's own state is stale, and might be impossible under the new values. */
    ensemble_state(all, 0, worker_state(all, 0));
    sim_place(all->sim, worker_state(all, 0), NULL);
    return sim_retune(all->sim, scene, stand_in_for(scene, &all->stand_in), error);
}
