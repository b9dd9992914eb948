#include "fit/estimate/interval.h"

#include "fit/recording/samples.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"

#include <math.h>

#define STEPS_A_PACE 300 /* a model that needs more is nothing like the recording */

/* One motion on its way through a window. */
typedef struct {
    const variant *of;
    system_motion *motion;
    double steps_left;
} runner;

static runner runner_start(const problem *fit, const variant *of, system_motion *motion, double from, double to,
                           const double *state) {
    motion_place(motion, from + of->clock, state, NULL);
    return (runner){of, motion, STEPS_A_PACE * (2 + (to - from) / fit->time_scale)};
}

static runner runner_for(const problem *fit, const variant *of, system_motion *motion, const window *over,
                         const double *state) {
    return runner_start(fit, of, motion, fit->data->times[over->first], fit->data->times[over->end - 1], state);
}

static bool runner_reach(runner *run, double t, double *state) {
    t += run->of->clock;
    while (run->motion->end < t)
        if (--run->steps_left < 0 || motion_step(run->motion, 0, INFINITY, NULL) != PND_OK)
            return false;
    vector_copy(run->motion->model->size, motion_read(run->motion, t), state);
    return true;
}

/* What each channel would read in a row. */
static bool runner_read(runner *run, const recording *data, size_t row, double *readings) {
    double state[MAX_STATE];
    if (!runner_reach(run, data->times[row], state))
        return false;
    for (int i = 0; i < data->channel_count; i++)
        readings[i] = state[2 * data->channels[i].link + data->channels[i].is_rate] + run->of->offsets[i];
    return true;
}

/* Angles are compared modulo a turn, since a long loss of frames can hide one. */
static double residual(const channel *measured, size_t row, double reading) {
    double miss = reading - measured->values[row];
    return !measured->is_rate && fabs(miss) > PI ? wrap_angle(miss) : miss;
}

void state_move(const problem *fit, const double *from, const double *move, double *to) {
    for (int i = 0; i < fit->size; i++)
        to[i] = from[i] + (i % 2 ? move[i] / fit->time_scale : move[i]);
}

bool window_state_at(problem *fit, const window *of, double t, double *state) {
    runner run = runner_start(fit, &fit->base, fit->base.motion, fit->data->times[of->first], t, of->state);
    return runner_reach(&run, t, state);
}

bool window_walk(problem *fit, const window *of, window_visitor *visit, void *context) {
    const recording *data = fit->data;
    runner run = runner_for(fit, &fit->base, fit->base.motion, of, of->state);
    for (size_t row = of->first; row < of->end; row++) {
        double readings[MAX_FIT_LINKS], residuals[MAX_FIT_LINKS] = {0};
        if (!runner_read(&run, data, row, readings))
            return false;
        for (int i = 0; i < data->channel_count; i++)
            residuals[i] = residual(&data->channels[i], row, readings[i]);
        visit(context, row, residuals);
    }
    return true;
}

/* Runs the base model beside its neighbours and `variants` nudged models. */
static bool add_rows(problem *fit, const window *of, int variants, qr_factor *jacobian) {
    const recording *data = fit->data;
    int count = fit->size + variants;
    runner base = runner_for(fit, &fit->base, fit->base.motion, of, of->state), others[MAX_STATE + MAX_UNKNOWNS];
    for (int j = 0; j < fit->size; j++) {
        double move[MAX_STATE] = {0}, state[MAX_STATE];
        move[j] = NUDGE;
        state_move(fit, of->state, move, state);
        others[j] = runner_for(fit, &fit->base, fit->neighbours[j], of, state);
    }
    for (int j = 0; j < variants; j++)
        others[fit->size + j] = runner_for(fit, &fit->nudged[j], fit->nudged[j].motion, of, of->state);
    for (size_t row = of->first; row < of->end; row++) {
        double readings[MAX_FIT_LINKS], nudged[MAX_FIT_LINKS], rows[MAX_FIT_LINKS][QR_MAX_COLUMNS];
        if (!runner_read(&base, data, row, readings))
            return false;
        for (int j = 0; j < count; j++) {
            if (!runner_read(&others[j], data, row, nudged))
                return false;
            double step = j < fit->size ? NUDGE : fit->nudges[j - fit->size];
            for (int i = 0; i < data->channel_count; i++)
                rows[i][j] = fit->weights[i] * (nudged[i] - readings[i]) / step;
        }
        for (int i = 0; i < data->channel_count; i++) {
            rows[i][count] = fit->weights[i] * residual(&data->channels[i], row, readings[i]);
            if (!isnan(rows[i][count]))
                qr_add_row(jacobian, rows[i]);
        }
    }
    return true;
}

