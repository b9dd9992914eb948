/* Which nodes a tape needs, how far ahead, and what may end its steps. */
#include "numeric/elementary.h"
#include "systems/mechanism/calculus.h"
#include "systems/mechanism/plan.h"

#define HIGH_POWER 5

/* A stuck coordinate breaks loose only once its limit is passed by more than rounding. */
#define HOLDING_MARGIN 0x1p-44

static int value_rule(graph *g, graph_map *map, node_id of, int a, int b) {
    tape_plan *plan = map->context;
    node at = g->nodes[of];
    if (at.op == OP_PRIME)
        return graph_image(g, &plan->derivative, a);
    if (at.op == OP_SIGN && graph_depends(g, at.a, MOVING)) {
        text_append_bytes(&plan->kinks, &of, sizeof of);
        return graph_leaf(g, OP_MODE, plan->mode_count++, 0);
    }
    if (at.op != OP_FLOOR)
        return graph_remake(g, of, a, b);
    if (!graph_depends(g, of, MOVING))
        return a;
    text_append_bytes(&plan->floors, &of, sizeof of);
    return graph_apply(g, OP_FLOOR, a, NO_NODE, LIST_COUNT(plan->floors, node_id) - 1);
}

static void add_guard(tape_plan *plan, tape_guard guard) {
    text_append_bytes(&plan->guards, &guard, sizeof guard);
}

/* A slipping coordinate feels -mode·friction. A stuck one is held, against the rest of its residual. */
static void add_friction(tape_plan *plan, int i) {
    graph *g = plan->graph;
    node_id friction = plan->from->frictions[i], unbalanced = plan->from->residuals[i];
    node_id mode = graph_leaf(g, OP_MODE, plan->mode_count, 0);
    node_id limit = graph_multiply(g, graph_number(g, 1 + HOLDING_MARGIN), friction);
    plan->residuals[i] = graph_subtract(g, unbalanced, graph_multiply(g, mode, friction));
    plan->free[i] = graph_multiply(g, mode, mode);
    for (int way = 1; way >= -1; way -= 2) {
        node_id spare = way > 0 ? graph_subtract(g, limit, unbalanced) : graph_add(g, limit, unbalanced);
        add_guard(plan, (tape_guard){GUARD_FRICTION, spare, .mode = plan->mode_count, .way = way, .coordinate = i});
    }
    plan->mode_count++;
}

/* For a function y of x, the node w in y' = w·x'. */
static node_id slope_of(tape_plan *plan, node_id of) {
    graph *g = plan->graph;
    node at = g->nodes[of];
    if (table_get(&plan->slopes, of) < 0) {
        g->source = at.source;
        node_id slope = at.op == OP_POWER  ? graph_divide(g, graph_multiply(g, at.b, of), at.a)
                        : at.op == OP_TANH ? graph_apply(g, OP_SECH_SQUARED, at.a, NO_NODE, 0)
                                           : graph_chain(g, of, 0, ONE);
        table_set(g, &plan->slopes, of, slope);
    }
    return table_get(&plan->slopes, of);
}

static void raise_lead(tape_plan *plan, text *raised, node_id of, int lead) {
    if (of == NO_NODE || !graph_depends(plan->graph, of, MOVING) || table_get(&plan->leads, of) >= lead)
        return;
    node_op op = plan->graph->nodes[of].op;
    table_set(plan->graph, &plan->leads, of, op == OP_TIME ? TIME_LEAD : lead);
    text_append_bytes(raised, &of, sizeof of);
}

/* Puts a node on the tape, with all that it needs. */
static void need(tape_plan *plan, node_id root, int lead) {
    text raised = {0};
    raise_lead(plan, &raised, root, lead);
    while (raised.size && plan->graph->failure == PND_OK) {
        raised.size -= sizeof(node_id);
        node_id of = LIST_AT(raised, node_id, LIST_COUNT(raised, node_id));
        node at = plan->graph->nodes[of];
        lead = table_get(&plan->leads, of);
        raise_lead(plan, &raised, at.a, lead + (at.op == OP_PRIME));
        raise_lead(plan, &raised, at.b, lead);
        if ((at.op >= OP_POWER && at.op <= OP_LOG) || at.op == OP_SECH_SQUARED)
            raise_lead(plan, &raised, slope_of(plan, of), lead);
    }
    if (raised.failed)
        plan->graph->failure = PND_NO_MEMORY;
    text_free(&raised);
}

int plan_series(tape_plan *plan, node_id of, bool ramp) {
    if (table_get(&plan->kept[ramp], of) >= 0)
        return table_get(&plan->kept[ramp], of);
    int index = LIST_COUNT(plan->series, kept_series);
    text_append_bytes(&plan->series, &(kept_series){of, ramp}, sizeof(kept_series));
    table_set(plan->graph, &plan->kept[ramp], of, index);
    return index;
}

