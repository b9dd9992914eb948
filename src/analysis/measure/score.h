/* A law's score card: how it does on a scene, and how much trouble it survives. */
#pragma once

#include "analysis/measure/balance.h"

#define SCORE_NEAR_UPRIGHT 0.01 /* rad; the least lean that a law is scored from */

typedef enum {
    MARGIN_DELAY,       /* periods */
    MARGIN_NOISE,       /* as control.noise */
    MARGIN_SHOVE,       /* rad/s, added either way to every link once balanced; no link may then pass horizontal */
    MARGIN_PLANT_ERROR, /* a fraction, either way */
    MARGIN_COUNT
} margin_id;

typedef struct {
    double value; /* the most that was survived, within a few per cent of the least that was not; NaN if not measured */
    bool at_least; /* nothing larger was tried */
} score_margin;

typedef struct {
    bool ran, balanced; /* from the scene's start; without `ran` there is no tally */
    balance_tally tally;
    bool moved_start;  /* the scene's was so near upright that everything is from SCORE_NEAR_UPRIGHT */
    bool needs_no_law; /* it stays upright for as long without one, so margins would say nothing, and there are none */
    bool from_upright; /* the margins are from SCORE_NEAR_UPRIGHT */
    score_margin margins[MARGIN_COUNT];
    pnd_error failure; /* the law's first, in any run; PND_OK if it had none */
} score_card;

/* Scores the scene's law, or `outside`, over runs of `time` s. A law that fails while running is no error: the card
 * tells of it, and the run counts as lost. */
pnd_status score_law(const pnd_scene *scene, law *outside, double time, const watcher *progress, score_card *card,
                     pnd_error *error);
