/* The settings, and changing one: by slider, by choice, by arrow key or by typing. */
#include "lab/parts.h"
#include "scene/value.h"

#include <stdio.h>

#define NOTCHES 72 /* along a slider: five degrees each */

const lab_setting *lab_settings(lab *self, int *count) {
    settings_gather(&self->settings, &self->experiment, explorer_is_offered(&self->experiment, &self->stage));
    *count = self->settings.count;
    return self->settings.rows;
}

uint32_t lab_settings_revision(lab *self) {
    lab_settings(self, &(int){0});
    return self->settings.revision;
}

static pnd_status find_row(lab *self, int index, lab_setting *row, key_ref *key, pnd_error *error) {
    pointer_let_go(&self->stage, &self->experiment);
    int count = 0;
    const lab_setting *rows = lab_settings(self, &count);
    if (index < 0 || index >= count)
        return FAIL(error, PND_BAD_ARGUMENT, "there is no setting number %d", index);
    *row = rows[index];
    *key = self->settings.keys[index];
    return PND_OK;
}

static pnd_status set_number(experiment *of, key_ref key, double value, pnd_error *error) {
    pnd_error spare, *cause = error ? error : &spare;
    bool same = true;
    for (int item = 0; item < scene_item_count(of->scene, key.id); item++)
        same &= (key.item != KEY_ALL && item != key.item) || scene_item(of->scene, key.id, item) == value;
    if (same) /* a slider that is held still must not keep restarting the trial */
        return PND_OK;
    pnd_scene *edited = experiment_copy_scene(of);
    pnd_status status = edited ? scene_set_number(edited, key, value, cause) : PND_NO_MEMORY;
    if (status == PND_OK && of->system->follow_key)
        status = of->system->follow_key(edited, of->scene, key.id, cause);
    return experiment_commit(of, edited, change_for_key(of->scene, key.id), status, cause);
}

pnd_status lab_setting_slide(lab *self, int row, float position, pnd_error *error) {
    lab_setting found;
    key_ref key;
    TRY(find_row(self, row, &found, &key, error));
    if (found.kind != LAB_SLIDER)
        return FAIL(error, PND_BAD_ARGUMENT, "%s has no slider", found.key);
    return set_number(&self->experiment, key, settings_value_at(&self->experiment, key.id, position), error);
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
    double present = scene_item(lab_scene(self), key.id, key.item == KEY_ALL ? 0 : key.item), value = present;
    if (found.kind == LAB_FIELD)
        return set_number(&self->experiment, key, present + notches, error);
    int direction = notches < 0 ? -1 : 1;
    for (int notch = (int)rintf(found.position * NOTCHES); notches != 0 && notch >= 0 && notch <= NOTCHES;
         notch += direction) {
        double next = settings_value_at(&self->experiment, key.id, (double)(notch + direction) / NOTCHES);
        if (isnan(value) || (direction > 0 ? next > value : next < value)) {
            value = next;
            notches -= direction;
        }
    }
    return set_number(&self->experiment, key, value, error);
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
         (key.id->quantity == QUANTITY_ANGLE && value_parse_for(key, in_degrees, &value, NULL) == PND_OK)))
        return set_number(&self->experiment, key, value, error);
    return lab_set(self, found.key, typed, error);
}
