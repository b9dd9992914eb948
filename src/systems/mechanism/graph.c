#include "systems/mechanism/graph.h"

#include "base/text.h"
#include "numeric/elementary.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 512, INDEX_PER_NODE = 2 };

static node_id *index_entry(const graph *self, const node *like) {
    uint64_t hash = 0, mask = (uint64_t)self->capacity * INDEX_PER_NODE - 1;
    if (like->op == OP_NUMBER)
        memcpy(&hash, &like->value, sizeof hash);
    const int parts[] = {(int)like->op, like->a, like->b, like->index};
    for (int i = 0; i < COUNT_OF(parts); i++)
        hash = (hash ^ hash >> 32 ^ (unsigned)parts[i]) * 0x9e3779b97f4a7c15U;
    for (uint64_t at = hash >> 32 & mask;; at = (at + 1) & mask) {
        if (self->index[at] == NO_NODE)
            return &self->index[at];
        const node *old = &self->nodes[self->index[at]];
        if (old->op == like->op && old->a == like->a && old->b == like->b && old->index == like->index &&
            (like->op != OP_NUMBER || old->value == like->value))
            return &self->index[at];
    }
}

static bool reserve(graph *self, int capacity) {
    size_t index_bytes = (size_t)capacity * INDEX_PER_NODE * sizeof(node_id);
    node_id *index = malloc(index_bytes);
    node *nodes = index ? realloc(self->nodes, (size_t)capacity * sizeof *nodes) : NULL;
    if (!nodes) {
        free(index);
        return false;
    }
    free(self->index);
    self->nodes = nodes;
    self->capacity = capacity;
    self->index = memset(index, -1, index_bytes);
    for (node_id id = 0; id < self->count; id++)
        *index_entry(self, &nodes[id]) = id;
    return true;
}

static node_id intern(graph *self, node made) {
    if (self->failure == PND_OK && self->count == MAX_NODES)
        self->failure = PND_TOO_LARGE;
    if (self->failure == PND_OK && self->count == self->capacity && !reserve(self, 2 * self->capacity))
        self->failure = PND_NO_MEMORY;
    if (self->failure != PND_OK)
        return ZERO;
    node_id *entry = index_entry(self, &made);
    if (*entry == NO_NODE) {
        made.source = self->source;
        self->nodes[ *entry = self->count++] = made;
    }
    return *entry;
}

bool graph_open(graph *self) {
    *self = (graph){0};
    if (!reserve(self, FIRST_CAPACITY))
        return false;
    static const double numbers[] = {[ZERO] = 0, [ONE] = 1, [MINUS_ONE] = -1, [HALF] = 0.5};
    for (int i = 0; i < COUNT_OF(numbers); i++)
        graph_number(self, numbers[i]);
    return true;
}

void graph_close(graph *self) {
    free(self->nodes);
    free(self->index);
    free(self->powers.at);
}

node_id graph_number(graph *self, double value) {
    return graph_leaf(self, OP_NUMBER, 0, value + 0.0);
}

node_id graph_leaf(graph *self, node_op op, int index, double value) {
    static const unsigned depends[] = {
        [OP_INPUT] = ON_INPUT,           [OP_MODE] = ON_MODE, [OP_TIME] = ON_TIME,
        [OP_COORDINATE] = ON_COORDINATE, [OP_RATE] = ON_RATE, [OP_ACCELERATION] = ON_ACCELERATION};
    return intern(self, (node){op, NO_NODE, NO_NODE, index, depends[op], .value = value});
}

/* A constant's value decides only what kind of power an exponent makes, so other functions may be left unknown. */
static double constant_value(node_op op, double a, double b) {
    switch (op) {
    case OP_ADD:
        return a + b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    case OP_POWER:
        return own_pow(a, b);
    case OP_SQRT:
        return sqrt(a);
    case OP_SIGN:
        return (a > 0) - (a < 0);
    default:
        return NAN;
    }
}

