/* The growth of one tangent along a run, and its mean rate with a standard error. */
#pragma once

#include <stdbool.h>

#define GROWTH_PARTS 32

typedef struct {
    double until; /* s: the end of the skip, and then of the run */
    double time;  /* s, to average over */
    bool settling;
    int parts;                                                 /* of that time, that are over */
    double times[GROWTH_PARTS + 1], growths[GROWTH_PARTS + 1]; /* where the first began, and where each ended */
} growth_record;

void growth_begin(growth_record *record, double now, double skip, double time);

/* Takes the logarithm of the stretch so far, at each time when it is known. Once the skip is over it starts that from
 * zero again. */
void growth_note(growth_record *record, double t, double *growth);

/* In 1/s, once the run has reached `until`. */
void growth_rate(const growth_record *record, double *rate, double *uncertainty);
