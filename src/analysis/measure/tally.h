/* What a column does between two times: its extremes, its mean, the times of its maxima, and its part at one frequency.
 * They come from the polynomials of the motion's segments, so nothing depends on a rate of sampling. */
#pragma once

#include "integrate/crossings.h"
#include "sim/columns.h"

/* What to keep track of. */
enum { TALLY_TURNS = 1, TALLY_INTEGRAL = 2, TALLY_HARMONIC = 4, TALLY_END = 8 };

typedef struct {
    unsigned wanted;
    double from, to; /* s */
    double scale;    /* of the terms that the column is a sum of, where that may be more than its own size */

    double lowest, highest;
    int maxima;
    double first_maximum, last_maximum; /* s */
    double last_height;
    int heading;                  /* +1 while it rises, -1 while it falls, and 0 until that is known */
    double extreme, extreme_time; /* the furthest that it has gone that way */
    bool extreme_is_turn;

    double integral;

    double omega;                /* rad/s */
    double periods_end;          /* s, when the last whole period is over */
    double in_phase, quadrature; /* the integrals until then of the column times cos(omega t), and times sin(omega t) */
    double bulk;                 /* the same of its size, roughly */

    double last; /* its value at `to`, which the caller sets */
} column_tally;

column_tally tally_begin(unsigned wanted, double from, double to, double omega);

/* Takes the next stretch of the column, in order of time. One along which it is monotonic matters to TALLY_TURNS only
 * if it is the first or the last, or has a kink at an end. */
void tally_add(column_tally *tally, const dense_output *stretch);

/* The same for what the sim's last step covered, from time `from`. What lies outside the tally's times is left out. */
void tally_add_step(column_tally *tally, const named_column *column, pnd_sim *sim, double from);

/* The mean time between maxima (s), or NaN with fewer than two. Wiggles as small as rounding are no maxima. */
double tally_period(const column_tally *tally);
double tally_mean(const column_tally *tally);
/* How far the part at omega lags cos(omega t), from -π to π. NaN if it has no such part, or no period was whole. */
double tally_phase(const column_tally *tally);
