/* The functions that formulas may call, in terms of the graph's own operations. */
#pragma once

#include "systems/mechanism/graph.h"

#define MOST_ARGUMENTS 3

typedef struct {
    const char *name;
    int least, most; /* arguments */
    node_id (*make)(graph *self, node_op op, const node_id *arguments, int count);
    node_op op;
} formula_function;

/* It ends in one without a name. */
extern const formula_function FORMULA_FUNCTIONS[];

node_id graph_abs(graph *self, node_id of);

/* The result depends on the value of a constant exponent, if the base is no constant. */
node_id graph_power(graph *self, node_id base, node_id exponent);
