/* The unit of a room's coordinates, as its file words it. */
#pragma once

#include "base/error.h"

#define UNIT_WORD_SIZE 32

/* Copies the next word, which is letters, and moves past it. "posX" is two. False at the end. */
bool unit_next_word(const char **cursor, char word[UNIT_WORD_SIZE]);

/* How many of a unit, such as "cm", make a metre; 0 for a word that is no unit of length. */
double units_per_metre(const char *word);

/* These leave *per_metre alone if no unit is given, and refuse one that is not understood. A heading is such as
 * "x (cm)" or "x_mm", and a note such as "units: cm" or "Plan, in mm". */
pnd_status unit_of_heading(const char *heading, double *per_metre, pnd_error *error);
pnd_status unit_of_note(const char *note, double *per_metre, pnd_error *error);

pnd_status unit_refuse(const char *word, pnd_error *error);
