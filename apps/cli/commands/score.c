#include "cli/findings.h"

#include <math.h>
#include <string.h>

#define CELL_SIZE 48

static const struct {
    const char *field, *label, *heading;
} ROWS[] = {{"swing_up_time", "  time to swing up", ""},
            {"effort", "  effort", ""},
            {"peak", "  peak u", ""},
            {"travel", "  cart travel", ""},
            {"delay", "  delay", "\nThe most that it survives"},
            {"noise", "  noise", ""},
            {"shove", "  shove", ""},
            {"plant_error", "  plant error", ""}};

static void write_label(text *out, const char *label, const char *unit) {
    text_printf(out, "\n%-18s %s%*s", label, unit, 9 - utf8_length(unit), "");
}

static void write_cell(text *out, const pnd_result *card, const char *cell) {
    int name = utf8_length(pnd_result_text(card, "law")), width = name > 10 ? name : 10;
    text_printf(out, "  %*s%s", width > utf8_length(cell) ? width - utf8_length(cell) : 0, "", cell);
}

static void write_value(text *out, const pnd_result *card, const char *field) {
    char cell[CELL_SIZE];
    double value = pnd_result_number(card, field);
    int digits = value >= 1e6 ? 3 : value >= 100 ? (int)log10(value + 0.5) + 1 : 3;
    snprintf(cell, sizeof cell, "%s%.*g", result_lists(card, "at_least", field) ? "≥ " : "", digits, value);
    write_cell(out, card, isnan(value) ? "-" : cell);
}

static void report(const cli_call *call, const pnd_result *result, text *out) {
    (void)call;
    const pnd_result *cards = pnd_result_field(result, "cards"), *card;
    text_printf(out, "%-28s", "");
    for (int i = 0; (card = pnd_result_item(cards, i)); i++)
        write_cell(out, card, pnd_result_text(card, "law"));
    text_printf(out, "\nOver %g s", pnd_result_number(result, "time"));
    write_label(out, "  balanced", "");
    for (int i = 0; (card = pnd_result_item(cards, i)); i++)
        write_cell(out, card,
                   pnd_result_number(card, "balanced") != 0 ? "yes"
                   : pnd_result_number(card, "ran") != 0    ? "no"
                                                            : "failed");
    for (int row = 0; row < COUNT_OF(ROWS); row++) {
        const char *unit = pnd_result_text(pnd_result_field(result, "units"), ROWS[row].field);
        if (!unit)
            continue;
        text_append(out, ROWS[row].heading);
        write_label(out, ROWS[row].label, unit);
        for (int i = 0; (card = pnd_result_item(cards, i)); i++)
            write_value(out, card, ROWS[row].field);
    }
    text_append(out, "\n");
    const char *note;
    for (int i = 0; (card = pnd_result_item(cards, i)); i++)
        for (int k = 0; (note = result_text_at(card, "notes", k)); k++)
            text_printf(out, "\n%s", note);
}

static pnd_status run(cli_call *call, pnd_error *error) {
    return findings_present(call, &(finding){"scoring", pnd_score, .report = report}, error);
}

const command score_command = {
    .name = "score",
    .rank = 64,
    .summary = "a card for each control law: how well it does, and what it survives",
    .about = "Runs the scene under each law for the time to swing up, the effort (the integral of u²), the peak of u "
             "and the cart's travel. Then it raises the delay, the noise, a shove and the plant error, one at a time, "
             "until the law no longer balances.",
    .options = (const cli_option[]){{"--law", "LAW", "a built-in law or a C file; repeat to compare (control.law)"},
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
