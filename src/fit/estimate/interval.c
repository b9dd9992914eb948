#include "fit/estimate/interval.h"

#include "fit/estimate/inverse_kinematics.h"
#include "fit/recording/samples.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"

#include <math.h>

#define MOST_STEPS 300 /* in one time scale: a model that needs more is nothing like the recording */

/* One motion on its way through an interval. */
typedef struct {
    const model_instance *of;
    system_motion *motion;
    double steps_left; /* below zero once it has failed */
    const recording *data;
    size_t row; /* whose u acts */
} shot;

/* The last row at or before time t. */
static size_t row_at(const recording *data, double t) {
    size_t low = 0, high = data->rows;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(data->times[middle] <= t ? &low : &high) = middle;
    }
    return low;
}

static shot shot_start(const fit_problem *fit, const model_instance *of, system_motion *motion, double from, double to,
                       const double *state) {
    bool placed = !fit->out_of_memory && isfinite(vector_peak(fit->size, state)) &&
                  motion_place(motion, from + of->clock, state, NULL) == PND_OK;
    return (shot){of, motion, placed ? MOST_STEPS * (2 + (to - from) / fit->time_scale) : -1, fit->data,
                  fit->data->input ? row_at(fit->data, from) : 0};
}

/* A recorded u changes at each row, so a step ends there. */
static pnd_status shot_step(shot *run) {
    const recording *data = run->data;
    if (!data->input)
        return motion_step(run->motion, 0, INFINITY, NULL);
    for (; run->row + 1 < data->rows && data->times[run->row + 1] + run->of->clock <= run->motion->end; run->row++)
        run->steps_left++;
    const double *u = data->input + run->row;
    if (run->row + 1 == data->rows)
        return motion_step(run->motion, *u, INFINITY, NULL);
    return motion_step(run->motion, u[0] + run->of->lead * (u[1] - u[0]), data->times[run->row + 1] + run->of->clock,
                       NULL);
}

static shot shot_for(const fit_problem *fit, const model_instance *of, system_motion *motion,
                     const shooting_interval *over, const double *state) {
    return shot_start(fit, of, motion, fit->data->times[over->first], fit->data->times[over->end - 1], state);
}

/* The state at time t of the recording, or NULL. */
static const double *shot_reach(shot *run, double t) {
    t += run->of->clock;
    while (run->steps_left >= 0 && run->motion->end < t)
        if (--run->steps_left >= 0 && shot_step(run) != PND_OK)
            return NULL;
    return run->steps_left >= 0 ? motion_read(run->motion, t) : NULL;
}

/* What each channel would read in a row. */
static bool shot_read(shot *run, const recording *data, size_t row, double *readings) {
    const double *state = shot_reach(run, data->times[row]);
    if (!state)
        return false;
    channels_read(data, run->of->model, data->times[row] + run->of->clock, state, readings);
    vector_add(data->channel_count, 1, run->of->offsets, readings);
    return true;
}

/* Angles are compared modulo a turn, since a long loss of frames can hide one. */
static double residual(const channel *measured, size_t row, double reading) {
    double miss = reading - measured->values[row];
    return measured->periodic && fabs(miss) > PI ? wrap_angle(miss) : miss;
}

void state_move(const fit_problem *fit, const double *from, const double *move, double *to) {
    for (int i = 0; i < fit->size; i++)
        to[i] = from[i] + fit->state_scale[i] * move[i];
}

bool state_advance(const fit_problem *fit, const model_instance *of, double from, double to, double *state) {
    shot run = shot_start(fit, of, of->motion, from, to, state);
    const double *reached = shot_reach(&run, to);
    if (reached)
        vector_copy(fit->size, reached, state);
    return reached != NULL;
}

bool interval_state_at(fit_problem *fit, const shooting_interval *of, double t, double *state) {
    vector_copy(fit->size, of->state, state);
    return state_advance(fit, &fit->nominal, fit->data->times[of->first], t, state);
}

bool interval_residuals(fit_problem *fit, const shooting_interval *of, residual_visitor *visit, void *context) {
    const recording *data = fit->data;
    shot run = shot_for(fit, &fit->nominal, fit->nominal.motion, of, of->state);
    for (size_t row = of->first; row < of->end; row++) {
        double readings[MAX_CHANNELS], residuals[MAX_CHANNELS] = {0};
        if (!shot_read(&run, data, row, readings))
            return false;
        for (int i = 0; i < data->channel_count; i++)
            residuals[i] = residual(&data->channels[i], row, readings[i]);
        visit(context, row, residuals);
    }
    return true;
}

