/* The settings, and changing one: by slider, by choice, by arrow key or by typing. */
#include "lab/core/stiffness.h"
#include "lab/parts.h"
#include "scene/value.h"
#include "sim/variation.h"

#include <string.h>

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
    work_let_go(self);
    int count = 0;
    const lab_setting *rows = lab_settings(self, &count);
    if (index < 0 || index >= count)
        return FAIL(error, PND_BAD_ARGUMENT, "there is no setting number %d", index);
    *row = rows[index];
    *key = self->settings.keys[index];
    return PND_OK;
}

const char *lab_setting_text(lab *self, const lab_setting *row, int characters) {
    return settings_shorten(&self->settings, row, characters);
}

/* As experiment_commit, for a setting: the keys that go with it follow. */
static pnd_status commit_setting(lab *self, pnd_scene *edited, key_id id, key_ref run, pnd_status status,
                                 pnd_error *cause) {
    experiment *of = &self->experiment;
    if (edited && id == KEY_VIEW_SWEEP_KEY)
        scene_forget_swept_range(edited);
    if (edited && status == PND_OK && of->system->follow_key)
        status = of->system->follow_key(edited, of->scene, id, cause);
    const char *news = edited && status == PND_OK ? follow_stiffness(edited, of->scene) : NULL;
    TRY(experiment_commit(of, edited, change_for_key(of->scene, id), status, cause));
    if (news)
        notice_set(&of->notice, LAB_INFO, "%s", news);
    work_note(self, run);
    return PND_OK;
}

static pnd_status set_number(lab *self, key_ref key, double value, key_ref run, pnd_error *error) {
    experiment *of = &self->experiment;
    pnd_error spare, *cause = error ? error : &spare;
    bool same = true;
    for (int item = 0; item < scene_item_count(of->scene, key.id); item++)
        same &= (key.item != KEY_ALL && item != key.item) || scene_item(of->scene, key.id, item) == value;
    if (same) { /* a slider that is held still must not keep restarting the trial */
        notice_dismiss(&of->notice);
        return PND_OK;
    }
    pnd_scene *edited = experiment_copy_scene(of);
    pnd_status status = edited ? scene_set_number(edited, key, value, cause) : PND_NO_MEMORY;
    return commit_setting(self, edited, key.id, run, status, cause);
}

static pnd_status set_text(lab *self, key_ref key, const char *value, pnd_error *error) {
    pnd_error spare, *cause = error ? error : &spare;
    char name[KEY_NAME_SIZE];
    for (const lab_system *const *other = self->experiment.systems; key.id == KEY_WORLD_SYSTEM && *other; other++)
        if ((*other)->starter && text_equal_fold(value, (*other)->schema->name))
            return lab_open_starter(self, cause);
    pnd_scene *edited = experiment_copy_scene(&self->experiment);
    pnd_status status = edited ? pnd_scene_set(edited, key_name(key, name), value, cause) : PND_NO_MEMORY;
    if (status == PND_OK && key.id == KEY_ENSEMBLE_KEY)
        status = variation_read(edited, &(variation){0}, cause);
    return commit_setting(self, edited, key.id, ONE_CHANGE, status, cause);
}

pnd_status lab_set(lab *self, const char *key, const char *value, pnd_error *error) {
    pnd_error spare, *cause = error ? error : &spare;
    key_ref found = {0};
    work_let_go(self);
    pnd_scene *edited = experiment_copy_scene(&self->experiment);
    pnd_status status = key_find(key, &found, cause);
    if (edited && status == PND_OK)
        status = pnd_scene_set(edited, key, value, cause);
    TRY(experiment_commit(&self->experiment, edited,
                          found.id ? change_for_key(lab_scene(self), found.id) : CHANGE_QUIETLY, status, cause));
    work_note(self, found.id && found.id->form == FORM_TEXT ? found : ONE_CHANGE);
    return PND_OK;
}

