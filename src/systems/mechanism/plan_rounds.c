/* Writes each node's newest term as a linear form, three times over: in the accelerations, which gives the mass matrix;
 * in the sums, as if the accelerations' newest terms were zero; and in both, once those have been solved for. */
#include "integrate/recurrence.h"
#include "systems/mechanism/plan.h"

#include <stdlib.h>

/* A longer form is computed once rather than copied into its users: one that has several, and any. */
#define LONGEST_SHARED 2
#define LONGEST_FORM 12

typedef enum { PASS_INERTIA, PASS_KNOWN, PASS_WHOLE } pass;

typedef struct {
    form newest; /* in the present pass */
    int sum;     /* 1 + its value, once it has one; and the same for its older terms at each lead */
    int older[TIME_LEAD];
    int users;
    bool accelerated; /* its newest term depends on the accelerations' */
} node_plan;

typedef struct {
    tape_plan *plan;
    graph *graph;
    form_pool *pool;
    node_plan *nodes;
    int count; /* of nodes; those made from here on are not on the tape */
    pass pass;
    form accelerations[MAX_COORDINATES];
} planner;

static int lead_of(const planner *self, node_id of) {
    return table_get(&self->plan->leads, of);
}

static int term_of(planner *self, node_id of, bool ramp, int degree) {
    return plan_series(self->plan, of, ramp) * SERIES_TERMS + degree;
}

static form sum_form(planner *self, int *known, sum_group group, int a, int b) {
    if (!*known) {
        planned_sum made = {group, {a, b, self->pool->value_count++}};
        text_append_bytes(&self->plan->sums, &made, sizeof made);
        *known = made.sum.to + 1;
    }
    return self->pass == PASS_INERTIA ? (form){0} : form_of_value(self->pool, *known - 1);
}

/* Term k of a node's lead-th derivative, which an earlier round has found if the node is further ahead. */
static form form_at_lead(planner *self, node_id of, int lead) {
    if (!graph_depends(self->graph, of, MOVING))
        return (form){0};
    if (lead_of(self, of) == lead)
        return self->nodes[of].newest;
    node at = self->graph->nodes[of];
    if (at.op == OP_PRIME)
        return form_at_lead(self, at.a, lead + 1);
    if (at.op == OP_MULTIPLY && !graph_depends(self->graph, at.a, MOVING))
        return form_add(self->pool, (form){0}, plan_value(self->plan, at.a), form_at_lead(self, at.b, lead));
    int first = term_of(self, of, false, lead);
    return sum_form(self, &self->nodes[of].older[lead], (sum_group){SUM_OF_ONE, .weight = lead + 1}, first, first);
}

/* `to` + factor·(the newest term of a·b), but for the product that has a's newest term, if `without_a`. */
static form add_product(planner *self, form to, node_id factor, node_id of, node_id a, node_id b, bool without_a) {
    graph *g = self->graph;
    int lead = lead_of(self, of);
    bool new_a = lead_of(self, a) == lead, new_b = lead_of(self, b) == lead;
    if (new_a && !without_a)
        to = form_add(self->pool, to, graph_multiply(g, factor, plan_value(self->plan, b)), self->nodes[a].newest);
    if (new_b && !(without_a && a == b))
        to = form_add(self->pool, to, graph_multiply(g, factor, plan_value(self->plan, a)), self->nodes[b].newest);
    sum_group group = {a == b ? SUM_OF_SQUARE : SUM_OF_PRODUCTS, lead + 1 - new_a - new_b, .weight = lead + 1};
    int first_a = term_of(self, a, false, new_b), first_b = term_of(self, b, false, new_a);
    return form_add(self->pool, to, a == b ? graph_add(g, factor, factor) : factor,
                    sum_form(self, &self->nodes[of].sum, group, first_a, first_b));
}

/* From y' = w·x': y[m] = w[0]·x[m] + Σ j·x[j]·w[m - j]/m, for 0 < j < m. */
static form function_form(planner *self, node_id of) {
    graph *g = self->graph;
    int lead = lead_of(self, of);
    node_id operand = g->nodes[of].a, slope = table_get(&self->plan->slopes, of), x, w;
    if (!graph_depends(g, slope, MOVING)) /* the graph has failed */
        return (form){0};
    node_id inner = graph_factor(g, operand, &x), factor = graph_multiply(g, inner, graph_factor(g, slope, &w));
    form made = form_add(self->pool, (form){0}, plan_value(self->plan, slope), form_at_lead(self, operand, lead));
    int first_x = term_of(self, x, true, 1), first_w = term_of(self, w, false, 1);
    sum_group group = {SUM_OF_PRODUCTS, lead - 1, .weight = lead};
    return form_add(self->pool, made, plan_value(self->plan, factor),
                    sum_form(self, &self->nodes[of].sum, group, first_x, first_w));
}