bool window_slopes(problem *fit, const window *of, qr_factor *jacobian) {
    qr_begin(jacobian, fit->size + fit->count + 1, 0);
    /* A faint pull on the state keeps the triangle regular where the rows leave part of it open. */
    for (int j = 0; j < fit->size; j++)
        jacobian->r[j * jacobian->columns + j] = 1e-6 * fit->weights[0] * fit->spread[0];
    return add_rows(fit, of, fit->count, jacobian);
}

double window_magnification(problem *fit, const window *of) {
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
    problem *fit;
    const window *start;
    double squares;
} settling;

static void add_squares(void *context, size_t row, const double *residuals) {
    (void)row;
    settling *work = context;
    for (int i = 0; i < work->fit->data->channel_count; i++) {
        double weighted = work->fit->weights[i] * residuals[i];
        work->squares += isnan(weighted) ? 0 : weighted * weighted;
    }
}

static pnd_status state_norm(void *context, const double *move, double *norm) {
    settling *work = context;
    window trial = *work->start;
    state_move(work->fit, trial.state, move, trial.state);
    work->squares = 0;
    *norm = window_walk(work->fit, &trial, add_squares, work) ? sqrt(work->squares) : INFINITY;
    return PND_OK;
}

static pnd_status state_jacobian(void *context, const double *move, qr_factor *factor) {
    settling *work = context;
    window trial = *work->start;
    state_move(work->fit, trial.state, move, trial.state);
    return add_rows(work->fit, &trial, 0, factor) ? PND_OK : PND_BLEW_UP;
}

void window_settle(problem *fit, window *of) {
    settling work = {fit, of, 0};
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

double window_level(const problem *fit, const window *of) {
    return of->squares / fmax(1, (double)of->count - fit->size);
}

window window_over(const problem *fit, size_t first, size_t end) {
    const recording *data = fit->data;
    window made = {.first = first, .end = end, .squares = INFINITY};
    for (int i = 0; i < data->channel_count; i++) {
        const channel *measured = &data->channels[i];
        size_t count = 0;
        for (size_t row = first; row < end; row++)
            count += !isnan(measured->values[row]);
        made.count += count;
        double value, slope, *link = &made.state[2 * measured->link];
        samples_line(data->times, measured->values, end, first, fit->time_scale / 3, &value, &slope);
        link[0] = measured->is_rate ? 0 : value;
        link[1] = measured->is_rate ? value : slope;
    }
    return made;
}

/* Settles over a longer and longer part, since chaos hides the way to a state that is far off. */
static void settle_gradually(problem *fit, window *of) {
    const double *times = fit->data->times;
    window part = *of;
    part.end = of->first;
    for (int stage = 0;; stage++) {
        double until = times[of->first] + fit->shortest * pow(1.5, stage);
        if (until + fit->shortest >= times[of->end - 1])
            break;
        while (times[part.end] <= until)
            part.end++;
        window_settle(fit, &part);
    }
    vector_copy(fit->size, part.state, of->state);
    window_settle(fit, of);
}

/* Draws the parts of the state that were not measured. */
static void scatter_hidden(problem *fit, double *state) {
    double measured[MAX_STATE], reach = 0;
    vector_copy(fit->size, state, measured);
    for (int i = 0; i < fit->data->channel_count; i++)
        reach = fmax(reach, fit->spread[i] * (fit->data->channels[i].is_rate ? fit->time_scale : 1));
    for (int i = 0; i < fit->size; i += 2) {
        state[i] = random_between(&fit->random, -1, 1) * fmin(PI, 4 * reach);
        state[i + 1] = random_normal(&fit->random) * reach / fit->time_scale;
    }
    for (int i = 0; i < fit->data->channel_count; i++) {
        const channel *known = &fit->data->channels[i];
        for (int part = known->is_rate; part < 2; part++)
            state[2 * known->link + part] = measured[2 * known->link + part];
    }
}

/* Returns how many trials have now confirmed the best by ending at the same level. */
static int keep_better(window *best, const window *trial, int confirmed) {
    bool same = fabs(trial->squares - best->squares) < 0.02 * fmin(best->squares, trial->squares);
    if (trial->squares < best->squares) {
        *best = *trial;
        return same ? confirmed + 1 : 0;
    }
    return confirmed + same;
}

void window_search(problem *fit, window *of, const window *before, double enough) {
    const double *times = fit->data->times;
    window trial = *of;
    int confirmed = 0;
    if (before && times[of->first] - times[before->end - 1] < 20 * fit->time_scale &&
        window_state_at(fit, before, times[of->first], trial.state)) {
        window_settle(fit, &trial);
        confirmed = keep_better(of, &trial, confirmed);
    }
    int draws = fit->hidden > 4 ? 16 : 4 * fit->hidden;
    for (int draw = 0; draw <= draws && confirmed < 2 && !(window_level(fit, of) <= enough); draw++) {
        trial = window_over(fit, of->first, of->end);
        if (draw > 0)
            scatter_hidden(fit, trial.state);
        settle_gradually(fit, &trial);
        confirmed = keep_better(of, &trial, confirmed);
    }
}
