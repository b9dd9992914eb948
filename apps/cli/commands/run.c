#include "analysis/measure/rows.h"
#include "cli/column_plot.h"
#include "systems/chain/motion.h"
double horizon_note(const pnd_scene *scene, double time);
#include "io/process.h"
#include "io/progress.h"
#include "io/table.h"
#include "picture/picture.h"

#include <math.h>
#include <unistd.h>

/* Each copy under a C controller needs a process of its own. */
enum { MAX_COPIES_OF_A_FILE = 64, ROWS_A_REPORT = 256 };
static const double CRAWL = 2; /* s of wall time, after which a run is worth explaining */

typedef struct {
    rows *source;
    table *table;       /* one of */
    column_plot *chart; /* these two */
    progress bar;
    bool explained;
} run;

static void explain_if_stiff(run *job) {
    const chain_motion *motion = sim_chain(rows_sim(job->source));
    if (job->explained || !motion || process_now() - job->bar.began < CRAWL)
        return;
    job->explained = true;
    const char *key = chain_motion_stiffness(motion);
    if (key) {
        progress_erase(&job->bar);
        process_say("this run is slow because %s makes it stiff, which keeps the steps short; lower it to speed up",
                    key);
    }
}

static pnd_status pour(run *job, bool is_ensemble, pnd_error *error) {
    int columns;
    rows_columns(job->source, &columns);
    bool quick = false;
    for (long turn = 0;; turn++) {
        const double *row;
        pnd_status status = rows_next(job->source, &row, error);
        if (status != PND_BUSY && (status != PND_OK || !row))
            return status;
        if (row && job->chart)
            column_plot_row(job->chart, is_ensemble ? (int)row[columns - 1] : 0, row);
        else if (row)
            TRY(table_row(job->table, row, error));
        /* Reading the clock would cost a tenth of a quick row, so it is read less often while rows are quick. */
        if (row && turn % ROWS_A_REPORT && quick)
            continue;
        explain_if_stiff(job);
        TRY(watcher_report(&job->bar.watcher, rows_fraction(job->source), error));
        quick = process_now() - job->bar.began < 1e-4 * (double)turn;
    }
}

static pnd_status pour_into_table(const cli_call *call, run *job, bool is_ensemble, pnd_error *error) {
    output out;
    TRY(output_open(&out, cli_text(call, "--output"), error));
    job->bar.enabled &= !isatty(fileno(out.file)); /* rows on the screen are their own progress */
    int columns;
    const char *const *names = rows_columns(job->source, &columns);
    pnd_status status = table_begin(&out, names, columns, &job->table, error);
    if (status == PND_OK)
        status = pour(job, is_ensemble, error);
    return output_close(&out, table_end(job->table, status, error), error);
}

static pnd_status deliver(const cli_call *call, rows *source, double time, pnd_error *error) {
    run job = {.source = source};
    int copies = scene_int(call->scene, KEY_ENSEMBLE_COUNT);
    bool plotted = picture_is_named(cli_text(call, "--output"));
    if (plotted)
        TRY(column_plot_begin(call, rows_sim(source), cli_text(call, "--plot"), copies, &job.chart, error));
    progress_begin(&job.bar, "run");
    pnd_status status = plotted ? pour(&job, copies > 1, error) : pour_into_table(call, &job, copies > 1, error);
    progress_erase(&job.bar);

    double horizon = status == PND_OK ? horizon_note(call->scene, time) : INFINITY;
    status = column_plot_end(job.chart, horizon, status, error);
    text summary = {0};
    rows_summary(source, &summary);
    if (status == PND_OK && summary.size)
        process_say("%s", summary.data);
    text_free(&summary);
    return status;
}

static pnd_status read_request(const cli_call *call, rows_request *request, pnd_error *error) {
    *request = (rows_request){.time = ROWS_DEFAULT_TIME,
                              .every = ROWS_DEFAULT_EVERY,
                              .impacts = cli_flag(call, "--impacts"),
                              .copies = {.draft = cli_flag(call, "--draft")}};
    TRY(cli_seconds(call, "--time", &request->time, error));
    TRY(cli_seconds(call, "--every", &request->every, error));
    TRY(cli_threads(call, &request->copies.threads, error));
    TRY(cli_require_ending(call, "csv txt npy png svg pdf", error));
    if (request->impacts && cli_flag(call, "--every"))
        return FAIL(error, PND_BAD_ARGUMENT, "choose one of --impacts and --every");
    if ((cli_flag(call, "--plot") || cli_flag(call, "--size")) && !picture_is_named(cli_text(call, "--output")))
        return FAIL(error, PND_BAD_ARGUMENT, "--plot and --size are for a picture: add -o plot.png");
    return PND_OK;
}

static pnd_status open_law_of_copy(void *context, const pnd_scene *scene, law **made, pnd_error *error) {
    (void)context;
    return cli_law_open(scene, made, error);
}

static pnd_status run_scene(cli_call *call, pnd_error *error) {
    rows_request request;
    TRY(read_request(call, &request, error));
    int copies = scene_int(call->scene, KEY_ENSEMBLE_COUNT);
    if (scene_has_law_file(call->scene) && copies > MAX_COPIES_OF_A_FILE)
        return FAIL(error, PND_TOO_LARGE, "ensemble.count is %d; under a C controller it can be at most %d", copies,
                    MAX_COPIES_OF_A_FILE);
    if (copies == 1)
        TRY(cli_law_open(call->scene, &request.outside, error));
    else if (scene_has_law_file(call->scene))
        request.copies.make_law = open_law_of_copy;
    rows *source;
    pnd_status status = rows_open(call->scene, &request, &source, error);
    if (status == PND_OK)
        status = deliver(call, source, request.time, error);
    rows_close(source);
    cli_law_close(request.outside);
    return status;
}

const command run_command = {
    .name = "run",
    .rank = 10,
    .summary = "simulate a scene, and write its rows as CSV, npy or a plot",
    .about = "Writes a row at t = 0, DT, 2·DT… through T, with digits enough to read back to the same bits. The motion "
             "does not depend on DT.\n\n"
             "A chain has the columns t, angle1…, rate1…, x1, y1… and energy. A cart adds cart_x and cart_v, and a "
             "controller u. A ball has t, x, y, vx, vy and energy. An ensemble adds copy.",
    .options =
        (const cli_option[]){{"--time", "T", "seconds to simulate (10)"},
                             {"--every", "DT", "seconds between rows (0.01)"},
                             {"--impacts", NULL, "for a ball: one row an impact, with the velocity after it"},
                             {"--output", "FILE", "a .csv, a .npy, or a plot as .png, .svg or .pdf (standard output)"},
                             {"--plot", "COLUMNS", "what a plot shows: angle1,angle2 against time, or angle1:rate1"},
                             {"--size", "WxH", "of a plot, in pixels"},
                             {"--threads", "N", "for an ensemble (every core)"},
                             {"--draft", NULL, "lets an ensemble use single precision"},
                             {0}},
    .examples = "pendula run double --time 60 --every 1/30 -o swing.csv\n"
                "pendula run double solver.method=euler --time 5 --plot energy -o drift.png\n"
                "pendula run chain.links=3 chain.angle=90deg chain.mass=200g --time 2 --every 0.5\n"
                "pendula run room --time 5 --impacts\n",
    .takes_scene = true,
    .run = run_scene,
};
