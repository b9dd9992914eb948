/* The colours of the dark and the light theme, and arithmetic on colours. */
#pragma once

#include "draw/shapes.h"
#include "scene/shared_keys.h"

#define THEME_SERIES 8

typedef struct {
    bool dark; /* additive shapes show only on a dark theme */
    colour background;
    colour panel; /* behind controls and a plot's data */
    colour text;
    colour muted;  /* less important text, and ticks */
    colour grid;   /* faint lines on the background or a panel */
    colour border; /* the outline of a panel or a control */
    colour accent, good, warning, error;
    colour rod;
    colour series[THEME_SERIES]; /* easy to tell apart, the first few also with colour blindness */
} theme;

const theme *theme_get(theme_id id);

/* The series, repeated without end. */
static inline colour theme_series(const theme *of, int index) {
    return of->series[(unsigned)index % THEME_SERIES];
}

/* From `a` at share 0 to `b` at share 1, alpha included. */
colour colour_mix(colour a, colour b, double share);
/* Multiplies the alpha by `opacity`, from 0 to 1. */
colour colour_fade(colour ink, double opacity);

/* Writes red, green, blue and alpha, as a shape_image holds them. */
static inline void colour_store(colour ink, uint8_t *rgba) {
    for (int i = 0; i < 4; i++)
        rgba[i] = (uint8_t)(ink >> (24 - 8 * i));
}