pnd_status lab_setting_slide(lab *self, int row, float position, pnd_error *error) {
    lab_setting found;
    key_ref key;
    TRY(find_row(self, row, &found, &key, error));
    if (found.kind != LAB_SLIDER)
        return FAIL(error, PND_BAD_ARGUMENT, "%s has no slider", found.key);
    return set_number(self, key, settings_value_at(&self->experiment, key.id, position), key, error);
}

pnd_status lab_setting_choose(lab *self, int row, int choice, pnd_error *error) {
    lab_setting found;
    key_ref key;
    TRY(find_row(self, row, &found, &key, error));
    if (choice < 0 || choice >= found.choice_count)
        return FAIL(error, PND_BAD_ARGUMENT, "%s has no choice number %d", found.key, choice);
    char name[KEY_NAME_SIZE];
    const char *value =
        key.id == KEY_VIEW_SWEEP_KEY ? key_name(self->settings.swept.keys[choice], name) : found.choices[choice];
    return choice == found.choice ? PND_OK : set_text(self, key, value, error);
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
    double present = settings_value(&self->experiment, key), value = present;
    if (found.kind == LAB_FIELD)
        return set_number(self, key, present + notches, ONE_CHANGE, error);
    int direction = notches < 0 ? -1 : 1;
    for (int notch = (int)rintf(found.position * NOTCHES); notches != 0 && notch >= 0 && notch <= NOTCHES;
         notch += direction) {
        double next = settings_value_at(&self->experiment, key.id, (double)(notch + direction) / NOTCHES);
        if (isnan(value) || (direction > 0 ? next > value : next < value)) {
            value = next;
            notches -= direction;
        }
    }
    return set_number(self, key, value, ONE_CHANGE, error);
}

/* Appends one typed value, with the row's unit if it lacks one. */
static void append_with_unit(text *to, const char *unit, const char *typed, size_t size) {
    size_t start = to->size;
    double value = 0;
    text_append_bytes(to, typed, size);
    if (*unit && !to->failed && value_parse(text_string(to) + start, QUANTITY_ANGLE, "", &value, NULL) != PND_OK &&
        value_parse(text_string(to) + start, QUANTITY_PLAIN, "", &value, NULL) == PND_OK)
        text_append(to, unit);
}

/* One number is tried before a list, so that a decimal comma is read as such. A list is for all of a key's rows. */
static pnd_status type_numbers(lab *self, key_ref key, const char *typed, text *words, pnd_error *error) {
    double value = 0;
    pnd_error spare, *cause = error ? error : &spare;
    if (value_check_comma(key, typed, cause) != PND_OK) {
        notice_set(&self->experiment.notice, LAB_ERROR, "%s", cause->text);
        return cause->status;
    }
    const char *unit = settings_bare_unit(&self->experiment, key.id);
    append_with_unit(words, unit, typed, strlen(typed));
    if (value_parse_for(key, text_string(words), &value, NULL) == PND_OK)
        return set_number(self, key, value, ONE_CHANGE, error);
    if (!key_is_list(key.id) || !strchr(typed, ','))
        return set_text(self, key, typed, error);
    text_clear(words);
    for (const char *item = typed; *item; item += *item == ',') {
        size_t size = strcspn(item, ",");
        append_with_unit(words, unit, item, size);
        text_append(words, ",");
        item += size;
    }
    return set_text(self, (key_ref){key.id, KEY_ALL}, text_string(words), error);
}

pnd_status lab_setting_type(lab *self, int row, const char *typed, pnd_error *error) {
    lab_setting found;
    key_ref key;
    TRY(find_row(self, row, &found, &key, error));
    if (key.id == KEY_ENSEMBLE_KEY && text_equal_fold(typed, "auto"))
        typed = "";
    text words = {0};
    pnd_status status =
        key_is_numeric(key.id) ? type_numbers(self, key, typed, &words, error) : set_text(self, key, typed, error);
    text_free(&words);
    return status;
}
