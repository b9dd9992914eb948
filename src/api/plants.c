/* Each copy is a plain state and a control loop that waits for its law's answer. The batch only carries the states
 * across a period, and remembers nothing. */
#include "pendula/plants.h"

#include "api/result.h"
#include "numeric/matrix.h"
#include "scene/options.h"
#include "sim/batch.h"
#include "sim/loop.h"
#include "sim/sim.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#define MOST_WAITING 1e8 /* delayed values of u, in all */
#define HALF_WORD 0x1p32

/* A copy's saved numbers are these, then its state, its reading and the u that wait, oldest first. */
enum { SAVED_TICK, SAVED_NOISE_HIGH, SAVED_NOISE_LOW, SAVED_STATE };

typedef struct {
    law caller;
    double answer; /* NaN until the caller has given one */
    control_loop loop;
    bool lost; /* in a step that failed */
} plant;

struct pnd_plants {
    batch copies;
    int count, size, threads;
    int lost;        /* copies */
    double *states;  /* of each copy, and then the scene's start */
    const double *u; /* of the step under way */
    plant each[];
};

void pnd_plants_free(pnd_plants *self) {
    if (!self)
        return;
    batch_close(&self->copies);
    for (int copy = 0; copy < self->count; copy++)
        loop_free(&self->each[copy].loop);
    free(self->states);
    free(self);
}

static double *state_of(const pnd_plants *self, int copy) {
    return self->states + (size_t)copy * self->size;
}

static pnd_status give_answer(law *base, const law_reading *reading, double *u, pnd_error *error) {
    (void)reading, (void)error;
    *u = ((plant *)base)->answer;
    return isnan(*u) ? PND_BUSY : PND_OK;
}

/* Takes the reading of the tick that is due, and leaves the loop waiting. */
static void take_reading(pnd_plants *self, int copy) {
    plant *own = &self->each[copy];
    own->answer = NAN;
    own->loop.asked = false;
    loop_tick(&own->loop, state_of(self, copy), NULL);
}

static void rewind_to(pnd_plants *self, int copy, double tick, uint64_t noise) {
    plant *own = &self->each[copy];
    control_loop *loop = &own->loop;
    loop->tick = tick;
    loop->tick_time = time_grid_at(loop->ticks, tick);
    loop->random.state = noise;
    loop->oldest = 0;
    self->lost -= own->lost;
    own->lost = false;
}

static pnd_status begin(pnd_plants *self, int copy, const double *state, uint64_t seed, pnd_error *error) {
    double *struck = self->copies.augmented;
    vector_copy(self->size, state, struck);
    TRY(disturbance_start(self->copies.models[0], struck, error));
    TRY(batch_place(&self->copies, copy, struck, error));
    batch_state(&self->copies, copy, 0, state_of(self, copy));
    rewind_to(self, copy, 0, seed);
    vector_fill(self->each[copy].loop.delay, 0, self->each[copy].loop.waiting);
    take_reading(self, copy);
    return PND_OK;
}

static void start_state(void *context, int copy, double *state) {
    (void)copy;
    const pnd_plants *self = context;
    vector_copy(self->size, state_of(self, self->count), state);
}

static pnd_status equip(pnd_plants *self, const pnd_scene *scene, system_model *model, pnd_error *error) {
    if (!(self->states = malloc(((size_t)self->count + 1) * self->size * sizeof *self->states)))
        return FAIL_NO_MEMORY(error);
    double *start = state_of(self, self->count);
    model_start_state(model, scene, start);
    lane_request request = {
        self->count,       &model, 1, start_state, self, .forced = true, .threads = self->threads, .held = true,
        .own_clocks = true};
    TRY(batch_open(&self->copies, &request, 0, error));
    for (int copy = 0; copy < self->count; copy++) {
        plant *own = &self->each[copy];
        own->caller.decide = give_answer;
        TRY(loop_configure(&own->loop, scene, &own->caller, self->size, 0, error));
        TRY(begin(self, copy, start, own->loop.random.state + (uint64_t)copy, error));
    }
    return PND_OK;
}

