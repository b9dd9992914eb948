/* A mechanism's Lagrangian and equations of motion, for a student to check their own against. */
#include "systems/mechanism/calculus.h"
#include "systems/mechanism/equations/notation.h"
#include "systems/mechanism/lagrangian.h"
#include "systems/mechanism/system.h"

#include <stdio.h>

/* Where each sum lies in the list of them. Each coordinate has its left side, and then its right. */
enum { KINETIC, POTENTIAL, DISSIPATION, FIRST_SIDE, MOST_SUMS = FIRST_SIDE + 2 * MAX_COORDINATES };

static int multiply_out(lagrangian *from, algebra *book, sum_id sums[MOST_SUMS]) {
    graph *g = &from->graph;
    graph_map derivative = total_time_derivative(), expansion = prime_expansion(&derivative),
              out = multiplying_out(book);
    node_id nodes[MOST_SUMS] = {from->kinetic, from->potential, from->dissipation};
    int count = FIRST_SIDE;
    /* Terms are ordered by their atoms, so these are made first, in the scene's order. */
    for (int i = 0; i < from->parts.param_count; i++)
        graph_image(g, &out, graph_leaf(g, OP_PARAM, FIRST_OWN_PARAM + i, 0));
    for (node_op op = OP_COORDINATE; op <= OP_ACCELERATION; op++)
        for (int i = 0; i < from->parts.coordinate_count; i++)
            graph_image(g, &out, graph_leaf(g, op, i, 0));
    for (int i = 0; i < from->parts.coordinate_count; i++) {
        node_id way = graph_apply(g, OP_SIGN, graph_leaf(g, OP_RATE, i, 0), NO_NODE, 0);
        nodes[count++] = graph_subtract(g, from->forces[i], from->residuals[i]);
        nodes[count++] = graph_subtract(g, from->forces[i], graph_multiply(g, from->frictions[i], way));
    }
    for (int i = 0; i < count && g->failure == PND_OK; i++) {
        sums[i] = graph_image(g, &out, graph_image(g, &expansion, nodes[i]));
        sums[i] = g->failure == PND_OK ? sum_contract(book, sums[i]) : 0;
    }
    graph_map_close(&out);
    graph_map_close(&expansion);
    graph_map_close(&derivative);
    return count;
}

/* A titled block of rows: an align* in LaTeX. */
typedef struct {
    notation style;
    text *out;
    int rows;
} page;

static void end_block(page *to) {
    if (to->rows > 0)
        text_append(to->out, to->style.latex ? "\n\\end{align*}\n" : "\n");
    to->rows = 0;
}

static void begin_block(page *to, const char *title, const char *latex_title) {
    end_block(to);
    text_printf(to->out, to->style.latex ? "%s%s\n\\begin{align*}\n" : "%s%s\n\n", to->out->size ? "\n" : "",
                to->style.latex ? latex_title : title);
}

static void begin_row(page *to) {
    text_append(to->out, to->rows++ == 0 ? "  " : to->style.latex ? " \\\\\n  " : "\n  ");
}

static void write_equals(page *to) {
    text_append(to->out, to->style.latex ? " &= " : " = ");
}

static void write_energies(page *to, const sum_id *sums) {
    begin_block(to, "The Lagrangian is T - V. A prime is d/dt.", "The Lagrangian is $\\mathcal{L} = T - V$, with");
    for (int i = KINETIC; i <= DISSIPATION; i++) {
        if (i == DISSIPATION && sum_length(to->style.algebra, sums[i]) == 0)
            continue;
        begin_row(to);
        text_printf(to->out, "%c", "TVD"[i]);
        write_equals(to);
        notation_write_sum(&to->style, sums[i], to->out);
    }
}

static void write_motion(page *to, const sum_id *sums) {
    bool damped = sum_length(to->style.algebra, sums[DISSIPATION]) > 0;
    char title[128], latex[256];
    snprintf(title, sizeof title,
             "For each coordinate q, d/dt ∂(T - V)/∂q' - ∂(T - V)/∂q%s is the force on it:", damped ? " + ∂D/∂q'" : "");
    snprintf(latex, sizeof latex,
             "For each coordinate $q$, $\\frac{d}{dt} \\frac{\\partial \\mathcal{L}}{\\partial \\dot q} - "
             "\\frac{\\partial \\mathcal{L}}{\\partial q}%s$ is the force on it:",
             damped ? " + \\frac{\\partial D}{\\partial \\dot q}" : "");
    begin_block(to, title, latex);
    for (int i = 0; i < to->style.parts->coordinate_count; i++) {
        begin_row(to);
        notation_write_name(&to->style, to->style.parts->coordinates[i].name, 0, to->out);
        text_append(to->out, to->style.latex ? "\\colon\\quad & " : ": ");
        notation_write_sum(&to->style, sums[FIRST_SIDE + 2 * i], to->out);
        text_append(to->out, " = ");
        notation_write_sum(&to->style, sums[FIRST_SIDE + 2 * i + 1], to->out);
    }
}

static void write_names(page *to) {
    for (int id = 0; id < algebra_atom_count(to->style.algebra); id++) {
        const spelling *spelt = &to->style.atoms[id];
        if (spelt->name == 1)
            begin_block(to, "Here", "Here");
        if (!spelt->name)
            continue;
        begin_row(to);
        text_append(to->out, text_string(&spelt->words));
        write_equals(to);
        text_append(to->out, text_string(&spelt->definition));
    }
    end_block(to);
}

static pnd_status write_all(const pnd_scene *scene, lagrangian *from, algebra *book, page *to, pnd_error *error) {
    sum_id sums[MOST_SUMS] = {0};
    TRY(lagrangian_read(scene, (mechanism_variant){0}, from, error));
    int count = multiply_out(from, book, sums);
    TRY(lagrangian_check_size(from, scene, error));
    if (book->failure == PND_TOO_LARGE)
        return FAIL(error, PND_TOO_LARGE, "these equations are too long to write out, although they can be run");
    if (book->failure != PND_OK)
        return FAIL_NO_MEMORY(error);
    notation_open(&to->style, sums, count);
    if (!to->style.failed) {
        write_energies(to, sums);
        write_motion(to, sums);
        write_names(to);
    }
    return to->style.failed || to->out->failed ? FAIL_NO_MEMORY(error) : PND_OK;
}

pnd_status mechanism_write_equations(const pnd_scene *scene, bool latex, text *out, pnd_error *error) {
    lagrangian from;
    algebra book = {0};
    page to = {{&book, &from.parts, .latex = latex}, out, 0};
    pnd_status status = write_all(scene, &from, &book, &to, error);
    notation_close(&to.style);
    algebra_free(&book);
    lagrangian_close(&from);
    return status;
}
