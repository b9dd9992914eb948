/* The reports of the commands that design a law. */
#pragma once

#include "cli/findings.h"

#define DESIGN_ABOUT_OPTION \
    { "--about", "up|down", "the pose to hold: upright, or hanging as on a crane (control.about)" }

/* The result's "poles" under a heading, if it has them. */
void design_write_poles(const pnd_result *result, const char *heading, text *out);

/* Gains, their poles, and two ways to run them. */
void design_report(const cli_call *call, const pnd_result *result, text *out);
