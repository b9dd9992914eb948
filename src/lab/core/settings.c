#include "lab/core/settings.h"

#include "base/number.h"
#include "lab/core/slider.h"
#include "lab/core/sweep_setup.h"
#include "numeric/elementary.h"
#include "scene/formats.h"
#include "scene/schema.h"

#include <stdio.h>
#include <string.h>

#define DIGITS 5
#define NAMED_STARTS 12
#define PARTS_APART 4 /* more parts than these share one row a key */

/* Whether the key has any effect under the scene's present choices. */
static bool matters(const experiment *of, key_id id, bool explorable) {
    const pnd_scene *scene = of->scene;
    law_id choice = (law_id)scene_int(scene, KEY_CONTROL_LAW);
    if (id == KEY_CONTROL_KP || id == KEY_CONTROL_KI || id == KEY_CONTROL_KD || id == KEY_CONTROL_KX ||
        id == KEY_CONTROL_KV)
        return choice == LAW_PID;
    if (id == KEY_CONTROL_Q || id == KEY_CONTROL_R)
        return choice == LAW_LQR || choice == LAW_SWINGUP;
    if (id == KEY_CONTROL_GAINS)
        return choice == LAW_GAINS;
    if (id->group == &GROUP_CONTROL && id != KEY_CONTROL_LAW)
        return law_has(scene, LAW_ACTS) && (id != KEY_CONTROL_ABOUT || !law_has(scene, LAW_IS_OUTSIDE));
    if (id == KEY_SOLVER_STEP || id == KEY_SOLVER_TOLERANCE)
        return method_is_adaptive(scene_int(scene, KEY_SOLVER_METHOD)) == (id == KEY_SOLVER_TOLERANCE);
    if (id == KEY_VIEW_PLOT_X || id == KEY_VIEW_PLOT_Y)
        return of->trial.main.sim && (experiment_shows(of, KEY_VIEW_PLOTS) ||
                                      (id == KEY_VIEW_PLOT_Y && experiment_shows(of, KEY_VIEW_SPECTRUM)));
    if (id->group == &GROUP_SWEEP)
        return of->trial.main.sim && experiment_shows(of, KEY_VIEW_SWEEP) &&
               (id != KEY_VIEW_SWEEP_OF || sweep_setup_measure(of).measure->tallies);
    if (id == KEY_ENSEMBLE_SPACING)
        return *scene_text(scene, KEY_ENSEMBLE_KEY);
    if (id == KEY_VIEW_COMPARE_STEP)
        return experiment_shows(of, KEY_VIEW_COMPARE) && !method_is_adaptive(scene_int(scene, KEY_VIEW_COMPARE) - 1);
    return id != KEY_VIEW_EXPLORER || explorable;
}

static double derived_value(const experiment *of, key_id id) {
    if (id == KEY_VIEW_COMPARE_STEP)
        return scene_number(of->scene, KEY_SOLVER_STEP);
    if (id->group == &GROUP_SWEEP && of->trial.main.sim)
        return sweep_setup_number(of, id);
    return law_derived_value(of, id);
}

double settings_value(const experiment *of, key_ref key) {
    double value = scene_item(of->scene, key.id, key.item == KEY_ALL ? 0 : key.item);
    return isnan(value) ? derived_value(of, key.id) : value;
}

/* The ends of the sweep slide as its key does. */
static slider settings_slider(const experiment *of, key_id id) {
    if ((id == KEY_VIEW_SWEEP_FROM || id == KEY_VIEW_SWEEP_TO) && of->trial.main.sim) {
        key_id swept = sweep_setup_key(of).id;
        slider like = slider_of(of, swept);
        return (slider){like.low, like.high, like.unit, like.logarithmic,
                        .unit_name = like.unit_name || like.unit != 1 ? like.unit_name : swept->unit};
    }
    return slider_of(of, id);
}

double settings_value_at(const experiment *of, key_id id, double position) {
    slider range = settings_slider(of, id);
    position = clamp(position, 0, 1);
    if (position == 1 && id->flags & KEY_MAY_BE_INF)
        return INFINITY;
    double value = range.logarithmic ? range.low * own_exp(position * own_log(range.high / range.low))
                                     : range.low + position * (range.high - range.low);
    return slider_round(range, id, value, range.logarithmic ? value / 30 : (range.high - range.low) / 100);
}

const char *settings_bare_unit(const experiment *of, key_id id) {
    slider range = settings_slider(of, id);
    return range.unit == 1 ? "" : range.unit_name ? range.unit_name : "deg";
}

static float position_of(slider range, double value) {
    if (isinf(value) || !(value > range.low))
        return value > range.low ? 1 : 0;
    return (float)clamp(range.logarithmic ? own_log(value / range.low) / own_log(range.high / range.low)
                                          : (value - range.low) / (range.high - range.low),
                        0, 1);
}

