#include "analysis/measure/score.h"
#include "cli/cli.h"
#include "io/json.h"
#include "io/progress.h"
#include "systems/ball/keys.h"
#include "systems/chain/keys.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MOST_LAWS 8
#define MOST_TICKS 1e6 /* in one run */
#define CELL_SIZE 48
#define NAME_SIZE 256

typedef struct {
    char name[NAME_SIZE];
    pnd_scene *scene;
    law *outside;
    score_card card;
} entrant;

typedef struct {
    entrant entrants[MOST_LAWS];
    int count, scoring;
    double time; /* s */
    progress bar;
} contest;

typedef enum {
    ROW_SWING_UP,
    ROW_EFFORT,
    ROW_PEAK,
    ROW_TRAVEL,
    ROW_MARGINS,
    ROW_COUNT = ROW_MARGINS + MARGIN_COUNT
} row_id;

static const struct {
    const char *field, *label, *force_unit, *torque_unit; /* a row with no unit for a torque needs a cart */
} rows[ROW_COUNT] = {
    [ROW_SWING_UP] = {"swing_up_time", "time to swing up", "s", "s"},
    [ROW_EFFORT] = {"effort", "effort", "N² s", "N² m² s"},
    [ROW_PEAK] = {"peak", "peak u", "N", "N m"},
    [ROW_TRAVEL] = {"travel", "cart travel", "m", NULL},
    [ROW_MARGINS + MARGIN_DELAY] = {"delay", "delay", "periods", "periods"},
    [ROW_MARGINS + MARGIN_NOISE] = {"noise", "noise", "std. dev.", "std. dev."},
    [ROW_MARGINS + MARGIN_SHOVE] = {"shove", "shove", "rad/s", "rad/s"},
    [ROW_MARGINS + MARGIN_PLANT_ERROR] = {"plant_error", "plant error", "fraction", "fraction"},
};

/* NaN where there is nothing to show. */
static double value_of(const score_card *card, int row) {
    const balance_tally *tally = &card->tally;
    if (row >= ROW_MARGINS)
        return card->margins[row - ROW_MARGINS].value;
    double values[ROW_MARGINS] = {tally->settled <= tally->time - BALANCE_HOLD ? tally->settled : NAN, tally->effort,
                                  tally->peak, tally->has_cart ? tally->highest - tally->lowest : NAN};
    return card->ran ? values[row] : NAN;
}

static bool is_lower_bound(const score_card *card, int row) {
    return row >= ROW_MARGINS && card->margins[row - ROW_MARGINS].at_least;
}

static void json_card(json *out, const entrant *of) {
    const score_card *card = &of->card;
    json_open(out, NULL, '{');
    json_string(out, "law", of->name);
    json_bool(out, "balanced", card->balanced);
    for (int row = 0; row < ROW_COUNT; row++)
        json_number(out, rows[row].field, value_of(card, row));
    json_open(out, "at_least", '[');
    for (int row = 0; row < ROW_COUNT; row++)
        if (is_lower_bound(card, row))
            json_string(out, NULL, rows[row].field);
    json_close(out, ']');
    json_bool(out, "from_upright", card->from_upright);
    json_number(out, "left_track", card->ran ? card->tally.left_track : NAN);
    if (card->failure.status != PND_OK)
        json_string(out, "failure", card->failure.text);
    json_close(out, '}');
}

static text as_json(const contest *of) {
    json out = {0};
    json_open(&out, NULL, '{');
    json_number(&out, "time", of->time);
    json_open(&out, "cards", '[');
    for (int i = 0; i < of->count; i++)
        json_card(&out, of->entrants + i);
    json_close(&out, ']');
    json_close(&out, '}');
    return out.out;
}

static int width_of(const char *string) {
    int width = 0;
    while (utf8_next(&string))
        width++;
    return width;
}

static void write_label(text *out, const char *label, const char *unit) {
    text_printf(out, "\n%-18s %s%*s", label, unit, 9 - width_of(unit), "");
}

static void write_cell(text *out, const entrant *of, const char *cell) {
    int width = width_of(of->name) > 10 ? width_of(of->name) : 10;
    text_printf(out, "  %*s%s", width > width_of(cell) ? width - width_of(cell) : 0, "", cell);
}

static void write_row(const contest *of, int row, text *out) {
    const pnd_scene *scene = of->entrants[0].scene;
    if (!rows[row].torque_unit && scene_schema_of(scene) != &cart_schema)
        return;
    char label[CELL_SIZE], cell[CELL_SIZE];
    (void)snprintf(label, sizeof label, "  %s", rows[row].label);
    bool force = scene_int(scene, KEY_CONTROL_JOINT) == 0 || !rows[row].torque_unit;
    write_label(out, label, force ? rows[row].force_unit : rows[row].torque_unit);
    for (const entrant *each = of->entrants; each < of->entrants + of->count; each++) {
        double value = value_of(&each->card, row);
        int digits = value >= 1e6 ? 3 : value >= 100 ? (int)log10(value + 0.5) + 1 : 3;
        (void)snprintf(cell, sizeof cell, "%s%.*g", is_lower_bound(&each->card, row) ? "≥ " : "", digits, value);
        write_cell(out, each, isnan(value) ? "-" : cell);
    }
}

