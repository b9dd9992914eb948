#include "analysis/chaos/bifurcation.h"
#include "cli/findings.h"
#include "io/process.h"
#include "io/progress.h"
#include "io/table.h"
#include "numeric/elementary.h"

#include <math.h>
#include <string.h>

#define USUAL_COUNT 600

typedef struct {
    bifurcation_request request;
    bifurcation diagram;
    pnd_sim *sim; /* at the axis's high end, for the names of columns */
    char key[KEY_NAME_SIZE], when[80], title[FINDINGS_TITLE_SIZE];
} job;

static pnd_status read_options(const cli_call *call, bifurcation_request *request, pnd_error *error) {
    if (!cli_text(call, "--x"))
        return FAIL(error, PND_BAD_ARGUMENT, "bifurcation needs --x KEY=LO:HI, such as --x drive.torque=1.06:1.087");
    TRY(cli_axis(call, "--x", &request->key, &request->low, &request->high, error));
    if (key_about(request->key.id)->form == FORM_INTEGER)
        return FAIL(error, PND_BAD_ARGUMENT,
                    "--x: %s takes whole numbers, and an orbit diagram needs a key that varies smoothly",
                    key_about(request->key.id)->name);
    TRY(cli_integer(call, "--count", 1, BIFURCATION_MAX_VALUES, &request->count, error));
    TRY(cli_seconds(call, "--skip", &request->skip, error));
    TRY(cli_seconds(call, "--time", &request->time, error));
    TRY(cli_threads(call, &request->threads, error));
    return cli_require_ending(call, "csv txt npy png svg pdf", error);
}

/* The usual section depends on whether there is a drive, which the axis itself may bring. */
static pnd_status open_example(const cli_call *call, job *work, pnd_error *error) {
    const bifurcation_request *request = &work->request;
    pnd_scene *scene = scene_clone(call->scene);
    if (!scene)
        return FAIL_NO_MEMORY(error);
    double far = fabs(request->high) > fabs(request->low) ? request->high : request->low;
    if (request->key.id->roles & ROLE_DRIVE)
        scene_set_number(scene, request->key, far, NULL);
    pnd_status status = sim_create(scene, request->outside, &work->sim, error);
    pnd_scene_free(scene);
    return status;
}

static pnd_status choose_section(const cli_call *call, job *work, pnd_error *error) {
    bifurcation_request *request = &work->request;
    TRY(cli_law_open(call->scene, &request->outside, error));
    TRY(open_example(call, work, error));
    request->rule = section_usual_rule(work->sim);
    if (cli_text(call, "--when"))
        TRY(section_parse_rule(work->sim, cli_text(call, "--when"), "--when", &request->rule, error));
    section *cut;
    TRY(section_create(work->sim, request->rule, &cut, error));
    section_describe(cut, work->sim, work->when, sizeof work->when);
    int x, y;
    section_usual_axes(cut, work->sim, &x, &y);
    request->column = x == 0 || request->rule.kind == SECTION_IMPACT ? y : x;
    const char *name = cli_text(call, "--y");
    pnd_status status = name ? section_find_column(cut, work->sim, name, "--y", &request->column, error) : PND_OK;
    section_free(cut);
    return status;
}

static pnd_status sweep(const cli_call *call, job *work, pnd_error *error) {
    progress bar;
    progress_begin(&bar, "orbits");
    bifurcation_request request = work->request;
    request.watcher = &bar.watcher;
    pnd_status status = bifurcation_find(call->scene, &request, &work->diagram, error);
    progress_erase(&bar);
    TRY(status);
    int empty = 0;
    for (int i = 0; i < work->diagram.count; i++)
        empty += work->diagram.slices[i].count == 0;
    if (work->diagram.failures)
        process_say("%d of %d values are left out; the first, %s", work->diagram.failures, request.count,
                    work->diagram.failure.text);
    if (empty == request.count)
        process_say("the settled motion never meets the section; try another --when, or a shorter --skip");
    return PND_OK;
}

static pnd_status write_table(const job *work, output *out, pnd_error *error) {
    const char *names[] = {work->key, section_column_name(work->sim, work->request.column)};
    table *rows = NULL;
    pnd_status status = table_begin(out, names, COUNT_OF(names), &rows, error);
    for (int i = 0; i < work->diagram.count; i++) {
        const bifurcation_slice *slice = &work->diagram.slices[i];
        for (int k = 0; k < slice->count && status == PND_OK; k++)
            status = table_row(rows, (double[]){slice->value, slice->points[k]}, error);
    }
    return table_end(rows, status, error);
}

