/* Only one map is computed for each halving of the window, at twice the film's size. A frame takes two by two samples
 * a pixel from the map around it, and from the next one where that reaches. */
#include "cli/map_zoom.h"

#include "api/result.h"
#include "draw/metrics.h"
#include "film/film.h"
#include "io/process.h"
#include "io/progress.h"
#include "map/shading.h"
#include "picture/picture.h"
#include "scene/value.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_SIDE 480
#define LONGEST_SIDE 4096
#define LEAST_ROUNDINGS 4 /* from one sample to the next */

typedef struct {
    pnd_result *result;
    const double *values;
    map_shading shading;
} keyframe;

typedef struct {
    const cli_call *call;
    const map_request *request;
    film_settings settings;
    double halvings;
    double towards[2];
    double anchor[2]; /* where that is in every frame, as shares from the left and from the top */
    int level;        /* of `outer` */
    keyframe outer, inner;
    progress bar;
} zoom;

static map_range range_of(const zoom *self, int which) {
    return which ? self->request->grid.y : self->request->grid.x;
}

static key_ref key_of(const zoom *self, int which) {
    return which ? self->request->grid.question.y : self->request->grid.question.x;
}

static pnd_status read_point(zoom *self, const char *given, pnd_error *error) {
    char written[128], *comma;
    if (snprintf(written, sizeof written, "%s", given) >= (int)sizeof written || !(comma = strchr(written, ',')))
        return FAIL(error, PND_BAD_ARGUMENT, "--towards is '%.40s'; write it as X,Y, such as 120deg,-10deg", given);
    *comma = 0;
    TRY(value_parse_for(key_of(self, 0), written, &self->towards[0], error));
    return value_parse_for(key_of(self, 1), comma + 1, &self->towards[1], error);
}

static pnd_status read_path(zoom *self, pnd_error *error) {
    double factor = 1000, epsilon = self->request->grid.question.draft ? FLT_EPSILON : DBL_EPSILON;
    const char *given = cli_text(self->call, "--towards");
    TRY(option_number(self->call->options, "zoom", QUANTITY_PLAIN, &factor, error));
    if (!given)
        return FAIL(error, PND_BAD_ARGUMENT, "a film of a map needs the point to zoom towards: --towards X,Y");
    if (!(factor > 1))
        return FAIL(error, PND_BAD_ARGUMENT, "--zoom is %g; it must be above 1", factor);
    TRY(read_point(self, given, error));
    for (int i = 0; i < 2; i++) {
        map_range range = range_of(self, i);
        double span = range.high - range.low, share = (self->towards[i] - range.low) / span;
        if (!(share >= 0 && share <= 1))
            return FAIL(error, PND_BAD_ARGUMENT, "--towards lies outside the map's %s axis", i ? "y" : "x");
        self->anchor[i] = i ? 1 - share : share;
        double most = fabs(span) / (i ? self->settings.height : self->settings.width) /
                      (LEAST_ROUNDINGS * epsilon * fmax(fabs(self->towards[i]), 1e-3 * fabs(span)));
        if (factor > most)
            return FAIL(error, PND_BAD_ARGUMENT,
                        "--zoom is %g; beyond %.1g the pixels would differ by rounding alone%s", factor, most,
                        epsilon > DBL_EPSILON ? ", with --draft" : "");
    }
    self->halvings = log2(factor);
    return PND_OK;
}

static pnd_status read_settings(zoom *self, pnd_error *error) {
    const pnd_options *options = self->call->options;
    film_settings *settings = &self->settings;
    *settings = (film_settings){USUAL_SIDE, USUAL_SIDE, .fps = 25};
    TRY(option_size(options, LONGEST_SIDE, &settings->width, &settings->height, error));
    settings->width += settings->width % 2; /* as an mp4 needs */
    settings->height += settings->height % 2;
    TRY(read_path(self, error));
    settings->time = fmax(self->halvings, 1);
    TRY(option_seconds(options, "duration", &settings->time, error));
    TRY(option_number(options, "fps", QUANTITY_PLAIN, &settings->fps, error));
    double frames = round(settings->time * settings->fps);
    if (!(settings->fps >= 0.01 && settings->fps <= 1000 && frames >= 2 && frames <= FILM_MAX_FRAMES))
        return FAIL(error, PND_BAD_ARGUMENT, "--fps must be from 0.01 to 1000, and with --duration give 2 to %d frames",
                    FILM_MAX_FRAMES);
    return PND_OK;
}

static int report_level(void *user, double fraction) {
    zoom *self = user;
    return watcher_report(&self->bar.watcher, (self->level + 1 + fraction) / (floor(self->halvings) + 1), NULL) ==
           PND_OK;
}

