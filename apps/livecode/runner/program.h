/* The compiled controller. A helper has one, for as long as it lives. */
#pragma once

#include "control/law.h"
#include "livecode/wire.h"

/* Appends the body of WIRE_COMPILED to `verdict`, and prints any warnings. */
bool program_compile(const char *path, const char *name, const char *contents, text *verdict);

/* Puts the controller's static variables, and rand(), back as they were before its first call. */
void program_refresh(void);

double program_call(const controller_facts *plant, const law_reading *reading);
