#include "analysis/chaos/lyapunov.h"

#include "analysis/chaos/growth.h"
#include "analysis/chaos/poise.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"
#include "sim/sim.h"

#include <math.h>
#include <stdlib.h>

/* Near rest a segment may be of any length, over which the vectors would all fall in line. */
#define FIRST_INTERVAL 1e-3  /* s */
#define MOST_STRETCH 10.0    /* e-folds in one interval */
#define FLATTENED 1e-12      /* of the longest vector: all that rounding leaves of a direction that a contact removes */
#define LONGEST_SWING_UP 300 /* s */
#define RUNAWAY 100          /* times the natural or the starting speed */
#define NUMBERS_A_REPORT 20000

/* Benettin's method: tangents follow the sim, and a QR factorisation after each interval takes out their growth. */
typedef struct {
    pnd_sim *sim;
    sim_tangents tangents;
    double *triangle; /* R: count × count */
    double *growth;   /* the logarithm of each vector's stretch so far */
    double *start;    /* the state at t = 0 */
    double interval;  /* s */
    double runaway;
    poise poise;
    long work; /* since the last report */
    const watcher *progress;
    lane_seat seat;
    double from; /* s, when the interval under way began; NaN between intervals */
} benettin;

pnd_status lyapunov_check_scene(const pnd_scene *scene, pnd_error *error) {
    if (law_has(scene, LAW_ACTS) && !scene_items_are(scene, KEY_CONTROL_RESOLUTION, 0))
        return FAIL(error, PND_BAD_SCENE,
                    "a reading that is rounded has no derivative for the tangent equations to follow. Set "
                    "control.resolution to 0");
    if (law_has(scene, LAW_ACTS) && !law_has(scene, LAW_IS_OUTSIDE) &&
        scene_item_count(scene, KEY_CONTROL_NOISE) < scene_item_count(scene, KEY_CONTROL_Q))
        return FAIL(error, PND_BAD_SCENE,
                    "the tangent equations cannot follow the filter that estimates what is not measured. Set "
                    "control.sensors to all");
    if (law_has(scene, LAW_ESTIMATES) &&
        (!scene_items_are(scene, KEY_CONTROL_NOISE, 0) || scene_int(scene, KEY_CONTROL_DELAY) > 0))
        return FAIL(error, PND_BAD_SCENE,
                    "with control.noise or control.delay, swingup keeps an estimate of the state that the tangent "
                    "equations cannot follow. Set both to 0, or use control.law=lqr");
    return PND_OK;
}

/* Vectors along the axes could lie inside a part of the motion that is shut off from the rest. */
static void scatter_vectors(benettin *self) {
    const tangent_set *set = &self->tangents.set;
    random_stream chance = {1};
    for (int i = 0; i < set->count * set->stride; i++)
        set->vectors[i] = i % set->stride < sim_state_size(self->sim) ? random_between(&chance, -1, 1) : 0;
    matrix_qr(set->count, set->stride, set->vectors, self->triangle);
}

static double speed_of(const benettin *self, const double *state) {
    return model_speed(sim_model(self->sim), state, model_first_coordinate(sim_model(self->sim)));
}

/* One sim_step. Without a seat, it waits however long the law thinks. */
static pnd_status step_sim(benettin *self, double t, pnd_error *error) {
    pnd_status status;
    while ((status = sim_step(self->sim, t, error)) == PND_BUSY && !self->tangents.carried_apart)
        TRY(watcher_report(self->progress, 0, error));
    TRY(status);
    if (self->poise.start)
        poise_watch(&self->poise, self->sim);
    if (sim_law(self->sim) && speed_of(self, sim_state(self->sim)) > self->runaway)
        return FAIL(error, PND_BLEW_UP,
                    "control.law has driven the motion out of all bounds by t = %g s, so it has no exponents. Start "
                    "nearer to upright, or set control.limit",
                    sim_time(self->sim));
    return PND_OK;
}

/* Runs on to the first tick at which the law has a derivative. */
static pnd_status await_differentiable_law(benettin *self, pnd_error *error) {
    while (sim_time(self->sim) < LONGEST_SWING_UP) {
        TRY(step_sim(self, sim_time(self->sim), error));
        if (self->tangents.differentiable)
            return PND_OK;
        TRY(step_sim(self, INFINITY, error));
        TRY(watcher_report(self->progress, 0, error));
    }
    return FAIL(error, PND_NO_SOLUTION, "swingup has exponents only once it balances, and it did not within %d s",
                LONGEST_SWING_UP);
}

static pnd_status benettin_open(benettin *self, const pnd_scene *scene, law *outside, double time,
                                const watcher *progress, pnd_error *error) {
    *self = (benettin){.interval = FIRST_INTERVAL, .progress = progress, .from = NAN};
    if (!(time >= LYAPUNOV_MIN_TIME && isfinite(time)))
        return FAIL(error, PND_BAD_ARGUMENT, "exponents need a `time` of at least %g s", LYAPUNOV_MIN_TIME);
    TRY(lyapunov_check_scene(scene, error));
    return sim_create(scene, outside, &self->sim, error);
}