/* For y with y·b = a, where b may be y itself. */
static form quotient_form(planner *self, node_id of, node_id a, node_id b) {
    graph *g = self->graph;
    node_id inverse = graph_divide(g, b == of ? HALF : ONE, plan_value(self->plan, b));
    form made = form_add(self->pool, (form){0}, inverse, form_at_lead(self, a, lead_of(self, of)));
    return add_product(self, made, graph_multiply(g, MINUS_ONE, inverse), of, of, b, true);
}

static form newest_form(planner *self, node_id of) {
    node at = self->graph->nodes[of];
    int lead = lead_of(self, of);
    switch (at.op) {
    case OP_TIME:
        return (form){0};
    case OP_COORDINATE:
        return self->accelerations[at.index];
    case OP_PRIME:
    case OP_FLOOR:
        return form_at_lead(self, at.a, lead + (at.op == OP_PRIME));
    case OP_ADD: {
        form first = form_at_lead(self, at.a, lead);
        return form_add(self->pool, first, ONE, form_at_lead(self, at.b, lead));
    }
    case OP_MULTIPLY:
        if (graph_depends(self->graph, at.a, MOVING))
            return add_product(self, (form){0}, ONE, of, at.a, at.b, false);
        return form_add(self->pool, (form){0}, plan_value(self->plan, at.a), form_at_lead(self, at.b, lead));
    case OP_DIVIDE:
        return quotient_form(self, of, at.a, at.b);
    case OP_SQRT:
        return quotient_form(self, of, at.a, of);
    default:
        return function_form(self, of);
    }
}

static form keep(planner *self, node_id of, form newest) {
    node_plan *own = &self->nodes[of];
    for (int ramp = 0; ramp < 2 && own->accelerated == (self->pass == PASS_WHOLE); ramp++)
        if (table_get(&self->plan->kept[ramp], of) >= 0)
            newest = form_compute(self->pool, newest, table_get(&self->plan->kept[ramp], of));
    return newest.count > (own->users > 1 ? LONGEST_SHARED : LONGEST_FORM) ? form_compute(self->pool, newest, -1)
                                                                           : newest;
}

static void run_pass(planner *self, pass which) {
    self->pass = which;
    for (node_id of = 0; of < self->count && self->graph->failure == PND_OK; of++) {
        node_plan *own = &self->nodes[of];
        if (lead_of(self, of) < 0 || (which == PASS_WHOLE && !own->accelerated))
            continue;
        self->graph->source = self->graph->nodes[of].source;
        form newest = newest_form(self, of);
        own->newest = which == PASS_INERTIA ? newest : keep(self, of, newest);
        if (which != PASS_INERTIA)
            continue;
        node at = self->graph->nodes[of];
        own->accelerated = newest.count > 0;
        self->nodes[at.a == NO_NODE ? ZERO : at.a].users++;
        self->nodes[at.b == NO_NODE || at.b == at.a ? ZERO : at.b].users++;
    }
    self->graph->source = NULL;
}

static void find_mass_matrix(planner *self) {
    tape_plan *plan = self->plan;
    for (int i = 0; i < plan->size; i++)
        self->accelerations[i] = form_of_value(self->pool, i);
    run_pass(self, PASS_INERTIA);
    plan->mass.size = plan->size;
    for (int i = 0; i < plan->size; i++) {
        form row = form_at_lead(self, plan->residuals[i], 0);
        for (int j = 0; j < row.count; j++) {
            form_term term = form_at(self->pool, row, j);
            plan->mass.at[i][term.value] = graph_multiply(self->graph, MINUS_ONE, term.factor);
        }
        plan->inertias[i] = plan->mass.at[i][i];
        self->accelerations[i] = (form){0};
    }
    symmetric_factor(self->graph, &plan->mass, plan->free);
}

void plan_rounds(tape_plan *plan) {
    int count = plan->graph->count;
    planner self = {plan, plan->graph, &plan->forms, calloc((size_t)count, sizeof(node_plan)), .count = count};
    if (!self.nodes) {
        plan->graph->failure = PND_NO_MEMORY;
        return;
    }
    find_mass_matrix(&self);
    run_pass(&self, PASS_KNOWN);
    form sides[MAX_COORDINATES];
    for (int i = 0; i < plan->size; i++)
        sides[i] = form_at_lead(&self, plan->residuals[i], 0);
    symmetric_solve_forms(self.pool, &plan->mass, sides);
    for (int i = 0; i < plan->size; i++)
        self.accelerations[i] = sides[i];
    run_pass(&self, PASS_WHOLE);
    free(self.nodes);
}
