#include "cli/design_report.h"
#include "control/outside.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"

#include <math.h>
#include <string.h>

#define MOST_PRINTED 6 /* links whose matrices fit in a report */

/* What is only rounding beside the rest of its row shows as 0. */
static void write_row(text *out, const double *values, int count) {
    double peak = vector_peak(count, values);
    for (int i = 0; i < count; i++)
        text_printf(out, " %11.6g", fabs(values[i]) > 1e-13 * peak ? values[i] : 0);
}

static void write_names(text *out, const pnd_result *result, int size, int step) {
    for (int i = 0; i < size; i += step)
        text_printf(out, " %11s", result_text_at(result, "state", i));
}

static void write_matrices(const pnd_result *result, int n, text *out) {
    const double *a = pnd_result_numbers(result, "A", NULL), *b = pnd_result_numbers(result, "B", NULL);
    text_printf(out, "\n  %-8s", "A");
    write_names(out, result, n, 1);
    text_printf(out, "  | %11s\n", "B");
    for (int i = 0; i < n; i++) {
        text_printf(out, "  %-8s", result_text_at(result, "state", i));
        write_row(out, a + i * n, n);
        text_append(out, "  |");
        write_row(out, b + i, 1);
        text_append(out, "\n");
    }
}

/* `width` is that of a shape, or 0 to leave them out. */
static void write_modes(const pnd_result *result, int width, text *out) {
    size_t count;
    const double *frequencies = pnd_result_numbers(result, "frequencies", &count);
    if (count == 0)
        return;
    text_printf(out, "\nNormal modes, without friction\n  %-8s %11s %11s", "mode", "rad/s", "period, s");
    write_names(out, result, 2 * width, 2);
    for (size_t i = 0; i < count; i++) {
        text_printf(out, "\n  %-8zu %11.7g %11.7g", i + 1, frequencies[i], TAU / frequencies[i]);
        write_row(out, pnd_result_numbers(result, "shapes", NULL) + i * (size_t)width, width);
    }
    text_append(out, "\n");
}

static void write_zeros(const pnd_result *result, text *out) {
    const pnd_result *zeros = pnd_result_field(result, "zeros");
    if (zeros)
        text_append(out, "\nZeros from u to each output (1/s)\n");
    const char *name;
    for (int i = 0; zeros && (name = result_text_at(result, "state", i)); i += 2) {
        size_t count;
        const double *roots = pnd_result_numbers(zeros, name, &count);
        text_printf(out, "  %-8s %s", name,
                    !pnd_result_field(zeros, name) ? "u does not move it"
                    : count                        ? ""
                                                   : "none");
        for (size_t k = 0; k < count; k += 2) {
            if (roots[k + 1] >= 0)
                text_printf(out, "%s%.6g", k ? ", " : "", roots[k]);
            if (roots[k + 1] > 0)
                text_printf(out, " ± %.6gi", roots[k + 1]);
        }
        text_append(out, "\n");
    }
}

static void report(const cli_call *call, const pnd_result *result, text *out) {
    int size = pnd_result_count(pnd_result_field(result, "state"));
    bool small = controller_facts_of(call->scene).links <= MOST_PRINTED;
    const char *pose = pnd_result_text(result, "pose"), *input = pnd_result_text(result, "input");
    text_printf(out, "state' = A·state + B·u about %s, where %s%s\n", pose, input ? "u is " : "no force has u",
                input ? input : "");
    bool found = strncmp(pose, "the ", 4) == 0;
    for (int i = 0; found && i < size; i += 2)
        text_printf(out, "%s%s = %.10g%s", i ? ", " : "The state is measured from ", result_text_at(result, "state", i),
                    pnd_result_numbers(result, "target", NULL)[i], i + 2 < size ? "" : "\n");
    if (small)
        write_matrices(result, size, out);
    else
        text_append(out, "\nA, B, the zeros and the modes' shapes are too wide to show; see --json.\n");
    design_write_poles(result, "Poles, with damping", out);
    if (small)
        write_zeros(result, out);
    write_modes(result, small ? size / 2 : 0, out);
    size_t falling;
    const double *growth = pnd_result_numbers(result, "growth", &falling);
    if (falling > 0)
        text_printf(out, "\nWays to fall, without friction\n  %-8s %11s %14s\n", "mode", "1/s", "doubles in, s");
    for (size_t i = 0; i < falling; i++)
        text_printf(out, "  %-8zu %11.7g %14.4g\n", i + 1, growth[i], M_LN2 / growth[i]);
}

static pnd_status run(cli_call *call, pnd_error *error) {
    return findings_present(call, &(finding){"modes", pnd_linearize, report, .draw = figure_linearize}, error);
}

const command linearize_command = {
    .name = "linearize",
    .rank = 60,
    .summary = "the linear model about hanging or upright: its poles, zeros and normal modes",
    .about =
        "Gives the A and B of state' = A·state + B·u, by differentiating the model that is simulated. The state "
        "is cart_x and cart_v if there is a cart, then angle1, rate1, angle2… The poles and zeros include damping and "
        "drag, and the normal modes leave them out.",
    .options =
        (const cli_option[]){{"--about", "POSE", "down, the rest pose that the start falls to; or up or goal (down)"},
                             {"--json", NULL, "print one JSON object"},
                             {"--output", "FILE", "the report, or the modes as .png, .svg or .pdf (standard output)"},
                             {0}},
    .examples = "pendula linearize double\n"
                "pendula linearize cartpole --about up --json\n"
                "# The modes of a hanging rope\n"
                "pendula linearize rope -o modes.png\n",
    .takes_scene = true,
    .plots = true,
    .never_runs_law = true,
    .run = run,
};
