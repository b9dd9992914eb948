/* The range of a key's slider in the present scene. */
#pragma once

#include "lab/core/experiment.h"

slider slider_of(const experiment *of, key_id id);
/* The nearest value that is round in the slider's unit, to about `fineness`. */
double slider_round(slider range, key_id id, double value, double fineness);
/* The number that the law has put in place of "auto"; NaN if it has none. */
double law_derived_value(const experiment *of, key_id id);
