#include "fit/estimate/continuation.h"

#include "numeric/elementary.h"
#include "systems/chain/keys.h"

#include <math.h>

#define ROUGH 1e-3        /* the gain at which a stage on the way is done */
#define LONGEST_PACES 200 /* longer windows add work but hardly any knowledge */
#define TRIAL_PACES 60    /* of the recording, on which other first guesses are tried */
#define OTHER_GUESSES 8
#define MOST_MAGNIFICATION 2000 /* beyond it a window is too far from linear for its slopes to give the errors */

static size_t rows_within(const recording *data, double seconds) {
    size_t rows = 1;
    while (rows < data->rows && data->times[rows] <= seconds)
        rows++;
    return rows;
}

/* The misfit that noise alone would leave. */
static double noise_misfit(const problem *fit) {
    double sum = 0;
    for (int i = 0; i < fit->data->channel_count; i++)
        sum += pow(fit->noise[i] / fit->spread[i], 2);
    return sqrt(sum / fit->data->channel_count);
}

bool growth_is_poor(const problem *fit, const residual_summary *residuals) {
    return !(residuals->misfit <= fmax(0.05, 2 * noise_misfit(fit)));
}

/* The windows that a fit should reach: a second, and two swings. */
static double wanted_length(const problem *fit) {
    return fmax(1, 12 * fit->time_scale);
}

static double first_length(const problem *fit) {
    double length = wanted_length(fit);
    while (length / 2 >= 0.75 * fit->shortest)
        length /= 2;
    return fmax(length, 0.75 * fit->shortest);
}

/* Solves a first stage over some rows, and gives its misfit and its values. */
static pnd_status try_guess(problem *fit, size_t rows, values *guess, double *misfit) {
    stage trial;
    pnd_status status = stage_open(fit, &trial, rows, first_length(fit), guess, NULL);
    if (status == PND_OK)
        status = stage_solve(fit, &trial, 10 * ROUGH);
    if (status == PND_OK) {
        *misfit = stage_residuals(fit, &trial, NULL).misfit;
        *guess = trial.now;
    }
    stage_free(&trial);
    return status;
}

static int find_free_omega(const problem *fit) {
    for (int i = 0; i < fit->keys->count; i++)
        if (fit->keys->at[i].id == KEY_DRIVE_OMEGA)
            return i;
    return -1;
}

/* A drive that is out of step pulls the wrong way, so its phase and frequency are found by trying them over a few
 * periods. The frequency is then sharpened on more and more of the recording. */
static pnd_status lock_to_drive(problem *fit, values *guess) {
    int omega = find_free_omega(fit), steps = omega < 0 ? 0 : 4;
    double seconds = fmax(3 * TAU / fabs(fit->base.model->drive_omega), 3 * fit->shortest), best = INFINITY, misfit;
    const values start = *guess;
    for (int step = 0; step <= 2 * steps && best > 1.2 * noise_misfit(fit); step++)
        for (int quarter = 0; quarter < 4; quarter++) {
            values trial = start;
            int away = step % 2 ? -(step + 1) / 2 : step / 2;
            trial.at[fit->phase_at] += quarter * PI / 2;
            if (omega >= 0)
                trial.at[omega] *= pow(2, (double)away / steps);
            TRY(try_guess(fit, rows_within(fit->data, seconds), &trial, &misfit));
            if (misfit < 0.9 * best - 1e-6) {
                best = misfit;
                *guess = trial;
            }
        }
    for (int doubling = 1; omega >= 0 && ldexp(seconds, doubling) < fit->data->times[fit->data->rows - 1]; doubling++)
        TRY(try_guess(fit, rows_within(fit->data, ldexp(seconds, doubling)), guess, &misfit));
    return PND_OK;
}

