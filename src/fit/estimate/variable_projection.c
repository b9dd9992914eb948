/* Moving the values of one stage. */
#include "fit/estimate/shooting.h"

#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define OUTLYING 6 /* a window whose level is more times the typical one counts as if it were this many */
#define ROUNDS 6

typedef struct {
    problem *fit;
    stage *of;
    values origin;                  /* what moves are from */
    double best_move[MAX_UNKNOWNS]; /* which gave the stage's values and states */
    double best_norm;
    uint64_t stopped; /* the values that it would take out of range */
    window *trials;
    double *trust;  /* the weight of each window */
    double *drifts; /* for each window and value, how the best state moves with it */
} solving;

static pnd_status solving_open(solving *work, problem *fit, stage *of) {
    *work = (solving){fit, of, .trials = calloc(of->count, sizeof(window)), .trust = calloc(of->count, sizeof(double)),
                      .drifts = calloc(of->count * (size_t)(fit->count * fit->size) + 1, sizeof(double))};
    return work->trials && work->trust && work->drifts ? PND_OK : FAIL_NO_MEMORY(fit->error);
}

static void solving_close(solving *work) {
    free(work->trials);
    free(work->trust);
    free(work->drifts);
}

/* A window that has lost its way, or in which a hand held the pendulum, must not drag the values along. */
static void solving_begin(solving *work) {
    double typical = fmax(stage_typical_level(work->fit, work->of), problem_noise_level(work->fit));
    work->origin = work->of->now;
    work->best_norm = INFINITY;
    work->stopped = 0;
    vector_fill(work->fit->count, 0, work->best_move);
    for (size_t i = 0; i < work->of->count; i++) {
        double level = window_level(work->fit, &work->of->windows[i]);
        work->trust[i] = isfinite(level) ? sqrt(fmin(1, OUTLYING * typical / level)) : 0;
    }
}

static double *drift_of(const solving *work, size_t index, int value) {
    return work->drifts + (index * (size_t)work->fit->count + (size_t)value) * (size_t)work->fit->size;
}

static window predict_window(const solving *work, size_t index, const double *move, uint64_t stopped) {
    const problem *fit = work->fit;
    window trial = work->of->windows[index];
    double shift[MAX_STATE] = {0};
    for (int j = 0; j < fit->count; j++)
        if (!(stopped >> j & 1))
            vector_add(fit->size, work->best_move[j] - move[j], drift_of(work, index, j), shift);
    if (vector_peak(fit->size, shift) < 1)
        state_move(fit, trial.state, shift, trial.state);
    return trial;
}

static pnd_status try_move(void *context, const double *move, double *norm) {
    solving *work = context;
    problem *fit = work->fit;
    stage *of = work->of;
    values moved = work->origin;
    uint64_t stopped = problem_move(fit, &work->origin, move, &moved);
    double squares = problem_load(fit, &moved) ? 0 : INFINITY;
    bool stays = isinf(work->best_norm);
    /* Once it is far worse than the best, the rest cannot matter. */
    for (size_t i = 0; i < of->count && !(squares > 100 * work->best_norm * work->best_norm); i++) {
        work->trials[i] = stays ? of->windows[i] : predict_window(work, i, move, stopped);
        if (!stays)
            window_settle(fit, &work->trials[i]);
        if (work->trust[i] > 0)
            squares += work->trust[i] * work->trust[i] * work->trials[i].squares;
        TRY(problem_report(fit, 0.12 / (double)of->count));
    }
    *norm = sqrt(squares);
    if (*norm < work->best_norm) {
        memcpy(of->windows, work->trials, of->count * sizeof(window));
        vector_copy(fit->count, move, work->best_move);
        of->now = moved;
        work->best_norm = *norm;
        work->stopped = stopped;
    }
    return PND_OK;
}

/* Adds what each window says of the residual and the values, once its start state has absorbed all that it can. */
static pnd_status gather_slopes(solving *work, qr_factor *jacobian) {
    problem *fit = work->fit;
    if (!problem_load_nudged(fit, &work->of->now, &work->origin))
        return PND_OK;
    for (size_t i = 0; i < work->of->count; i++) {
        qr_factor own;
        TRY(problem_report(fit, 0));
        if (work->trust[i] == 0 || !window_slopes(fit, &work->of->windows[i], &own))
            continue;
        for (int j = 0; j < fit->count; j++)
            qr_solve(&own, fit->size, fit->size + j, drift_of(work, i, j));
        for (int row = 0; row <= fit->count; row++) {
            double numbers[QR_MAX_COLUMNS];
            for (int j = 0; j <= fit->count; j++)
                numbers[j] = work->trust[i] * qr_row(&own, fit->size + row)[fit->size + j];
            qr_add_row(jacobian, numbers);
        }
    }
    return PND_OK;
}

