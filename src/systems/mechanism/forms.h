/* Linear forms Σ factor·value, whose factors are nodes and whose values are found anew in each round of a tape. */
#pragma once

#include "base/text.h"
#include "systems/mechanism/graph.h"
#include "systems/mechanism/parts.h"

typedef struct {
    node_id factor;
    int value;
} form_term;

/* Part of the pool's terms, in ascending order of their values. {0} is zero. */
typedef struct {
    int start, count;
} form;

/* A form that is computed, and so is a value itself. */
typedef struct {
    form of;
    int value;
    int series; /* in which it is also kept, or -1 */
    int depth;  /* the longest chain of rows that it waits for */
} form_row;

/* A failure is left in the graph. */
typedef struct {
    graph *graph;
    text terms, rows;
    int value_count;
} form_pool;

static inline form_term form_at(const form_pool *pool, form of, int index) {
    return ((const form_term *)pool->terms.data)[of.start + index];
}

form form_of_value(form_pool *pool, int value);
/* a + factor·b */
form form_add(form_pool *pool, form a, node_id factor, form b);
/* Adds a row, and returns its value. */
form form_compute(form_pool *pool, form of, int series);

/* A symmetric matrix as L·D·Lᵀ. */
typedef struct {
    int size;
    node_id at[MAX_COORDINATES][MAX_COORDINATES]; /* its lower triangle, and then L with D on the diagonal */
    node_id inverses[MAX_COORDINATES];            /* of D */
} symmetric_matrix;

/* Unknown i is held at zero where free[i] is 0, and otherwise that is 1. */
void symmetric_factor(graph *g, symmetric_matrix *matrix, const node_id *free);
/* Replaces the right-hand sides with the unknowns. */
void symmetric_solve(graph *g, const symmetric_matrix *matrix, node_id *sides);
void symmetric_solve_forms(form_pool *pool, const symmetric_matrix *matrix, form *sides);