static void reweigh(problem *fit, stage *of, const residual_summary *residuals) {
    double largest = 0;
    for (int i = 0; i < fit->data->channel_count; i++)
        largest = fmax(largest, residuals->rms[i] / fit->spread[i]);
    if (fit->data->channel_count == 1 || !isfinite(largest) || largest < 1000 * EXACT)
        return;
    for (int i = 0; i < fit->data->channel_count; i++)
        fit->weights[i] = largest / fmax(residuals->rms[i], 0.03 * largest * fit->spread[i]);
    problem_load(fit, &of->now);
    for (size_t i = 0; i < of->count; i++)
        window_settle(fit, &of->windows[i]);
}

/* Sums up the last stage, in place of the entry that it has if `again`. */
static pnd_status record(problem *fit, growth *grown, bool again) {
    grown->stages += !again;
    milestone *entry = &grown->history[grown->stages - 1];
    grown->residuals = stage_residuals(fit, &grown->last, NULL);
    TRY(stage_covariance(fit, &grown->last, grown->covariance, &grown->symmetric));
    *entry = (milestone){.length = grown->last.length, .now = grown->last.now};
    for (int i = 0; i < fit->count; i++)
        entry->errors[i] = problem_scale(fit, &entry->now, i) * sqrt(grown->covariance[i * fit->count + i]);
    return PND_OK;
}

/* The largest misfit that the next stage may have. Chaos magnifies any flaw in the model, so a real recording fits
 * less well as the windows grow. Up to the wanted length that is put up with; beyond it, it is the end. */
static double tolerated_misfit(const problem *fit, const growth *grown) {
    double misfit = grown->residuals.misfit, length = grown->last.length;
    if (length < 1)
        return fmax(3 * misfit, 0.1);
    return (length < 0.99 * wanted_length(fit) ? 2.5 : 1.2) * misfit + 100 * EXACT;
}

static pnd_status try_longer(problem *fit, growth *grown, size_t rows, double length, bool *accepted) {
    stage next;
    double tolerated = tolerated_misfit(fit, grown);
    pnd_status status = stage_open(fit, &next, rows, length, &grown->last.now, &grown->last);
    *accepted = status == PND_OK && stage_residuals(fit, &next, NULL).misfit < 10 * tolerated + 1e-6 &&
                (grown->last.length < 1 || stage_magnification(fit, &next) < MOST_MAGNIFICATION);
    if (*accepted)
        status = stage_solve(fit, &next, ROUGH);
    *accepted = *accepted && status == PND_OK && stage_residuals(fit, &next, NULL).misfit <= tolerated;
    if (!*accepted) {
        stage_free(&next);
        return status;
    }
    stage_free(&grown->last);
    grown->last = next;
    return record(fit, grown, false);
}

/* Grows the windows over the first `rows` rows up to `longest` seconds, as the progress goes on to `goal`. */
static pnd_status grow(problem *fit, growth *grown, const values *guess, size_t rows, double longest, double goal) {
    double length = first_length(fit), left = fmax(0, log2(fmin(longest, fit->data->times[rows - 1]) / length)) + 1;
    grown->stages = 0;
    problem_reset_weights(fit);
    fit->goal = fit->done + (goal - fit->done) * 3 / (left + 2);
    TRY(stage_open(fit, &grown->last, rows, length, guess, NULL));
    TRY(stage_solve(fit, &grown->last, ROUGH));
    bool dropped;
    TRY(stage_drop_slips(fit, &grown->last, &dropped));
    if (dropped)
        TRY(stage_solve(fit, &grown->last, ROUGH));
    TRY(record(fit, grown, false));
    bool accepted = isfinite(grown->residuals.misfit) || grown->residuals.freedom <= 0;
    for (int i = 1; i < MAX_STAGES && accepted && grown->last.count > 1 && 2 * length <= longest; i++) {
        length *= 2;
        fit->goal = fit->done + (goal - fit->done) / fmax(1, left - i);
        reweigh(fit, &grown->last, &grown->residuals);
        TRY(try_longer(fit, grown, rows, length, &accepted));
    }
    return PND_OK;
}