/* Adds the rows of the Jacobian for the state and the first `parameter_count` parameters. All but an offset's are
 * forward differences. */
static bool add_rows(fit_problem *fit, const shooting_interval *of, int parameter_count, qr_factor *jacobian) {
    const recording *data = fit->data;
    int count = fit->size + parameter_count, shots = fit->size + (parameter_count ? fit->first_offset : 0);
    shot nominal = shot_for(fit, &fit->nominal, fit->nominal.motion, of, of->state), others[MAX_STATE + MAX_PARAMETERS];
    for (int j = 0; j < fit->size; j++) {
        double move[MAX_STATE] = {0}, state[MAX_STATE];
        move[j] = DIFFERENCE_STEP;
        state_move(fit, of->state, move, state);
        others[j] = shot_for(fit, &fit->nominal, fit->neighbours[j], of, state);
    }
    for (int j = 0; j < shots - fit->size; j++)
        others[fit->size + j] = shot_for(fit, &fit->perturbed[j], fit->perturbed[j].motion, of, of->state);
    for (size_t row = of->first; row < of->end; row++) {
        double readings[MAX_CHANNELS] = {0}, perturbed[MAX_CHANNELS] = {0}, rows[MAX_CHANNELS][QR_MAX_COLUMNS];
        if (!shot_read(&nominal, data, row, readings))
            return false;
        for (int j = 0; j < shots; j++) {
            if (!shot_read(&others[j], data, row, perturbed))
                return false;
            double step = j < fit->size ? DIFFERENCE_STEP : fit->steps[j - fit->size];
            for (int i = 0; i < data->channel_count; i++)
                rows[i][j] = fit->weights[i] * (perturbed[i] - readings[i]) / step;
        }
        for (int i = 0; i < data->channel_count; i++) {
            for (int j = shots; j < count; j++)
                rows[i][j] = j - fit->size == fit->offset_at[i] ? fit->weights[i] * fit->scales[j - fit->size] : 0;
            rows[i][count] = fit->weights[i] * residual(&data->channels[i], row, readings[i]);
            if (!isnan(rows[i][count]))
                qr_add_row(jacobian, rows[i]);
        }
    }
    return true;
}

bool interval_jacobian(fit_problem *fit, const shooting_interval *of, qr_factor *jacobian) {
    qr_begin(jacobian, fit->size + fit->count + 1, 0);
    /* A faint pull on the state keeps the triangle regular where the rows leave part of it open. */
    for (int j = 0; j < fit->size; j++)
        jacobian->r[j * jacobian->columns + j] = 1e-6 * fit->weights[0] * fit->spread[0];
    return add_rows(fit, of, fit->count, jacobian);
}

double interval_amplification(fit_problem *fit, const shooting_interval *of) {
    qr_factor jacobian;
    qr_begin(&jacobian, fit->size + 1, 0);
    if (!add_rows(fit, of, 0, &jacobian))
        return INFINITY;
    double largest = 0;
    for (int i = 0; i < fit->size; i++)
        largest = fmax(largest, vector_peak(fit->size, qr_row(&jacobian, i)));
    return largest / sqrt(1 + (double)of->count);
}

typedef struct {
    fit_problem *fit;
    const shooting_interval *start;
    double squares;
} state_problem;

static void add_squares(void *context, size_t row, const double *residuals) {
    (void)row;
    state_problem *work = context;
    for (int i = 0; i < work->fit->data->channel_count; i++) {
        double weighted = work->fit->weights[i] * residuals[i];
        work->squares += isnan(weighted) ? 0 : weighted * weighted;
    }
}

static pnd_status state_norm(void *context, const double *move, double *norm) {
    state_problem *work = context;
    shooting_interval trial = *work->start;
    state_move(work->fit, trial.state, move, trial.state);
    work->squares = 0;
    *norm = interval_residuals(work->fit, &trial, add_squares, work) ? sqrt(work->squares) : INFINITY;
    return PND_OK;
}

static pnd_status state_jacobian(void *context, const double *move, qr_factor *factor) {
    state_problem *work = context;
    shooting_interval trial = *work->start;
    state_move(work->fit, trial.state, move, trial.state);
    return add_rows(work->fit, &trial, 0, factor) ? PND_OK : PND_BLEW_UP;
}

