/* Moving the parameters p, by variable projection: each interval fits its own start state for whatever p is tried, and
 * Levenberg-Marquardt moves p alone. With [∂r/∂state, ∂r/∂p, r] = Q [R₁₁ R₁₂; 0 R₂₂], the block R₂₂ is the factor of
 * what the state cannot absorb, and the best state moves with p by -R₁₁⁻¹R₁₂. */
#include "fit/estimate/shooting.h"

#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define OUTLYING 6 /* an interval whose mean square is more times the typical one counts as if it were this many */
#define ROUNDS 6

typedef struct {
    fit_problem *fit;
    multiple_shooting *of;
    parameters origin;                /* what moves are from */
    double best_move[MAX_PARAMETERS]; /* which gave the present parameters and states */
    double best_norm;
    uint64_t stopped; /* the parameters that it would take out of range */
    bool loaded;      /* the perturbed models */
    shooting_interval *trials;
    double *robust_weights; /* of each interval */
    double *sensitivities;  /* R₁₁⁻¹R₁₂ of each interval */
} projection;

static pnd_status projection_open(projection *work, fit_problem *fit, multiple_shooting *of) {
    *work = (projection){fit, of, .trials = calloc(of->count, sizeof(shooting_interval)),
                         .robust_weights = calloc(of->count, sizeof(double)),
                         .sensitivities = calloc(of->count * (size_t)(fit->count * fit->size) + 1, sizeof(double))};
    return work->trials && work->robust_weights && work->sensitivities ? PND_OK : FAIL_NO_MEMORY(fit->error);
}

static void projection_close(projection *work) {
    free(work->trials);
    free(work->robust_weights);
    free(work->sensitivities);
}

/* An interval that has lost its way, or in which a hand held the pendulum, must not drag the parameters along. */
static void projection_begin(projection *work) {
    double typical = fmax(shooting_typical_mean_square(work->fit, work->of), problem_noise_mean_square(work->fit));
    work->origin = work->of->estimate;
    work->best_norm = INFINITY;
    work->stopped = 0;
    vector_fill(work->fit->count, 0, work->best_move);
    for (size_t i = 0; i < work->of->count; i++) {
        double mean_square = interval_mean_square(work->fit, &work->of->intervals[i]);
        work->robust_weights[i] = isfinite(mean_square) ? sqrt(fmin(1, OUTLYING * typical / mean_square)) : 0;
    }
}

static double *sensitivity_of(const projection *work, size_t index, int parameter) {
    return work->sensitivities + (index * (size_t)work->fit->count + (size_t)parameter) * (size_t)work->fit->size;
}

static shooting_interval predict_interval(const projection *work, size_t index, const double *move, uint64_t stopped) {
    const fit_problem *fit = work->fit;
    shooting_interval trial = work->of->intervals[index];
    double shift[MAX_STATE] = {0};
    for (int j = 0; j < fit->count; j++)
        if (!(stopped >> j & 1))
            vector_add(fit->size, work->best_move[j] - move[j], sensitivity_of(work, index, j), shift);
    if (vector_peak(fit->size, shift) < 1)
        state_move(fit, trial.state, shift, trial.state);
    return trial;
}

static pnd_status reduced_norm(void *context, const double *move, double *norm) {
    projection *work = context;
    fit_problem *fit = work->fit;
    multiple_shooting *of = work->of;
    parameters moved = work->origin;
    uint64_t stopped = problem_move(fit, &work->origin, move, &moved);
    double squares = problem_load(fit, &moved) ? 0 : INFINITY;
    bool stays = isinf(work->best_norm);
    /* Once it is far worse than the best, the rest cannot matter. */
    for (size_t i = 0; i < of->count && !(squares > 100 * work->best_norm * work->best_norm); i++) {
        work->trials[i] = stays ? of->intervals[i] : predict_interval(work, i, move, stopped);
        if (!stays)
            interval_fit_state(fit, &work->trials[i]);
        if (work->robust_weights[i] > 0)
            squares += work->robust_weights[i] * work->robust_weights[i] * work->trials[i].squares;
        TRY(problem_report(fit, 0.12 / (double)of->count));
    }
    *norm = sqrt(squares);
    if (*norm < work->best_norm) {
        memcpy(of->intervals, work->trials, of->count * sizeof(shooting_interval));
        vector_copy(fit->count, move, work->best_move);
        of->estimate = moved;
        work->best_norm = *norm;
        work->stopped = stopped;
    }
    return PND_OK;
}