static pnd_status add_tangents(benettin *self, int count, pnd_error *error) {
    int size = sim_state_size(self->sim);
    TRY(sim_carry_tangents(self->sim, count, &self->tangents, error));
    if (!(self->triangle = calloc((size_t)count * (count + 1) + size, sizeof(double))))
        return FAIL_NO_MEMORY(error);
    self->growth = self->triangle + count * count;
    self->start = self->growth + count;
    vector_copy(size, sim_state(self->sim), self->start);
    self->runaway = RUNAWAY * fmax(speed_of(self, self->start), 1);
    scatter_vectors(self);
    return PND_OK;
}

static void benettin_close(benettin *self) {
    pnd_sim_free(self->sim);
    tangents_close(&self->tangents);
    free(self->triangle);
}

/* Returns the greatest stretch or shrinking, in e-folds. */
static double orthonormalise(benettin *self) {
    tangent_set *set = &self->tangents.set;
    matrix_qr(set->count, set->stride, set->vectors, self->triangle);
    double longest = set->constrained ? fmax(vector_peak(set->count * set->count, self->triangle), 1) : 0, greatest = 0;
    set->constrained = false;
    for (int i = 0; i < set->count; i++) {
        double length = self->triangle[i * set->count + i];
        if (length <= FLATTENED * longest) {
            vector_fill(set->stride, 0, set->vectors + i * set->stride);
            self->growth[i] = -INFINITY;
            continue;
        }
        double stretch = own_log(length);
        self->growth[i] += stretch;
        greatest = fabs(stretch) <= greatest ? greatest : fabs(stretch);
    }
    return greatest;
}

/* Gives PND_BUSY if the seat has yet to take the step, or to carry the tangent. */
static pnd_status begin_interval(benettin *self, double until, pnd_error *error) {
    const system_model *model = sim_model(self->sim);
    double from = sim_time(self->sim);
    /* A fixed step stays whole, since the exponents are then those of that very method and step. */
    if (model->system->smooth)
        until = method_is_adaptive(model->solver.method) ? fmin(until, from + self->interval) : INFINITY;
    TRY(step_sim(self, until, error));
    if (!self->tangents.differentiable)
        return FAIL(error, PND_NO_SOLUTION, "swingup has exponents only while it balances, which ended at t = %.6g s",
                    from);
    self->from = from;
    if (!self->tangents.carried_apart)
        return PND_OK;
    seat_carry(self->seat, self->sim, from, &self->tangents.set);
    return PND_BUSY;
}

static pnd_status cross_interval(benettin *self, double until, pnd_error *error) {
    if (isnan(self->from))
        TRY(begin_interval(self, until, error));
    double from = self->from;
    self->from = NAN;
    double end = sim_time(self->sim), stretch = orthonormalise(self);
    if (!isfinite(stretch))
        return FAIL(error, PND_BLEW_UP, "the tangent vectors stopped being finite at t = %.6g s", from);
    if (stretch > MOST_STRETCH / 2)
        self->interval = fmax((end - from) * MOST_STRETCH / 2 / stretch, 1e-12 * end);
    else if (end - from > self->interval / 2)
        self->interval *= 2;
    return PND_OK;
}

static pnd_status advance(benettin *self, double until, double whole, pnd_error *error) {
    while (sim_time(self->sim) < until) {
        TRY(cross_interval(self, until, error));
        self->work += self->tangents.set.count * self->tangents.set.stride;
        if (self->work >= NUMBERS_A_REPORT) {
            self->work = 0;
            TRY(watcher_report(self->progress, sim_time(self->sim) / whole, error));
        }
    }
    return PND_OK;
}

struct lyapunov_run {
    benettin method;
    growth_record record;
};

pnd_status lyapunov_open(const pnd_scene *scene, law *outside, double skip, double time, const watcher *progress,
                         lyapunov_run **made, pnd_error *error) {
    lyapunov_run *run = *made = calloc(1, sizeof *run);
    if (!run)
        return FAIL_NO_MEMORY(error);
    TRY(benettin_open(&run->method, scene, outside, time, progress, error));
    TRY(add_tangents(&run->method, 1, error));
    TRY(await_differentiable_law(&run->method, error));
    growth_begin(&run->record, sim_time(run->method.sim), skip, time);
    return PND_OK;
}

pnd_status lyapunov_advance(lyapunov_run *run, long *budget, double *exponent, double *uncertainty, pnd_error *error) {
    benettin *self = &run->method;
    while (sim_time(self->sim) < run->record.until || !isnan(self->from)) {
        if (*budget <= 0)
            return PND_BUSY;
        *budget -= 4L * sim_model(self->sim)->cost;
        TRY(cross_interval(self, run->record.until, error));
        growth_note(&run->record, sim_time(self->sim), self->growth);
    }
    growth_rate(&run->record, exponent, uncertainty);
    return PND_OK;
}

