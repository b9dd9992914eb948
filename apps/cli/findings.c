#include "cli/findings.h"

#include "cli/figure_options.h"
#include "figures/columns.h"
#include "io/json.h"
#include "io/table.h"
#include "picture/picture.h"

#include <stdlib.h>
#include <unistd.h>

#define LEAST_SIDE 200

/* The call's --output, which is opened before the work so that a path that cannot be written fails at once. */
typedef struct {
    output out;
    bool drawing;
    figure sheet; /* if drawing */
    progress bar;
    const pnd_result *live; /* whose notes are said as they come, or NULL */
    int said;               /* notes */
} outlet;

static void say_notes(outlet *to, const pnd_result *result) {
    for (const char *note; (note = result_text_at(result, "notes", to->said)); to->said++) {
        progress_erase(&to->bar);
        process_say("%s", note);
    }
}

static int show_progress(void *user, double fraction) {
    outlet *to = user;
    say_notes(to, to->live);
    return watcher_report(&to->bar.watcher, fraction, NULL) == PND_OK;
}

/* After a failure there is nothing to close. */
static pnd_status outlet_open(outlet *to, const cli_call *call, const finding *what, bool can_draw, pnd_error *error) {
    const char *path = cli_text(call, "--output");
    *to = (outlet){.drawing = can_draw && picture_is_named(path)};
    int width = FIGURE_WIDTH, height = what->height ? what->height : FIGURE_HEIGHT;
    TRY(figure_options_check(call, to->drawing, error));
    if (to->drawing) {
        TRY(option_size(call->options, PICTURE_MAX_SIDE, &width, &height, error));
        if (width < LEAST_SIDE || height < LEAST_SIDE)
            return FAIL(error, PND_BAD_ARGUMENT, "--size must be at least %dx%d, to leave room for the axes",
                        LEAST_SIDE, LEAST_SIDE);
        TRY(picture_check_support(error));
    }
    TRY(pnd_options_progress(call->options, show_progress, to, error));
    TRY(output_open(&to->out, path, error));
    to->sheet = figure_begin(call->scene, what->name ? what->name : call->scene_name, width, height);
    progress_begin(&to->bar, what->label);
    return PND_OK;
}

static pnd_status outlet_close(outlet *to, pnd_status status, pnd_error *error) {
    figure *sheet = &to->sheet;
    progress_erase(&to->bar);
    if (status == PND_OK && to->drawing)
        status = picture_write(&to->out, &sheet->list, sheet->width, sheet->height, sheet->scale, error);
    shapes_free(&sheet->list);
    return output_close(&to->out, status, error);
}

static pnd_status begin_table(outlet *to, const pnd_result *about, table **made, pnd_error *error) {
    int width = pnd_result_count(pnd_result_field(about, "columns"));
    const char **names = (const char **)calloc((size_t)width + 1, sizeof *names);
    if (!names)
        return FAIL_NO_MEMORY(error);
    for (int i = 0; i < width; i++)
        names[i] = result_text_at(about, "columns", i);
    pnd_status status = table_begin(&to->out, names, width, made, error);
    free((void *)names);
    return status;
}

static pnd_status write_table(outlet *to, const pnd_result *result, pnd_error *error) {
    const double *rows = pnd_result_numbers(result, "rows", NULL);
    const size_t *sizes = pnd_result_shape(result, "rows", NULL);
    table *written = NULL;
    pnd_status status = begin_table(to, result, &written, error);
    for (size_t i = 0; i < sizes[0] && status == PND_OK; i++)
        status = table_row(written, rows + i * sizes[1], error);
    return table_end(written, status, error);
}

bool findings_as_json(const cli_call *call) {
    const char *path = cli_text(call, "--output");
    return cli_flag(call, "--json") || (path && text_ends_fold(path, ".json"));
}

static pnd_status write_report(const cli_call *call, const finding *what, const pnd_result *result, text *report,
                               pnd_error *error) {
    if (!what->report || cli_flag(call, "--json"))
        json_write(result, report);
    else
        what->report(call, result, report);
    if (!text_ends_fold(text_string(report), "\n"))
        text_append(report, "\n");
    return report->failed ? FAIL_NO_MEMORY(error) : PND_OK;
}

typedef struct {
    const cli_call *call;
    const finding *what;
    const pnd_result *result;
} found;

static pnd_status draw_result(void *context, const pnd_scene *other, figure *sheet, pnd_error *error) {
    const found *own = context;
    pnd_result *result = NULL;
    pnd_status status = other ? own->what->find(other, own->call->options, &result, error) : PND_OK;
    if (status == PND_OK)
        status = own->what->draw(sheet, other ? result : own->result, error);
    pnd_result_free(result);
    return status;
}

