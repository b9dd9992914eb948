#include "analysis/measure/tally.h"

#include "numeric/elementary.h"

#include <float.h>
#include <math.h>

#define FITTED_DEGREE 16 /* for a column that has no polynomial of its own */
#define RIPPLE 1e-11     /* of a column's size: what rounding may add over a long run */
#define JOLT 1e-13       /* of its range: how far past zero a rate may get before an event puts it there */
#define LEAST_RIPPLE 1e-28
#define LONGEST_ARC 3.0  /* rad of the harmonic that one series covers */
#define MORE_TERMS 30    /* after which LONGEST_ARC^k / k! is below rounding */
#define MOST_ARCS 100000 /* in one stretch */

column_tally tally_begin(unsigned wanted, double from, double to, double omega) {
    omega = fabs(omega);
    double periods = floor((to - from) * omega / TAU * (1 + 1e-12));
    return (column_tally){wanted,
                          from,
                          to,
                          .lowest = INFINITY,
                          .highest = -INFINITY,
                          .omega = omega,
                          .periods_end = periods > 0 ? fmin(from + periods * TAU / omega, to) : from};
}

/* The column is monotonic from one knot to the next. A maximum counts once the column has clearly fallen from it. */
static void add_knot(column_tally *tally, double t, double value, bool is_turn) {
    tally->lowest = value < tally->lowest ? value : tally->lowest;
    tally->highest = value > tally->highest ? value : tally->highest;
    double ripple = RIPPLE * (fabs(value) + tally->scale) + JOLT * (tally->highest - tally->lowest) + LEAST_RIPPLE;
    double gain = tally->heading * (value - tally->extreme);
    if (tally->heading == 0) {
        tally->heading = (value - tally->lowest > ripple) - (tally->highest - value > ripple);
    } else if (gain < -ripple) {
        if (tally->heading > 0) {
            tally->first_maximum = tally->maxima++ ? tally->first_maximum : tally->extreme_time;
            tally->last_maximum = tally->extreme_time;
            tally->last_height = tally->extreme;
        }
        tally->heading = -tally->heading;
    } else if (!(gain > (tally->extreme_is_turn - is_turn) * 8 * DBL_EPSILON * fabs(value))) {
        return; /* Of values that only rounding tells apart, a turning point has the right time. */
    }
    tally->extreme = value;
    tally->extreme_time = t;
    tally->extreme_is_turn = is_turn;
}

/* The one root of the slope between 0 and `to`, by Halley's method from x. NaN if that strays. */
static double lone_turn(const dense_output *of, double x) {
    for (int round = 0; round < 8 && x > 0 && x <= of->to; round++) {
        double slope = 0, second = 0, third = 0; /* the last is halved */
        for (int k = of->degree; k >= 1; k--) {
            third = third * x + second;
            second = second * x + slope;
            slope = slope * x + k * of->terms[k];
        }
        double move = slope * second / (second * second - slope * third);
        x -= move;
        if (fabs(move) < 3e-6 * of->to)
            return x > 0 && x <= of->to ? x : NAN;
    }
    return NAN;
}

/* Most steps are short enough for the slope to keep near its chord, which shows that it has no root, or one. */
static int find_turns(const dense_output *of, crossing *turns) {
    if (of->from != 0 || of->degree < 3)
        return dense_turning_points(of, turns);
    double span = of->to, first = of->terms[1], last = 0, bend = 0;
    for (int k = of->degree; k >= 3; k--) {
        last = last * span + k * of->terms[k];
        bend = bend * span + k * (k - 1) * (k - 2) * fabs(of->terms[k]);
    }
    last = (last * span + 2 * of->terms[2]) * span + first;
    bend *= span * span;
    if (first * last > 0 && fabs(first) > bend / 8 && fabs(last) > bend / 8)
        return 0;
    if (first * last < 0 && fabs(last - first) > bend / 2 &&
        !isnan(turns->x = lone_turn(of, span * first / (first - last))))
        return 1;
    return dense_turning_points(of, turns);
}

static void add_turns(column_tally *tally, const dense_output *of) {
    crossing turns[SEGMENT_MAX_DEGREE];
    int count = find_turns(of, turns);
    double first = of->from == 0 ? of->terms[0] : polynomial_at(of->terms, of->degree, of->from);
    add_knot(tally, of->begin + of->from, first, false);
    for (int i = 0; i < count; i++)
        add_knot(tally, of->begin + turns[i].x, polynomial_at(of->terms, of->degree, turns[i].x), true);
    add_knot(tally, of->begin + of->to, dense_last(of), false);
}

static double integral_of(const dense_output *of) {
    double early = 0, late = 0;
    for (int k = of->degree; k >= 0; k--) {
        double term = of->terms[k] / (k + 1);
        early = (early + term) * of->from;
        late = (late + term) * of->to;
    }
    return late - early;
}

