#include "systems/mechanism/functions.h"

#include <math.h>
#include <stddef.h>

static node_id apply(graph *self, node_op op, node_id of) {
    return graph_apply(self, op, of, NO_NODE, 0);
}

static node_id floored(graph *self, node_id of) {
    return graph_depends(self, of, MOVING) ? apply(self, OP_FLOOR, of) : of;
}

node_id graph_abs(graph *self, node_id of) {
    return graph_multiply(self, apply(self, OP_SIGN, of), of);
}

static node_id root(graph *self, node_id of) {
    node_id rest, factor = graph_factor(self, of, &rest);
    node square = self->nodes[rest];
    if (square.op != OP_MULTIPLY || square.a != square.b)
        return apply(self, OP_SQRT, floored(self, of));
    node_id size = graph_abs(self, square.a);
    return factor == ONE ? size : graph_multiply(self, apply(self, OP_SQRT, factor), size);
}

/* By squaring, so that the base may pass through zero. */
static node_id whole_power(graph *self, node_id base, int exponent) {
    if (exponent < 2)
        return exponent ? base : ONE;
    node_id half = whole_power(self, base, exponent / 2), even = graph_multiply(self, half, half);
    return exponent % 2 ? graph_multiply(self, even, base) : even;
}

node_id graph_power(graph *self, node_id base, node_id exponent) {
    if (graph_depends(self, exponent, MOVING))
        return apply(self, OP_EXP, graph_multiply(self, exponent, apply(self, OP_LOG, floored(self, base))));
    double value = self->nodes[exponent].value, size = fabs(value);
    bool known = graph_depends(self, base, ~0U) || self->nodes[exponent].op == OP_NUMBER;
    if (value > table_get(&self->powers, base))
        table_set(self, &self->powers, base, (int)fmin(value, MOST_WHOLE_POWER));
    if (!(known && size <= MOST_WHOLE_POWER && 2 * size == floor(2 * size)))
        return graph_apply(self, OP_POWER, floored(self, base), exponent, 0);
    /* (v²)^1.5 has the kink of a root. */
    node_id power = whole_power(self, base, (int)size);
    power = size == floor(size) ? power : graph_multiply(self, power, root(self, base));
    return value < 0 ? graph_divide(self, ONE, power) : power;
}

static node_id plain(graph *self, node_op op, const node_id *arguments, int count) {
    (void)count;
    return apply(self, op, op == OP_LOG ? floored(self, arguments[0]) : arguments[0]);
}

static node_id tangent(graph *self, node_op op, const node_id *arguments, int count) {
    node_id sine = plain(self, op, arguments, count);
    return graph_divide(self, sine, apply(self, OP_COS, arguments[0]));
}

static node_id magnitude(graph *self, node_op op, const node_id *arguments, int count) {
    (void)op;
    (void)count;
    return graph_abs(self, arguments[0]);
}

/* Of one argument, or of the sum of the squares of several. */
static node_id square_root(graph *self, node_op op, const node_id *arguments, int count) {
    (void)op;
    node_id sum = ZERO;
    for (int i = 0; i < count && count > 1; i++)
        sum = graph_add(self, sum, graph_multiply(self, arguments[i], arguments[i]));
    return root(self, count > 1 ? sum : arguments[0]);
}

/* Each is weighed by 0 or 1, or by a half where they are equal, so that choosing rounds nothing. `way` is ±1. */
static node_id extreme(graph *self, node_id way, const node_id *arguments, int count) {
    node_id best = arguments[0];
    for (int i = 1; i < count; i++) {
        node_id sign = graph_multiply(self, way, apply(self, OP_SIGN, graph_subtract(self, best, arguments[i])));
        node_id kept = graph_multiply(self, graph_multiply(self, HALF, graph_add(self, ONE, sign)), best);
        node_id weight = graph_multiply(self, HALF, graph_subtract(self, ONE, sign));
        best = graph_add(self, kept, graph_multiply(self, weight, arguments[i]));
    }
    return best;
}

static node_id least(graph *self, node_op op, const node_id *arguments, int count) {
    (void)op;
    return extreme(self, MINUS_ONE, arguments, count);
}

static node_id most(graph *self, node_op op, const node_id *arguments, int count) {
    (void)op;
    return extreme(self, ONE, arguments, count);
}

const formula_function FORMULA_FUNCTIONS[] = {
    {"sin", 1, 1, plain, OP_SIN},
    {"cos", 1, 1, plain, OP_COS},
    {"tan", 1, 1, tangent, OP_SIN},
    {"atan", 1, 1, plain, OP_ATAN},
    {"tanh", 1, 1, plain, OP_TANH},
    {"exp", 1, 1, plain, OP_EXP},
    {"log", 1, 1, plain, OP_LOG},
    {"sqrt", 1, 1, square_root, OP_SQRT},
    {"abs", 1, 1, magnitude, OP_SIGN},
    {"min", 2, MOST_ARGUMENTS, least, OP_SIGN},
    {"max", 2, MOST_ARGUMENTS, most, OP_SIGN},
    {"hypot", 2, MOST_ARGUMENTS, square_root, OP_SQRT},
    {NULL, 0, 0, NULL, OP_NUMBER},
};