static node_id make(graph *self, node_op op, node_id a, node_id b, int index) {
    const node *first = &self->nodes[a], *second = &self->nodes[b == NO_NODE ? a : b];
    unsigned depends = first->depends | second->depends;
    if (op == OP_SIGN && (depends & MOVING))
        depends = (depends & ON_INPUT) | ON_MODE;
    if (op == OP_PRIME)
        depends |= depends & ON_RATE ? ON_ACCELERATION : ON_RATE;
    double value = depends ? NAN : constant_value(op, first->value, second->value);
    return intern(self, (node){op, a, b, index, depends, .value = value});
}

/* How often a node changes: never, with the model or the step, or all the time. */
static int pace(const graph *self, node_id of) {
    return self->nodes[of].op == OP_NUMBER ? 0 : graph_depends(self, of, MOVING) ? 2 : 1;
}

node_id graph_factor(const graph *self, node_id of, node_id *rest) {
    const node *at = &self->nodes[of];
    bool scaled = at->op == OP_MULTIPLY && pace(self, at->a) < pace(self, at->b);
    *rest = scaled ? at->b : of;
    return scaled ? at->a : ONE;
}

/* Numbers are combined only where that rounds nothing, so that the reference motion has them as they were typed. */
static bool is_short(const graph *self, node_id of) {
    double scaled = 1024 * self->nodes[of].value;
    return self->nodes[of].op == OP_NUMBER && fabs(scaled) < 0x1p26 && scaled == floor(scaled);
}

static bool is_power_of_two(const graph *self, node_id of) {
    int exponent;
    return is_short(self, of) && fabs(frexp(self->nodes[of].value, &exponent)) == 0.5;
}

static node_id make_commuting(graph *self, node_op op, node_id a, node_id b) {
    return make(self, op, a < b ? a : b, a < b ? b : a, 0);
}

node_id graph_add(graph *self, node_id a, node_id b) {
    if (a == ZERO || b == ZERO)
        return a == ZERO ? b : a;
    if (is_short(self, a) && is_short(self, b))
        return graph_number(self, self->nodes[a].value + self->nodes[b].value);
    node_id rest_a, rest_b, factor_a = graph_factor(self, a, &rest_a), factor_b = graph_factor(self, b, &rest_b);
    if (rest_a == rest_b)
        return graph_multiply(self, graph_add(self, factor_a, factor_b), rest_a);
    if (factor_a == factor_b && factor_a != ONE)
        return graph_multiply(self, factor_a, make_commuting(self, OP_ADD, rest_a, rest_b));
    return make_commuting(self, OP_ADD, a, b);
}

node_id graph_subtract(graph *self, node_id a, node_id b) {
    return a == b ? ZERO : graph_add(self, a, graph_multiply(self, MINUS_ONE, b));
}

static node_id multiply_numbers(graph *self, node_id a, node_id b) {
    double product = self->nodes[a].value * self->nodes[b].value;
    bool exact = (is_short(self, a) && is_short(self, b)) || is_power_of_two(self, a) || is_power_of_two(self, b);
    return exact && isfinite(product) ? graph_number(self, product) : make_commuting(self, OP_MULTIPLY, a, b);
}

node_id graph_multiply(graph *self, node_id a, node_id b) {
    if (pace(self, a) > pace(self, b))
        return graph_multiply(self, b, a);
    if (a == ZERO || b == ZERO)
        return ZERO;
    if (a == ONE || b == ONE)
        return a == ONE ? b : a;
    if (pace(self, b) == 0)
        return multiply_numbers(self, a, b);
    node_id rest_a, rest_b, factor_b = graph_factor(self, b, &rest_b);
    if (pace(self, a) < pace(self, b))
        return factor_b == ONE ? make(self, OP_MULTIPLY, a, b, 0)
                               : graph_multiply(self, graph_multiply(self, a, factor_b), rest_b);
    node_id factor = graph_multiply(self, graph_factor(self, a, &rest_a), factor_b);
    return graph_multiply(self, factor, make_commuting(self, OP_MULTIPLY, rest_a, rest_b));
}

