#include "fit/estimate/continuation.h"

#include "numeric/elementary.h"
#include "numeric/matrix.h"

#include <math.h>

#define ROUGH_TOLERANCE 1e-3 /* at which a step on the way is done */
#define LONGEST_INTERVAL 200 /* time scales, unless the motion is regular */
#define TRIAL_LENGTH 60      /* time scales of the recording, on which other first guesses are tried */
#define OTHER_GUESSES 8
#define MOST_AMPLIFICATION 2000 /* beyond it an interval is too far from linear for its Jacobian to give errors */

static size_t rows_within(const recording *data, double seconds) {
    size_t rows = 1;
    while (rows < data->rows && data->times[rows] <= seconds)
        rows++;
    return rows;
}

/* The relative RMS that noise alone would leave. */
static double noise_rms(const fit_problem *fit) {
    double sum = 0;
    for (int i = 0; i < fit->data->channel_count; i++)
        sum += pow(fit->noise[i] / fit->spread[i], 2);
    return sqrt(sum / fit->data->channel_count);
}

static double poor_rms(const fit_problem *fit) {
    return fmax(0.05, 2 * noise_rms(fit));
}

bool residuals_are_poor(const fit_problem *fit, const residual_summary *residuals) {
    return !(residuals->relative_rms <= poor_rms(fit));
}

/* The intervals that a fit should reach: a second, and two swings. */
static double wanted_length(const fit_problem *fit) {
    return fmax(1, 12 * fit->time_scale);
}

static double first_length(const fit_problem *fit) {
    double length = wanted_length(fit);
    while (length / 2 >= 0.75 * fit->shortest_interval)
        length /= 2;
    return fmax(length, 0.75 * fit->shortest_interval);
}

/* Solves a first step over some rows, and gives its relative RMS and its estimate. */
static pnd_status try_guess(fit_problem *fit, size_t rows, parameters *guess, double *relative_rms) {
    multiple_shooting trial;
    pnd_status status = shooting_open(fit, &trial, rows, first_length(fit), guess, NULL);
    if (status == PND_OK)
        status = shooting_solve(fit, &trial, 10 * ROUGH_TOLERANCE);
    if (status == PND_OK) {
        *relative_rms = shooting_residuals(fit, &trial, NULL).relative_rms;
        *guess = trial.estimate;
    }
    shooting_free(&trial);
    return status;
}

/* A drive that is out of step pulls the wrong way, so its phase and frequency are found by trying them over a few
 * periods. The frequency is then sharpened on more and more of the recording. */
static pnd_status lock_to_drive(fit_problem *fit, parameters *guess) {
    int omega = fit->frequency_at, steps = omega < 0 ? 0 : 4;
    double seconds = fmax(3 * TAU / fabs(fit->nominal.model->drive_frequency), 3 * fit->shortest_interval),
           best = INFINITY, relative_rms;
    const parameters start = *guess;
    for (int step = 0; step <= 2 * steps && best > 1.2 * noise_rms(fit); step++)
        for (int quarter = 0; quarter < 4; quarter++) {
            parameters trial = start;
            int away = step % 2 ? -(step + 1) / 2 : step / 2;
            trial.at[fit->phase_at] += quarter * PI / 2;
            if (omega >= 0)
                trial.at[omega] *= own_exp(own_log(2) * away / steps);
            TRY(try_guess(fit, rows_within(fit->data, seconds), &trial, &relative_rms));
            if (relative_rms < 0.9 * best - 1e-6) {
                best = relative_rms;
                *guess = trial;
            }
        }
    for (int doubling = 1; omega >= 0 && ldexp(seconds, doubling) < fit->data->times[fit->data->rows - 1]; doubling++)
        TRY(try_guess(fit, rows_within(fit->data, ldexp(seconds, doubling)), guess, &relative_rms));
    return PND_OK;
}

static void reweight(fit_problem *fit, multiple_shooting *of, const residual_summary *residuals) {
    double largest = 0;
    for (int i = 0; i < fit->data->channel_count; i++)
        largest = fmax(largest, residuals->rms[i] / fit->spread[i]);
    if (fit->data->channel_count == 1 || !isfinite(largest) || largest < 1000 * EXACT)
        return;
    for (int i = 0; i < fit->data->channel_count; i++)
        fit->weights[i] = largest / fmax(residuals->rms[i], 0.03 * largest * fit->spread[i]);
    problem_load(fit, &of->estimate);
    for (size_t i = 0; i < of->count; i++)
        interval_fit_state(fit, &of->intervals[i]);
}

