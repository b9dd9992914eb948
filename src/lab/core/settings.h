/* The rows of the settings panel, made from the key table. */
#pragma once

#include "lab/core/experiment.h"

#define MAX_SETTINGS 128

/* Start from {0}. */
typedef struct {
    lab_setting rows[MAX_SETTINGS];
    key_ref keys[MAX_SETTINGS];
    struct {
        char label[40], key[KEY_NAME_SIZE], text[120];
    } strings[MAX_SETTINGS];
    const char *columns[40];
    struct { /* the choices of view.sweep_key */
        key_ref keys[MAX_SETTINGS];
        char labels[MAX_SETTINGS][40];
        const char *names[MAX_SETTINGS];
    } swept;
    char shortened[24];
    int count;
    uint32_t layout, revision; /* a hash of the rows, and how often it has changed */
} settings;

void settings_gather(settings *list, const experiment *of, bool explorable);
/* As lab_setting_text. */
const char *settings_shorten(settings *list, const lab_setting *row, int characters);
/* A key's number, or the one that "auto" stands for; NaN if that is not known. */
double settings_value(const experiment *of, key_ref key);
/* A round value near a position of a key's slider. */
double settings_value_at(const experiment *of, key_id id, double position);
/* The unit of a number that is typed without one; "" for SI. */
const char *settings_bare_unit(const experiment *of, key_id id);
