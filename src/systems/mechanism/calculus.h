/* Derivatives and substitutions in a graph. Each adds at most a few nodes for each that it reads. */
#pragma once

#include "systems/mechanism/graph.h"

/* seed·∂node/∂operand, for its first operand (0) or its second (1). */
node_id graph_chain(graph *self, node_id of, int operand, node_id seed);

/* Maps for graph_image. These three differentiate a graph that has no OP_PRIME. */
graph_map total_time_derivative(void);
graph_map partial_time_derivative(void);
graph_map derivative_along_rates(void); /* Σ q'·∂/∂q' */
/* Spells out each OP_PRIME in rates and accelerations. `derivative` is a total_time_derivative. */
graph_map prime_expansion(graph_map *derivative);

/* Replaces leaves of one kind: the one with index i by values[i], or all by ZERO if `values` is NULL. */
typedef struct {
    node_op leaf;
    const node_id *values;
} substitution;
graph_map substitution_map(substitution *what);

/* The node again, on other operands. */
node_id graph_remake(graph *self, node_id of, node_id a, node_id b);

/* d/dt, which is left as an OP_PRIME where it involves the coordinates. `derivative` is a total_time_derivative. */
node_id graph_prime(graph *self, graph_map *derivative, node_id of);

/* Writes ∂L/∂q - d/dt ∂L/∂q' - ∂D/∂q' for each of `count` coordinates. */
void graph_vary(graph *self, node_id lagrangian, node_id dissipation, int count, node_id *residuals);
