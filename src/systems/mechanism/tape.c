/* Lays a plan out in slots, and writes the program of its round 0. */
#include "integrate/recurrence.h"
#include "systems/mechanism/calculus.h"
#include "systems/mechanism/plan.h"

#include <stdlib.h>

typedef struct {
    tape_plan *plan;
    tape *made;
    program_writer program;
    graph_map solved; /* puts in the accelerations */
    int values;       /* the first slot of the forms' values */
} layout;

static int series_slot(const tape *made, int index) {
    return made->coordinates + index * SERIES_TERMS;
}

static void solve_accelerations(tape_plan *plan, node_id *accelerations) {
    graph_map unaccelerated = substitution_map(&(substitution){OP_ACCELERATION, NULL});
    for (int i = 0; i < plan->size; i++)
        accelerations[i] = graph_image(plan->graph, &unaccelerated, plan_value(plan, plan->residuals[i]));
    graph_map_close(&unaccelerated);
    symmetric_solve(plan->graph, &plan->mass, accelerations);
}

/* Its terms up to its lead. */
static void start_series(layout *self, int index) {
    tape_plan *plan = self->plan;
    graph *g = plan->graph;
    kept_series series = LIST_AT(plan->series, kept_series, index);
    node_id derivative = plan_value(plan, series.of);
    for (int degree = 0; degree <= 2 && (degree == 0 || degree <= table_get(&plan->leads, series.of)); degree++) {
        derivative = degree ? graph_image(g, &plan->derivative, derivative) : derivative;
        node_id term = graph_image(g, &self->solved, derivative);
        if (degree > 0 || !series.ramp)
            program_copy(&self->program, degree == 2 && !series.ramp ? graph_multiply(g, HALF, term) : term,
                         series_slot(self->made, index) + degree);
    }
}

/* Marks the values that the rows of the series need. */
static void find_needed(const form_pool *forms, bool *needed) {
    for (int i = LIST_COUNT(forms->rows, form_row) - 1; i >= 0; i--) {
        form_row row = LIST_AT(forms->rows, form_row, i);
        needed[row.value] |= row.series >= 0;
        for (int j = 0; j < row.of.count && needed[row.value]; j++)
            needed[form_at(forms, row.of, j).value] = true;
    }
}

static int by_depth(const void *a, const void *b) {
    const form_row *first = a, *second = b;
    return first->depth != second->depth ? first->depth - second->depth : first->value - second->value;
}

/* Rows that need not wait for each other go side by side, so that the processor overlaps them. */
static void order_rows(form_pool *forms) {
    int count = LIST_COUNT(forms->rows, form_row), *depths = calloc((size_t)forms->value_count, sizeof *depths);
    for (int i = 0; i < count && depths; i++) {
        form_row *row = &LIST_AT(forms->rows, form_row, i);
        for (int j = 0; j < row->of.count; j++)
            if (depths[form_at(forms, row->of, j).value] > row->depth)
                row->depth = depths[form_at(forms, row->of, j).value];
        depths[row->value] = row->depth + 1;
    }
    if (depths && count > 0)
        qsort(forms->rows.data, (size_t)count, sizeof(form_row), by_depth);
    free(depths);
}

/* Even an empty one has an address. */
static void *take_list(graph *g, text *list) {
    text_append_bytes(list, "", 1);
    if (list->failed)
        g->failure = PND_NO_MEMORY;
    void *items = list->data;
    *list = (text){0};
    return items;
}

/* A row that no series keeps writes to the spare one after them. */
static void lay_rows(layout *self, const bool *needed) {
    tape_plan *plan = self->plan;
    text rows = {0}, terms = {0};
    for (int i = 0; i < LIST_COUNT(plan->forms.rows, form_row); i++) {
        form_row row = LIST_AT(plan->forms.rows, form_row, i);
        if (!needed[row.value])
            continue;
        tape_row laid = {row.of.count, self->values + row.value, self->values - SERIES_TERMS, 1};
        if (row.series >= 0) {
            kept_series series = LIST_AT(plan->series, kept_series, row.series);
            int lead = table_get(&plan->leads, series.of);
            laid.series = series_slot(self->made, row.series) + lead;
            laid.weight = lead + !series.ramp;
        }
        text_append_bytes(&rows, &laid, sizeof laid);
        for (int j = 0; j < row.of.count; j++) {
            form_term term = form_at(&plan->forms, row.of, j);
            row_term slots = {program_slot(&self->program, graph_image(plan->graph, &self->solved, term.factor)),
                              self->values + term.value};
            text_append_bytes(&terms, &slots, sizeof slots);
        }
    }
    self->made->row_count = LIST_COUNT(rows, tape_row);
    self->made->rows = take_list(plan->graph, &rows);
    self->made->terms = take_list(plan->graph, &terms);
}

static int group_rank(sum_group of) {
    return ((int)of.kind * WEIGHTS + of.weight) * 8 + of.extra + 1;
}

static int by_group(const void *a, const void *b) {
    const planned_sum *first = a, *second = b;
    int order = group_rank(first->group) - group_rank(second->group);
    return order ? order : first->sum.to - second->sum.to;
}