/* Wraps angles in place, and gives the range of the points. */
static axis point_range(job *work) {
    int column = work->request.column;
    axis range = axis_empty(section_column_name(work->sim, column), section_column_unit(work->sim, column));
    for (int i = 0; i < work->diagram.count; i++) {
        bifurcation_slice *slice = &work->diagram.slices[i];
        for (double *value = slice->points; slice->count && value < slice->points + slice->count; value++) {
            *value = range.kind == AXIS_RADIANS ? wrap_angle(*value) : *value;
            axis_include(&range, *value);
        }
    }
    axis_pad(&range, 0.03);
    return range;
}

/* Points that fall on one spot are drawn once, so that a branch is a smooth line and a file stays small. */
static void draw_slice(plot *graph, const bifurcation_slice *slice) {
    enum { SPOTS = 8192 };
    bool taken[SPOTS + 1] = {0};
    for (int i = 0; i < slice->count; i++) {
        int spot = (int)(SPOTS * fmin(fmax(axis_share(&graph->spec.y, slice->points[i]), 0), 1));
        if (!taken[spot])
            plot_add(graph, slice->value, slice->points[i]);
        taken[spot] = true;
    }
}

static void draw(job *work, figure *sheet) {
    const bifurcation_request *request = &work->request;
    const key_info *key = key_about(request->key.id);
    plot_spec spec = {.title = work->title,
                      .note = work->when,
                      .y = point_range(work),
                      .x = {work->key, key->unit, request->low, request->high,
                            key->quantity == QUANTITY_ANGLE ? AXIS_DEGREES : AXIS_LINEAR}};
    plot *graph = figure_plot(sheet, spec, 0, 1);
    plot_dots(graph, fminf(fmaxf(graph->area.width / (float)request->count, 0.6F), 2.5F), sheet->theme->accent, 0);
    for (int i = 0; i < work->diagram.count; i++)
        draw_slice(graph, &work->diagram.slices[i]);
}

static pnd_status deliver(const cli_call *call, job *work, pnd_error *error) {
    if (picture_is_named(cli_text(call, "--output"))) {
        figure sheet;
        TRY(findings_open_figure(call, &sheet, error));
        pnd_status status = sweep(call, work, error);
        if (status == PND_OK)
            draw(work, &sheet);
        return figure_close(&sheet, status, error);
    }
    output out;
    TRY(output_open(&out, cli_text(call, "--output"), error));
    pnd_status status = sweep(call, work, error);
    return output_close(&out, status == PND_OK ? write_table(work, &out, error) : status, error);
}

static pnd_status run(cli_call *call, pnd_error *error) {
    job work = {.request = {.count = USUAL_COUNT, .skip = NAN, .time = NAN}};
    TRY(read_options(call, &work.request, error));
    key_name(work.request.key, work.key);
    findings_title(call, "orbit diagram", work.title);
    pnd_status status = choose_section(call, &work, error);
    if (status == PND_OK)
        status = deliver(call, &work, error);
    bifurcation_free(&work.diagram);
    pnd_sim_free(work.sim);
    cli_law_close(work.request.outside);
    return status;
}

const command bifurcation_command = {
    .name = "bifurcation",
    .rank = 53,
    .summary = "an orbit diagram: where the motion settles as one key varies",
    .about = "For each value of a key, runs the scene from its start, lets it settle, and then records one column on a "
             "section, as `poincare` does. One point means a cycle, two or four a doubled period, and a band chaos. "
             "Rows hold the key and the column.",
    .options =
        (const cli_option[]){
            {"--x", "KEY=LO:HI", "the key to vary"},
            {"--count", "N", "how many values, from LO to HI (600)"},
            {"--y", "COLUMN", "what to record (the first free angle, or a ball's tangential)"},
            {"--when", "RULE", "COLUMN=VALUE, drive or impact (impact, drive or angle1=0, as fits)"},
            {"--skip", "T", "how long to let each run settle, in s (200 drive periods, or 200 s)"},
            {"--time", "T", "how long to record after that, in s (100 drive periods, or 100 s)"},
            {"--output", "FILE", "rows as csv or npy; or a png, svg or pdf plot"},
            FINDINGS_SIZE_OPTION,
            {"--threads", "N", "how many to use (every core)"},
            {0},
        },
    .examples = "# The period doubles, and doubles again, on the way to chaos\n"
                "pendula bifurcation driven --x drive.torque=1.06:1.087 -o doublings.png\n",
    .takes_scene = true,
    .run = run,
};
