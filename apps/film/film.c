#include "film/film.h"

#include "base/parallel.h"
#include "picture/picture.h"

#include <math.h>
#include <stdlib.h>

/* A poster is the same picture with finer pixels, not one with thinner lines. */
static lab_viewport viewport_of(const film_settings *settings) {
    float scale = fmaxf(fminf((float)settings->width, (float)settings->height) / 720, 0.75F);
    return (lab_viewport){(float)settings->width / scale, (float)settings->height / scale, scale, 0, LAB_FILM};
}

static pnd_status skip_start(lab *source, const film_settings *settings, const watcher *progress, pnd_error *error) {
    if (settings->skip > 0) {
        TRY(lab_advance(source, settings->skip, progress, error));
        lab_clear_trails(source);
    }
    return PND_OK;
}

pnd_status film_expose(lab *source, const film_settings *settings, output *out, const watcher *progress,
                       pnd_error *error) {
    TRY(skip_start(source, settings, progress, error));
    TRY(lab_advance(source, settings->skip + settings->time, progress, error));
    lab_viewport view = viewport_of(settings);
    shapes list = *lab_draw(source, &view);
    if (list.failed)
        return FAIL_NO_MEMORY(error);
    if (settings->transparent)
        list.background = 0;
    return picture_write(out, &list, settings->width, settings->height, view.pixel_ratio, error);
}

typedef struct {
    const shapes *list;
    picture_canvas whole;
    int bands;
    pnd_status status[MAX_THREADS];
} painting;

static void paint_band(void *context, size_t band, int worker) {
    (void)worker;
    painting *job = context;
    picture_canvas part = job->whole;
    part.top = part.height * (int)band / job->bands;
    part.height = part.height * ((int)band + 1) / job->bands - part.top;
    part.pixels += (size_t)part.top * (size_t)part.width * 4;
    job->status[band] = picture_paint(job->list, &part, NULL);
}

static pnd_status add_frame(lab *source, const film_settings *settings, uint8_t *pixels, encoder *to,
                            pnd_error *error) {
    lab_viewport view = viewport_of(settings);
    view.flags |= LAB_MOVING;
    painting job = {
        .list = lab_draw(source, &view),
        .whole = {.pixels = pixels, .width = settings->width, .height = settings->height, .scale = view.pixel_ratio},
        .bands = (int)fmin(settings->threads, 1 + floor(settings->height / 128.0))};
    parallel_for((size_t)job.bands, job.bands, paint_band, &job);
    for (int band = 0; band < job.bands; band++)
        if (job.status[band] != PND_OK || job.list->failed)
            return FAIL_NO_MEMORY(error);
    return to->add(to, pixels, job.list->background, error);
}

/* Reports the film's own progress while the lab works toward one frame. */
typedef struct {
    const watcher *outer;
    double fraction;
} frame_watch;

static bool report_frame(void *context, double fraction) {
    (void)fraction;
    const frame_watch *watch = context;
    return watcher_report(watch->outer, watch->fraction, NULL) == PND_OK;
}

pnd_status film_record(lab *source, const film_settings *settings, encoder_begin *begin, output *out,
                       const watcher *progress, pnd_error *error) {
    double speed = scene_number(lab_scene(source), KEY_VIEW_SPEED);
    double frames = fmax(round(settings->time / speed * settings->fps), 1);
    if (frames > FILM_MAX_FRAMES)
        return FAIL(error, PND_TOO_LARGE, "--time, --fps and view.speed ask for %.3g frames; the limit is %d", frames,
                    FILM_MAX_FRAMES);
    TRY(skip_start(source, settings, progress, error));
    encoder *to;
    TRY(begin(out, settings, &to, error));
    uint8_t *pixels = malloc((size_t)settings->width * (size_t)settings->height * 4);
    pnd_status status = pixels ? PND_OK : FAIL_NO_MEMORY(error);
    for (int frame = 0; frame < (int)frames && status == PND_OK; frame++) {
        frame_watch watch = {progress, frame / frames};
        status = watcher_report(progress, watch.fraction, error);
        if (status == PND_OK)
            status = lab_advance(source, settings->skip + frame * speed / settings->fps,
                                 &(watcher){report_frame, &watch}, error);
        if (status == PND_OK)
            status = add_frame(source, settings, pixels, to, error);
    }
    free(pixels);
    return to->end(to, status, error);
}
