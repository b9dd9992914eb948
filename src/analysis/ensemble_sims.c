/* Controlled systems: one sim a copy, each with a law of its own. */
#include "analysis/ensemble_flock.h"

#include "sim/sim.h"
#include "systems/chain/keys.h"
#include "systems/chain/motion.h"

#include <stdlib.h>
#include <string.h>

#define MOST_COPIES 10000
#define MOST_LINKS_IN_ALL 100000
#define COPIES_A_THREAD 8 /* in a batch: planning takes each of them milliseconds at a time */

typedef struct {
    pnd_sim *sim;
    law *outside;
} member;

typedef struct {
    flock base;
    double *state;
    member member[];
} sim_copies;

static pnd_sim *sim_of(flock *base, int copy) {
    return ((sim_copies *)base)->member[copy].sim;
}

static void drop_law(law *outside) {
    if (outside && outside->destroy)
        outside->destroy(outside);
}

static void destroy(flock *base) {
    sim_copies *self = (sim_copies *)base;
    for (int copy = 0; copy < base->groups; copy++) {
        pnd_sim_free(self->member[copy].sim);
        drop_law(self->member[copy].outside);
    }
    free(self->state);
    free(self);
}

/* Puts the origin's scene in charge of one copy, making or dropping its outside law as that scene needs. */
static pnd_status govern(member *copy, const flock_origin *origin, pnd_error *error) {
    const ensemble_options *options = origin->options;
    law_id choice = (law_id)scene_int(origin->scene, KEY_CONTROL_LAW);
    bool from_outside = choice == LAW_FILE || choice == LAW_SCRIPT;
    if (from_outside && !options->make_law)
        return FAIL(error, PND_UNSUPPORTED,
                    "only a built-in control.law can run an ensemble here; choose one, or set ensemble.count=1");
    if (from_outside && !copy->outside)
        TRY(options->make_law(options->law_context, origin->scene, &copy->outside, error));
    TRY(sim_retune(copy->sim, origin->scene, from_outside ? copy->outside : NULL, error));
    if (!from_outside) {
        drop_law(copy->outside);
        copy->outside = NULL;
    }
    return PND_OK;
}

/* Only a sim without a law can start at any time, so the law comes second. */
static pnd_status populate(sim_copies *self, const flock_origin *origin, pnd_scene *lawless, pnd_error *error) {
    TRY(pnd_scene_set(lawless, "control.law", "none", error));
    for (int copy = 0; copy < origin->count; copy++) {
        flock_origin_state(origin, copy, self->state);
        TRY(sim_create(lawless, NULL, &self->member[copy].sim, error));
        TRY(sim_restart(self->member[copy].sim, origin->t, self->state, error));
        TRY(govern(&self->member[copy], origin, error));
    }
    return PND_OK;
}

static pnd_status create(const flock_origin *origin, flock **made, pnd_error *error) {
    int links = scene_int(origin->scene, KEY_CHAIN_LINKS);
    int most = MOST_LINKS_IN_ALL / links < MOST_COPIES ? MOST_LINKS_IN_ALL / links : MOST_COPIES;
    if (origin->count > most)
        return FAIL(error, PND_TOO_LARGE, "ensemble.count is %d; under a control.law it can be at most %d here",
                    origin->count, most);
    sim_copies *self = calloc(1, sizeof *self + (size_t)origin->count * sizeof(member));
    if (!self)
        return FAIL_NO_MEMORY(error);
    self->base =
        (flock){&sim_flock, origin->count, COPIES_A_THREAD * origin->options->threads, links, links + 1, origin->t};
    *made = &self->base;
    self->state = calloc((size_t)origin->state_size, sizeof *self->state);
    pnd_scene *lawless = scene_clone(origin->scene);
    pnd_status status = self->state && lawless ? populate(self, origin, lawless, error) : FAIL_NO_MEMORY(error);
    pnd_scene_free(lawless);
    return status;
}

static pnd_status renew(flock *base, const flock_origin *origin, pnd_error *error) {
    sim_copies *self = (sim_copies *)base;
    for (int copy = 0; copy < base->groups; copy++) {
        flock_origin_state(origin, copy, self->state);
        TRY(origin->from ? govern(&self->member[copy], origin, error)
                         : sim_place(self->member[copy].sim, self->state, error));
    }
    return PND_OK;
}

static pnd_status advance(flock *base, int copy, int worker, double t, long *steps, pnd_error *error) {
    (void)worker;
    return blame_copy(copy, sim_advance_within(sim_of(base, copy), t, steps, error), error);
}

static void read_state(flock *base, int copy, double *state) {
    pnd_sim *sim = sim_of(base, copy);
    memcpy(state, sim_state(sim), (size_t)sim_state_size(sim) * sizeof *state);
}

static void read_row(flock *base, int copy, double *row) {
    pnd_sim *sim = sim_of(base, copy);
    memcpy(row, pnd_sim_row(sim), (size_t)pnd_sim_column_count(sim) * sizeof *row);
}

static void read_points(flock *base, int copy, double *points) {
    const pnd_sim *sim = sim_of(base, copy);
    chain_motion_points(sim_chain(sim), sim_time(sim), points);
}

const flock_kind sim_flock = {create, destroy, advance, read_state, read_row, read_points, renew};
