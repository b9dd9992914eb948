/* Formulas multiplied out into sums of terms, so that what cancels does, and a person can read the rest. */
#pragma once

#include "base/text.h"
#include "systems/mechanism/graph.h"

#define MOST_FACTORS 14

/* Two operations that a graph has no use for here stand for these. */
#define ATOM_BRACKET OP_COPY
#define ATOM_ABS OP_FLOOR

typedef int sum_id;

/* A leaf of the graph, or a function of sums that were made before it. */
typedef struct {
    node_op op;
    int index;   /* of a leaf */
    sum_id a, b; /* or -1 */
    unsigned depends;
} atom;

typedef struct {
    int atom, power;
} atom_power;

/* Its factors are in the order of their atoms, and those unused are zero. */
typedef struct {
    int count;
    atom_power of[MOST_FACTORS];
    double coefficient;
} term;

/* Start from {0}. Once it has failed, every new sum is 0, so check once at the end. */
typedef struct {
    text atoms, terms, sums, pending;
    pnd_status failure;
} algebra;

void algebra_free(algebra *self);

int algebra_atom_count(const algebra *self);
atom algebra_atom(const algebra *self, int id);
int sum_length(const algebra *self, sum_id of);
term sum_term(const algebra *self, sum_id of, int index);

/* A map for graph_image, from nodes with no OP_PRIME to sums. */
graph_map multiplying_out(algebra *self);

/* The same sum, with 1 - sin² as cos², and cos a·cos b + sin a·sin b and the like as functions of a ± b. */
sum_id sum_contract(algebra *self, sum_id of);

/* Multiplies a term by a power of an atom. False if it would have too many factors. */
bool term_multiply(term *of, int atom_id, int power);
int term_power(const term *of, int atom_id);
/* Orders terms by their factors, as qsort takes it. */
int term_compare(const void *a, const void *b);
