/* A plot of chosen columns of a run or a section. Rows stream in, and memory stays bounded however many there are. A
 * section is drawn as dots with its angles wrapped, in a colour for each orbit. */
#pragma once

#include "figures/figure.h"

typedef struct column_plot column_plot;

/* `spec` is "angle1,angle2" (against time; one panel a unit), "angle1:rate1" (x:y; several y may follow the colon), or
 * NULL for the usual plot. The rows must outlive the plot. */
pnd_status column_plot_create(const pnd_rows *rows, const char *spec, column_plot **made, pnd_error *error);
void column_plot_free(column_plot *chart); /* may be NULL */

void column_plot_row(column_plot *chart, const double *row);

/* Once the rows have ended. A horizon that the run passed is marked on a time axis. */
pnd_status column_plot_draw(column_plot *chart, figure *sheet, pnd_error *error);

/* What it plots, as column_plot_create takes it. Returns `out`. */
#define COLUMN_PLOT_SPEC_SIZE 1024
const char *column_plot_spec(const column_plot *chart, char out[COLUMN_PLOT_SPEC_SIZE]);
