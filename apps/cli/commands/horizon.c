#include "analysis/chaos/horizon.h"
#include "cli/findings.h"
#include "cli/trace.h"
#include "io/json.h"
#include "io/progress.h"
#include "systems/ball/keys.h"

#include <math.h>

#define PLOTTED_POINTS 8192

typedef struct {
    trace curves[2]; /* the bound, and the measured error */
    axis times, errors;
    plot_key keys[2];
    bool failed;
} history;

static pnd_status make_law(void *context, const pnd_scene *scene, law **made, pnd_error *error) {
    (void)context;
    return cli_law_open(scene, made, error);
}

static void remember(void *context, bool measured, double t, double error) {
    history *past = context;
    axis_include(&past->times, t);
    axis_include(&past->errors, error);
    past->failed |= error > 0 && !trace_add(&past->curves[measured], t, error);
}

static void describe_method(const pnd_scene *scene, char *out, size_t size) {
    const char *method = key_about(KEY_SOLVER_METHOD)->choices[scene_int(scene, KEY_SOLVER_METHOD)];
    if (scene_schema_of(scene) == &ball_schema)
        snprintf(out, size, "exact flights between impacts");
    else if (scene_int(scene, KEY_SOLVER_METHOD) == METHOD_TAYLOR)
        snprintf(out, size, "%s at a tolerance of %g", method, scene_number(scene, KEY_SOLVER_TOLERANCE));
    else
        snprintf(out, size, "%s at a step of %g s", method, scene_number(scene, KEY_SOLVER_STEP));
}

/* Downward, so that the figure shown is safe too. */
static double four_digits(double time) {
    double unit = time > 0 ? pow(10, floor(log10(time)) - 3) : 1;
    return floor(time / unit) * unit;
}

static text write_report(const horizon_reading *reading, bool is_ball, const char *method) {
    text report = {0};
    const char *subject = is_ball ? "the ball's position" : "every angle";
    if (reading->passed)
        text_printf(&report,
                    "horizon  %.4g s\n\nWith %s, %s is right to %.3g %s until then.\n"
                    "After that the motion is plausible, but no longer a prediction.",
                    four_digits(reading->time), method, subject, reading->limit, reading->unit);
    else
        text_printf(&report, "horizon  not reached in %g s\n\nWith %s, %s is right to %.2g %s throughout.",
                    reading->time, method, subject, reading->error, reading->unit);
    return report;
}

static text write_json(const horizon_reading *reading) {
    json to = {0};
    json_open(&to, NULL, '{');
    json_number(&to, "horizon", reading->time);
    json_bool(&to, "reached", reading->passed);
    json_number(&to, "error", reading->error);
    json_number(&to, "limit", reading->limit);
    json_string(&to, "unit", reading->unit);
    json_close(&to, '}');
    return to.out;
}

static void draw(figure *sheet, const char *title, const char *note, const horizon_reading *reading, history *past) {
    past->keys[0] = (plot_key){"safe bound", theme_series(sheet->theme, 0)};
    past->keys[1] = (plot_key){"measured against twice the digits", theme_series(sheet->theme, 2)};
    plot_spec spec = {.title = title,
                      .note = note,
                      .x = past->times,
                      .y = past->errors,
                      .legend = past->keys,
                      .legend_count = past->curves[1].count ? 2 : 1};
    spec.x.high *= reading->passed ? 1.05 : 1;
    spec.y.unit = reading->unit;
    axis_include(&spec.y, reading->limit * 5);
    axis_include(&spec.y, reading->limit * 1e-4);
    spec.y.low = fmax(spec.y.low, reading->limit * 1e-15) / 2;
    plot *graph = figure_plot(sheet, spec, 0, 1);
    for (int i = 0; i < spec.legend_count; i++) {
        plot_line(graph, 1.8F, past->keys[i].ink, 0);
        trace_draw(&past->curves[i], graph);
    }
    char label[48];
    snprintf(label, sizeof label, "%.3g %s", reading->limit, reading->unit);
    plot_rule(graph, false, reading->limit, sheet->theme->muted, label);
    snprintf(label, sizeof label, "horizon: %.4g s", four_digits(reading->time));
    if (reading->passed)
        plot_rule(graph, true, reading->time, sheet->theme->warning, label);
}

static pnd_status run(cli_call *call, pnd_error *error) {
    trace curve = {.capacity = PLOTTED_POINTS, .ordered = true};
    history past = {
        {curve, curve}, .times = {"t", "s", 0, 0, AXIS_LINEAR}, .errors = axis_empty("largest error so far", NULL)};
    past.errors.kind = AXIS_LOG;
    progress bar;
    horizon_request request = {.time = 1000, .make_law = make_law, .context = &past, .watcher = &bar.watcher};
    TRY(cli_seconds(call, "--time", &request.time, error));
    findings results;
    TRY(findings_open(call, &results, error));
    request.trace = results.drawing ? remember : NULL;

    horizon_reading reading;
    progress_begin(&bar, "horizon");
    pnd_status status = horizon_find(call->scene, &request, &reading, error);
    progress_erase(&bar);
    if (status == PND_OK && past.failed)
        status = FAIL_NO_MEMORY(error);

    text report = {0};
    char title[FINDINGS_TITLE_SIZE], method[80];
    describe_method(call->scene, method, sizeof method);
    if (status == PND_OK)
        report = cli_flag(call, "--json")
                     ? write_json(&reading)
                     : write_report(&reading, scene_schema_of(call->scene) == &ball_schema, method);
    if (status == PND_OK && results.drawing)
        draw(&results.sheet, findings_title(call, "how long the run is true", title), method, &reading, &past);
    trace_free(&past.curves[0]);
    trace_free(&past.curves[1]);
    return findings_close(&results, &report, status, error);
}

const command horizon_command = {
    .name = "horizon",
    .rank = 51,
    .summary = "how long a run stays true",
    .about = "Gives the time up to which `run` has every angle right to 0.01 rad, or a ball right to 1% of the room's "
             "size, with the scene's method and step, rounding included. If that is not reached, it gives --time.",
    .options =
        (const cli_option[]){
            {"--time", "T", "how far to look, in s (1000)"},
            {"--json", NULL, "write one JSON object"},
            {"--output", "FILE", "the report; or a png, svg or pdf plot of the growing error"},
            FINDINGS_SIZE_OPTION,
            {0},
        },
    .examples = "pendula horizon double\n"
                "# What a worse method costs\n"
                "pendula horizon double solver.method=rk4 -o error.png\n",
    .takes_scene = true,
    .run = run,
};