/* Sums up the last step, in place of the entry that it has if `again`. */
static pnd_status record(fit_problem *fit, continuation *path, bool again) {
    path->step_count += !again;
    continuation_step *entry = &path->history[path->step_count - 1];
    path->residuals = shooting_residuals(fit, &path->last, NULL);
    TRY(shooting_covariance(fit, &path->last, path->covariance, &path->symmetric));
    *entry = (continuation_step){.length = path->last.length, .estimate = path->last.estimate};
    for (int i = 0; i < fit->count; i++)
        entry->errors[i] = problem_scale(fit, &entry->estimate, i) * sqrt(path->covariance[i * fit->count + i]);
    return PND_OK;
}

/* The largest relative RMS that the next step may have. Chaos magnifies any flaw in the model, so a real recording fits
 * less well as the intervals grow. Up to the wanted length that is put up with; beyond it, it is the end. */
static double tolerated_rms(const fit_problem *fit, const continuation *path) {
    double relative_rms = path->residuals.relative_rms, length = path->last.length;
    if (length < 1)
        return fmax(3 * relative_rms, 0.1);
    return (length < 0.99 * wanted_length(fit) ? 2.5 : 1.2) * relative_rms + 100 * EXACT;
}

static pnd_status try_longer(fit_problem *fit, continuation *path, size_t rows, double length, double tolerated,
                             bool *accepted) {
    multiple_shooting next;
    pnd_status status = shooting_open(fit, &next, rows, length, &path->last.estimate, &path->last);
    *accepted = status == PND_OK && shooting_residuals(fit, &next, NULL).relative_rms < 10 * tolerated + 1e-6 &&
                (path->last.length < 1 || path->regular || shooting_amplification(fit, &next) < MOST_AMPLIFICATION);
    if (*accepted)
        status = shooting_solve(fit, &next, ROUGH_TOLERANCE);
    *accepted = *accepted && status == PND_OK && shooting_residuals(fit, &next, NULL).relative_rms <= tolerated;
    if (!*accepted) {
        shooting_free(&next);
        return status;
    }
    shooting_free(&path->last);
    path->last = next;
    return record(fit, path, false);
}

/* Grows the intervals over the first `rows` rows up to `longest` seconds, as the progress goes on to `goal`. */
static pnd_status lengthen(fit_problem *fit, continuation *path, const parameters *guess, size_t rows, double longest,
                           double goal) {
    double length = first_length(fit),
           left = fmax(0, own_log(fmin(longest, fit->data->times[rows - 1]) / length) / own_log(2)) + 1;
    path->step_count = 0;
    problem_reset_weights(fit);
    fit->goal = fit->done + (goal - fit->done) * 3 / (left + 2);
    TRY(shooting_open(fit, &path->last, rows, length, guess, NULL));
    TRY(shooting_solve(fit, &path->last, ROUGH_TOLERANCE));
    bool dropped;
    TRY(shooting_drop_outliers(fit, &path->last, &dropped));
    if (dropped)
        TRY(shooting_solve(fit, &path->last, ROUGH_TOLERANCE));
    TRY(record(fit, path, false));
    bool accepted = isfinite(path->residuals.relative_rms) || path->residuals.degrees_of_freedom <= 0;
    for (int i = 1; i < MAX_CONTINUATION_STEPS && accepted && path->last.count > 1 && 2 * length <= longest; i++) {
        length *= 2;
        fit->goal = fit->done + (goal - fit->done) / fmax(1, left - i);
        reweight(fit, &path->last, &path->residuals);
        TRY(try_longer(fit, path, rows, length, tolerated_rms(fit, path), &accepted));
    }
    return PND_OK;
}

/* How well a continuation went: falling short of the wanted intervals counts against it. */
static double path_cost(const fit_problem *fit, const continuation *path) {
    return path->residuals.relative_rms * pow(fmax(1, wanted_length(fit) / path->last.length), 2);
}

static bool looks_right(const fit_problem *fit, const continuation *path) {
    bool long_enough = path->last.count == 1 || path->last.length >= fmax(0.98, wanted_length(fit) / 2.1);
    double fair = fit->unmeasured ? fmax(1.5 * noise_rms(fit), 0.005) : poor_rms(fit);
    return long_enough && path->residuals.relative_rms <= fair;
}

/* A poor fit may be a false minimum: tries guesses around the user's on the start of the recording, until one
 * fits well or two more end where the best did. */
