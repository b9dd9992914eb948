#include "systems/mechanism/lagrangian.h"

#include "numeric/elementary.h"
#include "systems/mechanism/calculus.h"
#include "systems/mechanism/formula.h"
#include "systems/mechanism/functions.h"
#include "systems/mechanism/keys.h"
#include "systems/mechanism/tokens.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IN_ENERGY (ON_TIME | ON_COORDINATE | ON_RATE)

static const struct {
    key_id pattern;
    const char *name;
} BODY_FIELDS[] = {{KEY_BODY_X, "x"}, {KEY_BODY_Y, "y"}, {KEY_BODY_Z, "z"}, {KEY_BODY_MASS, "mass"}};

static pnd_status check_length(const pnd_scene *scene, pnd_error *error) {
    size_t bytes = 0;
    for (key_walk key = scene_keys(scene); key_next(&key);)
        if ((key.id->roles & ROLE_PLANT) && (bytes += strlen(scene_text(scene, key.id))) > MAX_FORMULA_BYTES)
            return refuse_key(scene, key.id, NULL, error, "takes the formulas past the limit of %d bytes in all",
                              MAX_FORMULA_BYTES);
    return PND_OK;
}

static const char *field_name(const char *body, int field, char out[KEY_NAME_SIZE]) {
    snprintf(out, KEY_NAME_SIZE, "%s.%s", body, BODY_FIELDS[field].name);
    return out;
}

/* One without a formula brings in no name. */
static bool is_let(const pnd_scene *scene, key_id key) {
    return key->pattern == KEY_LET && *scene_text(scene, key);
}

static pnd_status declare_names(formula_scope *scope, const mechanism_parts *parts, pnd_error *error) {
    graph *g = scope->graph;
    symbol_table *table = &scope->symbols;
    symbols_add(table, "t", NULL, graph_leaf(g, OP_TIME, 0, 0));
    symbols_add(table, "u", NULL, graph_leaf(g, OP_INPUT, 0, 0));
    symbols_add(table, "pi", NULL, graph_leaf(g, OP_PI, 0, PI));
    symbols_add(table, "π", NULL, graph_leaf(g, OP_PI, 0, PI));
    symbols_add(table, "g", NULL,
                graph_leaf(g, OP_PARAM, PARAM_GRAVITY, scene_number(scope->scene, KEY_WORLD_GRAVITY)));
    for (int i = 0; i < parts->coordinate_count; i++)
        symbols_add(table, parts->coordinates[i].name, KEY_MECHANISM_COORDINATES, graph_leaf(g, OP_COORDINATE, i, 0));
    for (int i = 0; i < parts->param_count; i++)
        symbols_add(table, parts->params[i]->given_name, parts->params[i],
                    graph_leaf(g, OP_PARAM, FIRST_OWN_PARAM + i, scene_number(scope->scene, parts->params[i])));
    for (key_walk key = scene_named_keys(scope->scene); key_next(&key);)
        if (is_let(scope->scene, key.id))
            symbols_add(table, key.id->given_name, key.id, NO_NODE);
    for (int body = 0; body < parts->body_count; body++)
        for (int field = 0; field < COUNT_OF(BODY_FIELDS); field++) {
            char name[KEY_NAME_SIZE];
            key_id key;
            TRY(key_from_pattern(BODY_FIELDS[field].pattern, parts->body_names[body], &key, error));
            symbols_add(table, field_name(parts->body_names[body], field, name), key, NO_NODE);
        }
    return symbols_sort(table, scope->scene, error);
}

static pnd_status read_bodies(formula_scope *scope, lagrangian *made, pnd_error *error) {
    for (int body = 0; body < made->parts.body_count; body++) {
        for (int field = 0; field < COUNT_OF(BODY_FIELDS); field++) {
            char name[KEY_NAME_SIZE];
            symbol *named = symbols_find(&scope->symbols, field_name(made->parts.body_names[body], field, name));
            TRY(formula_read_named(scope, named, error));
            *(field < 3 ? &made->positions[3 * body + field] : &made->masses[body]) = named->value;
        }
        made->parts.leaves_plane |= made->positions[3 * body + 2] != ZERO;
    }
    return PND_OK;
}

static pnd_status read_forces(formula_scope *scope, lagrangian *made, pnd_error *error) {
    for (key_walk key = scene_named_keys(scope->scene); key_next(&key);) {
        int i = parts_find_coordinate(&made->parts, key.id->given_name);
        if (is_let(scope->scene, key.id))
            TRY(formula_read_named(scope, symbols_find(&scope->symbols, key.id->given_name), error));
        if (key.id->pattern == KEY_FORCE && i >= 0)
            TRY(formula_read(scope, key.id, IN_ENERGY | ON_INPUT, &made->forces[i], error));
        if (key.id->pattern == KEY_FRICTION && i >= 0)
            TRY(formula_read(scope, key.id, IN_ENERGY, &made->frictions[i], error));
    }
    return PND_OK;
}

static int mark_param(graph *g, graph_map *map, node_id of, int a, int b) {
    (void)a;
    (void)b;
    if (g->nodes[of].op == OP_PARAM)
        ((bool *)map->context)[g->nodes[of].index] = true;
    return ZERO;
}

