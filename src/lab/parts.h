/* The lab is its parts put together. Only the files beside this one, which carry out lab.h, see the whole. */
#pragma once

#include "lab/core/playback.h"
#include "lab/core/pointer.h"
#include "lab/core/readouts.h"
#include "lab/core/settings.h"
#include "lab/instruments/explorer_panel.h"
#include "lab/instruments/ghosts.h"

#define MAX_ACTIONS 40
#define MAX_PAIRS 56
#define MAX_REQUESTS 8

struct lab {
    char name[128];
    experiment experiment;
    playback playback;
    stage stage;

    explorer_panel explorer;
    replay replay;
    glow ensemble_light;
    trail_exposure exposure;

    /* What the front end is given. */
    shapes list;
    readouts readouts;
    settings settings;
    lab_action actions[MAX_ACTIONS];
    lab_pair hints[MAX_PAIRS], help[MAX_PAIRS];
    lab_status status;
    notice pinned, shown;
    lab_action_id requests[MAX_REQUESTS];
    int request_count;
};
