#include "control/estimate/sensors.h"

#include "scene/schema.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_LISTED 8

static size_t bytes_for(int count) {
    return sizeof(sensor_set) + (size_t)count * sizeof(sensor);
}

static pnd_status find_variable(const system_model *model, const char *name, int *variable, pnd_error *error) {
    *variable = -1;
    for (int i = 0; i < model->size; i++) {
        const char *own = model_variable_column(model, i)->name;
        if (strcmp(name, own) == 0 || (*variable < 0 && text_equal_fold(name, own)))
            *variable = i;
    }
    if (*variable >= 0)
        return PND_OK;
    text names = {0};
    for (int i = 0; i < model->size && i < MOST_LISTED; i++)
        text_printf(&names, "%s%s", i ? ", " : "", model_variable_column(model, i)->name);
    error_set(error, PND_BAD_SCENE, "control.sensors names '%s', which is no state variable; this scene has %s%s", name,
              text_string(&names), model->size > MOST_LISTED ? "…" : "");
    text_free(&names);
    return PND_BAD_SCENE;
}

static pnd_status match_names(const pnd_scene *scene, const system_model *model, sensor_set *sensors,
                              pnd_error *error) {
    for (int i = 0; i < sensors->count; i++) {
        size_t length = 0;
        const char *given = scene_sensor_name(scene, i, &length);
        char name[2 * COLUMN_NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)length, given);
        utf8_clean(name);
        TRY(find_variable(model, name, &sensors->each[i].variable, error));
        for (int earlier = 0; earlier < i; earlier++)
            if (sensors->each[earlier].variable == sensors->each[i].variable)
                return FAIL(error, PND_BAD_SCENE, "control.sensors names %s twice", name);
    }
    return PND_OK;
}

static pnd_status place_sensors(const pnd_scene *scene, sensor_set *sensors, pnd_error *error) {
    system_model *model;
    TRY(model_create(scene, NULL, &model, error));
    pnd_status status = match_names(scene, model, sensors, error);
    if (status != PND_OK)
        scene_locate(scene, KEY_CONTROL_SENSORS, error);
    model_release(model);
    return status;
}

pnd_status sensors_create(const pnd_scene *scene, int state_size, sensor_set **made, pnd_error *error) {
    bool named = scene_sensor_name(scene, 0, &(size_t){0});
    int count = named ? scene_item_count(scene, KEY_CONTROL_NOISE) : state_size;
    sensor_set *sensors = *made = malloc(bytes_for(count));
    if (!sensors)
        return FAIL_NO_MEMORY(error);
    *sensors = (sensor_set){count, state_size, count == state_size};
    for (int i = 0; i < count; i++) {
        sensor *each = &sensors->each[i];
        *each = (sensor){i, scene_item(scene, KEY_CONTROL_NOISE, i), scene_item(scene, KEY_CONTROL_RESOLUTION, i)};
        sensors->ideal &= each->noise == 0 && each->resolution == 0;
    }
    pnd_status status = named ? place_sensors(scene, sensors, error) : PND_OK;
    if (status != PND_OK) {
        free(sensors);
        *made = NULL;
    }
    return status;
}

sensor_set *sensors_clone(const sensor_set *sensors) {
    sensor_set *copy = malloc(bytes_for(sensors->count));
    return copy ? memcpy(copy, sensors, bytes_for(sensors->count)) : NULL;
}

void sensors_read(const sensor_set *sensors, const double *state, random_stream *random, double *reading) {
    for (int i = 0; i < sensors->state_size; i++)
        reading[i] = sensors->ideal ? state[i] : NAN;
    for (const sensor *each = sensors->each; !sensors->ideal && each < sensors->each + sensors->count; each++) {
        double value = state[each->variable];
        if (each->noise > 0)
            value += each->noise * random_normal(random);
        if (fabs(value) < 0x1p52 * each->resolution) /* a finer step than a double's changes nothing */
            value = rint(value / each->resolution) * each->resolution + 0.0;
        reading[each->variable] = value;
    }
}
