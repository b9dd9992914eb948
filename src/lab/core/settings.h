/* What making the settings' rows and changing them share. */
#pragma once

#include "lab/parts.h"

typedef struct {
    double low, high; /* SI; equal if the key has no slider */
    double unit;      /* the SI value of 1 as it is shown */
    bool logarithmic;
} slider;

slider settings_slider(const lab *self, key_id id);
