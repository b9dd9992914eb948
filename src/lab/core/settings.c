/* The rows of the settings panel, made from the key table. */
#include "lab/core/settings.h"

#include "lab/systems/ball/editor.h"
#include "numeric/elementary.h"
#include "scene/formats.h"
#include "systems/ball/keys.h"
#include "systems/chain/keys.h"

#include <stdio.h>

#define LINKS_APART 4 /* more links than these share one row a key */

/* Whether the key has any effect under the scene's present choices. */
static bool matters(const lab *self, key_id id) {
    const pnd_scene *scene = self->scene;
    law_id choice = (law_id)scene_int(scene, KEY_CONTROL_LAW);
    if (id == KEY_CONTROL_KP || id == KEY_CONTROL_KI || id == KEY_CONTROL_KD || id == KEY_CONTROL_KX ||
        id == KEY_CONTROL_KV)
        return choice == LAW_PID;
    if (id == KEY_CONTROL_Q || id == KEY_CONTROL_R)
        return choice == LAW_LQR || choice == LAW_SWINGUP;
    if (id->group == &GROUP_CONTROL && id != KEY_CONTROL_LAW)
        return choice != LAW_NONE && (id != KEY_CONTROL_TARGET || choice < LAW_SCRIPT);
    if (id == KEY_SOLVER_STEP || id == KEY_SOLVER_TOLERANCE)
        return (scene_int(scene, KEY_SOLVER_METHOD) == METHOD_TAYLOR) == (id == KEY_SOLVER_TOLERANCE);
    if (id == KEY_VIEW_PLOT_X || id == KEY_VIEW_PLOT_Y)
        return lab_shows(self, KEY_VIEW_PLOTS) && self->run.main.sim;
    if (id == KEY_VIEW_COMPARE_STEP)
        return scene_int(scene, KEY_VIEW_COMPARE) > 1 + METHOD_TAYLOR;
    return id != KEY_VIEW_EXPLORER || (!self->stage.coarse && explorer_suits(scene));
}

slider settings_slider(const lab *self, key_id id) {
    const key_info *about = key_about(id);
    slider range = {about->slider_low, about->slider_high, about->quantity == QUANTITY_ANGLE ? DEGREE : 1,
                    about->flags & KEY_LOG_SLIDER};
    if (id == KEY_CONTROL_JOINT)
        range.high = scene_int(self->scene, KEY_CHAIN_LINKS);
    if (id == KEY_BALL_X || id == KEY_BALL_Y || id == KEY_BALL_RADIUS) {
        framing room = editor_bounds(self->scene);
        double middle = id == KEY_BALL_X ? room.centre.x : room.centre.y;
        double half = id == KEY_BALL_X ? room.half.x : room.half.y;
        range.low = id == KEY_BALL_RADIUS ? 0 : middle - half;
        range.high = id == KEY_BALL_RADIUS ? fmin(room.half.x, room.half.y) / 2 : middle + half;
    }
    return range;
}

static float position_of(slider range, double value) {
    if (isinf(value) || !(value > range.low))
        return value > range.low ? 1 : 0;
    return (float)clamp(range.logarithmic ? own_log(value / range.low) / own_log(range.high / range.low)
                                          : (value - range.low) / (range.high - range.low),
                        0, 1);
}

static void describe_number(lab *self, key_ref key, lab_setting *row, char *out, size_t size) {
    slider range = settings_slider(self, key.id);
    double value = scene_item(self->scene, key.id, key.item == KEY_ALL ? 0 : key.item);
    row->kind = range.low < range.high ? LAB_SLIDER : LAB_FIELD;
    row->position = row->kind == LAB_SLIDER ? position_of(range, value) : 0;
    for (int item = 1; key.item == KEY_ALL && item < scene_item_count(self->scene, key.id); item++) {
        if (scene_item(self->scene, key.id, item) == value)
            continue;
        text list = {0};
        scene_write_value(self->scene, key, &list);
        snprintf(out, size, "%s", list.size < size ? text_string(&list) : "mixed");
        text_free(&list);
        row->unit = "";
        return;
    }
    if (range.unit != 1)
        row->unit = "°";
    if (isnan(value))
        snprintf(out, size, "auto");
    else
        snprintf(out, size, "%.*g", key_about(key.id)->form == FORM_INTEGER ? 10 : 5, value / range.unit);
}

