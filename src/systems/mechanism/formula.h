/* Reads a formula into a graph. */
#pragma once

#include "systems/mechanism/names.h"

#define MAX_FORMULA_DEPTH 100

/* What formulas are read with. */
typedef struct {
    const pnd_scene *scene;
    graph *graph;
    symbol_table symbols;
    graph_map derivative; /* a total_time_derivative */
    text exponents;       /* the nodes whose values have decided what kind of power was made */
} formula_scope;

/* Reads a key's text, which is ZERO if blank, after any named formulas that it needs. It may depend only on what
 * `allowed` has: ON_TIME and the like. */
pnd_status formula_read(formula_scope *scope, key_id key, unsigned allowed, node_id *value, pnd_error *error);

/* Gives a `let`, or a body's mass or position, its value, unless it has one. */
pnd_status formula_read_named(formula_scope *scope, symbol *named, pnd_error *error);
