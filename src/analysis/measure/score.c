#include "analysis/measure/score.h"

#include "numeric/elementary.h"

#include <math.h>
#include <stdlib.h>

#define GROWTH 4       /* from one try to the next, until one fails */
#define HALVINGS 6     /* of the gap after that */
#define MOST_DELAY 1.0 /* s */

typedef struct {
    balance_judge judge;
    pnd_scene *scene;
    system_model *model;
    double time; /* s */
    const watcher *progress;
    double fraction;
    bool replanned; /* the law went back to planning in a run with no trouble added */
    bool troubled;  /* trouble is being added, so a run need only go on until it is lost */
    score_card *card;
} scoring;

/* A run that failed is lost, and noted on the card. Anything else stops the scoring. */
static pnd_status excuse(scoring *job, pnd_status status, const pnd_error *cause, pnd_error *error) {
    if (status == PND_OK)
        return PND_OK;
    if (status < PND_BLEW_UP || status > PND_NO_SOLUTION)
        return FAIL(error, status, "%s", cause->text);
    if (job->card->failure.status == PND_OK)
        job->card->failure = *cause;
    return PND_OK;
}

/* Runs on to `until`, but stops if the motion runs away or a link leans past `dropped`. Trouble that makes a law plan
 * afresh has beaten it: letting it try again and again would measure its luck, and take minutes. */
static pnd_status follow(scoring *job, pnd_sim *sim, double until, double dropped, balance_tally *tally, bool *balanced,
                         pnd_error *error) {
    *balanced = false;
    balance_tally_begin(tally, sim);
    while (sim_time(sim) < until) {
        long budget = 4;
        pnd_status status = balance_tally_advance(tally, sim, until, &budget, error);
        if (status != PND_BUSY)
            TRY(status);
        TRY(watcher_report(job->progress, job->fraction, error));
        bool replanning = status == PND_BUSY && budget > 0 && sim_time(sim) > 0;
        job->replanned |= replanning && !job->troubled;
        if (job->troubled && (isfinite(tally->left_track) || (replanning && !job->replanned)))
            return PND_OK;
        if (balance_ran_away(tally, sim) || model_lean(job->model, sim_state(sim)) > dropped)
            return PND_OK;
    }
    *balanced = tally->settled <= fmax(tally->start, until - BALANCE_HOLD) && isinf(tally->left_track);
    return PND_OK;
}

static pnd_status shove(pnd_sim *sim, double rate, pnd_error *error) {
    const system_model *model = sim_model(sim);
    double *state = malloc((size_t)model->size * sizeof *state);
    if (!state)
        return FAIL_NO_MEMORY(error);
    for (int i = 0; i < model->size; i++)
        state[i] = sim_state(sim)[i] +
                   (i % 2 && i >= model_first_coordinate(model) ? rate * model->variables[i - 1].scale : 0);
    pnd_status status = sim_place(sim, state, error);
    free(state);
    return status;
}

/* One run of the scene; and unless `kick` is 0, as long again after a shove of that size. */
static pnd_status run(scoring *job, double kick, balance_tally *tally, bool *balanced, pnd_error *error) {
    pnd_sim *sim;
    pnd_error cause;
    pnd_status status = balance_start(&job->judge, job->scene, &sim, &cause);
    if (status == PND_OK)
        status = follow(job, sim, job->time, INFINITY, tally, balanced, &cause);
    if (status == PND_OK && kick != 0)
        status = shove(sim, kick, &cause);
    if (status == PND_OK && kick != 0)
        status = follow(job, sim, 2 * job->time, PI / 2, tally, balanced, &cause);
    pnd_sim_free(sim);
    if (status != PND_OK)
        *balanced = false;
    return excuse(job, status, &cause, error);
}