static pnd_status find_better_guess(fit_problem *fit, const parameters *guess, parameters *best, bool *found) {
    size_t rows = rows_within(fit->data, TRIAL_LENGTH * fit->time_scale);
    double least = INFINITY;
    bool right = false;
    for (int i = 0, confirmed = 0; i <= OTHER_GUESSES && !right && confirmed < 2; i++) {
        double move[MAX_PARAMETERS] = {0};
        for (int j = 0; j < fit->keys->count; j++)
            move[j] = j == fit->frequency_at ? 0 : random_between(&fit->random, -0.7, 0.7);
        parameters trial = *best;
        if (i > 0)
            problem_move(fit, guess, move, &trial);
        continuation other = {0};
        pnd_status status = lengthen(fit, &other, &trial, rows, wanted_length(fit), fit->done + (0.9 - fit->done) / 6);
        shooting_free(&other.last);
        TRY(status);
        confirmed += fabs(path_cost(fit, &other) / least - 1) < 0.05;
        if (path_cost(fit, &other) < 0.8 * least) {
            confirmed = 0;
            least = path_cost(fit, &other);
            right = i > 0 && looks_right(fit, &other);
            *found = i > 0;
            *best = other.last.estimate;
        }
    }
    return PND_OK;
}

static pnd_status restart(fit_problem *fit, continuation *path, const parameters *guess, double longest) {
    continuation other = {0};
    pnd_status status = lengthen(fit, &other, guess, fit->data->rows, longest, 0.95);
    bool better = status == PND_OK && path_cost(fit, &other) < path_cost(fit, path);
    shooting_free(better ? &path->last : &other.last);
    if (better)
        *path = other;
    return status;
}

/* One coordinate that nothing drives cannot be chaotic. */
static bool is_regular(fit_problem *fit, const multiple_shooting *of) {
    if (fit->size == 2 && fit->phase_at < 0 && !fit->data->input)
        return true;
    return (of->count == 1 || of->length > wanted_length(fit) / 1.1) &&
           shooting_amplification(fit, of) < 2 + of->length / fit->time_scale / 4;
}

/* A fresh start in each interval hides a wrong law of friction. So regular motion is joined into one run even though
 * the residual grows, unless that makes the fit poor or would spread a fault of one interval over the rest. */
static pnd_status join_intervals(fit_problem *fit, continuation *path) {
    double times, length = path->last.length;
    bool accepted = true;
    while (accepted && (path->regular = is_regular(fit, &path->last)) && path->last.count > 1 &&
           path->step_count < MAX_CONTINUATION_STEPS && !shooting_odd_interval(fit, &path->last, &times)) {
        length *= 2;
        TRY(try_longer(fit, path, fit->data->rows, length, fmax(poor_rms(fit), tolerated_rms(fit, path)), &accepted));
    }
    return PND_OK;
}

pnd_status continuation_resume(fit_problem *fit, continuation *path, const fit_problem *solved,
                               const continuation *from) {
    parameters start = fit->guess;
    for (int i = 0; i < solved->count; i++)
        start.at[i < solved->keys->count ? i : i + fit->count - solved->count] = from->last.estimate.at[i];
    vector_copy(fit->data->channel_count, solved->weights, fit->weights);
    *path = (continuation){.regular = from->regular};
    TRY(shooting_copy(fit, &path->last, &start, &from->last));
    TRY(shooting_solve(fit, &path->last, 0.3 / from->residuals.degrees_of_freedom));
    return record(fit, path, false);
}

pnd_status continuation_run(fit_problem *fit, continuation *path) {
    parameters guess = fit->guess;
    double longest = fmax(LONGEST_INTERVAL * fit->time_scale, wanted_length(fit));
    *path = (continuation){0};
    fit->goal = 0.1;
    if (fit->phase_at >= 0)
        TRY(lock_to_drive(fit, &guess));
    TRY(lengthen(fit, path, &guess, fit->data->rows, longest, 0.85));
    if (!looks_right(fit, path) && fit->keys->count > 0 && path->residuals.degrees_of_freedom > 0) {
        parameters better = path->last.estimate;
        bool found = false;
        TRY(find_better_guess(fit, &guess, &better, &found));
        if (found)
            TRY(restart(fit, path, &better, longest));
    }
    if (path->residuals.degrees_of_freedom <= 0)
        return FAIL(fit->error, PND_BAD_FILE, "the recording has too few measurements for %d keys and the start state",
                    fit->keys->count);
    if (!isfinite(path->residuals.relative_rms))
        return FAIL(fit->error, PND_NO_SOLUTION,
                    "the scene moves far too fast, or is too heavily damped, to follow the recording; check its "
                    "lengths, masses and damping, and the unit of the times");
    fit->goal = 1;
    TRY(join_intervals(fit, path));
    bool dropped;
    TRY(shooting_drop_outliers(fit, &path->last, &dropped));
    problem_reset_weights(fit);
    reweight(fit, &path->last, &path->residuals);
    TRY(shooting_solve(fit, &path->last, fmin(1e-5, 0.1 / path->residuals.degrees_of_freedom)));
    return record(fit, path, true);
}
