#include "cli/cli.h"
#include "cli/eigen.h"
#include "io/json.h"
#include "io/process.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"
#include "picture/figure.h"

#include <math.h>

#define MOST_LINKS 500
#define MOST_PRINTED 6 /* links whose matrices fit in a report */
#define MOST_PLOTTED 6 /* modes */

typedef struct {
    const chain_model *model;
    bool upright;
    linear_plant plant;
    normal_modes modes;
} findings;

static void json_rows(json *out, const char *name, const double *values, int rows, int columns) {
    json_open(out, name, '[');
    for (int i = 0; i < rows; i++)
        json_numbers(out, NULL, values + i * columns, columns);
    json_close(out, ']');
}

static text as_json(const findings *of) {
    json out = {0};
    int n = of->plant.size;
    char name[STATE_NAME_SIZE];
    json_open(&out, NULL, '{');
    json_string(&out, "about", of->upright ? "up" : "down");
    json_open(&out, "state", '[');
    for (int i = 0; i < n; i++)
        json_string(&out, NULL, state_name(of->model, i, name));
    json_close(&out, ']');
    json_rows(&out, "A", of->plant.a, n, n);
    json_numbers(&out, "B", of->plant.b, n);
    json_numbers(&out, "frequencies", of->modes.frequencies, of->modes.count);
    json_rows(&out, "shapes", of->modes.shapes, of->modes.count, of->modes.width);
    json_numbers(&out, "growth", of->modes.growth, of->modes.falling);
    json_close(&out, '}');
    return out.out;
}

/* What is only rounding beside the rest of its row shows as 0. */
static void write_row(text *out, const double *values, int count) {
    double peak = vector_peak(count, values);
    for (int i = 0; i < count; i++)
        text_printf(out, " %11.6g", fabs(values[i]) > 1e-13 * peak ? values[i] : 0);
}

static void write_names(text *out, const chain_model *model, int step) {
    char name[STATE_NAME_SIZE];
    for (int i = 0; i < model->size; i += step)
        text_printf(out, " %11s", state_name(model, i, name));
}

static void write_matrices(const findings *of, text *out) {
    int n = of->plant.size;
    char name[STATE_NAME_SIZE];
    text_printf(out, "\n  %-8s", "A");
    write_names(out, of->model, 1);
    text_printf(out, "  | %11s\n", "B");
    for (int i = 0; i < n; i++) {
        text_printf(out, "  %-8s", state_name(of->model, i, name));
        write_row(out, of->plant.a + i * n, n);
        text_append(out, "  |");
        write_row(out, of->plant.b + i, 1);
        text_append(out, "\n");
    }
}

static void write_modes(const findings *of, bool with_shapes, text *out) {
    const normal_modes *modes = &of->modes;
    text_printf(out, "\nNormal modes, without friction\n  %-8s %11s %11s", "mode", "rad/s", "period, s");
    if (with_shapes)
        write_names(out, of->model, 2);
    for (int i = 0; i < modes->count; i++) {
        text_printf(out, "\n  %-8d %11.7g %11.7g", i + 1, modes->frequencies[i], TAU / modes->frequencies[i]);
        write_row(out, modes->shapes + i * modes->width, with_shapes ? modes->width : 0);
    }
    text_append(out, "\n");
}

static text as_report(const findings *of) {
    text out = {0};
    bool small = of->model->links <= MOST_PRINTED;
    text_printf(&out, "state' = A·state + B·u about %s, where u is ", of->upright ? "upright" : "hanging");
    if (of->model->joint == 0)
        text_append(&out, "a force on the cart (N)\n");
    else
        text_printf(&out, "a torque at joint %d (N m)\n", of->model->joint);
    if (small)
        write_matrices(of, &out);
    else
        text_append(&out, "\nA, B and the modes' shapes are too wide to show; --json has them.\n");
    if (of->modes.count > 0)
        write_modes(of, small, &out);
    if (of->modes.falling > 0)
        text_printf(&out, "\nWays to fall, without friction\n  %-8s %11s %14s\n", "mode", "1/s", "doubles in, s");
    for (int i = 0; i < of->modes.falling; i++)
        text_printf(&out, "  %-8d %11.7g %14.4g\n", i + 1, of->modes.growth[i], M_LN2 / of->modes.growth[i]);
    return out;
}

/* x and y of the base and each joint in one mode, with the largest x made 1. */
static void mode_outline(const findings *of, int mode, double *xy) {
    const chain_model *model = of->model;
    const double *swing = of->modes.shapes + mode * of->modes.width;
    double down = of->upright ? -1 : 1, widest = fabs(xy[0] = model->cart ? swing[0] : 0);
    xy[1] = 0;
    for (int i = 0; i < model->links; i++) {
        xy[2 * i + 2] = xy[2 * i] + down * model->link[i].length * swing[model->cart + i];
        xy[2 * i + 3] = xy[2 * i + 1] - down * model->link[i].length;
        widest = fmax(widest, fabs(xy[2 * i + 2]));
    }
    for (int i = 0; i <= model->links; i++)
        xy[2 * i] /= widest;
}