static pnd_status read_formulas(formula_scope *scope, lagrangian *made, pnd_error *error) {
    TRY(declare_names(scope, &made->parts, error));
    TRY(formula_read(scope, KEY_MECHANISM_KINETIC, IN_ENERGY, &made->kinetic, error));
    TRY(formula_read(scope, KEY_MECHANISM_POTENTIAL, IN_ENERGY, &made->potential, error));
    TRY(formula_read(scope, KEY_MECHANISM_DISSIPATION, IN_ENERGY, &made->dissipation, error));
    TRY(read_bodies(scope, made, error));
    TRY(read_forces(scope, made, error));
    graph_map marks = {mark_param, .context = made->shapes_graph};
    for (size_t i = 0; i < scope->exponents.size / sizeof(node_id); i++)
        graph_image(scope->graph, &marks, ((const node_id *)scope->exponents.data)[i]);
    graph_map_close(&marks);
    return scope->exponents.failed ? FAIL_NO_MEMORY(error) : PND_OK;
}

static int undriven_rule(graph *g, graph_map *map, node_id of, int a, int b) {
    node_op op = g->nodes[of].op;
    if (op == OP_TIME || ((op == OP_SIN || op == OP_COS) && (g->nodes[of].depends & MOVING) == ON_TIME))
        return ZERO;
    return op == OP_PRIME ? graph_prime(g, map->context, a) : graph_remake(g, of, a, b);
}

static void leave_out_drive(lagrangian *made, graph_map *derivative) {
    graph_map undriven = {undriven_rule, .context = derivative};
    int count = made->parts.coordinate_count;
    const struct {
        node_id *at;
        int count;
    } lists[] = {{&made->kinetic, 1},   {&made->potential, 1},    {&made->dissipation, 1},
                 {made->forces, count}, {made->frictions, count}, {made->positions, 3 * made->parts.body_count}};
    for (int list = 0; list < COUNT_OF(lists); list++)
        for (node_id *at = lists[list].at; at < lists[list].at + lists[list].count; at++)
            *at = graph_image(&made->graph, &undriven, *at);
    graph_map_close(&undriven);
}

static void derive(lagrangian *made, mechanism_variant variant, graph_map *derivative) {
    graph *g = &made->graph;
    node_id scale = variant.scaled ? graph_leaf(g, OP_PARAM, PARAM_INERTIA_SCALE, 1) : ONE;
    node_id gravity = graph_leaf(g, OP_PARAM, PARAM_GRAVITY, 0);
    made->kinetic = graph_multiply(g, scale, made->kinetic);
    for (int body = 1; body < made->parts.body_count; body++) {
        node_id mass = made->masses[body] = graph_multiply(g, scale, made->masses[body]);
        const node_id *position = &made->positions[3 * body];
        for (int axis = 0; axis < 3; axis++) {
            node_id speed = graph_prime(g, derivative, position[axis]), square = graph_multiply(g, speed, speed);
            made->kinetic = graph_add(g, made->kinetic, graph_multiply(g, graph_multiply(g, HALF, mass), square));
        }
        made->potential =
            graph_add(g, made->potential, graph_multiply(g, graph_multiply(g, mass, gravity), position[1]));
    }
    int count = made->parts.coordinate_count;
    graph_vary(g, graph_subtract(g, made->kinetic, made->potential), made->dissipation, count, made->residuals);
    for (int i = 0; i < count; i++) {
        made->residuals[i] = graph_add(g, made->residuals[i], made->forces[i]);
        if (variant.without_friction)
            made->frictions[i] = ZERO;
        else if (graph_depends(g, made->frictions[i], MOVING))
            made->frictions[i] = graph_abs(g, made->frictions[i]);
    }
}

pnd_status lagrangian_check_size(const lagrangian *self, const pnd_scene *scene, pnd_error *error) {
    if (self->graph.failure != PND_TOO_LARGE)
        return self->graph.failure == PND_OK ? PND_OK : FAIL_NO_MEMORY(error);
    error_set(error, PND_TOO_LARGE,
              "this mechanism's equations need more than the limit of %d operations; use fewer coordinates or shorter "
              "formulas",
              MAX_NODES);
    scene_locate(scene, KEY_MECHANISM_COORDINATES, error);
    return PND_TOO_LARGE;
}

pnd_status lagrangian_read(const pnd_scene *scene, mechanism_variant variant, lagrangian *made, pnd_error *error) {
    memset(made, 0, sizeof *made);
    TRY(check_length(scene, error));
    TRY(parts_read(scene, &made->parts, error));
    if (!graph_open(&made->graph))
        return FAIL_NO_MEMORY(error);
    formula_scope scope = {scene, &made->graph, .derivative = total_time_derivative()};
    pnd_status status = read_formulas(&scope, made, error);
    if (status == PND_OK && variant.undriven)
        leave_out_drive(made, &scope.derivative);
    if (status == PND_OK)
        derive(made, variant, &scope.derivative);
    text_free(&scope.symbols.symbols);
    text_free(&scope.exponents);
    graph_map_close(&scope.derivative);
    return status == PND_OK ? lagrangian_check_size(made, scene, error) : status;
}

void lagrangian_close(lagrangian *self) {
    graph_close(&self->graph);
    parts_free(&self->parts);
}