/* Clears the slopes of the values that press against an end of their range, and returns which they are. */
static uint64_t hold_at_limits(const solving *work, qr_factor *jacobian) {
    uint64_t held = work->stopped;
    for (int j = 0; j < work->fit->count; j++) {
        double value = work->of->now.at[j], rise = 0; /* (Jᵀr)ⱼ */
        for (int i = 0; i <= j; i++)
            rise += qr_row(jacobian, i)[j] * qr_row(jacobian, i)[work->fit->count];
        if ((value <= work->fit->unknowns[j].low && rise > 0) || (value >= work->fit->unknowns[j].high && rise < 0))
            held |= (uint64_t)1 << j;
        for (int i = 0; i <= j && held >> j & 1; i++)
            jacobian->r[i * jacobian->columns + j] = 0;
    }
    return held;
}

/* Rounding alone would send the values far along a symmetry, so a stiff row forbids each. */
static void forbid(const symmetries *found, int count, qr_factor *jacobian) {
    double stiffness = 1 + 100 * vector_peak(jacobian->columns * jacobian->columns, jacobian->r);
    for (int i = 0; i < found->count; i++) {
        double row[QR_MAX_COLUMNS] = {0};
        vector_add(count, stiffness, found->directions[i], row);
        qr_add_row(jacobian, row);
    }
}

static pnd_status reduced_jacobian(void *context, const double *move, qr_factor *jacobian) {
    (void)move;
    solving *work = context;
    symmetries found;
    TRY(gather_slopes(work, jacobian));
    TRY(symmetries_find(work->fit, hold_at_limits(work, jacobian), &found));
    forbid(&found, work->fit->count, jacobian);
    return PND_OK;
}

/* Searches again for the states of the windows that stand out. `mended` tells whether that helped. */
static pnd_status mend_windows(problem *fit, stage *of, bool *mended) {
    double enough = fmax(1.5 * problem_noise_level(fit), (fit->hidden ? 1.5 : 3) * stage_typical_level(fit, of));
    problem_load(fit, &of->now);
    for (size_t i = 0; i < of->count; i++) {
        window *each = &of->windows[i];
        double squares = each->squares;
        if (window_level(fit, each) <= enough)
            continue;
        window_search(fit, each, i ? each - 1 : NULL, enough);
        *mended = *mended || each->squares < 0.7 * squares;
        TRY(problem_report(fit, 0));
    }
    return PND_OK;
}

static pnd_status solve_in_rounds(solving *work, double gain) {
    problem *fit = work->fit;
    double measurements = 0;
    for (size_t i = 0; i < work->of->count; i++)
        measurements += (double)work->of->windows[i].count;
    least_squares plan = {fit->count,
                          try_move,
                          reduced_jacobian,
                          work,
                          .first_radius = 0.5,
                          .tolerance = gain,
                          .small_norm = EXACT * sqrt(measurements),
                          .max_evaluations = 20};
    bool again = fit->count > 0;
    for (int round = 0; round < ROUNDS && again; round++) {
        double move[MAX_UNKNOWNS] = {0}, norm, before = stage_typical_level(fit, work->of);
        solving_begin(work);
        TRY(least_squares_solve(&plan, move, &norm));
        /* Scales, limits and trust all date from the round's start, so a great change calls for another. */
        again =
            work->stopped || stage_typical_level(fit, work->of) < 0.5 * before || vector_peak(fit->count, move) > 0.5;
        TRY(mend_windows(fit, work->of, &again));
    }
    return PND_OK;
}

pnd_status stage_solve(problem *fit, stage *of, double gain) {
    solving work;
    pnd_status status = solving_open(&work, fit, of);
    if (status == PND_OK)
        status = solve_in_rounds(&work, gain);
    solving_close(&work);
    return status;
}

static pnd_status find_covariance(solving *work, double *covariance, symmetries *found) {
    problem *fit = work->fit;
    qr_factor jacobian, information;
    qr_begin(&jacobian, fit->count + 1, 0);
    solving_begin(work);
    TRY(gather_slopes(work, &jacobian));
    TRY(symmetries_find(fit, 0, found));
    double freedom = found->count - fit->count;
    for (size_t i = 0; i < work->of->count; i++)
        freedom += fmax(0, (double)work->of->windows[i].count - fit->size);
    double squares = 0;
    for (int i = 0; i <= fit->count; i++)
        squares += pow(qr_row(&jacobian, i)[fit->count], 2);
    double variance = fmax(squares / fmax(1, freedom), EXACT * EXACT);
    qr_begin(&information, fit->count, 1e-6 * sqrt(variance)); /* what nothing constrains gets a huge error */
    for (int i = 0; i < fit->count; i++)
        qr_add_row(&information, qr_row(&jacobian, i));
    forbid(found, fit->count, &information);
    qr_covariance(&information, fit->count, covariance);
    for (int i = 0; i < fit->count * fit->count; i++)
        covariance[i] *= variance;
    return PND_OK;
}

pnd_status stage_covariance(problem *fit, stage *of, double *covariance, symmetries *found) {
    solving work;
    *found = (symmetries){0};
    pnd_status status = solving_open(&work, fit, of);
    if (status == PND_OK && fit->count > 0)
        status = find_covariance(&work, covariance, found);
    solving_close(&work);
    return status;
}
