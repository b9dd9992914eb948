/* The keys of the lab's spectrum and sweep. They are listed in view_keys. */
#pragma once

#include "scene/keys.h"

extern const key_info KEY_VIEW_SPECTRUM[1], KEY_VIEW_SWEEP[1], KEY_VIEW_SWEEP_KEY[1], KEY_VIEW_SWEEP_FROM[1],
    KEY_VIEW_SWEEP_TO[1], KEY_VIEW_SWEEP_MEASURE[1], KEY_VIEW_SWEEP_OF[1], KEY_VIEW_SWEEP_SKIP[1],
    KEY_VIEW_SWEEP_TIME[1];

extern const key_group GROUP_SWEEP;