/* How well a course went: falling short of the wanted windows counts against it. */
static double badness(const problem *fit, const growth *grown) {
    return grown->residuals.misfit * pow(fmax(1, wanted_length(fit) / grown->last.length), 2);
}

static bool looks_right(const problem *fit, const growth *grown) {
    bool long_enough = grown->last.count == 1 || grown->last.length >= fmax(0.98, wanted_length(fit) / 2.1);
    double fair = fit->hidden ? fmax(1.5 * noise_misfit(fit), 0.005) : fmax(2 * noise_misfit(fit), 0.05);
    return long_enough && grown->residuals.misfit <= fair;
}

/* A poor fit may be a false minimum: tries guesses around the user's on the start of the recording, until one
 * fits well or two more end where the best did. */
static pnd_status find_better_guess(problem *fit, const values *guess, values *best, bool *found) {
    size_t rows = rows_within(fit->data, TRIAL_PACES * fit->time_scale);
    double least = INFINITY;
    bool right = false;
    for (int i = 0, confirmed = 0; i <= OTHER_GUESSES && !right && confirmed < 2; i++) {
        double move[MAX_UNKNOWNS] = {0};
        for (int j = 0; j < fit->keys->count; j++)
            move[j] = fit->keys->at[j].id == KEY_DRIVE_OMEGA ? 0 : random_between(&fit->random, -0.7, 0.7);
        values trial = *best;
        if (i > 0)
            problem_move(fit, guess, move, &trial);
        growth course = {0};
        pnd_status status = grow(fit, &course, &trial, rows, wanted_length(fit), fit->done + (0.9 - fit->done) / 6);
        stage_free(&course.last);
        TRY(status);
        confirmed += fabs(badness(fit, &course) / least - 1) < 0.05;
        if (badness(fit, &course) < 0.8 * least) {
            confirmed = 0;
            least = badness(fit, &course);
            right = i > 0 && looks_right(fit, &course);
            *found = i > 0;
            *best = course.last.now;
        }
    }
    return PND_OK;
}

static pnd_status grow_again(problem *fit, growth *grown, const values *guess, double longest) {
    growth other = {0};
    pnd_status status = grow(fit, &other, guess, fit->data->rows, longest, 0.95);
    bool better = status == PND_OK && badness(fit, &other) < badness(fit, grown);
    stage_free(better ? &grown->last : &other.last);
    if (better)
        *grown = other;
    return status;
}

pnd_status growth_run(problem *fit, growth *grown) {
    values guess = fit->guess;
    double longest = fmax(LONGEST_PACES * fit->time_scale, wanted_length(fit));
    *grown = (growth){0};
    fit->goal = 0.1;
    if (fit->phase_at >= 0)
        TRY(lock_to_drive(fit, &guess));
    TRY(grow(fit, grown, &guess, fit->data->rows, longest, 0.85));
    if (!looks_right(fit, grown) && fit->keys->count > 0 && grown->residuals.freedom > 0) {
        values better = grown->last.now;
        bool found = false;
        TRY(find_better_guess(fit, &guess, &better, &found));
        if (found)
            TRY(grow_again(fit, grown, &better, longest));
    }
    if (grown->residuals.freedom <= 0)
        return FAIL(fit->error, PND_BAD_FILE, "the recording has too few measurements for %d keys and the start state",
                    fit->keys->count);
    if (!isfinite(grown->residuals.misfit))
        return FAIL(fit->error, PND_NO_SOLUTION,
                    "the scene moves far too fast, or is too heavily damped, to follow the recording; check its "
                    "lengths, masses and damping, and the unit of the times");
    fit->goal = 1;
    bool dropped;
    TRY(stage_drop_slips(fit, &grown->last, &dropped));
    problem_reset_weights(fit);
    reweigh(fit, &grown->last, &grown->residuals);
    TRY(stage_solve(fit, &grown->last, fmin(1e-5, 0.1 / grown->residuals.freedom)));
    return record(fit, grown, true);
}