/* With x the column, r(s) = ∫ x(σ) exp(iω(σ - s)) dσ from the arc's start obeys r' = x - iωr, which gives its series.
 */
static void add_arc(column_tally *tally, dense_output of, double from, double span) {
    if (from != 0)
        polynomial_shift(of.terms, of.degree, from);
    double turn = tally->omega * span, power = span, real = 0, imaginary = 0, sum[2] = {0}, size = 0;
    for (int k = 0; k <= of.degree || (k < of.degree + MORE_TERMS && fabs(real) + fabs(imaginary) > 1e-17 * size);
         k++) {
        double term = k <= of.degree ? of.terms[k] * power : 0, share = 1.0 / (k + 1);
        double next = (term + turn * imaginary) * share;
        sum[1] += imaginary = -turn * real * share;
        sum[0] += real = next;
        size += fabs(term) * share;
        power *= span;
    }
    double sine, cosine;
    own_sincos(tally->omega * (of.begin + from + span), &sine, &cosine);
    tally->in_phase += cosine * sum[0] - sine * sum[1];
    tally->quadrature += sine * sum[0] + cosine * sum[1];
    tally->bulk += size;
}

static void add_harmonic(column_tally *tally, const dense_output *of) {
    double span = fmin(of->to, tally->periods_end - of->begin) - of->from;
    int arcs = span > 0 ? (int)fmin(ceil(tally->omega * span / LONGEST_ARC), MOST_ARCS) : 0;
    if (arcs == MOST_ARCS)
        tally->bulk = INFINITY;
    for (int i = 0; i < arcs && isfinite(tally->bulk); i++)
        add_arc(tally, *of, of->from + i * span / arcs, span / arcs);
}

void tally_add(column_tally *tally, const dense_output *stretch) {
    if (tally->wanted & TALLY_TURNS)
        add_turns(tally, stretch);
    if (tally->wanted & TALLY_INTEGRAL)
        tally->integral += integral_of(stretch);
    if (tally->wanted & TALLY_HARMONIC)
        add_harmonic(tally, stretch);
}

/* A lean jumps by a whole turn wherever its angle passes opposite the goal. */
static void add_lean(column_tally *tally, const state_variable *angle, dense_output of) {
    double end = of.to, first = polynomial_at(of.terms, of.degree, of.from);
    of.terms[0] -= first - variable_offset(angle, first);
    while (of.from < end) {
        crossing found[SEGMENT_MAX_DEGREE];
        of.to = end;
        for (int side = -1; side <= 1; side += 2)
            if (polynomial_crossings(of.terms, of.degree, side * PI, of.from, of.to, found) > 0)
                of.to = found[0].x;
        double middle = polynomial_at(of.terms, of.degree, (of.from + of.to) / 2);
        if (fabs(middle) > PI * (1 + 4 * DBL_EPSILON) && isfinite(middle)) {
            of.terms[0] -= copysign(TAU, middle);
            continue;
        }
        tally_add(tally, &of);
        of.from = of.to;
    }
}

typedef struct {
    const named_column *column;
    pnd_sim *sim;
} column_probe;

static double probe_column(void *context, double t) {
    const column_probe *probe = context;
    return column_at(probe->column, probe->sim, t);
}

void tally_add_step(column_tally *tally, const named_column *column, pnd_sim *sim, double from) {
    double to = fmin(sim_time(sim), tally->to);
    from = fmax(from, tally->from);
    if (!(to > from) || tally->wanted == TALLY_END)
        return;
    dense_output stretch;
    if (column->variable < 0 || !dense_read(&stretch, sim_motion(sim), column->variable, from, to)) {
        stretch = (dense_output){.from = from, .to = to};
        dense_interpolate(&stretch, probe_column, &(column_probe){column, sim}, FITTED_DEGREE);
        tally->scale = fmax(tally->scale, column_scale(column, sim, to));
    } else if (column->from_goal) {
        tally->scale = 1e-3;
        add_lean(tally, &sim_model(sim)->variables[column->variable], stretch);
        return;
    }
    tally_add(tally, &stretch);
}

double tally_period(const column_tally *tally) {
    return tally->maxima > 1 ? (tally->last_maximum - tally->first_maximum) / (tally->maxima - 1) : NAN;
}

double tally_mean(const column_tally *tally) {
    return tally->to > tally->from ? tally->integral / (tally->to - tally->from) : tally->last;
}

double tally_phase(const column_tally *tally) {
    bool has_part = fabs(tally->in_phase) + fabs(tally->quadrature) > RIPPLE * tally->bulk;
    return has_part ? own_atan2(tally->quadrature, tally->in_phase) : NAN;
}
