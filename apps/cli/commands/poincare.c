#include "analysis/chaos/section_fill.h"
#include "cli/column_plot.h"
#include "cli/findings.h"
#include "io/process.h"
#include "io/progress.h"
#include "io/table.h"
#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_ORBITS 30

typedef struct {
    double time, skip;
    double energy; /* NaN for the scene's own orbit */
    int orbits;
    progress bar;
    law *outside;
    pnd_sim *sim;
    section *cut;
    section_fill *fill;
    const char *momentum_unit; /* NULL if rows have no such column */
    double *row;               /* the section's columns, then momentum and orbit where there are such */
    column_plot *chart;        /* or else the table */
    output out;
    table *rows;
    long written;
} job;

static pnd_status read_options(const cli_call *call, job *work, pnd_error *error) {
    TRY(cli_seconds(call, "--time", &work->time, error));
    TRY(cli_seconds(call, "--skip", &work->skip, error));
    TRY(cli_number(call, "--energy", QUANTITY_PLAIN, &work->energy, error));
    TRY(cli_integer(call, "--orbits", 1, FILL_MAX_ORBITS, &work->orbits, error));
    TRY(cli_require_ending(call, "csv txt npy png svg pdf", error));
    if (work->skip > 0 && work->skip >= work->time)
        return FAIL(error, PND_BAD_ARGUMENT, "--skip %g s leaves nothing of --time %g s", work->skip, work->time);
    if (cli_text(call, "--plot") && !picture_is_named(cli_text(call, "--output")))
        return FAIL(error, PND_BAD_ARGUMENT, "--plot needs -o with a file that ends in png, svg or pdf");
    return PND_OK;
}

static pnd_status start_section(const cli_call *call, job *work, pnd_error *error) {
    TRY(cli_law_open(call->scene, &work->outside, error));
    TRY(sim_create(call->scene, work->outside, &work->sim, error));
    section_rule rule = section_usual_rule(work->sim);
    if (cli_text(call, "--when"))
        TRY(section_parse_rule(work->sim, cli_text(call, "--when"), "--when", &rule, error));
    TRY(section_create(work->sim, rule, &work->cut, error));
    work->row = calloc((size_t)section_column_count(work->cut, work->sim) + 2, sizeof *work->row);
    if (!work->row)
        return FAIL_NO_MEMORY(error);
    if (isnan(work->energy) && !cli_text(call, "--orbits")) {
        work->orbits = 1;
        return PND_OK;
    }
    if (isnan(work->energy))
        work->energy = pnd_sim_row(work->sim)[pnd_sim_column(work->sim, "energy")];
    int x, y;
    section_usual_axes(work->cut, work->sim, &x, &y);
    if (sim_chain(work->sim))
        work->momentum_unit = strcmp(section_column_unit(work->sim, x), "m") ? "kg m²/s" : "kg m/s";
    return section_fill_create(work->sim, rule, work->energy, work->orbits, work->time, &work->bar.watcher, &work->fill,
                               error);
}

static pnd_status start_table(const cli_call *call, job *work, pnd_error *error) {
    TRY(output_open(&work->out, cli_text(call, "--output"), error));
    int count = section_column_count(work->cut, work->sim);
    const char **names = calloc((size_t)count + 2, sizeof *names);
    if (!names)
        return FAIL_NO_MEMORY(error);
    for (int i = 0; i < count; i++)
        names[i] = section_column_name(work->sim, i);
    if (work->momentum_unit)
        names[count++] = "momentum";
    if (work->fill)
        names[count++] = "orbit";
    pnd_status status = table_begin(&work->out, names, count, &work->rows, error);
    free(names);
    return status;
}

static pnd_status start_chart(const cli_call *call, job *work, pnd_error *error) {
    char when[80], note[FINDINGS_TITLE_SIZE];
    section_describe(work->cut, work->sim, when, sizeof when);
    if (work->fill)
        snprintf(note, sizeof note, "%s; %d orbits of %g s, each with %.6g J", when, work->orbits, work->time,
                 work->energy);
    else
        snprintf(note, sizeof note, "%s, from t = %g to %g s", when, work->skip, work->time);
    return column_plot_begin_section(call, work->sim, work->cut, cli_text(call, "--plot"), work->orbits,
                                     work->momentum_unit, note, &work->chart, error);
}

static pnd_status write_rows(job *work, pnd_error *error) {
    int count = section_column_count(work->cut, work->sim), orbit = 0;
    for (;;) {
        const double *row;
        TRY(work->fill ? section_fill_next(work->fill, &row, &orbit, &work->row[count], error)
                       : section_advance(work->cut, work->sim, work->time, &work->bar.watcher, &row, error));
        if (!row)
            return PND_OK;
        if (row[0] < work->skip)
            continue;
        vector_copy(count, row, work->row);
        work->row[count + (work->momentum_unit != NULL)] = orbit;
        work->written++;
        if (work->chart) {
            column_plot_row(work->chart, orbit, work->row);
        } else {
            if (work->out.file == stdout)
                progress_erase(&work->bar);
            TRY(table_row(work->rows, work->row, error));
        }
    }
}

static pnd_status run(cli_call *call, pnd_error *error) {
    job work = {.time = 1000, .energy = NAN, .orbits = USUAL_ORBITS};
    TRY(read_options(call, &work, error));
    progress_begin(&work.bar, "section");
    pnd_status status = start_section(call, &work, error);
    if (status == PND_OK)
        status = (picture_is_named(cli_text(call, "--output")) ? start_chart : start_table)(call, &work, error);
    if (status == PND_OK)
        status = write_rows(&work, error);
    progress_erase(&work.bar);
    status = table_end(work.rows, column_plot_end(work.chart, INFINITY, status, error), error);
    if (work.out.file)
        status = output_close(&work.out, status, error);
    if (status == PND_OK && work.written == 0)
        process_say("the motion does not meet the section in this time; try another --when, or a longer --time");
    free(work.row);
    section_fill_free(work.fill);
    section_free(work.cut);
    pnd_sim_free(work.sim);
    cli_law_close(work.outside);
    return status;
}

const command poincare_command = {
    .name = "poincare",
    .rank = 52,
    .summary = "a Poincaré section, or a ball's impact map",
    .about =
        "Gives the columns of `run` each time that a column rises through a value (an angle modulo 2π), at each "
        "whole period of the drive, or at each impact of a ball. Impacts add `along`, the distance round the room, "
        "and `tangential`, the velocity along the wall.\n"
        "With --energy or --orbits, many orbits of one energy fill the section, and the rows add `orbit`.",
    .options =
        (const cli_option[]){
            {"--time", "T", "how long to run, in s (1000)"},
            {"--when", "RULE", "COLUMN=VALUE, drive or impact (impact, drive or angle1=0, as fits)"},
            {"--skip", "T", "leave out the rows before this time, in s (0)"},
            {"--energy", "E", "fill the section at this energy, in J (the scene's)"},
            {"--orbits", "N", "how many orbits fill it (30)"},
            {"--output", "FILE", "rows as csv or npy; or a png, svg or pdf plot"},
            {"--plot", "X:Y", "the columns to plot"},
            FINDINGS_SIZE_OPTION,
            {0},
        },
    .examples = "pendula poincare double --time 20 --when angle1=0\n"
                "# Islands of order in a sea of chaos\n"
                "pendula poincare double --energy -15 --orbits 30 -o section.png\n"
                "pendula poincare wedge -o impacts.png\n",
    .takes_scene = true,
    .run = run,
};