void interval_fit_state(fit_problem *fit, shooting_interval *of) {
    state_problem work = {fit, of, 0};
    least_squares plan = {fit->size,
                          state_norm,
                          state_jacobian,
                          &work,
                          .first_radius = 0.5,
                          .tolerance = 1e-3,
                          .small_norm = EXACT * sqrt((double)of->count),
                          .max_evaluations = 25};
    double move[MAX_STATE] = {0}, norm;
    least_squares_solve(&plan, move, &norm); /* a breakdown leaves the best state so far */
    state_move(fit, of->state, move, of->state);
    of->squares = norm * norm;
}

double interval_mean_square(const fit_problem *fit, const shooting_interval *of) {
    return of->squares / fmax(1, (double)of->count - fit->size);
}

shooting_interval interval_over(const fit_problem *fit, size_t first, size_t end) {
    const recording *data = fit->data;
    shooting_interval made = {.first = first, .end = end, .squares = INFINITY};
    double values[MAX_CHANNELS], slopes[MAX_CHANNELS];
    bool bodies = false;
    vector_copy(fit->size, fit->rest, made.state);
    for (int i = 0; i < data->channel_count; i++) {
        const channel *measured = &data->channels[i];
        size_t count = 0;
        for (size_t row = first; row < end; row++)
            count += !isnan(measured->values[row]);
        made.count += count;
        samples_line(data->times, measured->values, end, first, fit->time_scale / 3, &values[i], &slopes[i]);
        values[i] -= fit->nominal.offsets[i];
        bodies |= measured->variable == NO_VARIABLE;
        if (measured->variable != NO_VARIABLE)
            vector_copy(measured->is_rate ? 1 : 2, (double[]){values[i], slopes[i]}, made.state + measured->variable);
    }
    if (bodies)
        state_match_bodies(fit, data->times[first] + fit->nominal.clock, values, slopes, made.state);
    return made;
}

/* Fits the state over a longer and longer part, since chaos hides the way to a state that is far off. */
static void fit_state_gradually(fit_problem *fit, shooting_interval *of) {
    const double *times = fit->data->times;
    shooting_interval part = *of;
    part.end = of->first;
    double span = fit->shortest_interval;
    while (times[of->first] + span + fit->shortest_interval < times[of->end - 1]) {
        while (times[part.end] <= times[of->first] + span)
            part.end++;
        interval_fit_state(fit, &part);
        span *= 1.5;
    }
    vector_copy(fit->size, part.state, of->state);
    interval_fit_state(fit, of);
}

/* Draws the parts of the state that were not measured, about as large as those that were. */
static void draw_unmeasured(fit_problem *fit, double *state) {
    double measured[MAX_STATE], reach = 0;
    vector_copy(fit->size, state, measured);
    for (int i = 0; i < fit->data->channel_count; i++)
        reach = fmax(reach, fit->spread[i] / channel_scale(fit, i, true));
    for (int i = 0; i < fit->size; i += 2) {
        double move = random_between(&fit->random, -1, 1) * fmin(PI, 4 * reach);
        state[i] = fit->rest[i] + move * fit->state_scale[i];
        state[i + 1] = random_normal(&fit->random) * reach * fit->state_scale[i + 1];
    }
    for (int i = 0; i < fit->data->channel_count; i++) {
        const channel *known = &fit->data->channels[i];
        if (known->variable != NO_VARIABLE)
            vector_copy(known->is_rate ? 1 : 2, measured + known->variable, state + known->variable);
    }
}

/* Returns how many trials have now confirmed the best by ending at the same mean square. */
static int keep_better(shooting_interval *best, const shooting_interval *trial, int confirmed) {
    bool same = fabs(trial->squares - best->squares) < 0.02 * fmin(best->squares, trial->squares);
    if (trial->squares < best->squares) {
        *best = *trial;
        return same ? confirmed + 1 : 0;
    }
    return confirmed + same;
}

void interval_search_state(fit_problem *fit, shooting_interval *of, const shooting_interval *before, double enough) {
    const double *times = fit->data->times;
    shooting_interval trial = *of;
    int confirmed = 0;
    if (before && times[of->first] - times[before->end - 1] < 20 * fit->time_scale &&
        interval_state_at(fit, before, times[of->first], trial.state)) {
        interval_fit_state(fit, &trial);
        confirmed = keep_better(of, &trial, confirmed);
    }
    int draws = fit->unmeasured > 4 ? 16 : 4 * fit->unmeasured;
    for (int draw = 0; draw <= draws && confirmed < 2 && !(interval_mean_square(fit, of) <= enough); draw++) {
        trial = interval_over(fit, of->first, of->end);
        if (draw > 0)
            draw_unmeasured(fit, trial.state);
        fit_state_gradually(fit, &trial);
        confirmed = keep_better(of, &trial, confirmed);
    }
}
