/* A plot of chosen columns, for `run -o plot.png`. Rows stream in, and memory stays bounded however many there are. */
#pragma once

#include "analysis/chaos/section.h"
#include "cli/cli.h"

typedef struct column_plot column_plot;

/* `spec` is "angle1,angle2" (against time; one panel a unit), "angle1:rate1" (x:y; several y may follow the colon), or
 * NULL for the system's usual plot. The sim gives the columns and the theme. `copies` is above 1 for an ensemble. The
 * file is the call's --output, and its size is --size if the command has that option. */
pnd_status column_plot_begin(const cli_call *call, const pnd_sim *sim, const char *spec, int copies, column_plot **made,
                             pnd_error *error);

/* The same for the rows of a section, as dots with angles wrapped, in a colour for each of `orbits`. With a
 * `momentum_unit`, rows have one more column, "momentum", which is then the usual y. */
pnd_status column_plot_begin_section(const cli_call *call, const pnd_sim *sim, const section *cut, const char *spec,
                                     int orbits, const char *momentum_unit, const char *note, column_plot **made,
                                     pnd_error *error);

/* `row` is as pnd_sim_row gives it. */
void column_plot_row(column_plot *chart, int copy, const double *row);

/* Writes the file if `status` is PND_OK, frees the plot (which may be NULL) and returns the final status. A finite
 * `horizon` (s) is marked on a time axis. */
pnd_status column_plot_end(column_plot *chart, double horizon, pnd_status status, pnd_error *error);
