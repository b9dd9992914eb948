/* The latest values of all a sim's columns, those that are had by name too, for plots. */
#pragma once

#include "sim/columns.h"

#define HISTORY_SECONDS 20

/* Start from {0}. */
typedef struct {
    double *values;
    int columns, capacity, count, oldest;
    column_list named; /* the usual ones first. None if memory ran out */
} history;

/* Takes the columns of a sim that is new or retuned. Starts again if their number has changed. */
void history_follow(history *rows, const pnd_sim *sim);
/* Notes the sim's present row, unless the last one is very recent. */
void history_record(history *rows, pnd_sim *sim);
void history_free(history *rows);

/* A column's index, or -1. */
int history_column(const history *rows, const char *name);

/* From 0, the oldest. Column 0 is the time. */
static inline const double *history_row(const history *rows, int index) {
    return rows->values + (size_t)((rows->oldest + index) % rows->capacity) * (size_t)rows->columns;
}

/* The present row, which holds until the next call. There must be columns. */
const double *history_present(const history *rows, pnd_sim *sim);
