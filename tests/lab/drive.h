/* Drives a lab as a front end would, and reads what it shows. */
#pragma once

#include "support/check.h"

#include "lab/parts.h"
#include "numeric/elementary.h"

#include <stdlib.h>

static const lab_viewport SCREEN = {800, 600, 1, 0, 0};

#define DOUBLE "chain.angle=120deg,-10deg"
#define CART "world.system=cart chain.links=1"
#define ROOM "world.system=ball"

/* A lab that has been drawn once, so that it takes the pointer. `host` may be NULL. */
static inline lab *open_with(const char *words, const lab_host *host) {
    pnd_error error;
    pnd_scene *scene = scene_from("%s", words);
    lab *made = NULL;
    assert_ok(lab_create(scene, "test", host, &made, &error));
    pnd_scene_free(scene);
    lab_draw(made, &SCREEN);
    return made;
}

static inline lab *open_lab(const char *words) {
    return open_with(words, NULL);
}

static inline void play(lab *self, double seconds) {
    for (int i = 0; i < (int)rint(seconds * 64); i++)
        lab_tick(self, 1.0 / 64);
}

static inline const double *state_of(lab *self) {
    return sim_state(self->experiment.trial.main.sim);
}

/* Sends a pointer event at a place in the world (m). */
static inline void point_at(lab *self, lab_pointer_kind kind, lab_button button, double x, double y) {
    lab_draw(self, &SCREEN);
    point at = stage_point(&self->stage, (planar){x, y});
    lab_pointer(self, kind, button, at.x, at.y);
}

static inline void click(lab *self, lab_button button, double x, double y) {
    point_at(self, LAB_POINTER_DOWN, button, x, y);
    point_at(self, LAB_POINTER_UP, button, x, y);
}

static inline void drag(lab *self, double x, double y, double to_x, double to_y) {
    point_at(self, LAB_POINTER_DOWN, LAB_BUTTON_LEFT, x, y);
    point_at(self, LAB_POINTER_MOVE, LAB_BUTTON_LEFT, (x + to_x) / 2, (y + to_y) / 2);
    point_at(self, LAB_POINTER_UP, LAB_BUTTON_LEFT, to_x, to_y);
}

/* NULL if there is no such readout. */
static inline const char *readout(lab *self, const char *label) {
    int count = 0;
    const lab_readout *pairs = lab_readouts(self, &count);
    for (int i = 0; i < count; i++)
        if (strcmp(pairs[i].label, label) == 0)
            return pairs[i].text;
    return NULL;
}

/* -1 if the key has no row. */
static inline int row_of(lab *self, const char *key) {
    int count = 0;
    const lab_setting *rows = lab_settings(self, &count);
    for (int i = 0; i < count; i++)
        if (strcmp(rows[i].key, key) == 0)
            return i;
    return -1;
}

static inline lab_setting setting(lab *self, const char *key) {
    int count = 0, row = row_of(self, key);
    require(row >= 0);
    return lab_settings(self, &count)[row];
}

static inline double value_of(const lab *self, const char *key) {
    pnd_error error;
    double value = NAN;
    assert_ok(pnd_scene_get(lab_scene(self), key, &value, &error));
    return value;
}

/* Whether any text in the picture holds these words. */
static inline bool shows_text(lab *self, const char *words) {
    const shapes *list = lab_draw(self, &SCREEN);
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].kind == SHAPE_TEXT && strstr(list->strings.data + list->items[i].first, words))
            return true;
    return false;
}

static inline int shapes_in_colour(lab *self, colour ink) {
    const shapes *list = lab_draw(self, &SCREEN);
    int count = 0;
    for (uint32_t i = 0; i < list->count; i++)
        count += list->items[i].colour == ink;
    return count;
}

/* A clock on which every look takes 5 ms. `context` is a double. */
static inline double slow_clock(void *context) {
    return *(double *)context += 5e-3;
}

static inline double stopped_clock(void *context) {
    (void)context;
    return 0;
}