/* Adds what each interval says of the residual and the parameters, once its start state has absorbed all that it can.
 */
static pnd_status project_jacobian(projection *work, qr_factor *jacobian) {
    fit_problem *fit = work->fit;
    if (!(work->loaded = problem_load_perturbed(fit, &work->of->estimate, &work->origin)))
        return problem_report(fit, 0);
    for (size_t i = 0; i < work->of->count; i++) {
        qr_factor own;
        TRY(problem_report(fit, 0));
        if (work->robust_weights[i] == 0 || !interval_jacobian(fit, &work->of->intervals[i], &own))
            continue;
        for (int j = 0; j < fit->count; j++)
            qr_solve(&own, fit->size, fit->size + j, sensitivity_of(work, i, j));
        for (int row = 0; row <= fit->count; row++) {
            double numbers[QR_MAX_COLUMNS];
            for (int j = 0; j <= fit->count; j++)
                numbers[j] = work->robust_weights[i] * qr_row(&own, fit->size + row)[fit->size + j];
            qr_add_row(jacobian, numbers);
        }
    }
    return PND_OK;
}

/* Clears the derivatives of the parameters that press against an end of their range, and returns which they are. */
static uint64_t hold_at_limits(const projection *work, qr_factor *jacobian) {
    uint64_t held = work->stopped;
    for (int j = 0; j < work->fit->count; j++) {
        double value = work->of->estimate.at[j], rise = 0; /* (Jᵀr)ⱼ */
        for (int i = 0; i <= j; i++)
            rise += qr_row(jacobian, i)[j] * qr_row(jacobian, i)[work->fit->count];
        if ((value <= work->fit->parameter[j].low && rise > 0) || (value >= work->fit->parameter[j].high && rise < 0))
            held |= (uint64_t)1 << j;
        for (int i = 0; i <= j && held >> j & 1; i++)
            jacobian->r[i * jacobian->columns + j] = 0;
    }
    return held;
}

/* Rounding alone would send the parameters far along a symmetry, so a stiff row forbids each. */
static void constrain_symmetries(const symmetries *found, int count, qr_factor *jacobian) {
    double stiffness = 1 + 100 * vector_peak(jacobian->columns * jacobian->columns, jacobian->r);
    for (int i = 0; i < found->count; i++) {
        double row[QR_MAX_COLUMNS] = {0};
        vector_add(count, stiffness, found->directions[i], row);
        qr_add_row(jacobian, row);
    }
}

/* Nor must it move an offset or a lead that has next to no effect, as an angle's offset has without gravity. */
static void restrain_sensors(const fit_problem *fit, qr_factor *jacobian) {
    for (int j = problem_model_parameters(fit); j < fit->count; j++) {
        double row[QR_MAX_COLUMNS] = {0};
        row[j] = 3e-3;
        qr_add_row(jacobian, row);
    }
}

static pnd_status reduced_jacobian(void *context, const double *move, qr_factor *jacobian) {
    (void)move;
    projection *work = context;
    symmetries found;
    TRY(project_jacobian(work, jacobian));
    if (!work->loaded)
        return PND_OK;
    TRY(symmetries_find(work->fit, hold_at_limits(work, jacobian), &found));
    constrain_symmetries(&found, work->fit->count, jacobian);
    restrain_sensors(work->fit, jacobian);
    return PND_OK;
}