void lyapunov_take_seat(lyapunov_run *run, lane_seat seat) {
    run->method.seat = seat;
    run->method.tangents.carried_apart = seat_take_tangent(seat, run->method.sim);
}

double lyapunov_time(const lyapunov_run *run) {
    return run->method.sim ? sim_time(run->method.sim) : 0;
}

void lyapunov_close(lyapunov_run *run) {
    if (run)
        benettin_close(&run->method);
    free(run);
}

static pnd_status record(benettin *self, double skip, double time, lyapunov_spectrum *spectrum, pnd_error *error) {
    int count = spectrum->count;
    TRY(advance(self, skip, skip + time, error));
    double began = spectrum->began = sim_time(self->sim);
    for (int i = 0; i < count; i++)
        self->growth[i] = isfinite(self->growth[i]) ? 0 : self->growth[i];
    for (int block = 0; block < LYAPUNOV_BLOCKS; block++) {
        TRY(advance(self, began + time * (block + 1) / LYAPUNOV_BLOCKS, began + time, error));
        if (!(sim_time(self->sim) > began))
            return FAIL(error, PND_BAD_ARGUMENT, "`time` is too short to measure exponents");
        for (int i = 0; i < count; i++)
            spectrum->history[block * count + i] = self->growth[i] / (sim_time(self->sim) - began);
    }
    spectrum->tipped_at = self->poise.tipped_at;
    return PND_OK;
}

/* The standard error of the mean of `parts` equal parts of the run. */
static double standard_error(const lyapunov_spectrum *spectrum, int which, int parts) {
    double before = 0, squares = 0;
    for (int part = 1; part <= parts; part++) {
        double sum = part * spectrum->history[(part * LYAPUNOV_BLOCKS / parts - 1) * spectrum->count + which];
        double apart = sum - before - spectrum->exponents[which];
        squares += apart * apart;
        before = sum;
    }
    return sqrt(squares / (parts * (parts - 1)));
}

static void sort_history(lyapunov_spectrum *spectrum) {
    int count = spectrum->count;
    double *last = spectrum->history + (LYAPUNOV_BLOCKS - 1) * count;
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && last[j] > last[j - 1]; j--)
            for (double *row = spectrum->history; row <= last; row += count) {
                double greater = row[j];
                row[j] = row[j - 1];
                row[j - 1] = greater;
            }
}

static void summarise(lyapunov_spectrum *spectrum) {
    sort_history(spectrum);
    for (int i = 0; i < spectrum->count; i++) {
        spectrum->exponents[i] = spectrum->history[(LYAPUNOV_BLOCKS - 1) * spectrum->count + i];
        /* Long parts see the slow changes that short ones take for independent. */
        if (isfinite(spectrum->exponents[i]))
            spectrum->uncertainty[i] = fmax(standard_error(spectrum, i, 32), standard_error(spectrum, i, 8));
    }
}

static pnd_status find_spectrum(benettin *self, double skip, double time, int count, lyapunov_spectrum *spectrum,
                                pnd_error *error) {
    int size = spectrum->size = sim_state_size(self->sim);
    count = spectrum->count = count > 0 && count < size ? count : size;
    if (count * size > LYAPUNOV_MAX_NUMBERS)
        return FAIL(error, PND_TOO_LARGE, "%d exponents are too many for a state this large; give `count` %d or fewer",
                    count, LYAPUNOV_MAX_NUMBERS / size);
    spectrum->exponents = calloc((size_t)count * (2 + LYAPUNOV_BLOCKS), sizeof(double));
    if (!spectrum->exponents)
        return FAIL_NO_MEMORY(error);
    spectrum->uncertainty = spectrum->exponents + count;
    spectrum->history = spectrum->uncertainty + count;
    TRY(add_tangents(self, count, error));
    TRY(poise_begin(&self->poise, sim_model(self->sim), self->start, error));
    TRY(await_differentiable_law(self, error));
    TRY(record(self, skip, time, spectrum, error));
    summarise(spectrum);
    return PND_OK;
}

pnd_status lyapunov_find(const pnd_scene *scene, law *outside, double skip, double time, int count,
                         const watcher *progress, lyapunov_spectrum *spectrum, pnd_error *error) {
    *spectrum = (lyapunov_spectrum){0};
    benettin self;
    pnd_status status = benettin_open(&self, scene, outside, time, progress, error);
    if (status == PND_OK)
        status = find_spectrum(&self, skip, time, count, spectrum, error);
    benettin_close(&self);
    return status;
}

void lyapunov_free(lyapunov_spectrum *spectrum) {
    free(spectrum->exponents);
    *spectrum = (lyapunov_spectrum){0};
}