static pnd_status create(const pnd_scene *scene, system_model *model, int count, int threads, pnd_plants **made,
                         pnd_error *error) {
    TRY(batch_check_count(model, count, "the number of copies", error));
    if (!model->input_unit)
        return FAIL(error, PND_UNSUPPORTED, "nothing in this %s takes an input u", model->system->schema->name);
    if (count * scene_number(scene, KEY_CONTROL_DELAY) > MOST_WAITING)
        return FAIL(error, PND_TOO_LARGE, "control.delay times the number of copies can be at most %g", MOST_WAITING);
    pnd_plants *self = calloc(1, sizeof *self + (size_t)count * sizeof *self->each);
    if (!self)
        return FAIL_NO_MEMORY(error);
    *self = (pnd_plants){.count = count, .size = model->size, .threads = threads};
    pnd_status status = equip(self, scene, model, error);
    if (status == PND_OK)
        *made = self;
    else
        pnd_plants_free(self);
    return status;
}

pnd_status pnd_plants_create(const pnd_scene *scene, size_t count, const pnd_options *options, pnd_plants **made,
                             pnd_error *error) {
    if (!scene || !made)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_plants_create needs a scene and a place for the plants");
    *made = NULL;
    int threads;
    TRY(batch_check_request(scene, count, options, "pnd_plants_create", &threads, error));
    system_model *model;
    TRY(model_create_plant(scene, &model, error));
    pnd_status status = create(scene, model, (int)count, threads, made, error);
    model_release(model);
    return status;
}

static size_t memory_size(const pnd_plants *self) {
    return SAVED_STATE + 2 * (size_t)self->size + (size_t)self->each->loop.delay;
}

static void describe(const pnd_plants *self, pnd_result *result) {
    const system_model *model = self->copies.models[0];
    pnd_result *names = result_add_list(result, "state");
    for (int i = 0; i < self->size; i++)
        result_add_text(names, NULL, "%s", model_variable_column(model, i)->name);
    static const char *const fields[] = {"goal", "scale", "periodic", "is_rate"};
    for (int field = 0; field < COUNT_OF(fields); field++) {
        double *values = result_add_vector(result, fields[field], NULL, (size_t)self->size);
        for (int i = 0; values && i < self->size; i++) {
            const state_variable *variable = &model->variables[i];
            values[i] = (double[]){variable->goal, variable->scale, variable->periodic, variable->rate < 0}[field];
        }
    }
    result_add_vector(result, "start", state_of(self, self->count), (size_t)self->size);
    result_add_number(result, "input_scale", model->units.input);
    result_add_boolean(result, "cart", model->cart);
    result_add_number(result, "track", model->track);
    names = result_add_list(result, "columns");
    for (int i = -1; i < model->column_count; i++)
        result_add_text(names, NULL, "%s", i < 0 ? "t" : model->columns[i].name);
    result_add_number(result, "memory", (double)memory_size(self));
}

pnd_status pnd_plants_describe(const pnd_plants *self, pnd_result **result, pnd_error *error) {
    if (!self || !result)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_plants_describe needs plants and a place for the result");
    describe(self, *result = result_create());
    if (!result_failed(*result))
        return PND_OK;
    pnd_result_free(*result);
    *result = NULL;
    return FAIL_NO_MEMORY(error);
}

static pnd_status check_call(const pnd_plants *self, size_t copy, const double *numbers, pnd_error *error) {
    if (!self || !numbers)
        return FAIL(error, PND_BAD_ARGUMENT, "this needs plants and an array of numbers");
    if (copy >= (size_t)self->count)
        return FAIL(error, PND_BAD_ARGUMENT, "there is no copy %zu among %d plants", copy, self->count);
    return PND_OK;
}

pnd_status pnd_plants_restart(pnd_plants *self, size_t copy, const double *state, int seed, pnd_error *error) {
    TRY(check_call(self, copy, state, error));
    TRY(batch_check_states(&self->copies, (int)copy, 1, state, error));
    return begin(self, (int)copy, state, (uint64_t)seed, error);
}

/* A group of several copies has a motion that does not depend on the time, so it starts from 0. */
static pnd_status step_group(void *context, int group, int worker, long *steps, pnd_error *error) {
    pnd_plants *self = context;
    lane_store *store = self->copies.store;
    int first = group * store->width, end = first + store->width < self->count ? first + store->width : self->count;
    const control_loop *clock = &self->each[first].loop;
    double tick = store->width > 1 ? 0 : clock->tick;
    double from = time_grid_at(clock->ticks, tick), to = time_grid_at(clock->ticks, tick + 1);
    for (int copy = first; copy < end; copy++) {
        plant *own = &self->each[copy];
        own->answer = self->u[copy];
        TRY(loop_tick(&own->loop, state_of(self, copy), error));
        self->copies.u[copy] = own->loop.acting;
        TRY(blame_copy(copy, store->ops->place(store, copy, from, state_of(self, copy), error), error));
    }
    TRY(batch_advance_group(&self->copies, group, worker, to, to, steps, error));
    for (int copy = first; copy < end; copy++) {
        batch_state(&self->copies, copy, to, state_of(self, copy));
        take_reading(self, copy);
    }
    return PND_OK;
}