/* The columns of the first and the last few links, and all the others. */
static void describe_column(lab *self, key_id id, lab_setting *row) {
    const pnd_sim *sim = self->run.main.sim;
    int columns = pnd_sim_column_count(sim), links = scene_int(self->scene, KEY_CHAIN_LINKS);
    const char **names = self->settings.columns;
    row->kind = LAB_CHOICE;
    row->choices = names;
    row->text = pnd_sim_column_name(sim, plots_column(self, id));
    for (int column = 0; column < columns; column++) {
        const char *name = pnd_sim_column_name(sim, column);
        int link = 0;
        for (const char *letter = name; *letter; letter++)
            link = *letter >= '0' && *letter <= '9' ? 10 * link + *letter - '0' : 0;
        if (link > LINKS_APART && link < links)
            continue;
        if (name == row->text)
            row->choice = row->choice_count;
        names[row->choice_count++] = name;
    }
}

static void add_row(lab *self, const char *group, key_ref key) {
    settings_list *list = &self->settings;
    const key_info *about = key_about(key.id);
    int index = list->count++;
    char *label = list->words[index].label, *value = list->words[index].text;
    snprintf(label, sizeof list->words[index].label, key.item == KEY_ALL ? "%s" : "%s %d", about->label, key.item + 1);
    lab_setting *row = &list->rows[index];
    *row = (lab_setting){LAB_CHOICE,  group,       label, key_name(key, list->words[index].key),
                         about->unit, about->help, value, .choice = -1};
    list->keys[index] = key;
    if (key_is_numeric(key.id)) {
        describe_number(self, key, row, value, sizeof list->words[index].text);
    } else if (!about->choices) {
        describe_column(self, key.id, row);
    } else {
        int choice = scene_int(self->scene, key.id);
        row->choices = about->choices;
        row->takes_path = key.id == KEY_CONTROL_LAW;
        row->choice_count = (int)about->high + 1;
        row->choice = choice < row->choice_count ? choice : -1;
        snprintf(value, sizeof list->words[index].text, "%s",
                 row->choice < 0 ? scene_text(self->scene, key.id) : about->choices[choice]);
        utf8_clean(value);
    }
    /* Only the last link's columns depend on the number of links without changing how many there are. */
    int variety = row->choices == list->columns ? scene_int(self->scene, KEY_CHAIN_LINKS) : 0;
    list->layout = 31 * list->layout + (uint32_t)(uintptr_t)key.id;
    list->layout = 31 * list->layout + (uint32_t)(key.item + 8 * (row->choice_count + 64 * variety));
}

/* By the rank of their groups, and otherwise in the scene's order. */
static int keys_shown(const lab *self, key_id ids[MAX_SETTINGS]) {
    int count = 0;
    for (key_walk key = scene_keys(self->scene); count < MAX_SETTINGS && key_next(&key);) {
        if (!key.id->group || !matters(self, key.id))
            continue;
        int at = count++;
        for (; at > 0 && ids[at - 1]->group->rank > key.id->group->rank; at--)
            ids[at] = ids[at - 1];
        ids[at] = key.id;
    }
    return count;
}

const lab_setting *lab_settings(lab *self, int *count) {
    settings_list *list = &self->settings;
    uint32_t before = list->layout;
    list->count = 0;
    list->layout = (uint32_t)scene_int(self->scene, KEY_WORLD_SYSTEM);
    int links = scene_int(self->scene, KEY_CHAIN_LINKS);
    key_id ids[MAX_SETTINGS];
    for (int i = 0, shown = keys_shown(self, ids); i < shown; i++) {
        key_id id = ids[i];
        bool apart = id->form == FORM_PER_PART && links > 1 && links <= LINKS_APART && id != KEY_CHAIN_DAMPING &&
                     id != KEY_CHAIN_DRAG;
        for (int item = 0; item < (apart ? links : 1) && list->count < MAX_SETTINGS; item++)
            add_row(self, id->group->title, (key_ref){id, apart ? item : KEY_ALL});
    }
    list->revision += list->layout != before;
    *count = list->count;
    return list->rows;
}

uint32_t lab_settings_revision(lab *self) {
    int count = 0;
    lab_settings(self, &count);
    return self->settings.revision;
}
