/* The latest rows of a sim's columns, for plots. */
#pragma once

#include "pendula/pendula.h"

#define HISTORY_SECONDS 20

/* Start from {0}. */
typedef struct {
    double *values;
    int columns, capacity, count, oldest;
} history;

/* Notes the sim's present row, unless the last one is very recent. Starts again if the columns have changed. */
void history_record(history *rows, pnd_sim *sim);
void history_free(history *rows);

/* From 0, the oldest. Column 0 is the time. */
static inline const double *history_row(const history *rows, int index) {
    return rows->values + (size_t)((rows->oldest + index) % rows->capacity) * (size_t)rows->columns;
}
