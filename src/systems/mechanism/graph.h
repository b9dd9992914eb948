/* Formulas as one graph, in which equal subexpressions are one node. Operands come before their users. Making a node
 * simplifies it, and gathers the factors that stay fixed through a step in front of what moves. */
#pragma once

#include "scene/keys.h"

#define MAX_NODES 400000
#define MOST_WHOLE_POWER 1024

typedef int node_id;

enum { NO_NODE = -1, ZERO, ONE, MINUS_ONE, HALF };

typedef enum {
    /* Leaves, told apart by their `index`. */
    OP_NUMBER,
    OP_PI,
    OP_PARAM,
    OP_INPUT,
    OP_MODE,
    OP_TIME,
    OP_COORDINATE,
    OP_RATE,
    OP_ACCELERATION,

    OP_ADD,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER, /* to a constant */

    OP_SIN,
    OP_COS,
    OP_ATAN,
    OP_TANH,
    OP_EXP,
    OP_LOG,
    OP_SQRT,
    OP_SIGN,  /* -1, 0 or 1; it stays fixed through a step, which an event ends */
    OP_FLOOR, /* its operand, which must not be negative, kept just above zero */
    OP_PIVOT, /* 1/x for an inertia, which must be positive */
    OP_PRIME, /* the time derivative of something that depends on the coordinates */

    OP_SECH_SQUARED, /* on tapes only: tanh's slope, whose digits 1 - tanh² would lose */

    /* In programs only. */
    OP_SUBTRACT,
    OP_COPY
} node_op;

/* What a node depends on. With none of these, it is a constant of the model. */
enum {
    ON_INPUT = 1,
    ON_MODE = 2,
    ON_TIME = 4,
    ON_COORDINATE = 8,
    ON_RATE = 16,
    ON_ACCELERATION = 32,
    ON_STATE = ON_COORDINATE | ON_RATE | ON_ACCELERATION,
    MOVING = ON_TIME | ON_STATE
};

typedef struct {
    node_op op;
    node_id a, b;
    int index;
    unsigned depends;
    double value;  /* of a constant */
    key_id source; /* the formula that first needed it, or NULL */
} node;

/* A whole number for each node, which is -1 until it is set. Start from {0}, and free `at`. */
typedef struct {
    int *at;
    int size;
} node_table;

/* Once it has failed, every new node is ZERO, so check once at the end. */
typedef struct {
    node *nodes;
    int count, capacity;
    node_id *index;    /* hashed, with linear probing */
    key_id source;     /* for new nodes */
    node_table powers; /* the highest to which a formula raises each node, rounded down */
    pnd_status failure;
} graph;

bool graph_open(graph *self);
void graph_close(graph *self);

node_id graph_number(graph *self, double value);
/* `value` matters for OP_PI and OP_PARAM. */
node_id graph_leaf(graph *self, node_op op, int index, double value);
node_id graph_add(graph *self, node_id a, node_id b);
node_id graph_subtract(graph *self, node_id a, node_id b);
node_id graph_multiply(graph *self, node_id a, node_id b);
node_id graph_divide(graph *self, node_id a, node_id b);
/* Any operation, on operands that are ready for it. `b` is NO_NODE for a function of one. */
node_id graph_apply(graph *self, node_op op, node_id a, node_id b, int index);

/* As graph_multiply. But where a is p·q, and q·b has been made already, it is p·(q·b), which spares a product. */
node_id graph_multiply_sharing(graph *self, node_id a, node_id b);

/* Splits off the factor that changes less often than the rest, or ONE. */
node_id graph_factor(const graph *self, node_id of, node_id *rest);

static inline bool graph_depends(const graph *self, node_id of, unsigned on) {
    return self->nodes[of].depends & on;
}

static inline int table_get(const node_table *table, node_id of) {
    return of < table->size ? table->at[of] : -1;
}
void table_set(graph *self, node_table *table, node_id of, int value);

/* Gives each node an image, from those of its operands. It visits a node once however often it is used or asked for,
 * and does not recurse. */
typedef struct graph_map graph_map;
struct graph_map {
    /* `a` and `b` are the operands' images, or NO_NODE. The result must not be negative. */
    int (*rule)(graph *self, graph_map *map, node_id of, int a, int b);
    void *context;
    node_table images;
};

int graph_image(graph *self, graph_map *map, node_id of);
void graph_map_close(graph_map *map);