pnd_status pnd_plants_step(pnd_plants *self, const double *u, pnd_error *error) {
    TRY(check_call(self, 0, u, error));
    if (self->lost)
        return FAIL(error, PND_BAD_ARGUMENT, "a step of these plants has failed; restart them all to go on");
    batch *copies = &self->copies;
    TRY(batch_check_actions(copies, u, error));
    self->u = u;
    int threads = batch_threads_for(copies, time_grid_at(self->each->loop.ticks, 1), self->threads);
    batch_tally tally;
    pnd_status status =
        batch_run(copies, &(batch_work){step_group, self, 0, copies->groups, LONG_MAX, threads}, &tally, error);
    for (; status != PND_OK && self->lost < self->count; self->lost++)
        self->each[self->lost].lost = true;
    return status;
}

pnd_status pnd_plants_read(const pnd_plants *self, double *states, double *readings, pnd_error *error) {
    if (!self)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_plants_read needs plants");
    for (int copy = 0; copy < self->count; copy++)
        for (size_t i = 0, at = (size_t)copy * self->size; i < (size_t)self->size; i++, at++) {
            if (states)
                states[at] = self->states[at];
            if (readings)
                readings[at] = self->each[copy].loop.reading[i];
        }
    return PND_OK;
}

pnd_status pnd_plants_row(pnd_plants *self, size_t copy, double *row, pnd_error *error) {
    TRY(check_call(self, copy, row, error));
    self->copies.t = self->each[copy].loop.tick_time;
    batch_row(&self->copies, (int)copy, state_of(self, (int)copy), row);
    self->copies.t = 0;
    return PND_OK;
}

pnd_status pnd_plants_save(const pnd_plants *self, double *memory, pnd_error *error) {
    TRY(check_call(self, 0, memory, error));
    for (int copy = 0; copy < self->count; copy++, memory += memory_size(self)) {
        const control_loop *loop = &self->each[copy].loop;
        memory[SAVED_TICK] = loop->tick;
        memory[SAVED_NOISE_HIGH] = (double)(loop->random.state >> 32);
        memory[SAVED_NOISE_LOW] = (double)(uint32_t)loop->random.state;
        vector_copy(self->size, state_of(self, copy), memory + SAVED_STATE);
        vector_copy(self->size, loop->reading, memory + SAVED_STATE + self->size);
        for (int i = 0; i < loop->delay; i++)
            memory[SAVED_STATE + 2 * self->size + i] = loop->waiting[(loop->oldest + i) % loop->delay];
    }
    return PND_OK;
}

static bool was_saved(const pnd_plants *self, const double *memory) {
    for (int i = 0; i < SAVED_STATE; i++)
        if (!(memory[i] >= 0 && memory[i] < (i == SAVED_TICK ? 0x1p52 : HALF_WORD) && memory[i] == rint(memory[i])))
            return false;
    return isfinite(vector_peak(self->size, memory + SAVED_STATE)) &&
           isfinite(vector_peak(self->each->loop.delay, memory + SAVED_STATE + 2 * self->size));
}

pnd_status pnd_plants_restore(pnd_plants *self, const double *memory, pnd_error *error) {
    TRY(check_call(self, 0, memory, error));
    for (int copy = 0; copy < self->count; copy++)
        if (!was_saved(self, memory + copy * memory_size(self)))
            return FAIL(error, PND_BAD_ARGUMENT, "copy %d: these numbers are not from pnd_plants_save", copy);
    for (int copy = 0; copy < self->count; copy++, memory += memory_size(self)) {
        control_loop *loop = &self->each[copy].loop;
        rewind_to(self, copy, memory[SAVED_TICK],
                  (uint64_t)memory[SAVED_NOISE_HIGH] << 32 | (uint64_t)memory[SAVED_NOISE_LOW]);
        vector_copy(self->size, memory + SAVED_STATE, state_of(self, copy));
        vector_copy(self->size, memory + SAVED_STATE + self->size, loop->reading);
        vector_copy(loop->delay, memory + SAVED_STATE + 2 * self->size, loop->waiting);
        loop->asked = true;
    }
    return PND_OK;
}
