#include "systems/mechanism/forms.h"

#define MOST_TERMS (8 * MAX_NODES)
/* Up to this size, multiplying by the inverse is quicker than substituting, whose rows wait for each other. */
#define MOST_INVERTED 4

static form begin_form(const form_pool *pool) {
    return (form){(int)(pool->terms.size / sizeof(form_term)), 0};
}

static void append(form_pool *pool, form *to, form_term term) {
    if (term.factor == ZERO || pool->graph->failure != PND_OK)
        return;
    text_append_bytes(&pool->terms, &term, sizeof term);
    if (pool->terms.failed || to->start > MOST_TERMS)
        pool->graph->failure = pool->terms.failed ? PND_NO_MEMORY : PND_TOO_LARGE;
    else
        to->count++;
}

form form_of_value(form_pool *pool, int value) {
    form made = begin_form(pool);
    append(pool, &made, (form_term){ONE, value});
    return made;
}

form form_add(form_pool *pool, form a, node_id factor, form b) {
    if (b.count == 0 || factor == ZERO)
        return a;
    if (a.count == 0 && factor == ONE)
        return b;
    form made = begin_form(pool);
    for (int i = 0, j = 0; i < a.count || j < b.count;) {
        int order = i == a.count ? 1 : j == b.count ? -1 : form_at(pool, a, i).value - form_at(pool, b, j).value;
        form_term term = order <= 0 ? form_at(pool, a, i++) : (form_term){ZERO, form_at(pool, b, j).value};
        if (order >= 0) {
            node_id part = graph_multiply(pool->graph, factor, form_at(pool, b, j++).factor);
            term.factor = graph_add(pool->graph, term.factor, part);
        }
        append(pool, &made, term);
    }
    return made;
}

form form_compute(form_pool *pool, form of, int series) {
    if (of.count == 0 || (of.count == 1 && series < 0))
        return of;
    form_row row = {of, pool->value_count++, .series = series};
    text_append_bytes(&pool->rows, &row, sizeof row);
    return of.count == 1 ? of : form_of_value(pool, row.value);
}

void symmetric_factor(graph *g, symmetric_matrix *matrix, const node_id *free) {
    for (int j = 0; j < matrix->size; j++) {
        matrix->inverses[j] = graph_multiply(g, free[j], graph_apply(g, OP_PIVOT, matrix->at[j][j], NO_NODE, 0));
        for (int i = matrix->size - 1; i > j; i--) {
            node_id multiple = graph_multiply(g, matrix->at[i][j], matrix->inverses[j]);
            for (int k = j + 1; k <= i; k++)
                matrix->at[i][k] = graph_subtract(g, matrix->at[i][k], graph_multiply(g, multiple, matrix->at[k][j]));
            matrix->at[i][j] = multiple;
        }
    }
}

void symmetric_solve(graph *g, const symmetric_matrix *matrix, node_id *sides) {
    for (int i = 0; i < matrix->size; i++)
        for (int j = 0; j < i; j++)
            sides[i] = graph_subtract(g, sides[i], graph_multiply(g, matrix->at[i][j], sides[j]));
    for (int i = matrix->size - 1; i >= 0; i--) {
        sides[i] = graph_multiply(g, sides[i], matrix->inverses[i]);
        for (int j = i + 1; j < matrix->size; j++)
            sides[i] = graph_subtract(g, sides[i], graph_multiply(g, matrix->at[j][i], sides[j]));
    }
}

static bool is_coupled(const symmetric_matrix *matrix, int i) {
    for (int j = 0; j < matrix->size; j++)
        if (j != i && (j < i ? matrix->at[i][j] : matrix->at[j][i]) != ZERO)
            return true;
    return false;
}

static form less_multiple(form_pool *pool, form a, node_id factor, form b) {
    return form_add(pool, a, graph_multiply(pool->graph, MINUS_ONE, factor), b);
}

void symmetric_solve_forms(form_pool *pool, const symmetric_matrix *matrix, form *sides) {
    bool inverted = matrix->size <= MOST_INVERTED;
    for (int i = 0; i < matrix->size; i++) {
        if (inverted && is_coupled(matrix, i))
            sides[i] = form_compute(pool, sides[i], -1);
        for (int j = 0; j < i; j++)
            sides[i] = less_multiple(pool, sides[i], matrix->at[i][j], sides[j]);
        if (!inverted)
            sides[i] = form_compute(pool, sides[i], -1);
    }
    for (int i = matrix->size - 1; i >= 0; i--) {
        sides[i] = form_add(pool, (form){0}, matrix->inverses[i], sides[i]);
        for (int j = matrix->size - 1; j > i; j--)
            sides[i] = less_multiple(pool, sides[i], matrix->at[j][i], sides[j]);
        if (!inverted)
            sides[i] = form_compute(pool, sides[i], -1);
    }
}