/* Searches again for the states of the intervals that stand out. `improved` tells whether that helped. */
static pnd_status refit_worst_intervals(fit_problem *fit, multiple_shooting *of, bool *improved) {
    double enough =
        fmax(1.5 * problem_noise_mean_square(fit), (fit->unmeasured ? 1.5 : 3) * shooting_typical_mean_square(fit, of));
    problem_load(fit, &of->estimate);
    for (size_t i = 0; i < of->count; i++) {
        shooting_interval *each = &of->intervals[i];
        double squares = each->squares;
        if (interval_mean_square(fit, each) <= enough)
            continue;
        interval_search_state(fit, each, i ? each - 1 : NULL, enough);
        *improved = *improved || each->squares < 0.7 * squares;
        TRY(problem_report(fit, 0));
    }
    return PND_OK;
}

static pnd_status solve_in_rounds(projection *work, double tolerance) {
    fit_problem *fit = work->fit;
    double measurements = 0;
    for (size_t i = 0; i < work->of->count; i++)
        measurements += (double)work->of->intervals[i].count;
    least_squares plan = {fit->count,
                          reduced_norm,
                          reduced_jacobian,
                          work,
                          .first_radius = 0.5,
                          .tolerance = tolerance,
                          .small_norm = EXACT * sqrt(measurements),
                          .max_evaluations = 20};
    bool again = fit->count > 0;
    for (int round = 0; round < ROUNDS && again; round++) {
        double move[MAX_PARAMETERS] = {0}, norm, before = shooting_typical_mean_square(fit, work->of);
        projection_begin(work);
        TRY(least_squares_solve(&plan, move, &norm));
        /* Scales, limits and weights all date from the round's start, so a great change calls for another. */
        again = work->stopped || shooting_typical_mean_square(fit, work->of) < 0.5 * before ||
                vector_peak(fit->count, move) > 0.5;
        TRY(refit_worst_intervals(fit, work->of, &again));
    }
    return PND_OK;
}

pnd_status shooting_solve(fit_problem *fit, multiple_shooting *of, double tolerance) {
    projection work;
    pnd_status status = projection_open(&work, fit, of);
    if (status == PND_OK)
        status = solve_in_rounds(&work, tolerance);
    projection_close(&work);
    return status;
}

static pnd_status find_covariance(projection *work, double *covariance, symmetries *found) {
    fit_problem *fit = work->fit;
    qr_factor jacobian, information;
    qr_begin(&jacobian, fit->count + 1, 0);
    projection_begin(work);
    TRY(project_jacobian(work, &jacobian));
    if (work->loaded)
        TRY(symmetries_find(fit, 0, found));
    double degrees_of_freedom = found->count - fit->count;
    for (size_t i = 0; i < work->of->count; i++)
        degrees_of_freedom += fmax(0, (double)work->of->intervals[i].count - fit->size);
    double squares = 0;
    for (int i = 0; i <= fit->count; i++)
        squares += pow(qr_row(&jacobian, i)[fit->count], 2);
    double variance = fmax(squares / fmax(1, degrees_of_freedom), EXACT * EXACT);
    qr_begin(&information, fit->count, 1e-6 * sqrt(variance)); /* what nothing constrains gets a huge error */
    for (int i = 0; i < fit->count; i++)
        qr_add_row(&information, qr_row(&jacobian, i));
    constrain_symmetries(found, fit->count, &information);
    qr_covariance(&information, fit->count, covariance);
    for (int i = 0; i < fit->count * fit->count; i++)
        covariance[i] *= variance;
    return PND_OK;
}

pnd_status shooting_covariance(fit_problem *fit, multiple_shooting *of, double *covariance, symmetries *found) {
    projection work;
    *found = (symmetries){0};
    pnd_status status = projection_open(&work, fit, of);
    if (status == PND_OK && fit->count > 0)
        status = find_covariance(&work, covariance, found);
    projection_close(&work);
    return status;
}
