#include "sim/variation.h"

#include "numeric/matrix.h"
#include "scene/schema.h"

#include <math.h>

static bool covers(key_ref key, int item) {
    return key.item == KEY_ALL || key.item == item;
}

static pnd_status check_key(const pnd_scene *scene, const variation *of, pnd_error *error) {
    key_id id = of->key.id;
    if (!key_is_numeric(id) || !(id->roles & (ROLE_MOTION | ROLE_START)))
        return FAIL(error, PND_BAD_SCENE, "%s is not a number that shapes the motion", id->name);
    if (!scene_uses(scene, id))
        return FAIL(error, PND_BAD_SCENE, "a %s does not use %s", scene_schema_of(scene)->name, id->name);
    if (scene_is_size_key(scene, id) || id == KEY_CONTROL_PERIOD)
        return FAIL(error, PND_BAD_SCENE, "all copies must have the same %s; a sweep can vary it", id->name);
    int items = scene_item_count(scene, id);
    if (of->key.item >= items)
        return FAIL(error, PND_BAD_SCENE, "%s has only %d value%s here", id->name, items, items == 1 ? "" : "s");
    for (int item = 0; item < items; item++) {
        double centre = covers(of->key, item) ? scene_item(scene, id, item) : of->spread + 1;
        if (!isfinite(centre))
            return FAIL(error, PND_BAD_SCENE, "%s is %s; give it a number for the copies to lie about", id->name,
                        isnan(centre) ? "auto" : "inf");
        if (of->spacing == SPACING_FREQUENCY && variation_needs_scenes(of) && !(centre > of->spread / 2))
            return FAIL(error, PND_BAD_SCENE,
                        "with ensemble.spacing=frequency, %s must be more than half of ensemble.spread", id->name);
    }
    return PND_OK;
}

pnd_status variation_read(const pnd_scene *scene, variation *read, pnd_error *error) {
    *read = (variation){.spread = scene_number(scene, KEY_ENSEMBLE_SPREAD),
                        .spacing = (spacing_id)scene_int(scene, KEY_ENSEMBLE_SPACING),
                        .count = scene_int(scene, KEY_ENSEMBLE_COUNT)};
    const char *name = scene_text(scene, KEY_ENSEMBLE_KEY);
    if (!*name)
        return PND_OK;
    pnd_status status = scene_find_key(scene, name, &read->key, error);
    if (status == PND_OK)
        status = check_key(scene, read, error);
    if (status != PND_OK) {
        error_prefix(error, "ensemble.key: ");
        scene_locate(scene, KEY_ENSEMBLE_KEY, error);
    }
    return status;
}

static double offset_of(const variation *of, int copy) {
    return of->count > 1 ? of->spread * ((double)copy / (of->count - 1) - 0.5) : 0;
}

void variation_state(const variation *of, const system_model *model, const double *centre, int copy, double *state) {
    vector_copy(model->size, centre, state);
    for (int i = 0; i < model->size && of->count > 1; i++) {
        key_ref start = model->variables[i].start;
        if (of->key.id ? key_same(start.id, of->key.id) && covers(of->key, start.item)
                       : i == model_first_coordinate(model))
            state[i] += offset_of(of, copy);
    }
}

/* A pendulum's frequency goes as 1/√length. */
static double value_of(const variation *of, double centre, int copy) {
    if (of->spacing == SPACING_EVEN || copy == 0 || copy == of->count - 1)
        return centre + offset_of(of, copy);
    double first = 1 / sqrt(centre - of->spread / 2), last = 1 / sqrt(centre + of->spread / 2);
    double frequency = first + (last - first) * copy / (of->count - 1);
    return 1 / (frequency * frequency);
}

pnd_status variation_scene(const variation *of, const pnd_scene *centre, int copy, pnd_scene *own, pnd_error *error) {
    key_id id = of->key.id;
    for (int item = 0; item < scene_item_count(centre, id); item++) {
        if (!covers(of->key, item))
            continue;
        double value = value_of(of, scene_item(centre, id, item), copy);
        key_ref key = {id, key_is_list(id) ? item : KEY_ALL};
        TRY(scene_set_number(own, key, id->form == FORM_INTEGER ? floor(value + 0.5) : value, error));
    }
    return scene_check(own, error);
}
