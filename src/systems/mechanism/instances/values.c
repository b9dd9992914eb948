/* A mechanism in plain numbers: one trajectory, its modes, and its readouts. */
#include "numeric/elementary.h"
#include "numeric/vector_sincos.h"
#include "systems/mechanism/mechanism.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How far below zero rounding may take the operand of a root. */
#define ROOT_SLACK 0x1p-48

double operation_value(node_op op, double a, double b) {
    switch (op) {
    case OP_POWER:
        return own_pow(a, b);
    case OP_ATAN:
        return own_atan2(a, 1);
    case OP_TANH:
        return own_tanh(a);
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

const recurrence mechanism_values = {RECURRENCE_MEMBERS, .jump = jump, .guess_mode = guess_mode};

const double *series_slots(const void *memory) {
    return ((const series *)memory)->slots;
}

void readout_run(const mechanism_model *model, const readout *of, int first, double t, const double *state,
                 double *results) {
    double nearby[512];
    const leaf_slots *leaves = &of->program.leaves;
    int count = of->program.slot_count;
    double *slots = count <= COUNT_OF(nearby) ? nearby : malloc((size_t)count * sizeof *slots);
    if (slots) {
        memcpy(slots, model->params, (size_t)model->param_count * sizeof *slots);
        for (int i = leaves->state; i < leaves->modes; i++)
            slots[i] = state ? state[i - leaves->state] : 0;
        slots[leaves->time] = t;
        slots[leaves->input] = 0;
        /* The energy's derivatives divide by a root. A position's zero should show as one. */
        slots[leaves->floors] = of == &model->compiled->pose ? 0 : 0x1p-1000;
        run_instructions(&of->program, 0, of->program.count, slots);
    }
    for (int i = first; i < of->count; i++)
        results[i - first] = slots ? slots[of->results[i]] : NAN;
    if (slots != nearby)
        free(slots);
}
