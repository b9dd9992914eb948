/* Changing a setting: by slider, by choice, by arrow key or by typing. */
#include "lab/core/settings.h"
#include "numeric/elementary.h"
#include "scene/value.h"
#include "systems/chain/keys.h"

#include <stdio.h>

#define NOTCHES 72 /* along a slider: five degrees each */

static pnd_status find_row(lab *self, int index, lab_setting *row, key_ref *key, pnd_error *error) {
    lab_let_go(self);
    int count = 0;
    const lab_setting *rows = lab_settings(self, &count);
    if (index < 0 || index >= count)
        return FAIL(error, PND_BAD_ARGUMENT, "there is no setting number %d", index);
    *row = rows[index];
    *key = self->settings.keys[index];
    return PND_OK;
}

/* A link whose length or mass changes keeps its shape: its centre of mass and inertia follow. */
static pnd_status keep_shape(pnd_scene *scene, const pnd_scene *before, pnd_error *error) {
    for (int link = 0; link < scene_int(scene, KEY_CHAIN_LINKS); link++) {
        double length = scene_item(before, KEY_CHAIN_LENGTH, link), com = scene_item(before, KEY_CHAIN_COM, link);
        double longer = scene_item(scene, KEY_CHAIN_LENGTH, link) / length;
        double heavier = scene_item(scene, KEY_CHAIN_MASS, link) / scene_item(before, KEY_CHAIN_MASS, link);
        double inertia = scene_item(before, KEY_CHAIN_INERTIA, link);
        if (longer != 1 && scene_is_set(before, KEY_CHAIN_COM))
            TRY(scene_set_number(scene, (key_ref){KEY_CHAIN_COM, link}, com == length ? NAN : com * longer, error));
        if (inertia > 0)
            TRY(scene_set_number(scene, (key_ref){KEY_CHAIN_INERTIA, link}, inertia * heavier * longer * longer,
                                 error));
    }
    return PND_OK;
}

static pnd_status set_number(lab *self, key_ref key, double value, pnd_error *error) {
    pnd_error spare, *cause = error ? error : &spare;
    bool same = true;
    for (int item = 0; item < scene_item_count(self->scene, key.id); item++)
        same &= (key.item != KEY_ALL && item != key.item) || scene_item(self->scene, key.id, item) == value;
    if (same) /* a slider that is held still must not keep restarting the run */
        return PND_OK;
    pnd_scene *draft = lab_draft(self);
    pnd_status status = draft ? scene_set_number(draft, key, value, cause) : PND_NO_MEMORY;
    if (status == PND_OK && (key.id == KEY_CHAIN_LENGTH || key.id == KEY_CHAIN_MASS))
        status = keep_shape(draft, self->scene, cause);
    return lab_commit(self, draft, lab_change_for(key.id), status, cause);
}

/* A round value near a slider's position. */
static double value_at(const lab *self, key_id id, double position) {
    const key_info *about = key_about(id);
    slider range = settings_slider(self, id);
    position = clamp(position, 0, 1);
    if (position == 1 && about->flags & KEY_MAY_BE_INF)
        return INFINITY;
    double value = range.logarithmic ? range.low * own_exp(position * own_log(range.high / range.low))
                                     : range.low + position * (range.high - range.low);
    double fineness = (range.logarithmic ? value / 30 : (range.high - range.low) / 100) / range.unit;
    value = round_to_power(value / range.unit, about->form == FORM_INTEGER ? 1 : power_of_ten_below(fineness));
    return clamp(value * range.unit, about->low, about->high);
}

pnd_status lab_setting_slide(lab *self, int row, float position, pnd_error *error) {
    lab_setting found;
    key_ref key;
    TRY(find_row(self, row, &found, &key, error));
    if (found.kind != LAB_SLIDER)
        return FAIL(error, PND_BAD_ARGUMENT, "%s has no slider", found.key);
    return set_number(self, key, value_at(self, key.id, position), error);
}

pnd_status lab_setting_choose(lab *self, int row, int choice, pnd_error *error) {
    lab_setting found;
    key_ref key;
    TRY(find_row(self, row, &found, &key, error));
    if (choice < 0 || choice >= found.choice_count)
        return FAIL(error, PND_BAD_ARGUMENT, "%s has no choice number %d", found.key, choice);
    return choice == found.choice ? PND_OK : lab_set(self, found.key, found.choices[choice], error);
}

pnd_status lab_setting_step(lab *self, int row, int notches, pnd_error *error) {
    lab_setting found;
    key_ref key;
    TRY(find_row(self, row, &found, &key, error));
    notches = (int)clamp(notches, -NOTCHES, NOTCHES);
    if (found.kind == LAB_CHOICE) {
        int count = found.choice_count;
        return lab_setting_choose(self, row, (found.choice + notches + NOTCHES * count) % count, error);
    }
    double present = scene_item(self->scene, key.id, key.item == KEY_ALL ? 0 : key.item), value = present;
    if (found.kind == LAB_FIELD)
        return set_number(self, key, present + notches, error);
    int direction = notches < 0 ? -1 : 1;
    for (int notch = (int)rintf(found.position * NOTCHES); notches != 0 && notch >= 0 && notch <= NOTCHES;
         notch += direction) {
        double next = value_at(self, key.id, (double)(notch + direction) / NOTCHES);
        if (isnan(value) || (direction > 0 ? next > value : next < value)) {
            value = next;
            notches -= direction;
        }
    }
    return set_number(self, key, value, error);
}

pnd_status lab_setting_type(lab *self, int row, const char *typed, pnd_error *error) {
    lab_setting found;
    key_ref key;
    TRY(find_row(self, row, &found, &key, error));
    char in_degrees[80];
    snprintf(in_degrees, sizeof in_degrees, "%s deg", typed);
    /* One number is tried before a list, so that a decimal comma is read as such. */
    double value = 0;
    if (key_is_numeric(key.id) &&
        (value_parse_for(key, typed, &value, NULL) == PND_OK ||
         (key_about(key.id)->quantity == QUANTITY_ANGLE && value_parse_for(key, in_degrees, &value, NULL) == PND_OK)))
        return set_number(self, key, value, error);
    return lab_set(self, found.key, typed, error);
}
