/* Poincaré sections: the moments at which a run meets a condition, found inside each segment of its motion.
 *
 *     while (sim_time(sim) < t) {
 *         TRY(sim_step(sim, t, error));
 *         for (const double *row; (row = section_next(cut, sim));)
 *             use(row);
 *     }
 */
#pragma once

#include "base/watcher.h"
#include "sim/lockstep.h"

typedef enum {
    SECTION_COLUMN, /* a column rises through a value; an angle is matched modulo 2π */
    SECTION_DRIVE,  /* each whole period of the drive */
    SECTION_IMPACT  /* each impact. The rows gain the columns that describe it */
} section_kind;

typedef struct {
    section_kind kind;
    int column;
    double value;
} section_rule;

/* Impacts if the system has them, the drive's period if there is a drive, and otherwise the first coordinate at rest.
 */
section_rule section_usual_rule(const pnd_sim *sim);
/* Reads "angle1=90deg", "drive" or "impact". `name` is the option, for the message. */
pnd_status section_parse_rule(const pnd_sim *sim, const char *string, const char *name, section_rule *rule,
                              pnd_error *error);

typedef struct section section;

/* Finds crossings after the sim's present time. After sim_place, sim_retune or a reset, free it and make another. */
pnd_status section_create(pnd_sim *sim, section_rule rule, section **made, pnd_error *error);
void section_free(section *cut);

/* The row at the next crossing up to the sim's time, or NULL if there is none. Ask until it gives NULL after every
 * sim_step. The row holds until the next call on the section or the sim. */
const double *section_next(section *cut, pnd_sim *sim);

/* As seat_pass_over, but keeps the segments that may hold a crossing. */
void section_pass_over(const section *cut, lane_seat seat, double until);

/* Steps the sim until there is such a row, or sets it to NULL once the sim has reached t. `progress` may be NULL. */
pnd_status section_advance(section *cut, pnd_sim *sim, double t, const watcher *progress, const double **row,
                           pnd_error *error);

/* The columns of those rows. */
int section_column_count(const section *cut, const pnd_sim *sim);
const char *section_column_name(const pnd_sim *sim, int column);
const char *section_column_unit(const pnd_sim *sim, int column);
/* Finds one by name, or among the sim's own if `cut` is NULL. `option` is for the message. */
pnd_status section_find_column(const section *cut, const pnd_sim *sim, const char *name, const char *option,
                               int *column, pnd_error *error);
/* The two that show the section best. A plot should wrap those whose unit is "rad". */
void section_usual_axes(const section *cut, const pnd_sim *sim, int *x, int *y);
/* The rule in words: "as angle1 rises through 0 rad". */
void section_describe(const section *cut, const pnd_sim *sim, char *out, size_t size);

/* The drive's period (s), or 0 if there is none. */
double section_drive_period(const pnd_sim *sim);