pnd_status findings_present(const cli_call *call, const finding *what, pnd_error *error) {
    const char *path = cli_text(call, "--output");
    bool has_report = what->report || findings_as_json(call);
    if (has_report && path &&
        (text_ends_fold(path, ".csv") || text_ends_fold(path, ".npy") || text_ends_fold(path, ".npz")) && !what->report)
        return FAIL(error, PND_BAD_ARGUMENT, "-o is %s, which is a table; --json needs a file that ends in .json",
                    path);
    outlet to;
    TRY(outlet_open(&to, call, what, what->draw, error));
    pnd_result *result;
    text report = {0};
    pnd_status status = what->find(call->scene, call->options, &result, error);
    progress_erase(&to.bar);
    say_notes(&to, result);
    if (status == PND_OK && what->keep)
        status = what->keep(what->context, result, error);
    if (status == PND_OK && has_report)
        status = write_report(call, what, result, &report, error);
    if (status == PND_OK && to.drawing)
        status =
            figure_options_draw(call, &(figure_maker){draw_result, &(found){call, what, result}}, &to.sheet, error);
    else if (status == PND_OK && !has_report)
        status = write_table(&to, result, error);
    else if (status == PND_OK)
        fputs(report.data, to.out.file);
    status = outlet_close(&to, status, error);
    if (status == PND_OK && to.drawing && report.data)
        status = output_save(NULL, report.data, report.size, error);
    if (status == PND_OK && what->conclude)
        what->conclude(call, result);
    text_free(&report);
    pnd_result_free(result);
    return status;
}

static pnd_status pour(pnd_rows *rows, table *written, column_plot *chart, pnd_error *error) {
    double *row = calloc((size_t)pnd_result_count(pnd_result_field(pnd_rows_about(rows), "columns")) + 1, sizeof *row);
    pnd_status status = row ? PND_OK : FAIL_NO_MEMORY(error);
    size_t count;
    while (status == PND_OK && (status = pnd_rows_read(rows, row, 1, &count, error)) == PND_OK && count > 0) {
        if (chart)
            column_plot_row(chart, row);
        else
            status = table_row(written, row, error);
    }
    free(row);
    return status;
}

typedef struct {
    const cli_call *call;
    rows_source *source;
    column_plot *chart;
} charted;

static pnd_status draw_rows(void *context, const pnd_scene *other, figure *sheet, pnd_error *error) {
    const charted *own = context;
    if (!other)
        return column_plot_draw(own->chart, sheet, error);
    pnd_rows *rows;
    column_plot *chart = NULL;
    char columns[COLUMN_PLOT_SPEC_SIZE];
    pnd_status status = own->source(other, own->call->options, &rows, error);
    if (status == PND_OK)
        status = column_plot_create(rows, column_plot_spec(own->chart, columns), &chart, error);
    if (status == PND_OK)
        status = pour(rows, NULL, chart, error);
    if (status == PND_OK)
        status = column_plot_draw(chart, sheet, error);
    column_plot_free(chart);
    pnd_rows_free(rows);
    return status;
}

pnd_status findings_stream(const cli_call *call, const char *label, rows_source *source, pnd_error *error) {
    outlet to;
    TRY(cli_require_ending(call, "csv txt npy npz png svg pdf", error));
    if (cli_flag(call, "--select") && picture_is_named(cli_text(call, "--output")))
        return FAIL(error, PND_BAD_ARGUMENT, "--select is for a table; a picture takes the same names in --plot");
    TRY(outlet_open(&to, call, &(finding){.label = label}, true, error));
    to.bar.enabled &= !isatty(fileno(to.out.file)); /* rows on the screen are their own progress */
    pnd_rows *rows;
    table *written = NULL;
    column_plot *chart = NULL;
    pnd_status status = source(call->scene, call->options, &rows, error);
    to.live = pnd_rows_about(rows);
    if (status == PND_OK)
        status = to.drawing ? column_plot_create(rows, cli_text(call, "--plot"), &chart, error)
                            : begin_table(&to, to.live, &written, error);
    if (status == PND_OK)
        status = pour(rows, written, chart, error);
    if (status == PND_OK && chart)
        status =
            figure_options_draw(call, &(figure_maker){draw_rows, &(charted){call, source, chart}}, &to.sheet, error);
    status = outlet_close(&to, table_end(written, status, error), error);
    if (status == PND_OK)
        say_notes(&to, to.live);
    column_plot_free(chart);
    pnd_rows_free(rows);
    return status;
}
