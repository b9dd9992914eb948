/* Finding when a function of time reaches a level, for a ball in flight. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double value, slope;
    double rounding;
} gauge;

typedef gauge gauge_reader(const void *context, double time);

/* Newton's method, kept between a time with a value above the level and one with a value below it. It starts at
 * `time`, which is one of those or lies between them. */
static inline double gauge_solve_from(gauge_reader *read, const void *context, double level, double above, double below,
                                      double time) {
    for (int round = 0; round < 100; round++) {
        gauge now = read(context, time);
        double excess = now.value - level;
        *(excess > 0 ? &above : &below) = time;
        double next = now.slope != 0 ? time - excess / now.slope : time;
        bool bracketed = (next > above && next < below) || (next < above && next > below);
        if (fabs(excess) <= 2 * now.rounding)
            return bracketed ? next : time;
        if (!bracketed)
            next = (above + below) / 2;
        if (next == above || next == below)
            break;
        time = next;
    }
    return time;
}

static inline double gauge_solve(gauge_reader *read, const void *context, double level, double above, double below) {
    return gauge_solve_from(read, context, level, above, below, above);
}

/* Lists, in order, the times after `from` and before `to` at which a cubic changes its sign, and then `to`. `bends` are
 * the two times, in order, at which it turns; either may be infinite. */
static inline int gauge_roots(gauge_reader *read, const void *context, const double bends[2], double from, double to,
                              double roots[4]) {
    bool positive = read(context, from).value > 0;
    int count = 0;
    for (int i = 0; i < 3; i++) {
        double bend = i < 2 ? bends[i] : to;
        if (bend <= from || bend > to)
            continue;
        if (positive != (read(context, bend).value > 0)) {
            roots[count++] = gauge_solve(read, context, 0, positive ? from : bend, positive ? bend : from);
            positive = !positive;
        }
        from = bend;
    }
    roots[count++] = to;
    return count;
}
