/* The list of labelled numbers beside the picture. */
#pragma once

#include "lab/core/trial.h"

#define MAX_READOUTS 20
#define READING_SIZE 16

typedef struct {
    double seconds; /* NaN unless the column repeats */
    int digits;     /* that the repeats bear out */
} period_reading;

typedef struct readouts {
    lab_readout rows[MAX_READOUTS];
    struct {
        char label[24], text[96];
    } strings[MAX_READOUTS];
    int count;
} readouts;

/* Lists the time, the system's own readouts, the period, the energies and the horizon. `speed` is view.speed. */
void readouts_gather(readouts *list, const trial *of, double speed, period_reading period);

/* Writes a number with at most so many decimals and five digits. A zero has no sign, which would only flicker. */
const char *readouts_number(double value, int decimals, char out[READING_SIZE]);
/* `flags` are LAB_READOUT's. `number` follows the label unless it is 0. */
void readouts_add(readouts *list, unsigned flags, const char *label, int number, double value, int decimals,
                  const char *unit);
/* The input u, and beside it what the law is doing. Nothing if there is no law. */
void readouts_add_law(readouts *list, const pnd_sim *sim);

/* Of a gathered list, leaves out the horizon and puts a dash for each measurement. Their rows stay, so nothing jumps.
 */
void readouts_blank(readouts *list);
