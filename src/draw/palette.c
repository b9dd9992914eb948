#include "draw/palette.h"

#include "numeric/elementary.h"

#define KNOTS 6

/* Hue (degrees) and chroma at even steps of lightness. */
static const struct {
    float hue[KNOTS], chroma[KNOTS];
} scales[] = {
    [COLOURS_FIRE] = {{280, 305, 352, 392, 430, 465}, {0.03F, 0.135F, 0.175F, 0.185F, 0.16F, 0.09F}},
    [COLOURS_OCEAN] = {{280, 270, 245, 205, 170, 125}, {0.03F, 0.125F, 0.115F, 0.105F, 0.125F, 0.06F}},
    [COLOURS_RAINBOW] = {{330, 290, 235, 160, 85, 20}, {0.04F, 0.13F, 0.09F, 0.12F, 0.125F, 0.015F}},
    [COLOURS_INK] = {{265, 262, 258, 250, 200, 90}, {0.015F, 0.03F, 0.03F, 0.02F, 0.008F, 0.012F}},
};

static const double darkest = 0.13, lightest = 0.975;

/* Björn Ottosson's OKLab, to linear sRGB. Returns whether a screen can show the colour. */
static bool to_linear(double lightness, double a, double b, double rgb[3]) {
    double l = lightness + 0.3963377774 * a + 0.2158037573 * b;
    double m = lightness - 0.1055613458 * a - 0.0638541728 * b;
    double s = lightness - 0.0894841775 * a - 1.2914855480 * b;
    l *= l * l, m *= m * m, s *= s * s;
    rgb[0] = 4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s;
    rgb[1] = -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s;
    rgb[2] = -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s;
    return rgb[0] >= 0 && rgb[0] <= 1 && rgb[1] >= 0 && rgb[1] <= 1 && rgb[2] >= 0 && rgb[2] <= 1;
}

/* A colour that a screen cannot show loses chroma and keeps its lightness. */
static colour from_polar(double lightness, double chroma, double hue) {
    double a, b, rgb[3];
    own_sincos(hue * DEGREE, &b, &a);
    if (!to_linear(lightness, chroma * a, chroma * b, rgb)) {
        double shown = 0;
        for (int i = 0; i < 10; i++) {
            chroma /= 2;
            if (to_linear(lightness, (shown + chroma) * a, (shown + chroma) * b, rgb))
                shown += chroma;
        }
        to_linear(lightness, shown * a, shown * b, rgb);
    }
    colour ink = 0;
    for (int i = 0; i < 3; i++) {
        double encoded = rgb[i] <= 0.0031308 ? 12.92 * rgb[i] : 1.055 * own_exp(own_log(rgb[i]) / 2.4) - 0.055;
        ink = (ink | (colour)(255.99 * encoded)) << 8;
    }
    return ink | 0xFF;
}

/* A Catmull-Rom spline, since a corner in a scale shows as a band in a map. */
static double through(const float knots[KNOTS], double share) {
    int i = share < 1 ? (int)(share * (KNOTS - 1)) : KNOTS - 2;
    double t = share * (KNOTS - 1) - i, rise = knots[i + 1] - knots[i];
    double leaving = i > 0 ? (knots[i + 1] - knots[i - 1]) / 2 : rise;
    double arriving = i < KNOTS - 2 ? (knots[i + 2] - knots[i]) / 2 : rise;
    return knots[i] + t * (leaving + t * (3 * rise - 2 * leaving - arriving + t * (leaving + arriving - 2 * rise)));
}

static double clamped(double share) {
    return share > 1 ? 1 : share > 0 ? share : 0;
}

colour palette_ramp(colours_id id, double share) {
    share = clamped(share);
    return from_polar(darkest + share * (lightest - darkest), through(scales[id].chroma, share),
                      through(scales[id].hue, share));
}

colour palette_sweep(colours_id id, const theme *on, double share) {
    share = clamped(share);
    if (id == COLOURS_RAINBOW) {
        /* Yellow is only yellow when it is light. */
        double hue = 310 - 285 * share;
        return from_polar((on->dark ? 0.75 : 0.61) + 0.09 * own_cos((hue - 115) * DEGREE), 0.15, hue);
    }
    double place = 0.24 + 0.66 * share;
    double lightness = on->dark ? 0.54 + 0.38 * share : (id == COLOURS_INK ? 0.2 : 0.36) + 0.4 * share;
    return from_polar(lightness, 1.2 * through(scales[id].chroma, place), through(scales[id].hue, place));
}

void palette_fill(palette_table *table, colours_id id, double from, double to) {
    for (int i = 0; i < PALETTE_ENTRIES; i++)
        table->entries[i] = palette_ramp(id, from + (to - from) * i / (PALETTE_ENTRIES - 1));
}