node_id graph_multiply_sharing(graph *self, node_id a, node_id b) {
    node_id rest, factor = graph_factor(self, a, &rest);
    node product = self->nodes[rest];
    for (int side = 0; side < 2 && product.op == OP_MULTIPLY && pace(self, rest) == 2; side++) {
        node_id p = side ? product.a : product.b, q = side ? product.b : product.a;
        node_id made = *index_entry(self, &(node){OP_MULTIPLY, q < b ? q : b, .b = q < b ? b : q});
        if (made != NO_NODE)
            return graph_multiply(self, factor, graph_multiply(self, p, made));
    }
    return graph_multiply(self, a, b);
}

node_id graph_divide(graph *self, node_id a, node_id b) {
    if (is_power_of_two(self, b))
        return graph_multiply(self, graph_number(self, 1 / self->nodes[b].value), a);
    if (self->nodes[b].op == OP_SIGN && graph_depends(self, b, ON_MODE)) /* so that v/abs(v) is 0 at rest */
        return graph_multiply(self, b, a);
    if (a == ZERO && b != ZERO)
        return ZERO;
    if (!graph_depends(self, b, MOVING))
        return graph_depends(self, a, MOVING) ? graph_multiply(self, graph_divide(self, ONE, b), a)
                                              : make(self, OP_DIVIDE, a, b, 0);
    node_id above = ONE, below, factor_a = graph_depends(self, a, MOVING) ? graph_factor(self, a, &above) : a;
    node_id factor = graph_divide(self, factor_a, graph_factor(self, b, &below));
    return graph_multiply(self, factor, above == below ? ONE : make(self, OP_DIVIDE, above, below, 0));
}

node_id graph_apply(graph *self, node_op op, node_id a, node_id b, int index) {
    switch (op) {
    case OP_ADD:
        return graph_add(self, a, b);
    case OP_MULTIPLY:
        return graph_multiply(self, a, b);
    case OP_DIVIDE:
        return graph_divide(self, a, b);
    case OP_SIN:
    case OP_ATAN:
    case OP_TANH:
    case OP_SQRT:
        return a == ZERO ? ZERO : make(self, op, a, b, index);
    case OP_COS:
    case OP_EXP:
        return a == ZERO ? ONE : make(self, op, a, b, index);
    default:
        return make(self, op, a, b, index);
    }
}

void table_set(graph *self, node_table *table, node_id of, int value) {
    if (of >= table->size) {
        int *at = realloc(table->at, (size_t)self->capacity * sizeof *at);
        if (!at) {
            self->failure = PND_NO_MEMORY;
            return;
        }
        memset(at + table->size, -1, (size_t)(self->capacity - table->size) * sizeof *at);
        *table = (node_table){at, self->capacity};
    }
    table->at[of] = value;
}

static int image_of(const graph_map *map, node_id operand) {
    return operand == NO_NODE ? NO_NODE : table_get(&map->images, operand);
}

/* Depth first. `path` holds the nodes that wait for an operand's image. */
int graph_image(graph *self, graph_map *map, node_id of) {
    text path = {0};
    key_id source = self->source;
    for (node_id at = of; table_get(&map->images, of) < 0 && self->failure == PND_OK;) {
        node now = self->nodes[at];
        int a = image_of(map, now.a), b = image_of(map, now.b);
        node_id missing = now.a != NO_NODE && a < 0 ? now.a : b < 0 ? now.b : NO_NODE;
        if (missing != NO_NODE) {
            text_append_bytes(&path, &at, sizeof at);
            self->failure = path.failed ? PND_NO_MEMORY : PND_OK;
            at = missing;
            continue;
        }
        self->source = now.source;
        table_set(self, &map->images, at, map->rule(self, map, at, a, b));
        if (path.size)
            memcpy(&at, path.data + (path.size -= sizeof at), sizeof at);
    }
    self->source = source;
    text_free(&path);
    return self->failure == PND_OK ? table_get(&map->images, of) : ZERO;
}

void graph_map_close(graph_map *map) {
    free(map->images.at);
    map->images = (node_table){0};
}
