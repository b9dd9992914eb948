#include "analysis/chaos/lyapunov.h"

#include "analysis/loop_tangents.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"
#include "numeric/random.h"
#include "systems/ball/keys.h"
#include "systems/ball/motion.h"
#include "systems/chain/dynamics.h"
#include "systems/chain/keys.h"

#include <stdlib.h>

/* Near rest the motion allows steps of any length, over which the vectors would all fall in line. */
#define FIRST_STEP 1e-3      /* s */
#define MOST_STRETCH 10.0    /* e-folds in one step */
#define FLATTENED 1e-12      /* of the longest vector: all that rounding leaves of a direction that a contact removes */
#define LONGEST_SWING_UP 300 /* s */
#define NUMBERS_A_REPORT 20000

typedef struct {
    int count, size;
    double *vectors, *triangle; /* count × size; count × count */
    double *growth;             /* the logarithm of each vector's stretch so far */
    double t;
    long work; /* since the last report */

    chain_model *model; /* NULL for a ball */
    chain_motion *motion;
    chain_dynamics *dynamics;
    double longest_step;
    loop_tangents control; /* its law is NULL when nothing is in control */
    const watcher *progress;
    ball_motion ball;
} tangent_run;

static law_id law_of(const pnd_scene *scene) {
    return scene_schema_of(scene) == &ball_schema ? LAW_NONE : (law_id)scene_int(scene, KEY_CONTROL_LAW);
}

pnd_status lyapunov_check_scene(const pnd_scene *scene, pnd_error *error) {
    if (law_of(scene) == LAW_SWINGUP &&
        (scene_number(scene, KEY_CONTROL_NOISE) > 0 || scene_int(scene, KEY_CONTROL_DELAY) > 0))
        return FAIL(error, PND_BAD_SCENE,
                    "with control.noise or control.delay, swingup keeps an estimate of the state that the tangent "
                    "equations cannot follow. Set both to 0, or use control.law=lqr");
    return PND_OK;
}

static int state_size(const pnd_scene *scene) {
    return scene_schema_of(scene) == &ball_schema ? BALL_STATE_SIZE : scene_schema_of(scene)->state_size(scene);
}

static int vector_size(const pnd_scene *scene) {
    return state_size(scene) + (law_of(scene) == LAW_NONE ? 0 : loop_tangents_extra(scene));
}

/* Vectors along the axes could lie inside a part of the motion that is shut off from the rest. */
static void scatter_vectors(tangent_run *run, int state_size) {
    random_stream chance = {1};
    for (int i = 0; i < run->count * run->size; i++)
        run->vectors[i] = i % run->size < state_size ? random_between(&chance, -1, 1) : 0;
    matrix_qr(run->count, run->size, run->vectors, run->triangle);
    vector_fill(run->count, 0, run->growth);
}

/* Runs on to the first tick at which the law has a derivative. */
static pnd_status await_smooth_law(tangent_run *run, pnd_error *error) {
    loop_tangents *control = &run->control;
    while (run->t < LONGEST_SWING_UP) {
        if (run->t == control->loop.tick_time) {
            TRY(loop_tangents_tick(control, run->motion, run->vectors, run->count, run->progress, error));
            if (control->smooth)
                return PND_OK;
        }
        TRY(chain_motion_step(run->motion, control->loop.acting, control->loop.tick_time, error));
        run->t = chain_motion_end(run->motion);
        TRY(watcher_report(run->progress, 0, error));
    }
    return FAIL(error, PND_NO_SOLUTION, "swingup has exponents only once it balances, and it did not within %d s",
                LONGEST_SWING_UP);
}

