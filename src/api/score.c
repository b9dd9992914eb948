#include "analysis/measure/score.h"
#include "api/call.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MOST_LAWS 8
#define MOST_TICKS 1e6 /* in one run */
#define NAME_SIZE 256

typedef struct {
    char name[NAME_SIZE];
    pnd_scene *scene;
    law *outside;
} entrant;

typedef struct {
    api_call *call;
    entrant entrants[MOST_LAWS];
    int count, scoring;
    double time; /* s */
} contest;

enum { TALLIED = 4, FIELD_COUNT = TALLIED + MARGIN_COUNT };

/* A unit of NULL depends on the system. */
static const struct {
    const char *name, *unit;
} FIELDS[FIELD_COUNT] = {{"swing_up_time", "s"},
                         {"effort", NULL},
                         {"peak", NULL},
                         {"travel", NULL},
                         [TALLIED + MARGIN_DELAY] = {"delay", "periods"},
                         [TALLIED + MARGIN_NOISE] = {"noise", "std. dev."},
                         [TALLIED + MARGIN_SHOVE] = {"shove", "rad/s"},
                         [TALLIED + MARGIN_PLANT_ERROR] = {"plant_error", "fraction"}};

static void add_units(pnd_result *result, const pnd_scene *scene) {
    pnd_result *units = result_add_record(result, "units");
    controller_facts facts = controller_facts_of(scene);
    bool force = facts.joint == 0, cart = facts.has_cart;
    const char *own[TALLIED] = {NULL, force ? "N² s" : "N² m² s", force ? "N" : "N m", cart ? "m" : NULL};
    for (int i = 0; i < FIELD_COUNT; i++)
        if (FIELDS[i].unit || (i < TALLIED && own[i]))
            result_add_text(units, FIELDS[i].name, "%s", FIELDS[i].unit ? FIELDS[i].unit : own[i]);
}

static void add_notes(pnd_result *notes, const char *name, const score_card *card, double time) {
    if (card->failure.status != PND_OK)
        result_add_text(notes, NULL, "%s%s: %s", name, card->ran ? ", in a later run" : "", card->failure.text);
    if (card->ran && isfinite(card->tally.left_track))
        result_add_text(notes, NULL, "%s left the track at %.3g s.", name, card->tally.left_track);
    if (card->ran && card->tally.time < time)
        result_add_text(notes, NULL, "%s ran away, and was stopped at %.3g s.", name, card->tally.time);
    if (card->moved_start)
        result_add_text(notes, NULL, "Resting at the goal is no test, so %s is scored from %g rad off it.", name,
                        SCORE_NEAR_UPRIGHT);
    if (card->needs_no_law)
        result_add_text(
            notes, NULL,
            "With no law at all it also stays at the goal for %g s, so %s has earned no margins. Try a longer "
            "time, or a start further off.",
            time, name);
    if (card->from_upright)
        result_add_text(notes, NULL,
                        "%s does not balance from this start, so what it survives is from %g rad off upright.", name,
                        SCORE_NEAR_UPRIGHT);
}

static void add_card(pnd_result *cards, const char *name, const score_card *card, double time) {
    pnd_result *to = result_add_record(cards, NULL);
    const balance_tally *tally = &card->tally;
    double tallied[TALLIED] = {tally->settled <= tally->time - BALANCE_HOLD ? tally->settled : NAN, tally->effort,
                               tally->peak, tally->has_cart ? tally->highest - tally->lowest : NAN};
    result_add_text(to, "law", "%s", name);
    result_add_boolean(to, "balanced", card->balanced);
    for (int i = 0; i < FIELD_COUNT; i++)
        result_add_number(to, FIELDS[i].name,
                          i >= TALLIED ? card->margins[i - TALLIED].value
                          : card->ran  ? tallied[i]
                                       : NAN);
    pnd_result *bounds = result_add_list(to, "at_least");
    for (int i = 0; i < MARGIN_COUNT; i++)
        if (card->margins[i].at_least)
            result_add_text(bounds, NULL, "%s", FIELDS[TALLIED + i].name);
    result_add_boolean(to, "from_upright", card->from_upright || (card->moved_start && card->balanced));
    result_add_number(to, "left_track", card->ran ? tally->left_track : NAN);
    if (card->failure.status != PND_OK)
        result_add_text(to, "failure", "%s", card->failure.text);
    result_set_extras(to, true);
    result_add_boolean(to, "ran", card->ran);
    add_notes(result_add_list(to, "notes"), name, card, time);
}

