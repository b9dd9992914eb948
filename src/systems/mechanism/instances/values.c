/* A mechanism in plain numbers: one trajectory, its modes, and its readouts. */
#include "numeric/elementary.h"
#include "numeric/vector_sincos.h"
#include "systems/mechanism/mechanism.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How far below zero rounding may take the operand of a root. */
#define ROOT_SLACK 0x1p-48
/* The least root in a readout, whose derivatives divide by it. Results near it are shown as zero. */
#define READOUT_FLOOR 0x1p-500

double operation_value(node_op op, double a, double b) {
    switch (op) {
    case OP_POWER:
        return own_pow(a, b);
    case OP_ATAN:
        return own_atan2(a, 1);
    case OP_TANH:
        return own_tanh(a);
    case OP_SECH_SQUARED:
        a = own_exp(-2 * fabs(a));
        return 4 * a / ((1 + a) * (1 + a));
    case OP_EXP:
        return own_exp(a);
    case OP_LOG:
        return own_log(a);
    case OP_SQRT:
        return sqrt(a);
    case OP_SIGN:
        return (a > 0) - (a < 0);
    case OP_FLOOR:
        return a >= b ? a : a > -(b + ROOT_SLACK) ? b : NAN;
    default: /* OP_PIVOT */
        return a > 0 ? 1 / a : NAN;
    }
}

typedef double real;

INLINE real constant(double x) {
    return x;
}
INLINE real add(real a, real b) {
    return a + b;
}
INLINE real sub(real a, real b) {
    return a - b;
}
INLINE real mul(real a, real b) {
    return a * b;
}
INLINE real quotient(real a, real b) {
    return a / b;
}
INLINE real one_over(int n) {
    return 1.0 / n;
}
INLINE void sine_and_cosine(real angle, real *both) {
    vector sine, cosine;
    vector_sincos(splat(angle), &sine, &cosine);
    both[0] = sine[0];
    both[1] = cosine[0];
}
INLINE vector real_part(real a, int part) {
    return splat(part ? 0 : a);
}
INLINE real from_parts(double first, double second) {
    (void)second;
    return first;
}
INLINE vector pair_at(const double *first) {
    vector pair;
    memcpy(&pair, first, sizeof pair);
    return pair;
}
#define SUMS_IN_PAIRS
#define as_typed constant
#define function_of operation_value
#define REAL_PARTS 1
#define UNROLL_TERMS
#define TERMS_UNROLLED UNROLLED
#include "systems/mechanism/kernel/recurrence.h"

/* A kink's mode is 0 only until the guards have been read, or for as long as the motion rests on it. */
static void guess_mode(const system_model *model, double *augmented) {
    const tape *of = tape_of(model);
    for (int i = 0; i < of->mode_count; i++) {
        const tape_guard *at = &of->guards[2 * i];
        double rate = augmented[2 * at->coordinate + 1];
        bool sticks = at->kind == GUARD_KINK || (rate == 0 && mechanism_of(model)->frictions[at->coordinate] > 0);
        augmented[auxiliary_index(model->size) + i] = sticks ? 0 : rate < 0 ? -1 : 1;
    }
}

static bool jump(const system_model *model, int index, double *augmented) {
    const tape_guard *at = &tape_of(model)->guards[index];
    if (!at->way)
        return false;
    double *mode = augmented + auxiliary_index(model->size) + at->mode;
    if (*mode == 0) {
        *mode = at->way;
        return false;
    }
    *mode = at->kind == GUARD_KINK ? -at->way : 0;
    if (at->kind == GUARD_FRICTION)
        augmented[2 * at->coordinate + 1] = 0;
    return true;
}

/* How fast a kink's operand rises over the next moment. */
static double slope_of_kink(const series *s, const tape_guard *kink, double moment) {
    const double *terms = s->slots + kink->series;
    return terms[1] + (kink->lead > 1 ? moment * terms[2] : 0);
}

static double energy_after(const series *s, double t, double after, double *scale) {
    double state[2 * MAX_COORDINATES];
    const double *now = s->slots + s->tape->first.leaves.state;
    for (int i = 0; i < 2 * s->count; i++)
        state[i] = i % 2 ? now[i] : now[i] + after * now[i + 1];
    energy_parts parts = s->model->system->energy(s->model, t + after, state);
    *scale = fabs(parts.kinetic) + fabs(parts.potential);
    return parts.kinetic + parts.potential;
}

static bool energy_jumps(const series *s, double t, double moment) {
    double scale, before = energy_after(s, t, -2 * moment, &scale), after = energy_after(s, t, 2 * moment, &scale);
    double usual =
        fabs(energy_after(s, t, 6 * moment, &scale) - after) + fabs(energy_after(s, t, -6 * moment, &scale) - before);
    return fabs(after - before) > 1e-9 * scale + 100 * usual;
}

