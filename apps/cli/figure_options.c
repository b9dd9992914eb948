#include "cli/figure_options.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_OVERLAYS 7
#define MOST_WORDS 64

const cli_option figure_options[] = {
    {"--title", "TEXT", "of a plot"},
    {"--xlabel", "TEXT", "in place of its x axis's name and unit"},
    {"--ylabel", "TEXT", "likewise for y; repeat it for each further panel"},
    {"--xlim", "LO:HI", "the ends of the x axis; either may be left out"},
    {"--ylim", "LO:HI", "likewise for y; repeat it for each further panel"},
    {"--log", "AXES", "x, y or xy: logarithmic axes"},
    {"--overlay", "WHAT",
     "lays over the plot a CSV file, another scene, or this one with 'key=value…'; may be repeated"},
    {0}};

static const char *nth_text(const cli_call *call, const char *name, int nth) {
    const option_entry *entry = option_nth(call->options, name, nth);
    return entry ? entry->text : NULL;
}

static const char *first_given(const cli_call *call) {
    for (const cli_option *option = figure_options; option->name; option++)
        if (cli_flag(call, option->name))
            return option->name;
    return NULL;
}

bool overlay_is_table(const char *given) {
    static const char *const endings[] = {".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xls", ".ods"};
    for (int i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_fold(given, endings[i]))
            return !strchr(given, '=') || access(given, F_OK) == 0;
    return false;
}

/* A word with = begins another key, and any other goes on with the one before, so that a value may hold spaces. */
static int split_words(char *given, char *words[MOST_WORDS]) {
    int count = 1;
    words[0] = given;
    for (char *at = given; (at = strchr(at, ' ')) && count < MOST_WORDS; at++)
        if (at[1 + strcspn(at + 1, " =")] == '=' && at[1] != '=') {
            *at = 0;
            words[count++] = at + 1;
        }
    return count;
}

static pnd_status open_overlay(const cli_call *call, const char *given, pnd_scene **scene, pnd_error *error) {
    char *copy = strdup(given), *words[MOST_WORDS];
    *scene = NULL;
    pnd_status status = copy ? cli_open_other_scene(call, words, split_words(text_trim(copy), words), scene, error)
                             : FAIL_NO_MEMORY(error);
    free(copy);
    if (status != PND_OK)
        error_prefix(error, "--overlay: ");
    return status;
}

static pnd_status read_choices(const cli_call *call, handout *choices, pnd_error *error) {
    int axes = -1;
    TRY(option_choice(call->options, "log", (const char *const[]){"x", "y", "xy", NULL}, &axes, error));
    choices->title = cli_text(call, "--title");
    choices->x = (axis_choice){cli_text(call, "--xlabel"), cli_text(call, "--xlim"), axes == 0 || axes == 2};
    for (int i = 0; i < HANDOUT_PANELS; i++)
        choices->y[i] = (axis_choice){nth_text(call, "ylabel", i), nth_text(call, "ylim", i), axes > 0};
    return handout_check(choices, error);
}

pnd_status figure_options_check(const cli_call *call, bool drawing, pnd_error *error) {
    if (!drawing && first_given(call))
        return FAIL(error, PND_BAD_ARGUMENT, "%s is for a plot: add -o plot.png", first_given(call));
    TRY(read_choices(call, &(handout){0}, error));
    if (nth_text(call, "overlay", MOST_OVERLAYS))
        return FAIL(error, PND_TOO_LARGE, "a plot takes at most %d of --overlay", MOST_OVERLAYS);
    const char *given;
    for (int nth = 0; (given = nth_text(call, "overlay", nth)); nth++) {
        pnd_scene *scene = NULL;
        if (overlay_is_table(given) && access(given, R_OK) != 0)
            return FAIL(error, PND_BAD_FILE, "--overlay: cannot read %s", given);
        pnd_status status = overlay_is_table(given) ? PND_OK : open_overlay(call, given, &scene, error);
        pnd_scene_free(scene);
        TRY(status);
    }
    return PND_OK;
}

static pnd_status add_overlay(const cli_call *call, const char *given, const figure_maker *maker, handout *choices,
                              figure *sheet, pnd_error *error) {
    if (overlay_is_table(given))
        return handout_add_table(choices, given, error);
    pnd_scene *scene;
    char name[HANDOUT_NAME_SIZE];
    pnd_status status = open_overlay(call, given, &scene, error);
    handout_survey(choices, sheet, strchr(given, '=') ? given : figure_file_name(given, name, sizeof name));
    if (status == PND_OK && (status = maker->draw(maker->context, scene, sheet, error)) != PND_OK)
        error_prefix(error, "--overlay: ");
    pnd_scene_free(scene);
    return status;
}

static pnd_status draw_edited(const cli_call *call, const figure_maker *maker, handout *choices, figure *sheet,
                              pnd_error *error) {
    char name[HANDOUT_NAME_SIZE];
    const char *given = nth_text(call, "overlay", 0);
    TRY(read_choices(call, choices, error));
    handout_survey(choices, sheet,
                   given && overlay_is_table(given) ? "simulated"
                   : *call->scene_name              ? figure_file_name(call->scene_name, name, sizeof name)
                                                    : "as given");
    TRY(maker->draw(maker->context, NULL, sheet, error));
    for (int nth = 0; (given = nth_text(call, "overlay", nth)); nth++)
        TRY(add_overlay(call, given, maker, choices, sheet, error));
    handout_apply(choices, sheet);
    return maker->draw(maker->context, NULL, sheet, error);
}

pnd_status figure_options_draw(const cli_call *call, const figure_maker *maker, figure *sheet, pnd_error *error) {
    if (!first_given(call))
        return maker->draw(maker->context, NULL, sheet, error);
    handout choices = {0};
    pnd_status status = draw_edited(call, maker, &choices, sheet, error);
    sheet->editor = NULL;
    return handout_close(&choices, status, error);
}