static void draw_mode(plot *graph, const double *xy, int links, colour ink) {
    plot_line(graph, 2.5F, ink, 0);
    for (int i = 0; i <= links; i++)
        plot_add(graph, xy[2 * i], xy[2 * i + 1]);
    plot_dots(graph, links <= 12 ? 10 : 5, ink, 0);
    for (int i = 0; i <= links && links <= 60; i++)
        plot_add(graph, xy[2 * i], xy[2 * i + 1]);
}

static pnd_status draw_modes(const cli_call *call, const findings *of, pnd_error *error) {
    int links = of->model->links, count = of->modes.count < MOST_PLOTTED ? of->modes.count : MOST_PLOTTED;
    if (count == 0)
        return FAIL(error, PND_BAD_ARGUMENT, "nothing oscillates here, so there are no modes to draw; %s",
                    of->upright ? "use --about down" : "they need world.gravity and chain.com above zero");
    figure sheet;
    TRY(figure_open(&sheet, cli_text(call, "--output"), call->scene, FIGURE_WIDTH, FIGURE_HEIGHT, error));
    char labels[MOST_PLOTTED][32], note[80];
    plot_key legend[MOST_PLOTTED];
    for (int i = 0; i < count; i++) {
        (void)snprintf(labels[i], sizeof labels[i], "%d: %.4g rad/s", i + 1, of->modes.frequencies[i]);
        legend[i] = (plot_key){labels[i], theme_series(sheet.theme, i)};
    }
    (void)snprintf(note, sizeof note, "Small swings without friction: the slowest %d of %d", count, of->modes.count);
    double xy[2 * MOST_LINKS + 2];
    mode_outline(of, 0, xy);
    plot_spec spec = {.title = "Normal modes",
                      .note = count < of->modes.count ? note : "Small swings without friction",
                      .x = {"sideways swing, relative to the widest", NULL, -1.1, 1.1, AXIS_LINEAR},
                      .y = axis_empty("height", "m"),
                      .legend = legend,
                      .legend_count = count};
    axis_include(&spec.y, 0);
    axis_include(&spec.y, xy[2 * links + 1]);
    axis_pad(&spec.y, 0.04);
    plot *graph = figure_plot(&sheet, spec, 0, 1);
    for (int i = count - 1; i >= 0; i--) {
        mode_outline(of, i, xy);
        draw_mode(graph, xy, links, legend[i].ink);
    }
    return figure_close(&sheet, PND_OK, error);
}

static pnd_status present(const cli_call *call, findings *of, pnd_error *error) {
    const chain_model *model = of->model;
    if (model->drive_torque != 0 || model->drive_x != 0 || model->drive_y != 0)
        process_say("the drive is left out: nothing rests under it");
    TRY(linear_plant_about(model, of->upright, &of->plant, error));
    TRY(normal_modes_find(model, of->upright, &of->modes, error));
    bool picture = picture_is_named(cli_text(call, "--output"));
    if (picture)
        TRY(draw_modes(call, of, error));
    text report = cli_flag(call, "--json") ? as_json(of) : as_report(of);
    if (!picture)
        return cli_deliver(call, &report, error);
    pnd_status status = report.failed ? FAIL_NO_MEMORY(error) : output_save(NULL, report.data, report.size, error);
    text_free(&report);
    return status;
}

static pnd_status run(cli_call *call, pnd_error *error) {
    int about = 0;
    TRY(cli_choice(call, "--about", (const char *const[]){"down", "up", NULL}, &about, error));
    chain_model *model;
    TRY(regulator_model(call->scene, "linearize", MOST_LINKS, &model, error));
    findings found = {.model = model, .upright = about == 1};
    pnd_status status = present(call, &found, error);
    normal_modes_free(&found.modes);
    linear_plant_free(&found.plant);
    chain_model_free(model);
    return status;
}

const command linearize_command = {
    .name = "linearize",
    .rank = 60,
    .summary = "the linear model about hanging or upright, and the normal modes",
    .about = "Gives the A and B of state' = A·state + B·u, by differentiating the model that is simulated. The state "
             "is cart_x and cart_v if there is a cart, then angle1, rate1, angle2… The frequencies and shapes of the "
             "normal modes are those without damping and drag.",
    .options =
        (const cli_option[]){{"--about", "down|up", "hanging or upright (down)"},
                             {"--json", NULL, "print one JSON object"},
                             {"--output", "FILE", "the report, or the modes as .png, .svg or .pdf (standard output)"},
                             {0}},
    .examples = "pendula linearize double\n"
                "pendula linearize cartpole --about up --json\n"
                "# The modes of a hanging rope\n"
                "pendula linearize rope -o modes.png\n",
    .takes_scene = true,
    .never_runs_law = true,
    .run = run,
};
