/* A program: nodes as a list of instructions, each of which writes one slot of an array of numbers. */
#pragma once

#include "base/text.h"
#include "systems/mechanism/graph.h"

/* OP_SIN also writes the cosine, in the next slot. OP_FLOOR's `b` is the slot of its floor. */
typedef struct {
    node_op op;
    int to, a, b;
    union {
        double value;  /* of OP_NUMBER */
        key_id source; /* of any other, for messages; it may be NULL */
    };
} instruction;

/* The params are its first slots. The other leaves follow, from these on. */
typedef struct {
    int time, input, state, modes, floors, end;
} leaf_slots;

typedef struct {
    leaf_slots leaves;
    int slot_count;
    instruction *instructions; /* the first `constant_count` need the params alone */
    int constant_count, count;
    int pause; /* how many come before program_pause was called */
} program;

leaf_slots leaf_slots_for(int params, int coordinates, int modes, int floors);

typedef struct {
    graph *graph;
    program *made;
    graph_map slots;
    node_table sines; /* the slot of each operand's sine */
    text constants, others, outputs;
    int pause;
} program_writer;

/* Slots below `first_free` are the leaves' and the caller's. */
void program_begin(program_writer *self, graph *of, leaf_slots leaves, int first_free, program *made);
/* The slot in which a node will be. It must have no OP_PRIME and no OP_ACCELERATION. */
int program_slot(program_writer *self, node_id of);
void program_copy(program_writer *self, node_id of, int to);
void program_pause(program_writer *self);
/* A failure is left in the graph. Either way, free the instructions. */
void program_finish(program_writer *self);
