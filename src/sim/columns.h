/* Columns by name: those of a sim's usual row, and those that are had only by asking, such as `kinetic` and `lean1`. */
#pragma once

#include "sim/sim.h"

/* All that a column is worked out from. */
typedef struct {
    const system_model *model;
    double t;                 /* s */
    const double *augmented;  /* the state then */
    const control_loop *loop; /* NULL, or without a law, if nothing is in control */
} column_moment;

typedef struct {
    char name[2 * COLUMN_NAME_SIZE];
    const char *unit;
    double (*read)(const column_moment *at, int index); /* NULL for a column of the usual row, */
    int index;                                          /* and then this is its place there */
    int variable;                                       /* of the state, that it shows; or -1 */
    bool from_goal;                                     /* it shows that angle less its goal, from -π to π */
} named_column;

/* Gives a sim's columns in turn, from 0, the usual ones first. False past the last. */
bool column_nth(const pnd_sim *sim, int nth, named_column *found);

/* NULL finds the first coordinate that is not a cart's. `option` is for the message. */
pnd_status column_find(const pnd_sim *sim, const char *name, const char *option, named_column *found, pnd_error *error);

/* These take a time inside the sim's present segment. The moment holds until the sim is next used. */
column_moment sim_moment(pnd_sim *sim, double t);
double column_at(const named_column *column, pnd_sim *sim, double t);
/* An energy or a position may be small only because its terms cancel. This is their size then, or else 0. */
double column_scale(const named_column *column, pnd_sim *sim, double t);

/* Some columns of a table, in an order of the user's choosing. Start from {0}. */
typedef struct {
    named_column *columns;
    int count;
} column_list;

pnd_status column_list_add(column_list *list, named_column column, pnd_error *error);
/* Adds those that `names` lists, with commas or colons between: from `table` if it has them, and else from the sim's.
 * One that is there already is not added again. */
pnd_status column_list_choose(column_list *list, const column_list *table, const pnd_sim *sim, const char *names,
                              const char *option, pnd_error *error);
void column_list_free(column_list *list);

static inline double column_value(const named_column *column, const double *usual_row, const column_moment *at) {
    return column->read ? column->read(at, column->index) : usual_row[column->index];
}
