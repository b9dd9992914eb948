#include "systems/mechanism/program.h"

#include <stdlib.h>

leaf_slots leaf_slots_for(int params, int coordinates, int modes, int floors) {
    int state = params + 2, first_mode = state + 2 * coordinates;
    return (leaf_slots){params, params + 1, state, first_mode, first_mode + modes, first_mode + modes + floors};
}

static int emit(program_writer *self, node_id of, instruction made) {
    text_append_bytes(graph_depends(self->graph, of, ~0U) ? &self->others : &self->constants, &made, sizeof made);
    return made.to;
}

static int leaf_slot(const leaf_slots *leaves, const node *at) {
    switch (at->op) {
    case OP_PARAM:
        return at->index;
    case OP_TIME:
        return leaves->time;
    case OP_INPUT:
        return leaves->input;
    case OP_MODE:
        return leaves->modes + at->index;
    case OP_COORDINATE:
    case OP_RATE:
        return leaves->state + 2 * at->index + (at->op == OP_RATE);
    default:
        return -1;
    }
}

/* The slot of x if the node is -x, or else -1. */
static int negated_slot(const graph *g, const graph_map *map, node_id of) {
    const node *at = &g->nodes[of];
    return at->op == OP_MULTIPLY && at->a == MINUS_ONE ? table_get(&map->images, at->b) : -1;
}

static int slot_rule(graph *g, graph_map *map, node_id of, int a, int b) {
    program_writer *self = map->context;
    node at = g->nodes[of];
    int slot = leaf_slot(&self->made->leaves, &at);
    if (slot >= 0)
        return slot;
    instruction made = {at.op, self->made->slot_count, a < 0 ? 0 : a, b < 0 ? 0 : b, .source = at.source};
    if (at.op == OP_SIN || at.op == OP_COS) {
        made.op = OP_SIN;
        if (table_get(&self->sines, at.a) < 0) {
            table_set(g, &self->sines, at.a, emit(self, of, made));
            self->made->slot_count += 2;
        }
        return abs(table_get(&self->sines, at.a)) + (at.op == OP_COS);
    }
    if (at.op == OP_NUMBER)
        made.value = at.value;
    if (at.op == OP_FLOOR)
        made.b = self->made->leaves.floors + at.index;
    for (int side = 0; side < 2 && made.op == OP_ADD; side++)
        if ((slot = negated_slot(g, map, side ? at.a : at.b)) >= 0)
            made = (instruction){OP_SUBTRACT, made.to, side ? b : a, slot, .source = at.source};
    self->made->slot_count++;
    return emit(self, of, made);
}

void program_begin(program_writer *self, graph *of, leaf_slots leaves, int first_free, program *made) {
    *made = (program){leaves, .slot_count = first_free};
    *self = (program_writer){of, made, .slots = {slot_rule, .context = self}};
}

int program_slot(program_writer *self, node_id of) {
    int slot = graph_image(self->graph, &self->slots, of);
    text_append_bytes(&self->outputs, &slot, sizeof slot);
    return slot;
}

void program_copy(program_writer *self, node_id of, int to) {
    instruction copy = {OP_COPY, to, .a = program_slot(self, of)};
    text_append_bytes(&self->others, &copy, sizeof copy);
    text_append_bytes(&self->outputs, &to, sizeof to);
}

void program_pause(program_writer *self) {
    self->pause = (int)(self->others.size / sizeof(instruction));
}

/* Keeps the instructions that the outputs need. */
static void drop_unused(program *made, const text *outputs, bool *needed) {
    for (size_t i = 0; i < outputs->size / sizeof(int); i++)
        needed[((const int *)outputs->data)[i]] = true;
    for (int i = made->count - 1; i >= 0; i--) {
        const instruction *at = &made->instructions[i];
        if (needed[at->to] || (at->op == OP_SIN && needed[at->to + 1]))
            needed[at->to] = needed[at->a] = needed[at->b] = true;
    }
    program all = *made;
    made->constant_count = made->pause = made->count = 0;
    for (int i = 0; i < all.count; i++)
        if (needed[all.instructions[i].to]) {
            made->instructions[made->count++] = all.instructions[i];
            made->constant_count += i < all.constant_count;
            made->pause += i < all.pause;
        }
}

void program_finish(program_writer *self) {
    program *made = self->made;
    made->constant_count = (int)(self->constants.size / sizeof(instruction));
    made->pause = made->constant_count + self->pause;
    text_append_bytes(&self->constants, text_string(&self->others), self->others.size);
    made->instructions = (instruction *)self->constants.data;
    made->count = (int)(self->constants.size / sizeof(instruction));
    bool *needed = calloc((size_t)made->slot_count, sizeof *needed);
    if (!needed || self->constants.failed || self->others.failed || self->outputs.failed)
        self->graph->failure = PND_NO_MEMORY;
    if (needed && self->graph->failure == PND_OK)
        drop_unused(made, &self->outputs, needed);
    free(needed);
    free(self->sines.at);
    graph_map_close(&self->slots);
    text_free(&self->others);
    text_free(&self->outputs);
}
