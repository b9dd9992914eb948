/* Pictures and films of the lab, with no display. Frames stream, so memory does not grow with length. */
#pragma once

#include "io/output.h"
#include "lab/lab.h"

#define FILM_MAX_FRAMES 1000000
#define FILM_MAX_SIDE 8192

typedef struct {
    int width, height; /* pixels */
    double time;       /* simulated seconds */
    double fps;        /* a frame is view.speed / fps simulated seconds after the one before */
    int threads;
    bool transparent; /* a picture has no background */
    double skip;      /* simulated seconds before `time`, which leave no trail */
} film_settings;

/* Where frames go. */
typedef struct encoder encoder;
struct encoder {
    /* `pixels` are opaque BGRA, rows from the top. */
    pnd_status (*add)(encoder *self, const uint8_t *pixels, colour background, pnd_error *error);
    /* Finishes the file if `status` is PND_OK, frees the encoder, and returns the final status. */
    pnd_status (*end)(encoder *self, pnd_status status, pnd_error *error);
};

typedef pnd_status encoder_begin(output *out, const film_settings *settings, encoder **made, pnd_error *error);
encoder_begin gif_begin, mp4_begin;

/* These run the lab from its start, and leave the output open. */
pnd_status film_record(lab *source, const film_settings *settings, encoder_begin *begin, output *out,
                       const watcher *progress, pnd_error *error);
/* One picture at the end of the run, as png, svg or pdf. */
pnd_status film_expose(lab *source, const film_settings *settings, output *out, const watcher *progress,
                       pnd_error *error);
