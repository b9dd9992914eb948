/* The tape: how a mechanism's Taylor series gains one order after another.
 *
 * Round k finds term k + 2 of each coordinate, and term k + lead of any node that is differentiated `lead` times on its
 * way into the equations. A program does round 0. From then on each new term is linear in the other new ones, with
 * factors that stay fixed through the step, and in sums of products of older terms. So a round is those sums, and then
 * the rows of a sparse triangular matrix, which hold the solving for the accelerations too. */
#pragma once

#include "systems/mechanism/lagrangian.h"
#include "systems/mechanism/program.h"

/* In round k, a row deals in term k of a node's lead-th derivative. That is its own term k + lead, times
 * (k + 1)…(k + lead): the weight with index lead + 1. Weight 0 is 1/k. Their inverses follow. */
enum { WEIGHTS = 4 };

typedef enum {
    SUM_OF_PRODUCTS, /* Σ a[i]·b[n - 1 - i] for i < n */
    SUM_OF_SQUARE,   /* half of that, where a is b */
    SUM_OF_ONE       /* a[k] */
} sum_kind;

/* Slots, as all of the indices here are. */
typedef struct {
    int a, b, to;
} tape_sum;

typedef struct {
    sum_kind kind;
    int extra; /* n - k */
    int weight;
    int count;
} sum_group;

typedef struct {
    int factor, value;
} row_term;

/* to = Σ factor·value, and series[k] is that over its weight. */
typedef struct {
    int count, to, series, weight;
} tape_row;

/* Where exp and tanh are flat to rounding, and where a step that comes from there ends. */
#define EXP_FLAT (-45)
#define EXP_EDGE (-40)
#define TANH_FLAT 22
#define TANH_EDGE 20

typedef enum {
    GUARD_KINK,     /* the operand of a sign, whose mode is `mode` */
    GUARD_FRICTION, /* how much more a stuck coordinate's friction could hold */
    GUARD_ROOT,     /* a root, or what must not be negative */
    GUARD_EXP,      /* the operands of functions that are flat from afar, so that no step may leap in from there */
    GUARD_TANH
} guard_kind;

/* A mode has two, for its two ways. */
typedef struct {
    guard_kind kind;
    int series, lead;
    int mode, way, coordinate;
    key_id source;
} tape_guard;

typedef struct {
    program first;   /* round 0. Up to its pause, it finds the coordinates' and the guards' terms */
    int coordinates; /* their series, SERIES_TERMS apart */
    int mode_count;  /* each is -1, 0 or 1 */
    int guard_count, floor_count, group_count, sum_count, row_count;
    tape_guard *guards;
    int *floors; /* the series of each OP_FLOOR */
    sum_group *groups;
    tape_sum *sums;
    tape_row *rows;
    row_term *terms;
    int inertias[MAX_COORDINATES], pivots[MAX_COORDINATES]; /* the mass matrix's diagonal, and its factors' */
} tape;

/* A failure is left in the graph. Free the tape whatever the result. */
void tape_make(lagrangian *from, tape *made);
void tape_free(tape *self);
