#include "cli/findings.h"
#include "cli/fit_report.h"
#include "cli/recording_options.h"
#include "picture/picture.h"
#include "scene/formats.h"

typedef struct {
    const cli_call *call;
    output saved; /* open if there is a --save */
} fitting;

static pnd_status save_scene(output *out, const char *link, pnd_error *error) {
    pnd_scene *scene;
    TRY(pnd_scene_open(link, &scene, error));
    text contents = {0};
    scene_write(scene, out->path, &contents);
    fputs(text_string(&contents), out->file);
    pnd_status status = contents.failed ? FAIL_NO_MEMORY(error) : PND_OK;
    text_free(&contents);
    pnd_scene_free(scene);
    return status;
}

static pnd_status keep(void *context, const pnd_result *result, pnd_error *error) {
    fitting *job = context;
    const char *path = cli_text(job->call, "--output"), *warning;
    /* A report that no one is reading now must not hide them. */
    if (cli_flag(job->call, "--json") || (path && !picture_is_named(path)))
        for (int i = 0; (warning = result_text_at(result, "warnings", i)); i++)
            process_say("warning: %s", warning);
    if (!job->saved.file)
        return PND_OK;
    return output_close(&job->saved, save_scene(&job->saved, pnd_result_text(result, "scene"), error), error);
}

static pnd_status run_fit(cli_call *call, pnd_error *error) {
    TRY(cli_require_ending(call, "png svg pdf txt json", error));
    fitting job = {.call = call};
    if (cli_flag(call, "--save"))
        TRY(output_open(&job.saved, cli_text(call, "--save"), error));
    finding what = {"fitting", pnd_fit,        fit_report, figure_fit, cli_text(call, "--data"), FIGURE_HEIGHT * 6 / 5,
                    keep,      .context = &job};
    pnd_status status = findings_present(call, &what, error);
    return job.saved.file ? output_close(&job.saved, status, error) : status;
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
    .plots = true,
    .run = run_fit,
};
