/* The flags that every plot takes: its words, limits and scales, and what is laid over it. */
#pragma once

#include "cli/cli.h"
#include "figures/handout.h"

extern const cli_option figure_options[];

/* Refuses them if there is to be no plot, and any that is wrong in itself. */
pnd_status figure_options_check(const cli_call *call, bool drawing, pnd_error *error);

typedef struct {
    /* Draws what was found for the call's own scene if `other` is NULL. Otherwise it does the work for that one. */
    pnd_status (*draw)(void *context, const pnd_scene *other, figure *sheet, pnd_error *error);
    void *context;
} figure_maker;

pnd_status figure_options_draw(const cli_call *call, const figure_maker *maker, figure *sheet, pnd_error *error);

/* Whether an --overlay names a table rather than a scene. */
bool overlay_is_table(const char *given);
