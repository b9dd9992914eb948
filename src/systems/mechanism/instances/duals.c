/* A mechanism in dual numbers. */
#define ARITHMETIC_DUAL
#include "systems/mechanism/kernel/two_parts.h"

#define as_typed constant

static double slope_of(node_op op, double x, double exponent, double y) {
    switch (op) {
    case OP_POWER:
        return exponent * y / x;
    case OP_ATAN:
        return 1 / (1 + x * x);
    case OP_TANH:
        return operation_value(OP_SECH_SQUARED, x, 0);
    case OP_SECH_SQUARED:
        return -2 * y * own_tanh(x);
    case OP_EXP:
        return y;
    case OP_LOG:
        return 1 / x;
    case OP_SQRT:
        return 0.5 / y;
    case OP_PIVOT:
        return -y * y;
    default:
        return op == OP_FLOOR;
    }
}

/* An exponent may follow u. */
static real function_of(node_op op, real a, real b) {
    double x = first_part(a), y = operation_value(op, x, first_part(b));
    double change = a.slope[0] == 0 ? 0 : slope_of(op, x, first_part(b), y) * a.slope[0];
    return from_parts(y, op == OP_POWER && b.slope[0] != 0 ? change + y * own_log(x) * b.slope[0] : change);
}

#include "systems/mechanism/kernel/recurrence.h"

/* A stuck coordinate takes away any change of its rate at once. */
static void constrain(const system_model *model, double *augmented) {
    const tape *of = tape_of(model);
    for (int i = 0; i < of->mode_count; i++)
        if (of->guards[2 * i].kind == GUARD_FRICTION && augmented[auxiliary_index(model->size) + i] == 0)
            augmented[model->augmented_size + 2 * of->guards[2 * i].coordinate + 1] = 0;
}

const recurrence mechanism_duals = {RECURRENCE_MEMBERS, .begin = begin, .augment = constrain};
