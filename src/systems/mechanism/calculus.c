#include "systems/mechanism/calculus.h"

#include <stdlib.h>

node_id graph_chain(graph *self, node_id of, int operand, node_id seed) {
    node at = self->nodes[of];
    if (seed == ZERO || seed == NO_NODE)
        return ZERO;
    switch (at.op) {
    case OP_ADD:
    case OP_FLOOR:
        return seed;
    case OP_MULTIPLY:
        return graph_multiply(self, seed, operand ? at.a : at.b);
    case OP_DIVIDE:
        seed = graph_divide(self, seed, at.b);
        return operand ? graph_multiply(self, graph_multiply(self, MINUS_ONE, of), seed) : seed;
    case OP_POWER:
        return graph_multiply(self, graph_multiply(self, at.b, seed),
                              graph_apply(self, OP_POWER, at.a, graph_subtract(self, at.b, ONE), 0));
    case OP_SIN:
        return graph_multiply_sharing(self, seed, graph_apply(self, OP_COS, at.a, NO_NODE, 0));
    case OP_COS:
        seed = graph_multiply(self, MINUS_ONE, seed);
        return graph_multiply_sharing(self, seed, graph_apply(self, OP_SIN, at.a, NO_NODE, 0));
    case OP_ATAN:
        return graph_divide(self, seed, graph_add(self, ONE, graph_multiply(self, at.a, at.a)));
    case OP_TANH:
        return graph_multiply(self, seed, graph_subtract(self, ONE, graph_multiply(self, of, of)));
    case OP_SECH_SQUARED:
        seed = graph_multiply(self, graph_number(self, -2), seed);
        return graph_multiply(self, seed, graph_multiply(self, of, graph_apply(self, OP_TANH, at.a, NO_NODE, 0)));
    case OP_EXP:
        return graph_multiply(self, seed, of);
    case OP_LOG:
        return graph_divide(self, seed, at.a);
    case OP_SQRT:
        return graph_divide(self, graph_multiply(self, HALF, seed), of);
    default:
        return ZERO;
    }
}

static node_id chain_both(graph *self, node_id of, node_id a, node_id b) {
    node_id first = graph_chain(self, of, 0, a);
    return graph_add(self, first, graph_chain(self, of, 1, b));
}

static int total_rule(graph *self, graph_map *map, node_id of, int a, int b) {
    (void)map;
    node at = self->nodes[of];
    if (at.op == OP_COORDINATE || at.op == OP_RATE)
        return graph_leaf(self, at.op == OP_RATE ? OP_ACCELERATION : OP_RATE, at.index, 0);
    return at.op == OP_TIME ? ONE : chain_both(self, of, a, b);
}

static int partial_rule(graph *self, graph_map *map, node_id of, int a, int b) {
    (void)map;
    return self->nodes[of].op == OP_TIME ? ONE : chain_both(self, of, a, b);
}

static int along_rates_rule(graph *self, graph_map *map, node_id of, int a, int b) {
    (void)map;
    return self->nodes[of].op == OP_RATE ? of : chain_both(self, of, a, b);
}

graph_map total_time_derivative(void) {
    return (graph_map){.rule = total_rule};
}

graph_map partial_time_derivative(void) {
    return (graph_map){.rule = partial_rule};
}

graph_map derivative_along_rates(void) {
    return (graph_map){.rule = along_rates_rule};
}

node_id graph_remake(graph *self, node_id of, node_id a, node_id b) {
    node at = self->nodes[of];
    return a == at.a && b == at.b ? of : graph_apply(self, at.op, a, b, at.index);
}

static int expansion_rule(graph *self, graph_map *map, node_id of, int a, int b) {
    return self->nodes[of].op == OP_PRIME ? graph_image(self, map->context, a) : graph_remake(self, of, a, b);
}

graph_map prime_expansion(graph_map *derivative) {
    return (graph_map){expansion_rule, .context = derivative};
}

static int substitution_rule(graph *self, graph_map *map, node_id of, int a, int b) {
    const substitution *what = map->context;
    if (self->nodes[of].op != what->leaf)
        return graph_remake(self, of, a, b);
    return what->values ? what->values[self->nodes[of].index] : ZERO;
}

graph_map substitution_map(substitution *what) {
    return (graph_map){substitution_rule, .context = what};
}

node_id graph_prime(graph *self, graph_map *derivative, node_id of) {
    if (!graph_depends(self, of, ON_STATE))
        return graph_depends(self, of, ON_TIME) ? graph_image(self, derivative, of) : ZERO;
    node_id rest, factor = graph_factor(self, of, &rest);
    return graph_multiply(self, factor, graph_apply(self, OP_PRIME, rest, NO_NODE, 0));
}

static void accumulate(graph *self, node_id *adjoints, node_id of, node_id part) {
    adjoints[of] = graph_add(self, adjoints[of], part);
}

/* Hands a node's adjoint on to those of its operands that depend `on` something. */
static void pass_back(graph *self, node_id *adjoints, node_id of, unsigned on) {
    node at = self->nodes[of];
    const node_id operands[] = {at.a, at.b};
    self->source = at.source;
    for (int i = 0; i < 2; i++)
        if (operands[i] != NO_NODE && graph_depends(self, operands[i], on))
            accumulate(self, adjoints, operands[i], graph_chain(self, of, i, adjoints[of]));
}

/* One sweep in reverse varies the action: integrating by parts, the adjoint of d/dt is -d/dt. For a body at P that
 * gives d'Alembert's -m·Jᵀ·P'', with no term that a mass matrix's derivatives would bring. ∂P'/∂q' = ∂P/∂q, so the
 * dissipation's adjoints join the sweep at the primes. */
void graph_vary(graph *self, node_id lagrangian, node_id dissipation, int count, node_id *residuals) {
    int size = self->count;
    node_id *adjoints = calloc(2 * (size_t)size, sizeof *adjoints), *drag = adjoints + size;
    for (int i = 0; i < count; i++)
        residuals[i] = ZERO;
    if (!adjoints) {
        self->failure = PND_NO_MEMORY;
        return;
    }
    graph_map derivative = total_time_derivative();
    adjoints[lagrangian] = drag[dissipation] = ONE;
    for (node_id of = size - 1; of >= 0; of--) {
        node at = self->nodes[of];
        if (at.op == OP_COORDINATE) {
            residuals[at.index] = adjoints[of];
        } else if (at.op == OP_PRIME) {
            node_id lost = graph_add(self, graph_prime(self, &derivative, adjoints[of]), drag[of]);
            accumulate(self, adjoints, at.a, graph_multiply(self, MINUS_ONE, lost));
        } else {
            pass_back(self, adjoints, of, ON_STATE);
            pass_back(self, drag, of, ON_RATE);
        }
    }
    self->source = NULL;
    graph_map_close(&derivative);
    free(adjoints);
}
