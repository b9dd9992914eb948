/* Mechanisms written out in tests. */
#pragma once

#include "sim/sims.h"

#include "scene/formats.h"

#include <stdio.h>

static pnd_error error;

/* A unit mass at s, and one at x, y. More keys follow, with spaces between. */
#define ON_LINE "world.system=mechanism mechanism.coordinates=s mechanism.kinetic=s'^2/2 "
#define IN_PLANE "world.system=mechanism mechanism.coordinates=x,y mechanism.kinetic=(x'^2+y'^2)/2 "

/* Reads a file's text, which follows its two lines of [world], as far as a sim. */
static inline pnd_status sim_of_text(const char *contents, pnd_sim **sim) {
    text whole = {0};
    text_printf(&whole, "[world]\nsystem = mechanism\n%s", contents);
    pnd_scene *scene;
    pnd_status status = scene_read(whole.data, "m.ini", &scene, &error);
    if (status == PND_OK)
        status = pnd_sim_create(scene, sim, &error);
    pnd_scene_free(scene);
    text_free(&whole);
    return status;
}

static inline double value_at(const char *words, double t, const char *column) {
    pnd_sim *sim = sim_from(words);
    double value = column_at(sim, t, column);
    pnd_sim_free(sim);
    return value;
}

static inline double energy_change(const char *words, double t) {
    return value_at(words, t, "energy") - value_at(words, 0, "energy");
}
