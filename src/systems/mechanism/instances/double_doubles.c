/* A mechanism to about 31 digits, for the horizon's reference. */
#define ARITHMETIC_DOUBLE_DOUBLE
#include "systems/mechanism/kernel/two_parts.h"

static real as_typed(double value) {
    return from_parts(value, rounding_of(value, true));
}

/* 2^n·(1 + series of what is left). */
static real exponential(real x) {
    const real ln2 = from_parts(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56);
    if (!(fabs(first_part(x)) < 600))
        return constant(own_exp(first_part(x)));
    double twos = rint(first_part(x) / first_part(ln2));
    real left = nmad(constant(twos), ln2, x), sum = constant(1);
    for (int k = 24; k > 0; k--)
        sum = mad(mul(left, one_over(k)), sum, constant(1));
    return mul(sum, constant(ldexp(1, (int)twos)));
}

static real logarithm(real x) {
    real guess = constant(own_log(first_part(x)));
    return add(guess, sub(quotient(x, exponential(guess)), constant(1)));
}

/* Most are one step of Newton's method from the plain value. */
static real function_of(node_op op, real a, real b) {
    double plain = operation_value(op, first_part(a), first_part(b));
    real y = constant(plain), both[2];
    if (plain == 0 || !isfinite(plain))
        return y;
    switch (op) {
    case OP_POWER:
        y = exponential(mul(b, logarithm(mul(constant(copysign(1, first_part(a))), a))));
        return mul(constant(copysign(1, plain)), y);
    case OP_ATAN:
        sine_and_cosine(y, both);
        return add(y, quotient(sub(mul(a, both[1]), both[0]), mad(a, both[0], both[1])));
    case OP_TANH:
        return fabs(first_part(a)) > 50
                   ? y
                   : sub(constant(1), quotient(constant(2), add(exponential(add(a, a)), constant(1))));
    case OP_SECH_SQUARED:
        y = exponential(mul(constant(copysign(2, -first_part(a))), a));
        return quotient(mul(constant(4), y), mul(add(constant(1), y), add(constant(1), y)));
    case OP_EXP:
        return exponential(a);
    case OP_LOG:
        return logarithm(a);
    case OP_SQRT:
        return mul(constant(0.5), add(y, quotient(a, y)));
    case OP_PIVOT:
        return inverse(a);
    default:
        return op == OP_FLOOR && plain == first_part(a) ? a : y;
    }
}

#include "systems/mechanism/kernel/recurrence.h"

const recurrence mechanism_double_doubles = {RECURRENCE_MEMBERS, .begin = begin};