/* As %g, with no padding in the exponent. */
static void write_number(double value, int digits, char *out, size_t size) {
    snprintf(out, size, "%.*g", digits, value);
    char *exponent = strchr(out, 'e');
    if (!exponent)
        return;
    exponent += exponent[1] == '-' ? 2 : 1;
    const char *rest = exponent + strspn(exponent, "+0");
    memmove(exponent, rest, strlen(rest) + 1);
}

const char *settings_shorten(settings *list, const lab_setting *row, int characters) {
    if (row->kind == LAB_CHOICE || utf8_length(row->text) <= characters)
        return row->text;
    double value = 0;
    const char *end = number_parse(row->text, &value);
    if (!end || *end)
        return characters >= (int)strlen("mixed") && strchr(row->text, ',') ? "mixed" : "…";
    for (int digits = DIGITS; digits > 0; digits--) {
        write_number(value, digits, list->shortened, sizeof list->shortened);
        if (utf8_length(list->shortened) <= characters)
            return list->shortened;
    }
    return "…";
}

static void describe_number(const experiment *of, key_ref key, lab_setting *row, char *out, size_t size) {
    slider range = settings_slider(of, key.id);
    double value = settings_value(of, key);
    row->kind = range.low < range.high ? LAB_SLIDER : LAB_FIELD;
    row->position = row->kind == LAB_SLIDER ? position_of(range, value) : 0;
    for (int item = 1; key.item == KEY_ALL && item < scene_item_count(of->scene, key.id); item++) {
        if (scene_item(of->scene, key.id, item) == value ||
            (isnan(value) && isnan(scene_item(of->scene, key.id, item))))
            continue;
        text list = {0};
        scene_write_value(of->scene, key, &list);
        snprintf(out, size, "%s", list.size < size ? text_string(&list) : "mixed");
        text_free(&list);
        row->unit = "";
        return;
    }
    row->unit = range.unit_name ? range.unit_name : range.unit != 1 ? "°" : row->unit;
    row->help = range.help ? range.help : row->help;
    if (isnan(value)) {
        snprintf(out, size, "auto");
        return;
    }
    bool derived = isnan(scene_item(of->scene, key.id, 0));
    row->unit = derived && key.id->group != &GROUP_SWEEP ? "auto" : row->unit;
    write_number(value / range.unit, key.id->form == FORM_INTEGER ? 10 : derived ? 3 : DIGITS, out, size);
}

/* The columns of the first few parts and the last, and all the others. */
static void describe_column(settings *list, const experiment *of, key_id id, lab_setting *row) {
    const column_list *named = &of->trial.main.rows.named;
    int columns = named->count, parts = scene_part_count(of->scene), plotted = experiment_plot_column(of, id);
    const char **names = list->columns;
    row->kind = LAB_CHOICE;
    row->choices = names;
    row->text = plotted >= 0 && plotted < columns ? named->columns[plotted].name : "";
    for (int column = 0; column < columns && row->choice_count < COUNT_OF(list->columns); column++) {
        const char *name = named->columns[column].name;
        int part = 0;
        for (const char *letter = name; *letter; letter++)
            part = *letter >= '0' && *letter <= '9' ? 10 * part + *letter - '0' : 0;
        if (part > PARTS_APART && part < parts)
            continue;
        if (name == row->text)
            row->choice = row->choice_count;
        names[row->choice_count++] = name;
    }
}

static void write_label(key_ref key, char *out, size_t size) {
    snprintf(out, size, key.item == KEY_ALL ? "%s" : "%s %d", key.id->label, key.item + 1);
}

static void offer_to_sweep(settings *list, key_ref key, key_ref chosen, lab_setting *row) {
    int index = row->choice_count;
    if (index == MAX_SETTINGS)
        return;
    list->swept.keys[index] = key;
    list->swept.names[index] = list->swept.labels[index];
    write_label(key, list->swept.labels[index], sizeof *list->swept.labels);
    if (key_same(key.id, chosen.id) && key.item == chosen.item) {
        row->choice = index;
        row->text = list->swept.names[index];
    }
    row->choice_count++;
    list->layout = 31 * list->layout + (uint32_t)(uintptr_t)key.id + (uint32_t)key.item;
}

/* Each slider that bears on the motion, by its label; and all the parts of a list at once. */
static void describe_swept_key(settings *list, const experiment *of, lab_setting *row) {
    key_ref chosen = sweep_setup_key(of);
    row->choices = list->swept.names;
    for (int i = 0; i < list->count; i++) {
        key_ref key = list->keys[i];
        if (list->rows[i].kind != LAB_SLIDER || !sweep_can_vary(key.id))
            continue;
        if (key.item == 0)
            offer_to_sweep(list, (key_ref){key.id, KEY_ALL}, chosen, row);
        offer_to_sweep(list, key, chosen, row);
    }
    if (row->choice < 0)
        offer_to_sweep(list, chosen, chosen, row);
}