/* A kink's guard must have its slope from round 0, to choose a branch by and for tangents to cross it. */
static void guard_kinks(tape_plan *plan) {
    int count = LIST_COUNT(plan->kinks, node_id);
    for (int i = 0; i < count; i++) {
        node sign = plan->graph->nodes[LIST_AT(plan->kinks, node_id, i)];
        need(plan, sign.a, 1);
        for (int way = 1; way >= -1; way -= 2)
            add_guard(plan, (tape_guard){GUARD_KINK, sign.a, .mode = plan->mode_count - count + i, .way = way,
                                         .source = sign.source});
    }
}

/* A high power bⁿ is flat round b = 0, as exp is far out. Its guard is linear in b², and equals n·log|b| at the two
 * levels that matter. */
static void guard_power(tape_plan *plan, node_id base, int n) {
    graph *g = plan->graph;
    node_id rest;
    graph_factor(g, base, &rest);
    if (!graph_depends(g, base, MOVING) || table_get(&plan->leads, rest) < 0)
        return;
    double edge = own_exp(2.0 * EXP_EDGE / n), slope = (EXP_EDGE - EXP_FLAT) / (edge - own_exp(2.0 * EXP_FLAT / n));
    node_id rise = graph_multiply(g, graph_number(g, slope), graph_multiply(g, base, base));
    node_id level = graph_add(g, rise, graph_number(g, EXP_EDGE - slope * edge));
    need(plan, level, 0);
    add_guard(plan, (tape_guard){GUARD_EXP, level, .source = g->nodes[base].source});
}

/* A power of a sum or a product holds that power of each part, and of a square's factor twice over. */
static void share_powers(graph *g) {
    for (node_id of = g->count - 1; of >= 0; of--) {
        node at = g->nodes[of];
        int n = table_get(&g->powers, of) * (at.op == OP_MULTIPLY && at.a == at.b ? 2 : 1);
        const node_id parts[] = {at.a, at.b};
        for (int i = 0; i < 2 && (at.op == OP_ADD || at.op == OP_MULTIPLY) && n > 1; i++)
            if (n > table_get(&g->powers, parts[i]))
                table_set(g, &g->powers, parts[i], n < MOST_WHOLE_POWER ? n : MOST_WHOLE_POWER);
    }
}

static void guard_functions(tape_plan *plan) {
    graph *g = plan->graph;
    for (int i = 0; i < LIST_COUNT(plan->floors, node_id); i++)
        need(plan, LIST_AT(plan->floors, node_id, i), 0);
    for (int i = 0; i < LIST_COUNT(plan->floors, node_id); i++) {
        node_id floor = LIST_AT(plan->floors, node_id, i), root = graph_apply(g, OP_SQRT, floor, NO_NODE, 0);
        plan_series(plan, floor, false);
        add_guard(plan, (tape_guard){GUARD_ROOT, table_get(&plan->leads, root) < 0 ? floor : root,
                                     .source = g->nodes[floor].source});
    }
    share_powers(g);
    for (node_id of = 0; of < g->count; of++) {
        node at = g->nodes[of];
        if ((at.op == OP_EXP || at.op == OP_TANH) && table_get(&plan->leads, of) >= 0)
            add_guard(plan, (tape_guard){at.op == OP_EXP ? GUARD_EXP : GUARD_TANH, at.a, .source = at.source});
        /* A large factor makes it matter sooner, at the levels of lower powers. */
        for (int n = table_get(&g->powers, of); n >= HIGH_POWER; n /= 2)
            guard_power(plan, of, n);
    }
}

void plan_leads(tape_plan *plan) {
    const lagrangian *from = plan->from;
    plan->derivative = total_time_derivative();
    plan->values = (graph_map){value_rule, .context = plan};
    for (int i = 0; i < plan->size; i++) {
        node_id coordinate = graph_leaf(plan->graph, OP_COORDINATE, i, 0);
        need(plan, coordinate, 2);
        plan_series(plan, coordinate, false);
        plan->residuals[i] = from->residuals[i];
        plan->free[i] = ONE;
        if (from->frictions[i] != ZERO)
            add_friction(plan, i);
        need(plan, plan->residuals[i], 0);
    }
    for (int i = 0; i < LIST_COUNT(plan->guards, tape_guard); i++)
        need(plan, LIST_AT(plan->guards, tape_guard, i).series, 0);

    /* This finds the kinks and the floors. Those that only a column has must keep to their domains too. */
    for (int i = 0; i < plan->size; i++)
        plan_value(plan, plan->residuals[i]);
    for (int i = 0; i < 3 * from->parts.body_count; i++)
        plan_value(plan, from->positions[i]);
    plan_value(plan, from->kinetic);
    plan_value(plan, from->potential);
    guard_kinks(plan);
    guard_functions(plan);
    for (int i = 0; i < LIST_COUNT(plan->guards, tape_guard); i++) {
        tape_guard *guard = &LIST_AT(plan->guards, tape_guard, i);
        int lead = table_get(&plan->leads, guard->series);
        guard->lead = lead < 0 || lead == TIME_LEAD ? 2 : lead;
        guard->series = plan_series(plan, guard->series, false);
    }
}
