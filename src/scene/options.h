/* Reading a call's options. Every reader takes NULL for no options, and leaves its result alone when the option was not
 * given, so set the default first. Messages put an option's name in backticks. */
#pragma once

#include "pendula/control.h"
#include "scene/scene.h"

#define MAX_TIME 1e9 /* s */

typedef struct {
    char *name;
    char *text;      /* as given, or the numbers in words */
    double *numbers; /* NULL for text alone */
    size_t count;
    bool is_axis;
} option_entry;

struct law;
struct map_runner;

/* How a front end runs the laws that the library cannot, which are C files. */
typedef struct {
    pnd_status (*open)(const pnd_scene *scene, struct law **made, pnd_error *error);
    const struct map_runner *runner; /* whole pixels of a map at a time; may be NULL */
} law_loader;

struct pnd_options {
    option_entry *entries;
    int count;
    bool vetted; /* the front end has refused unknown names, and keeps options of its own here too */
    pnd_progress *progress;
    void *progress_user;
    pnd_controller *controller;
    void *controller_user;
    pnd_eigensolver *eigensolver;
    void *eigensolver_user;
    const law_loader *loader; /* or NULL */
};

/* As pnd_options_set, but keeps the earlier values, as a repeated flag does. */
pnd_status options_append(pnd_options *options, const char *name, const char *value, pnd_error *error);

/* Refuses any option but those in `known`, such as "time skip count". "data." there stands for every name that starts
 * so. `call` is for the message. */
pnd_status options_allow(const pnd_options *options, const char *call, const char *known, pnd_error *error);

/* The last value, the nth value from 0, or NULL. */
const option_entry *option_find(const pnd_options *options, const char *name);
const option_entry *option_nth(const pnd_options *options, const char *name, int nth);
const char *option_text(const pnd_options *options, const char *name);

pnd_status option_switch(const pnd_options *options, const char *name, bool *on, pnd_error *error);
/* A finite number. */
pnd_status option_number(const pnd_options *options, const char *name, key_quantity quantity, double *value,
                         pnd_error *error);
/* From 0 to MAX_TIME. */
pnd_status option_seconds(const pnd_options *options, const char *name, double *seconds, pnd_error *error);
pnd_status option_integer(const pnd_options *options, const char *name, int low, int high, int *value,
                          pnd_error *error);
/* `choices` ends in NULL. */
pnd_status option_choice(const pnd_options *options, const char *name, const char *const *choices, int *index,
                         pnd_error *error);
/* "size": WxH, or one number for a square. */
pnd_status option_size(const pnd_options *options, int longest_side, int *width, int *height, pnd_error *error);
/* KEY=LO:HI, for a numeric key that the scene uses. */
pnd_status option_axis(const pnd_options *options, const char *name, const pnd_scene *scene, key_ref *key, double *low,
                       double *high, pnd_error *error);
/* "threads", or every core; but one under a controller function. */
pnd_status option_threads(const pnd_options *options, int *threads, pnd_error *error);