static void add_row(settings *list, const experiment *of, key_ref key) {
    int index = list->count++;
    char *label = list->strings[index].label, *value = list->strings[index].text;
    write_label(key, label, sizeof list->strings[index].label);
    lab_setting *row = &list->rows[index];
    *row = (lab_setting){LAB_CHOICE,   key.id->group->title, label, key_name(key, list->strings[index].key),
                         key.id->unit, key.id->help,         value, .choice = -1};
    list->keys[index] = key;
    if (key_is_numeric(key.id)) {
        describe_number(of, key, row, value, sizeof list->strings[index].text);
    } else if (key.id == KEY_CONTROL_SENSORS || key.id == KEY_ENSEMBLE_KEY) {
        const char *unset = key.id == KEY_CONTROL_SENSORS ? "all" : "auto";
        row->kind = LAB_FIELD;
        snprintf(value, sizeof list->strings[index].text, "%s",
                 *scene_text(of->scene, key.id) ? scene_text(of->scene, key.id) : unset);
        utf8_clean(value);
    } else if (key.id == KEY_VIEW_SWEEP_KEY) {
        *value = '\0'; /* it is described once all the rows are known */
    } else if (!key.id->choices) {
        describe_column(list, of, key.id, row);
    } else {
        int choice = experiment_choice(of, key.id);
        row->choices = key.id->choices;
        row->takes_path = key.id == KEY_CONTROL_LAW;
        row->choice_count = (int)key.id->high + 1;
        row->choice = choice < row->choice_count ? choice : -1;
        snprintf(value, sizeof list->strings[index].text, "%s",
                 row->choice < 0 ? scene_text(of->scene, key.id) : key.id->choices[choice]);
        utf8_clean(value);
    }
    /* Only the last part's columns depend on the number of parts without changing how many there are. */
    int variety = row->choices == list->columns ? scene_part_count(of->scene) : 0;
    list->layout = 31 * list->layout + (uint32_t)(uintptr_t)key.id;
    list->layout = 31 * list->layout + (uint32_t)(key.item + 8 * (row->choice_count + 64 * variety));
}

/* By the rank of their groups, and otherwise in the order that they come. */
static void offer_key(const experiment *of, key_id id, bool explorable, key_id ids[MAX_SETTINGS], int *count) {
    if (*count == MAX_SETTINGS || !id->group || !matters(of, id, explorable) || settings_slider(of, id).hidden)
        return;
    int at = (*count)++;
    for (; at > 0 && ids[at - 1]->group->rank > id->group->rank; at--)
        ids[at] = ids[at - 1];
    ids[at] = id;
}

/* A start that the scene names has a row whether it is set or not, for the first few coordinates. */
static int keys_shown(const experiment *of, bool explorable, key_id ids[MAX_SETTINGS]) {
    int count = 0;
    const system_model *model = of->trial.main.sim ? sim_model(of->trial.main.sim) : NULL;
    for (int i = 0; model && i < model->size && i < NAMED_STARTS; i++)
        if (model->variables[i].start.id->pattern)
            offer_key(of, model->variables[i].start.id, explorable, ids, &count);
    int named = 0;
    for (key_walk key = scene_keys(of->scene); key_next(&key);)
        if (!key.id->pattern || (key.id->group && key.id->group != &GROUP_START && named++ < MAX_SETTINGS / 2))
            offer_key(of, key.id, explorable, ids, &count);
    return count;
}

void settings_gather(settings *list, const experiment *of, bool explorable) {
    uint32_t before = list->layout;
    list->count = 0;
    list->layout = (uint32_t)scene_int(of->scene, KEY_WORLD_SYSTEM);
    int parts = scene_part_count(of->scene);
    key_id ids[MAX_SETTINGS];
    for (int i = 0, shown = keys_shown(of, explorable, ids); i < shown; i++) {
        key_id id = ids[i];
        bool apart =
            id->form == FORM_PER_PART && parts > 1 && parts <= PARTS_APART && !settings_slider(of, id).one_for_all;
        for (int item = 0; item < (apart ? parts : 1) && list->count < MAX_SETTINGS; item++)
            add_row(list, of, (key_ref){id, apart ? item : KEY_ALL});
    }
    for (int i = 0; i < list->count; i++)
        if (list->keys[i].id == KEY_VIEW_SWEEP_KEY)
            describe_swept_key(list, of, &list->rows[i]);
    list->revision += list->layout != before;
}
