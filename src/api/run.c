#include "analysis/chaos/horizon.h"
#include "analysis/measure/rows.h"
#include "api/rows.h"
#include "integrate/smooth.h"

#include <math.h>

#define MAX_COPIES_OF_A_FILE 64 /* each needs a process of its own */
#define USUAL_COORDINATES 8     /* in a plot */
#define CRAWL 2                 /* s of wall time, after which a run is worth explaining */
#define QUICK_ROW 1e-5          /* s; reading the clock would add a tenth to such a row */
#define QUICK_ROWS_A_REPORT 64

typedef struct {
    pnd_rows base;
    rows *source;
    double time;    /* s */
    double turns;   /* so far */
    int unreported; /* rows that may still pass */
    bool explained;
} run_rows;

static void explain_if_stiff(run_rows *self) {
    self->explained = true;
    const char *key = motion_stiff_key(sim_motion(self->base.sim));
    if (key)
        CALL_NOTE(&self->base.call,
                  "this run is slow because %s makes it stiff, which keeps the steps short; solver.method=implicit is "
                  "made for that",
                  key);
}

static bool report_all_done(void *context, double fraction) {
    (void)fraction;
    return watcher_report(context, 1, NULL) == PND_OK;
}

static pnd_status conclude(run_rows *self, pnd_error *error) {
    api_call *call = &self->base.call;
    horizon_request request = {
        .time = self->time, .quick = true, .watcher = &(watcher){report_all_done, &call->watcher}};
    horizon_reading reading;
    bool passed = horizon_find(call->scene, &request, &reading, NULL) == PND_OK && reading.passed;
    TRY(watcher_report(&call->watcher, 1, error));
    if (passed) {
        result_add_number(call->result, "horizon", reading.time);
        CALL_NOTE(
            call,
            "past the horizon after about t = %.3g s: the error may exceed %.3g %s from there on, so later rows are "
            "plausible but no longer a prediction",
            reading.time, reading.limit, reading.unit);
    }
    text summary = {0};
    rows_summary(self->source, &summary);
    if (summary.size) {
        result_add_text(call->result, "summary", "%s", text_string(&summary));
        result_take_text(call->notes, NULL, &summary);
    }
    text_free(&summary);
    return PND_OK;
}

static pnd_status next_row(pnd_rows *base, const double **row, pnd_error *error) {
    run_rows *self = (run_rows *)base;
    pnd_status status = rows_next(self->source, row, error);
    if (status == PND_OK && !*row)
        return conclude(self, error);
    self->turns++;
    if (status == PND_BUSY || (status == PND_OK && self->unreported-- <= 0)) {
        double age = call_age(&base->call);
        self->unreported = age < QUICK_ROW * self->turns ? QUICK_ROWS_A_REPORT : 0;
        if (age > CRAWL && !self->explained)
            explain_if_stiff(self);
        TRY(watcher_report(&base->call.watcher, rows_fraction(self->source), error));
    }
    return status;
}

static column_moment moment_of(pnd_rows *base, const double *row) {
    return rows_moment(((run_rows *)base)->source, row);
}

static void close_rows(pnd_rows *base) {
    rows_close(((run_rows *)base)->source);
}

static void add_usual_plot(pnd_rows *base) {
    pnd_result *names = result_add_list(base->call.result, "axes");
    result_add_text(names, NULL, "t");
    const system_model *model = sim_model(base->sim);
    /* A few of the coordinates, evenly spread; then a cart's, and u. */
    int first = model_first_coordinate(model), all = (model->size - first) / 2;
    int count = all < USUAL_COORDINATES ? all : USUAL_COORDINATES;
    for (int i = first, seen = 0, shown = 0; i < model->size && shown < count; i++)
        if (model->variables[i].rate >= 0 && seen++ == (count > 1 ? shown * (all - 1) / (count - 1) : 0)) {
            result_add_text(names, NULL, "%s", model_variable_column(model, i)->name);
            shown++;
        }
    if (model->cart)
        result_add_text(names, NULL, "%s", model_variable_column(model, 0)->name);
    if (sim_law(base->sim))
        result_add_text(names, NULL, "u");
}

static pnd_status read_options(const pnd_options *options, rows_request *request, pnd_error *error) {
    *request = (rows_request){.time = ROWS_DEFAULT_TIME, .every = ROWS_DEFAULT_EVERY};
    TRY(option_seconds(options, "time", &request->time, error));
    TRY(option_seconds(options, "skip", &request->skip, error));
    TRY(option_seconds(options, "every", &request->every, error));
    TRY(option_switch(options, "impacts", &request->impacts, error));
    TRY(option_switch(options, "draft", &request->copies.draft, error));
    if (request->impacts && option_find(options, "every"))
        return FAIL(error, PND_BAD_ARGUMENT, "choose one of `impacts` and `every`");
    return option_threads(options, &request->copies.threads, error);
}

static pnd_status open_rows(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    run_rows *self = context;
    rows_request request;
    TRY(read_options(options, &request, error));
    int copies = self->base.groups = scene_int(call->scene, KEY_ENSEMBLE_COUNT);
    bool has_file = call->hooks.loader && scene_has_law_file(call->scene);
    if (has_file && copies > MAX_COPIES_OF_A_FILE)
        return FAIL(error, PND_TOO_LARGE, "ensemble.count is %d; under a C controller it can be at most %d", copies,
                    MAX_COPIES_OF_A_FILE);
    if (copies == 1)
        TRY(call_open_law(call, error));
    request.outside = call->outside;
    request.copies.make_law = has_file || call->hooks.controller ? call_make_law : NULL;
    request.copies.law_context = call;
    TRY(rows_open(call->scene, &request, &self->source, error));
    self->time = request.skip + request.time;
    self->base.sim = rows_sim(self->source);
    int columns;
    rows_columns(self->source, &columns);
    TRY(cursor_describe(&self->base, options, columns - (copies > 1), (const char *const[]){"copy", ""}, copies > 1,
                        error));
    add_usual_plot(&self->base);
    return PND_OK;
}

pnd_status pnd_run(const pnd_scene *scene, const pnd_options *options, pnd_rows **made, pnd_error *error) {
    static const cursor_kind kind = {{"run", "time skip every select impacts draft threads", open_rows},
                                     sizeof(run_rows),
                                     next_row,
                                     close_rows,
                                     moment_of};
    return cursor_open(&kind, scene, options, made, error);
}
