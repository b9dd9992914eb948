/* A spectrum on a logarithmic scale, with its peaks marked and labelled. */
#pragma once

#include "draw/plot.h"

typedef struct {
    const double *curve; /* amplitudes, at frequencies 0, step, 2·step… */
    size_t points, stride;
    double step;                            /* rad/s */
    const double *frequencies, *amplitudes; /* of the peaks, the strongest first */
    size_t peaks;
    double depth; /* the share of the highest point down to which the curve is shown */
    int digits;   /* of a peak's label */
} spectrum_plot;

/* Sets both ranges. The plot reaches past the last peak that it shows, or else past the bulk of the curve. */
void spectrum_plot_ranges(const spectrum_plot *of, plot_spec *spec);
/* `pen` is the line's thickness. */
void spectrum_plot_draw(const spectrum_plot *of, plot *graph, float pen, colour line_ink, colour peak_ink);