static void lay_sums(layout *self, const bool *needed) {
    tape_plan *plan = self->plan;
    text groups = {0}, sums = {0};
    int count = LIST_COUNT(plan->sums, planned_sum), first = self->made->coordinates;
    if (count > 0)
        qsort(plan->sums.data, (size_t)count, sizeof(planned_sum), by_group);
    sum_group group = {0};
    for (int i = 0; i < count; i++) {
        planned_sum next = LIST_AT(plan->sums, planned_sum, i);
        if (!needed[next.sum.to])
            continue;
        if (group.count > 0 && group_rank(group) != group_rank(next.group))
            text_append_bytes(&groups, &group, sizeof group);
        next.group.count = group_rank(group) == group_rank(next.group) ? group.count + 1 : 1;
        group = next.group;
        tape_sum laid = {first + next.sum.a, first + next.sum.b, self->values + next.sum.to};
        text_append_bytes(&sums, &laid, sizeof laid);
    }
    if (group.count > 0)
        text_append_bytes(&groups, &group, sizeof group);
    self->made->group_count = LIST_COUNT(groups, sum_group);
    self->made->sum_count = LIST_COUNT(sums, tape_sum);
    self->made->groups = take_list(plan->graph, &groups);
    self->made->sums = take_list(plan->graph, &sums);
}

static void lay_guards(layout *self) {
    tape_plan *plan = self->plan;
    tape *made = self->made;
    made->guard_count = LIST_COUNT(plan->guards, tape_guard);
    made->guards = take_list(plan->graph, &plan->guards);
    made->floors = take_list(plan->graph, &plan->floors);
    for (int i = 0; i < made->guard_count; i++)
        made->guards[i].series = series_slot(made, made->guards[i].series);
    for (int i = 0; i < made->floor_count; i++)
        made->floors[i] = series_slot(made, table_get(&plan->kept[false], made->floors[i]));
}

/* The first `early` series are those of the coordinates, the floors and the guards. */
static void lay_out(tape_plan *plan, int early, bool *needed, tape *made) {
    int series_count = LIST_COUNT(plan->series, kept_series);
    made->mode_count = plan->mode_count;
    made->floor_count = LIST_COUNT(plan->floors, node_id);
    leaf_slots leaves = leaf_slots_for(FIRST_OWN_PARAM + plan->from->parts.param_count, plan->size, made->mode_count,
                                       made->floor_count);
    made->coordinates = leaves.end;
    node_id accelerations[MAX_COORDINATES];
    solve_accelerations(plan, accelerations);
    substitution solved = {OP_ACCELERATION, accelerations};
    layout self = {plan, made, .solved = substitution_map(&solved), .values = series_slot(made, series_count + 1)};
    program_begin(&self.program, plan->graph, leaves, self.values + plan->forms.value_count, &made->first);
    for (int i = 0; i < plan->size; i++) {
        made->inertias[i] = program_slot(&self.program, plan->inertias[i]);
        made->pivots[i] = program_slot(&self.program, plan->mass.at[i][i]);
    }
    for (int i = 0; i < series_count; i++) {
        start_series(&self, i);
        if (i == early - 1)
            program_pause(&self.program);
    }
    find_needed(&plan->forms, needed);
    order_rows(&plan->forms);
    lay_rows(&self, needed);
    lay_sums(&self, needed);
    lay_guards(&self);
    program_finish(&self.program);
    graph_map_close(&self.solved);
}

static void close_plan(tape_plan *plan) {
    graph_map_close(&plan->values);
    graph_map_close(&plan->derivative);
    node_table *tables[] = {&plan->leads, &plan->slopes, &plan->kept[0], &plan->kept[1]};
    for (int i = 0; i < COUNT_OF(tables); i++)
        free(tables[i]->at);
    text *lists[] = {&plan->kinks, &plan->floors,      &plan->guards,    &plan->series,
                     &plan->sums,  &plan->forms.terms, &plan->forms.rows};
    for (int i = 0; i < COUNT_OF(lists); i++)
        free(take_list(plan->graph, lists[i]));
    free(plan);
}

void tape_make(lagrangian *from, tape *made) {
    graph *g = &from->graph;
    *made = (tape){0};
    tape_plan *plan = calloc(1, sizeof *plan);
    if (!plan) {
        g->failure = PND_NO_MEMORY;
        return;
    }
    plan->from = from;
    plan->graph = plan->forms.graph = g;
    plan->size = plan->forms.value_count = from->parts.coordinate_count;
    plan_leads(plan);
    int early = LIST_COUNT(plan->series, kept_series);
    if (g->failure == PND_OK)
        plan_rounds(plan);
    bool *needed = calloc((size_t)plan->forms.value_count, sizeof *needed);
    if (!needed || plan->series.failed)
        g->failure = PND_NO_MEMORY;
    if (needed && g->failure == PND_OK)
        lay_out(plan, early, needed, made);
    free(needed);
    close_plan(plan);
}

void tape_free(tape *self) {
    free(self->first.instructions);
    free(self->guards);
    free(self->floors);
    free(self->groups);
    free(self->sums);
    free(self->rows);
    free(self->terms);
}