/* A motion may start on a corner, unless it has `arrived` there. */
static kink_fault judge_kink(series *s, const tape_guard *kink, bool arrived) {
    double t = s->slots[s->tape->first.leaves.time], moment = moment_at(t);
    double *mode = s->slots + s->tape->first.leaves.modes + kink->mode;
    double operand = s->slots[kink->series], slope = slope_of_kink(s, kink, moment);
    if (kink->kind != GUARD_KINK || *mode == 0 || !(fabs(operand) < moment * fabs(slope)))
        return KINK_PASSED;
    if ((arrived || operand != 0) && energy_jumps(s, t, moment))
        return KINK_IS_CORNER;
    if (*mode * slope > 0)
        return KINK_PASSED;
    *mode = -*mode;
    run_first_round(s);
    bool trapped = *mode * slope_of_kink(s, kink, moment) < 0;
    *mode = -*mode;
    run_first_round(s);
    return trapped ? KINK_TRAPS : KINK_PASSED;
}

static kink_fault judge_kinks(series *s, bool arrived, key_id *source) {
    for (int i = 0; i < s->tape->mode_count; i++) {
        kink_fault fault = judge_kink(s, &s->tape->guards[2 * i], arrived);
        *source = s->tape->guards[2 * i].source;
        if (fault != KINK_PASSED)
            return fault;
    }
    return KINK_PASSED;
}

kink_fault series_kink_fault(void *memory, key_id *source) {
    run_first_round(memory);
    return judge_kinks(memory, true, source);
}

/* A root is raised off zero on the premise that a moment hardly changes the rates. Beside a pole, as of 1/r, it does.
 */
static bool is_beside_pole(const series *s) {
    bool raised = false;
    for (int i = 0; i < s->tape->floor_count; i++)
        raised |= s->slots[s->tape->floors[i]] == s->slots[s->tape->first.leaves.floors + i];
    for (int i = 0; raised && i < s->count; i++) {
        const double *terms = coordinate_series(s->tape, s->slots, i);
        if (fabs(terms[2]) * moment_at(0) > 1e-3 * (1 + fabs(terms[1])))
            return s->model->solver.method == METHOD_TAYLOR;
    }
    return false;
}

static void begin_checked(void *memory, double t, const double *augmented, const double *u) {
    series *s = memory;
    begin(s, t, augmented, u);
    key_id source;
    if (is_beside_pole(s) || (s->tape->mode_count && !isnan(s->slots[s->tape->coordinates + 2]) &&
                              judge_kinks(s, false, &source) != KINK_PASSED))
        s->slots[s->tape->coordinates + 2] = NAN;
}

const recurrence mechanism_values = {RECURRENCE_MEMBERS, .begin = begin_checked, .jump = jump,
                                     .guess_mode = guess_mode};

const double *series_slots(const void *memory) {
    return ((const series *)memory)->slots;
}

/* Returns the slots: `nearby`, which has NEARBY of them, or more that must be freed, or NULL. */
enum { NEARBY = 512 };
static double *run_readout(const mechanism_model *model, const program *of, int end, double t, const double *state,
                           double *nearby) {
    const leaf_slots *leaves = &of->leaves;
    double *slots = of->slot_count <= NEARBY ? nearby : malloc((size_t)of->slot_count * sizeof *slots);
    if (!slots)
        return NULL;
    memcpy(slots, model->params, (size_t)model->param_count * sizeof *slots);
    for (int i = leaves->state; i < leaves->modes; i++)
        slots[i] = state ? state[i - leaves->state] : 0;
    slots[leaves->time] = t;
    slots[leaves->input] = 0;
    slots[leaves->floors] = READOUT_FLOOR * READOUT_FLOOR;
    run_instructions(of, 0, end, slots);
    return slots;
}

key_id readout_bad_constant(const mechanism_model *model, const readout *of) {
    double nearby[NEARBY], *slots = run_readout(model, &of->program, of->program.constant_count, 0, NULL, nearby);
    key_id source = NULL;
    for (int i = of->program.constant_count - 1; i >= 0 && slots; i--) {
        const instruction *at = &of->program.instructions[i];
        source = at->op != OP_NUMBER && !isfinite(slots[at->to]) && at->source ? at->source : source;
    }
    if (slots != nearby)
        free(slots);
    return source;
}

void readout_run(const mechanism_model *model, const readout *of, int first, double t, const double *state,
                 double *results) {
    double nearby[NEARBY], *slots = run_readout(model, &of->program, of->program.count, t, state, nearby);
    for (int i = first; i < of->count; i++)
        results[i - first] = !slots                                                 ? NAN
                             : fabs(slots[of->results[i]]) < 0x1p50 * READOUT_FLOOR ? 0
                                                                                    : slots[of->results[i]];
    if (slots != nearby)
        free(slots);
}
