/* What the files that make a tape share. The work goes through them in this order. */
#pragma once

#include "systems/mechanism/forms.h"
#include "systems/mechanism/tape.h"

#define TIME_LEAD 3 /* beyond any other: all of t's terms are known from the start */

/* A node's terms, or with `ramp` each times its degree, as the recurrences of functions need them. */
typedef struct {
    node_id of;
    bool ramp;
} kept_series;

/* Its `a` and `b` count terms from the first series on, and its `to` is a value of the forms. */
typedef struct {
    sum_group group;
    tape_sum sum;
} planned_sum;

/* A failure is left in the graph. */
typedef struct {
    lagrangian *from;
    graph *graph;
    int size; /* in coordinates */
    node_id residuals[MAX_COORDINATES], free[MAX_COORDINATES];

    graph_map values, derivative; /* a node at the step's start, in leaves that a program has; and d/dt of that */
    int mode_count;
    text kinks, floors; /* of nodes */
    text guards;        /* of tape_guard, whose `series` is a node until it is an index of kept_series */
    node_table leads;   /* -1 for a node that is not on the tape */
    node_table slopes;  /* of a function, by its operand */
    node_table kept[2]; /* the index of a node's series, and of its ramp */
    text series, sums;  /* of kept_series, with the coordinates first; and of planned_sum */
    form_pool forms;
    node_id inertias[MAX_COORDINATES];
    symmetric_matrix mass;
} tape_plan;

#define LIST_COUNT(list, type) ((int)((list).size / sizeof(type)))
#define LIST_AT(list, type, index) (((type *)(list).data)[index])

static inline node_id plan_value(tape_plan *plan, node_id of) {
    return graph_image(plan->graph, &plan->values, of);
}

/* Finds the modes, the guards and each node's lead. */
void plan_leads(tape_plan *plan);

/* The index of a series, which is kept from now on. */
int plan_series(tape_plan *plan, node_id of, bool ramp);

/* Finds the sums, the mass matrix and the rows. */
void plan_rounds(tape_plan *plan);