static pnd_status run_troubled(scoring *job, margin_id id, double size, bool *survived, pnd_error *error) {
    balance_tally tally;
    if (id == MARGIN_SHOVE)
        return run(job, size, &tally, survived, error);
    key_ref key = {id == MARGIN_DELAY   ? KEY_CONTROL_DELAY
                   : id == MARGIN_NOISE ? KEY_CONTROL_NOISE
                                        : KEY_CONTROL_PLANT_ERROR,
                   KEY_ALL};
    pnd_scene *usual = job->scene;
    job->scene = scene_clone(usual);
    pnd_status status = job->scene ? scene_set_number(job->scene, key, size, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        status = run(job, 0, &tally, survived, error);
    pnd_scene_free(job->scene);
    job->scene = usual;
    return status;
}

static pnd_status survives(scoring *job, margin_id id, double size, bool *survived, pnd_error *error) {
    TRY(run_troubled(job, id, size, survived, error));
    bool two_ways = id == MARGIN_SHOVE || id == MARGIN_PLANT_ERROR;
    return two_ways && *survived ? run_troubled(job, id, -size, survived, error) : PND_OK;
}

/* Climbs until a run is lost, then closes in on it. Whatever is survived beyond that loss does not count. */
static pnd_status find_margin(scoring *job, margin_id id, pnd_error *error) {
    double periods = fmax(1, floor(MOST_DELAY / scene_number(job->scene, KEY_CONTROL_PERIOD) + 0.5));
    const double first[MARGIN_COUNT] = {1, 1e-4, 0.01, 0.01};
    const double last[MARGIN_COUNT] = {fmin(periods, KEY_CONTROL_DELAY->high), 1, 20, 0.5};
    double good = 0, bad = INFINITY, share = 1.0 / (MARGIN_COUNT + 1);
    for (int tries = 0, halvings = 0; halvings < HALVINGS && good < last[id]; tries++) {
        double size = isinf(bad) ? fmin(fmax(first[id], GROWTH * good), last[id]) : (good + bad) / 2;
        halvings += isfinite(bad);
        if (id == MARGIN_DELAY && (size = floor(size)) == good)
            break;
        job->fraction = share * (id + 1 + fmin(1, tries / (2.0 * HALVINGS)));
        bool survived;
        TRY(survives(job, id, size, &survived, error));
        *(survived ? &good : &bad) = size;
    }
    job->card->margins[id] = (score_margin){good, isinf(bad)};
    return PND_OK;
}

/* Starts the variables from `first` on at rest, with a cart on its target and the others a little off their goals. */
static pnd_status start_near_upright(scoring *job, int first, pnd_error *error) {
    const system_model *model = job->model;
    for (int i = first; i < model->size; i++) {
        const state_variable *each = &model->variables[i];
        double lean = each->rate >= 0 && i >= model_first_coordinate(model) ? SCORE_NEAR_UPRIGHT * each->scale : 0;
        TRY(scene_set_number(job->scene, each->start, each->goal - lean, error));
    }
    return PND_OK;
}

/* Resting upright is no feat, so a law must show itself from further off. */
static pnd_status leave_equilibrium(scoring *job, pnd_error *error) {
    const system_model *model = job->model;
    double *state = malloc((size_t)model->size * sizeof *state);
    if (!state)
        return FAIL_NO_MEMORY(error);
    model_start_state(model, job->scene, state);
    int first = model_first_coordinate(model);
    job->card->moved_start = model_lean(model, state) + model_speed(model, state, first) < 0.999 * SCORE_NEAR_UPRIGHT;
    free(state);
    return job->card->moved_start ? start_near_upright(job, first, error) : PND_OK;
}

static pnd_status try_without_law(scoring *job, pnd_error *error) {
    pnd_scene *bare = scene_clone(job->scene);
    pnd_status status = bare ? pnd_scene_set(bare, "control.law", "none", error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        status = balance_measure(&(balance_judge){0}, bare, job->time, job->progress, &job->card->needs_no_law, error);
    pnd_scene_free(bare);
    return status == PND_BLEW_UP || status == PND_STALLED ? PND_OK : status;
}

static pnd_status fill_card(scoring *job, pnd_error *error) {
    score_card *card = job->card;
    TRY(system_require_input(job->scene, "a score", error));
    TRY(scene_check(job->scene, error));
    TRY(model_create(job->scene, NULL, &job->model, error));
    TRY(leave_equilibrium(job, error));
    TRY(run(job, 0, &card->tally, &card->balanced, error));
    card->ran = card->failure.status == PND_OK;
    if (!card->balanced && card->failure.status != PND_LAW_FAILED) {
        balance_tally tally;
        TRY(start_near_upright(job, 0, error));
        TRY(run(job, 0, &tally, &card->from_upright, error));
    }
    if (!card->balanced && !card->from_upright)
        return PND_OK;
    TRY(try_without_law(job, error));
    card->from_upright &= !card->needs_no_law;
    job->troubled = true;
    for (int id = 0; id < MARGIN_COUNT && !card->needs_no_law; id++)
        TRY(find_margin(job, (margin_id)id, error));
    return PND_OK;
}

pnd_status score_law(const pnd_scene *scene, law *outside, double time, const watcher *progress, score_card *card,
                     pnd_error *error) {
    *card = (score_card){0};
    for (int id = 0; id < MARGIN_COUNT; id++)
        card->margins[id].value = NAN;
    scoring job = {{.outside = outside}, scene_clone(scene), NULL, time, progress, .card = card};
    if (!job.scene)
        return FAIL_NO_MEMORY(error);
    pnd_status status = fill_card(&job, error);
    balance_judge_free(&job.judge);
    pnd_scene_free(job.scene);
    model_release(job.model);
    return status;
}