static pnd_status start(tangent_run *run, const pnd_scene *scene, law *outside, int count, const watcher *progress,
                        pnd_error *error) {
    TRY(lyapunov_check_scene(scene, error));
    int size = vector_size(scene);
    *run = (tangent_run){.count = count, .size = size, .longest_step = FIRST_STEP, .progress = progress};
    run->vectors = calloc((size_t)count * (size + count + 1), sizeof(double));
    if (!run->vectors)
        return FAIL_NO_MEMORY(error);
    run->triangle = run->vectors + count * size;
    run->growth = run->triangle + count * count;
    if (scene_schema_of(scene) == &ball_schema) {
        TRY(ball_motion_init(&run->ball, scene, NULL, error));
    } else {
        TRY(chain_model_create(scene, &run->model, error));
        chain_model_misjudge(run->model, scene_number(scene, KEY_CONTROL_PLANT_ERROR));
        TRY(chain_motion_create(run->model, &run->motion, error));
        TRY(chain_dynamics_create(run->model, &run->dynamics, error));
        chain_start_state(scene, run->vectors);
        chain_motion_place(run->motion, 0, run->vectors);
    }
    scatter_vectors(run, state_size(scene));
    if (law_of(scene) == LAW_NONE)
        return PND_OK;
    TRY(loop_tangents_init(&run->control, scene, run->model, outside, count, error));
    return await_smooth_law(run, error);
}

static void finish(tangent_run *run) {
    loop_tangents_free(&run->control);
    chain_dynamics_free(run->dynamics);
    chain_motion_free(run->motion);
    chain_model_free(run->model);
    ball_motion_free(&run->ball);
    free(run->vectors);
}

/* Returns the greatest stretch or shrinking, in e-folds. */
static double renew(tangent_run *run, bool may_flatten) {
    matrix_qr(run->count, run->size, run->vectors, run->triangle);
    double longest = may_flatten ? fmax(vector_peak(run->count * run->count, run->triangle), 1) : 0, greatest = 0;
    for (int i = 0; i < run->count; i++) {
        double length = run->triangle[i * run->count + i];
        if (length <= FLATTENED * longest) {
            vector_fill(run->size, 0, run->vectors + i * run->size);
            run->growth[i] = -INFINITY;
            continue;
        }
        double stretch = own_log(length);
        run->growth[i] += stretch;
        greatest = fabs(stretch) <= greatest ? greatest : fabs(stretch);
    }
    return greatest;
}

static pnd_status step_loop(tangent_run *run, double limit, pnd_error *error) {
    loop_tangents *control = &run->control;
    TRY(chain_motion_step(run->motion, control->loop.acting, fmin(limit, control->loop.tick_time), error));
    loop_tangents_carry(control, run->dynamics, run->motion, run->vectors, run->count);
    if (chain_motion_end(run->motion) == control->loop.tick_time)
        TRY(loop_tangents_tick(control, run->motion, run->vectors, run->count, run->progress, error));
    if (!control->smooth)
        return FAIL(error, PND_NO_SOLUTION, "swingup has exponents only while it balances, which ended at t = %.6g s",
                    run->t);
    return PND_OK;
}

static pnd_status step_freely(tangent_run *run, double limit, pnd_error *error) {
    TRY(chain_motion_step(run->motion, 0, limit, error));
    chain_carry(run->dynamics, run->motion, chain_motion_end(run->motion), run->vectors, run->count, NULL);
    return PND_OK;
}

static pnd_status step_chain(tangent_run *run, double until, pnd_error *error) {
    /* A fixed step stays whole, since the exponents are then those of that very method and step. */
    double limit = run->model->method == METHOD_TAYLOR ? fmin(until, run->t + run->longest_step) : INFINITY;
    TRY(run->control.loop.law ? step_loop(run, limit, error) : step_freely(run, limit, error));
    double end = chain_motion_end(run->motion);
    double stretch = renew(run, false);
    if (!isfinite(stretch))
        return FAIL(error, PND_BLEW_UP, "the tangent vectors stopped being finite at t = %.6g s", run->t);
    if (stretch > MOST_STRETCH / 2)
        run->longest_step = fmax((end - run->t) * MOST_STRETCH / 2 / stretch, 1e-12 * end);
    else if (end - run->t > run->longest_step / 2)
        run->longest_step *= 2;
    run->t = end;
    return PND_OK;
}

