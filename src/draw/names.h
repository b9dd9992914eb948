/* Keys and columns in plain words, for the titles and axes of plots. Each returns `out`. */
#pragma once

#include "scene/keys.h"

#define WORDS_SIZE 96

/* "starting angle 2" for chain.angle.2. */
const char *key_in_words(key_ref key, char out[WORDS_SIZE]);
/* "angle 2" for angle2, and "angle" for angle1 if there is no other part. A name of the user's own stays as it is. */
const char *column_in_words(const char *name, int parts, char out[WORDS_SIZE]);