static void write_notes(const entrant *of, double time, text *out) {
    const score_card *card = &of->card;
    if (card->failure.status != PND_OK)
        text_printf(out, "\n%s%s: %s", of->name, card->ran ? ", in a later run" : "", card->failure.text);
    if (card->ran && isfinite(card->tally.left_track))
        text_printf(out, "\n%s left the track at %.3g s.", of->name, card->tally.left_track);
    if (card->ran && card->tally.time < time)
        text_printf(out, "\n%s ran away, and was stopped at %.3g s.", of->name, card->tally.time);
    if (card->from_upright)
        text_printf(out, "\n%s does not balance from this start, so what it survives is from %g rad off upright.",
                    of->name, SCORE_NEAR_UPRIGHT);
}

static text as_report(const contest *of) {
    text out = {0}, notes = {0};
    text_printf(&out, "%-28s", "");
    for (int i = 0; i < of->count; i++)
        write_cell(&out, of->entrants + i, of->entrants[i].name);
    text_printf(&out, "\nOver %g s", of->time);
    write_label(&out, "  balanced", "");
    for (const entrant *each = of->entrants; each < of->entrants + of->count; each++) {
        write_cell(&out, each, each->card.balanced ? "yes" : each->card.ran ? "no" : "failed");
        write_notes(each, of->time, &notes);
    }
    for (int row = 0; row < ROW_COUNT; row++) {
        text_append(&out, row == ROW_MARGINS ? "\nThe most that it survives" : "");
        write_row(of, row, &out);
    }
    text_printf(&out, "\n%s", text_string(&notes));
    text_free(&notes);
    return out;
}

/* `name` is a value for control.law, or NULL for the scene's own. */
static pnd_status admit(entrant *made, const pnd_scene *scene, const char *name, pnd_error *error) {
    if (!(made->scene = scene_clone(scene)))
        return FAIL_NO_MEMORY(error);
    if (name)
        TRY(pnd_scene_set(made->scene, "control.law", name, error));
    int id = scene_int(made->scene, KEY_CONTROL_LAW);
    if (id == LAW_NONE)
        return FAIL(error, PND_BAD_ARGUMENT, "there is no law to score: give --law pid, lqr, swingup or a C file");
    (void)snprintf(made->name, sizeof made->name, "%s",
                   id == LAW_FILE ? scene_text(made->scene, KEY_CONTROL_LAW) : key_about(KEY_CONTROL_LAW)->choices[id]);
    utf8_clean(made->name);
    return cli_law_open(made->scene, &made->outside, error);
}

static bool report_progress(void *context, double fraction) {
    contest *of = context;
    return watcher_report(&of->bar.watcher, (of->scoring + fraction) / of->count, NULL) == PND_OK;
}

/* Among several laws, one that does not suit the rig only loses. */
static pnd_status score_next(contest *of, pnd_error *error) {
    entrant *next = of->entrants + of->scoring;
    watcher share = {report_progress, of};
    pnd_status status = score_law(next->scene, next->outside, of->time, &share, &next->card, error);
    if (of->count == 1 || !status_blames_input(status))
        return status;
    next->card.failure = *error;
    return PND_OK;
}

static pnd_status hold_contest(const cli_call *call, contest *of, pnd_error *error) {
    if (cli_nth_text(call, "--law", MOST_LAWS))
        return FAIL(error, PND_TOO_LARGE, "score takes at most %d of --law", MOST_LAWS);
    do {
        const char *name = cli_nth_text(call, "--law", of->count);
        TRY(admit(of->entrants + of->count++, call->scene, name, error));
    } while (cli_nth_text(call, "--law", of->count));

    pnd_status status = PND_OK;
    progress_begin(&of->bar, "scoring");
    for (; status == PND_OK && of->scoring < of->count; of->scoring++)
        status = score_next(of, error);
    progress_erase(&of->bar);
    TRY(status);
    text report = cli_flag(call, "--json") ? as_json(of) : as_report(of);
    return cli_deliver(call, &report, error);
}

static pnd_status run(cli_call *call, pnd_error *error) {
    contest all = {.time = 20};
    if (scene_schema_of(call->scene) == &ball_schema)
        return FAIL(error, PND_BAD_SCENE, "score needs a chain or a cart, and world.system is ball");
    TRY(cli_seconds(call, "--time", &all.time, error));
    if (all.time <= BALANCE_HOLD)
        return FAIL(error, PND_BAD_ARGUMENT, "--time must be over %g s, the time to stay upright", BALANCE_HOLD);
    if (all.time > MOST_TICKS * scene_number(call->scene, KEY_CONTROL_PERIOD))
        return FAIL(error, PND_TOO_LARGE, "--time is over %.0f times control.period, the most for a score", MOST_TICKS);
    pnd_status status = hold_contest(call, &all, error);
    for (int i = 0; i < all.count; i++) {
        cli_law_close(all.entrants[i].outside);
        pnd_scene_free(all.entrants[i].scene);
    }
    return status;
}

const command score_command = {
    .name = "score",
    .rank = 62,
    .summary = "a card for each control law: how well it does, and what it survives",
    .about = "Runs the scene under each law for the time to swing up, the effort (the integral of u²), the peak of u "
             "and the cart's travel. Then it raises the delay, the noise, a shove and the plant error, one at a time, "
             "until the law no longer balances.",
    .options = (const cli_option[]){{"--law", "LAW", "pid, lqr, swingup or a C file; repeat to compare (control.law)"},
                                    {"--time", "T", "seconds for each run (20)"},
                                    {"--json", NULL, "print one JSON object"},
                                    {"--output", "FILE", "where the report goes (standard output)"},
                                    {0}},
    .examples = "pendula score cartpole\n"
                "# Three laws side by side, from near upright\n"
                "pendula score cartpole chain.angle=170deg --law pid --law lqr --law swingup\n",
    .takes_scene = true,
    .bare_scene = "cartpole",
    .run = run,
};