static pnd_status step_ball(tangent_run *run, double until, pnd_error *error) {
    ball_motion *ball = &run->ball;
    double end = fmin(ball->end, until);
    ball_tangents_carry(ball, run->t, end, run->vectors, run->count);
    bool may_flatten = ball->mode != BALL_FLIGHT || ball->restitution == 0;
    if (end < until) {
        TRY(ball_motion_next(ball, error));
        ball_tangents_cross_joint(ball, run->vectors, run->count);
    }
    run->t = end;
    if (!isfinite(renew(run, may_flatten || ball->mode != BALL_FLIGHT)))
        return FAIL(error, PND_BLEW_UP, "the ball grazes a wall at t = %.6g s, where it has no exponents", end);
    return PND_OK;
}

static pnd_status advance(tangent_run *run, double until, double whole, pnd_error *error) {
    while (run->t < until) {
        TRY(run->model ? step_chain(run, until, error) : step_ball(run, until, error));
        run->work += run->count * run->size;
        if (run->work >= NUMBERS_A_REPORT) {
            run->work = 0;
            TRY(watcher_report(run->progress, run->t / whole, error));
        }
    }
    return PND_OK;
}

static pnd_status check_time(double time, pnd_error *error) {
    return time >= LYAPUNOV_MIN_TIME && isfinite(time)
               ? PND_OK
               : FAIL(error, PND_BAD_ARGUMENT, "exponents need a --time of at least %g s", LYAPUNOV_MIN_TIME);
}

pnd_status lyapunov_largest(const pnd_scene *scene, law *outside, double time, const watcher *progress,
                            double *exponent, pnd_error *error) {
    TRY(check_time(time, error));
    tangent_run run = {0};
    pnd_status status = start(&run, scene, outside, 1, progress, error);
    double began = run.t;
    if (status == PND_OK)
        status = advance(&run, began + time, began + time, error);
    if (status == PND_OK)
        *exponent = run.growth[0] / (run.t - began);
    finish(&run);
    return status;
}

static pnd_status record(tangent_run *run, double skip, double time, lyapunov_spectrum *spectrum, pnd_error *error) {
    TRY(advance(run, skip, skip + time, error));
    double began = spectrum->began = run->t;
    for (int i = 0; i < run->count; i++)
        run->growth[i] = isfinite(run->growth[i]) ? 0 : run->growth[i];
    for (int block = 0; block < LYAPUNOV_BLOCKS; block++) {
        TRY(advance(run, began + time * (block + 1) / LYAPUNOV_BLOCKS, began + time, error));
        if (!(run->t > began))
            return FAIL(error, PND_BAD_ARGUMENT, "--time is too short to measure exponents");
        for (int i = 0; i < run->count; i++)
            spectrum->history[block * run->count + i] = run->growth[i] / (run->t - began);
    }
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

pnd_status lyapunov_find(const pnd_scene *scene, law *outside, double skip, double time, int count,
                         const watcher *progress, lyapunov_spectrum *spectrum, pnd_error *error) {
    int size = state_size(scene);
    count = count > 0 && count < size ? count : size;
    *spectrum = (lyapunov_spectrum){.count = count, .size = size};
    TRY(check_time(time, error));
    if (count * size > LYAPUNOV_MAX_NUMBERS)
        return FAIL(error, PND_TOO_LARGE, "%d exponents are too many for a chain this long; give --count %d or fewer",
                    count, LYAPUNOV_MAX_NUMBERS / size);
    spectrum->exponents = calloc((size_t)count * (2 + LYAPUNOV_BLOCKS), sizeof(double));
    if (!spectrum->exponents)
        return FAIL_NO_MEMORY(error);
    spectrum->uncertainty = spectrum->exponents + count;
    spectrum->history = spectrum->uncertainty + count;

    tangent_run run = {0};
    pnd_status status = start(&run, scene, outside, count, progress, error);
    if (status == PND_OK)
        status = record(&run, skip, time, spectrum, error);
    if (status == PND_OK)
        summarise(spectrum);
    finish(&run);
    return status;
}

void lyapunov_free(lyapunov_spectrum *spectrum) {
    free(spectrum->exponents);
    *spectrum = (lyapunov_spectrum){0};
}
