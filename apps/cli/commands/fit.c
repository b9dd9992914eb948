#include "cli/fit_report.h"
#include "cli/recording_options.h"
#include "io/process.h"
#include "io/progress.h"
#include "scene/formats.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const cli_call *call;
    free_keys keys;
    recording data;
    fit_result result;
} fitting;

static pnd_status read_request(fitting *job, pnd_error *error) {
    const cli_call *call = job->call;
    const char *path = cli_text(call, "--data"), *list;
    if (!path)
        return FAIL(error, PND_BAD_ARGUMENT, "fit needs a recording: --data FILE");
    TRY(fit_check_scene(call->scene, error));
    for (int i = 0; (list = cli_nth_text(call, "--free", i)); i++) {
        pnd_status status = free_keys_add(&job->keys, list, call->scene, error);
        if (status != PND_OK) {
            error_prefix(error, "--free: ");
            return status;
        }
    }
    return cli_recording(call, &job->data, error);
}

static pnd_status solve(fitting *job, pnd_error *error) {
    progress bar;
    progress_begin(&bar, "fitting");
    pnd_status status = fit_run(job->call->scene, &job->data, &job->keys, &bar.watcher, &job->result, error);
    progress_erase(&bar);
    process_show_flags(job->result.warnings.data ? job->result.warnings.data : (char[]){""});
    if (status == PND_BAD_FILE)
        error_prefix(error, "%s: ", cli_text(job->call, "--data"));
    return status;
}

/* Each output is opened before the work, so that a path that cannot be written fails at once. */
static pnd_status solve_and_save(fitting *job, pnd_error *error) {
    const char *path = cli_text(job->call, "--save");
    if (!path)
        return solve(job, error);
    output out;
    TRY(output_open(&out, path, error));
    pnd_status status = solve(job, error);
    text contents = {0};
    if (status == PND_OK) {
        scene_write(job->result.scene, path, &contents);
        fputs(text_string(&contents), out.file);
        status = contents.failed ? FAIL_NO_MEMORY(error) : PND_OK;
    }
    text_free(&contents);
    return output_close(&out, status, error);
}

static pnd_status write_report(const fitting *job, output *out, pnd_error *error) {
    json report = {0};
    if (cli_flag(job->call, "--json")) {
        fit_report_json(&job->data, &job->result, &report);
        text_append(&report.out, "\n");
    } else {
        fit_report_text(cli_text(job->call, "--data"), &job->data, &job->result, &report.out);
    }
    bool failed = report.out.failed;
    fputs(text_string(&report.out), out->file);
    text_free(&report.out);
    return failed ? FAIL_NO_MEMORY(error) : PND_OK;
}

static pnd_status solve_and_report(fitting *job, const char *path, pnd_error *error) {
    output out;
    TRY(output_open(&out, path, error));
    pnd_status status = solve_and_save(job, error);
    if (status == PND_OK)
        status = write_report(job, &out, error);
    /* A report that no one is reading now must not hide them. */
    if (status == PND_OK && (path || cli_flag(job->call, "--json")))
        for (char *rest = job->result.warnings.data; rest && *rest;)
            process_say("warning: %s", strsep(&rest, "\n"));
    return output_close(&out, status, error);
}

static pnd_status solve_and_plot(fitting *job, const char *path, pnd_error *error) {
    figure page;
    TRY(figure_open(&page, path, job->call->scene, FIGURE_WIDTH, FIGURE_HEIGHT * 6 / 5, error));
    pnd_status status = solve_and_report(job, NULL, error);
    if (status != PND_OK)
        return figure_close(&page, status, error);
    return fit_report_plot(cli_text(job->call, "--data"), &job->data, &job->result, &page, error);
}

static pnd_status run_fit(cli_call *call, pnd_error *error) {
    const char *path = cli_text(call, "--output");
    TRY(cli_require_ending(call, "png svg pdf txt json", error));
    fitting job = {.call = call};
    pnd_status status = read_request(&job, error);
    if (status == PND_OK)
        status = picture_is_named(path) ? solve_and_plot(&job, path, error) : solve_and_report(&job, path, error);
    fit_result_free(&job.result);
    recording_free(&job.data);
    return status;
}

static const cli_option options[] = {
    {"--free", "KEYS", "the keys to fit, such as chain.mass.2,chain.damping (none: only the start state)"},
    RECORDING_OPTIONS,
    {"--output", "FILE", "a plot of measurement, model and residual (png, svg, pdf), or the report (txt, json)"},
    {"--save", "FILE", "write the fitted scene, which starts where the recording does"},
    {"--json", NULL, "print one JSON object instead of the report"},
    {0}};

const command fit_command = {
    .name = "fit",
    .rank = 70,
    .summary = "fit a scene's keys to a recording of a real pendulum",
    .about = "Finds the values of the free keys, and the start state, with which the scene follows a recording best. "
             "The scene gives the first guesses, which may be off by a factor of two. The file may be an export from "
             "Tracker, Logger Pro, phyphox or a spreadsheet; the report says how it was read.",
    .options = options,
    .examples = "# Make a recording, and find its damping and second mass again\n"
                "pendula run double chain.damping=0.05 --time 6 --every 1/60 -o swing.csv\n"
                "pendula fit double chain.mass.2=2 --data swing.csv --free chain.mass.2,chain.damping -o fit.png",
    .takes_scene = true,
    .run = run_fit,
};