/* Makes the inner map the outer, and computes the next if the film gets that far. */
static pnd_status descend(zoom *self, pnd_error *error) {
    pnd_options *options = self->call->options;
    pnd_result_free(self->outer.result);
    self->outer = self->inner;
    self->inner = (keyframe){0};
    int level = ++self->level + 1, width = 2 * self->settings.width, height = 2 * self->settings.height;
    if (level > self->halvings)
        return PND_OK;
    for (int i = 0; i < 2; i++) {
        char name[KEY_NAME_SIZE];
        double centre = self->towards[i];
        TRY(pnd_options_set_axis(options, i ? "y" : "x", key_name(key_of(self, i), name),
                                 centre + ldexp(range_of(self, i).low - centre, -level),
                                 centre + ldexp(range_of(self, i).high - centre, -level), error));
    }
    TRY(pnd_options_set_numbers(options, "size", (double[]){width, height}, 2, error));
    TRY(pnd_map(self->call->scene, options, &self->inner.result, error));
    const char *note = result_text_at(self->inner.result, "notes", 0);
    if (note && level == 0)
        process_say("warning: %s", note);
    self->inner.values = pnd_result_numbers(self->inner.result, "values", NULL);
    return map_shading_of_values(&self->inner.shading, self->request, self->inner.values, (size_t)width * height,
                                 error);
}

/* Which column or row of a map holds a frame's sample, where the frame is `share` of that map; or -1. */
static int sample_index(const zoom *self, int which, int sample, double share) {
    int count = 2 * (which ? self->settings.height : self->settings.width);
    double place = self->anchor[which] * count * (1 - share) + (sample + 0.5) * share;
    return place >= 0 && place < count ? (int)place : -1;
}

static double sample_at(const zoom *self, int column, int row, double share) {
    size_t width = 2 * (size_t)self->settings.width;
    int x = sample_index(self, 0, column, 2 * share), y = sample_index(self, 1, row, 2 * share);
    if (self->inner.values && x >= 0 && y >= 0)
        return self->inner.values[y * width + x];
    return self->outer.values[sample_index(self, 1, row, share) * width + sample_index(self, 0, column, share)];
}

static void paint_samples(const zoom *self, double depth, uint8_t *bgra) {
    double beyond = depth - self->level, share = exp2(-beyond);
    map_shading shading = self->outer.shading;
    if (self->inner.values)
        map_shading_move(&shading, &self->inner.shading, beyond);
    for (int row = 0; row < self->settings.height; row++)
        for (int column = 0; column < self->settings.width; column++, bgra += 4) {
            double samples[4];
            for (int i = 0; i < 4; i++)
                samples[i] = sample_at(self, 2 * column + i % 2, 2 * row + i / 2, share);
            colour ink = map_shading_blend(&shading, samples, 4);
            memcpy(bgra, (uint8_t[]){(uint8_t)(ink >> 8), (uint8_t)(ink >> 16), (uint8_t)(ink >> 24), 0xFF}, 4);
        }
}

static pnd_status paint_caption(const zoom *self, double depth, uint8_t *bgra, pnd_error *error) {
    const theme *look = theme_get(THEME_DARK);
    const char *title = self->request->words.title;
    char words[200];
    snprintf(words, sizeof words, "%.150s%s× %.*f", title ? title : "", title ? "   " : "", depth < 3.3, exp2(depth));
    text_metrics font = metrics_of_font(13);
    shapes list = {0};
    shapes_box(&list, (box){8, 8, metrics_width(font, words) + 16, 24}, 5, 0, colour_fade(look->background, 0.75), 0);
    shapes_text(&list, (point){16, 20}, font.size, look->text, 0, "%s", words);
    picture_canvas canvas = {.width = self->settings.width, .height = self->settings.height, .over = true};
    canvas.pixels = bgra;
    canvas.scale = fmax(fmin(canvas.width, canvas.height) / USUAL_SIDE, 0.75);
    pnd_status status = picture_paint(&list, &canvas, error);
    shapes_free(&list);
    return status;
}

static pnd_status record(zoom *self, encoder *to, uint8_t *bgra, pnd_error *error) {
    TRY(pnd_options_progress(self->call->options, report_level, self, error));
    int frames = (int)round(self->settings.time * self->settings.fps);
    for (int frame = 0; frame < frames; frame++) {
        double depth = fmin(self->halvings * frame / (frames - 1), self->halvings);
        while (self->level + 1 <= depth)
            TRY(descend(self, error));
        if (!report_level(self, self->inner.values ? 1 : 0))
            return FAIL(error, PND_CANCELLED, "interrupted");
        paint_samples(self, depth, bgra);
        if (!self->request->bare)
            TRY(paint_caption(self, depth, bgra, error));
        TRY(to->add(to, bgra, MAP_NEVER_COLOUR, error));
    }
    return PND_OK;
}

pnd_status map_zoom(const cli_call *call, const map_request *request, pnd_error *error) {
    zoom self = {call, request, .level = -2};
    TRY(read_settings(&self, error));
    output out;
    TRY(output_open(&out, request->path, error));
    encoder *to = NULL;
    pnd_status status =
        (text_ends_fold(request->path, ".gif") ? gif_begin : mp4_begin)(&out, &self.settings, &to, error);
    if (status == PND_OK) {
        uint8_t *bgra = malloc(4 * (size_t)self.settings.width * self.settings.height);
        progress_begin(&self.bar, "zoom");
        status = to->end(to, bgra ? record(&self, to, bgra, error) : FAIL_NO_MEMORY(error), error);
        progress_erase(&self.bar);
        free(bgra);
    }
    pnd_result_free(self.outer.result);
    pnd_result_free(self.inner.result);
    return output_close(&out, status, error);
}