/* `name` is a value for control.law, or NULL for the scene's own. */
static pnd_status admit(contest *of, const char *name, pnd_error *error) {
    if (of->count == MOST_LAWS)
        return FAIL(error, PND_TOO_LARGE, "score takes at most %d of `law`", MOST_LAWS);
    entrant *made = &of->entrants[of->count++];
    if (!(made->scene = scene_clone(of->call->scene)))
        return FAIL_NO_MEMORY(error);
    if (name)
        TRY(pnd_scene_set(made->scene, "control.law", name, error));
    int id = scene_int(made->scene, KEY_CONTROL_LAW);
    if (id == LAW_NONE)
        return FAIL(error, PND_BAD_ARGUMENT,
                    "there is no law to score: give `law` pid, lqr, gains, swingup or a C file");
    snprintf(made->name, sizeof made->name, "%s",
             id == LAW_FILE                                   ? scene_text(made->scene, KEY_CONTROL_LAW)
             : id == LAW_SCRIPT && of->call->hooks.controller ? "controller"
                                                              : KEY_CONTROL_LAW->choices[id]);
    return PND_OK;
}

/* Built-in laws may be listed with commas, but a path is taken whole. */
static pnd_status admit_listed(contest *of, const char *list, pnd_error *error) {
    for (const char *comma; !strpbrk(list, "./") && (comma = strchr(list, ',')); list = comma + 1) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)(comma - list), list);
        TRY(admit(of, name, error));
    }
    return admit(of, list, error);
}

static bool report_progress(void *context, double fraction) {
    contest *of = context;
    return watcher_report(&of->call->watcher, (of->scoring + fraction) / of->count, NULL) == PND_OK;
}

static pnd_status hold_contest(contest *of, const pnd_options *options, pnd_error *error) {
    api_call *call = of->call;
    if (call->hooks.controller || !option_find(options, "law"))
        TRY(admit(of, NULL, error));
    for (int i = 0; option_nth(options, "law", i); i++)
        TRY(admit_listed(of, option_nth(options, "law", i)->text, error));
    for (int i = 0; i < of->count; i++)
        TRY(call_make_law(call, of->entrants[i].scene, &of->entrants[i].outside, error));
    result_add_number(call->result, "time", of->time);
    pnd_result *cards = result_add_list(call->result, "cards");
    for (; of->scoring < of->count; of->scoring++) {
        const entrant *next = &of->entrants[of->scoring];
        score_card card = {0};
        pnd_status status =
            score_law(next->scene, next->outside, of->time, &(watcher){report_progress, of}, &card, error);
        /* Among several laws, one that does not suit the rig only loses. */
        if (of->count > 1 && status_blames_input(status))
            card.failure = *error;
        else
            TRY(status);
        add_card(cards, next->name, &card, of->time);
    }
    result_set_extras(call->result, true);
    add_units(call->result, call->scene);
    return PND_OK;
}

static pnd_status work(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    (void)context;
    contest all = {.call = call, .time = 20};
    if (!scene_uses(call->scene, KEY_CONTROL_LAW))
        return FAIL(error, PND_BAD_SCENE, "score needs a chain or a cart, and world.system is %s",
                    scene_schema_of(call->scene)->name);
    TRY(option_seconds(options, "time", &all.time, error));
    if (all.time <= BALANCE_HOLD)
        return FAIL(error, PND_BAD_ARGUMENT, "`time` must be over %g s, the time to stay upright", BALANCE_HOLD);
    if (all.time > MOST_TICKS * scene_number(call->scene, KEY_CONTROL_PERIOD))
        return FAIL(error, PND_TOO_LARGE, "`time` is over %.0f times control.period, the most for a score", MOST_TICKS);
    pnd_status status = hold_contest(&all, options, error);
    for (int i = 0; i < all.count; i++) {
        outside_law_close(all.entrants[i].outside);
        pnd_scene_free(all.entrants[i].scene);
    }
    return status;
}

pnd_status pnd_score(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"score", "law time", work};
    return call_run(&kind, NULL, scene, options, result, error);
}
