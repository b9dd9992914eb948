#include "analysis/chaos/growth.h"

#include <math.h>

void growth_begin(growth_record *record, double now, double skip, double time) {
    *record = (growth_record){skip > now ? skip : now + time, time, skip > now, .times = {now}};
}

void growth_note(growth_record *record, double t, double *growth) {
    if (record->settling && t >= record->until) {
        growth_begin(record, t, 0, record->time);
        *growth = isfinite(*growth) ? 0 : *growth;
    }
    while (!record->settling && record->parts < GROWTH_PARTS &&
           t >= record->times[0] + record->time * (record->parts + 1) / GROWTH_PARTS) {
        record->times[++record->parts] = t;
        record->growths[record->parts] = *growth;
    }
}

/* The standard error of the mean rate over `count` parts. */
static double standard_error(const growth_record *record, double rate, int count) {
    double squares = 0;
    for (int step = GROWTH_PARTS / count, i = 0; i < GROWTH_PARTS; i += step) {
        double apart =
            record->growths[i + step] - record->growths[i] - rate * (record->times[i + step] - record->times[i]);
        squares += apart * apart;
    }
    return sqrt(squares * count / (count - 1)) / (record->times[GROWTH_PARTS] - record->times[0]);
}

void growth_rate(const growth_record *record, double *rate, double *uncertainty) {
    *rate = record->growths[GROWTH_PARTS] / (record->times[GROWTH_PARTS] - record->times[0]);
    /* Long parts see the slow changes that short ones take for independent. */
    *uncertainty =
        isfinite(*rate) ? fmax(standard_error(record, *rate, GROWTH_PARTS), standard_error(record, *rate, 8)) : 0;
}
