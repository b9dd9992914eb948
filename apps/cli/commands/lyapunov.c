#include "analysis/chaos/lyapunov.h"
#include "cli/findings.h"
#include "io/json.h"
#include "io/process.h"
#include "io/progress.h"
#include "systems/ball/keys.h"
#include "systems/chain/keys.h"

#include <math.h>

#define CLEARLY 3 /* standard errors from zero */

static text write_json(const lyapunov_spectrum *spectrum, double time) {
    json to = {0};
    json_open(&to, NULL, '{');
    json_numbers(&to, "exponents", spectrum->exponents, spectrum->count);
    json_numbers(&to, "uncertainty", spectrum->uncertainty, spectrum->count);
    json_number(&to, "time", time);
    json_close(&to, '}');
    return to.out;
}

/* To the uncertainty's second digit. */
static int decimals_for(double uncertainty) {
    return uncertainty > 0 ? (int)fmin(fmax(1 - floor(log10(uncertainty)), 0), 10) : 6;
}

static void write_verdict(text *report, const lyapunov_spectrum *spectrum) {
    double largest = spectrum->exponents[0], margin = CLEARLY * spectrum->uncertainty[0];
    if (largest > margin)
        text_printf(report, "Nearby starts part: a small difference doubles every %.3g s.", log(2) / largest);
    else if (largest < -margin)
        text_append(report, "Stable: nearby starts come together.");
    else
        text_append(report, "No chaos shows in this time: the largest exponent cannot be told from zero.");
    if (isinf(spectrum->exponents[spectrum->count - 1]))
        text_append(report, "\n-inf marks a direction in which contact with a wall wipes out every difference.");
}

static text write_report(const lyapunov_spectrum *spectrum, double time) {
    text report = {0};
    text_printf(&report, "Lyapunov exponents over %g s, in 1/s, each with one standard error\n\n", time);
    double sum = 0;
    for (int i = 0; i < spectrum->count; i++) {
        int decimals = decimals_for(spectrum->uncertainty[i]);
        sum += spectrum->exponents[i];
        text_printf(&report, "%5d  % .*f", i + 1, decimals, spectrum->exponents[i]);
        if (isfinite(spectrum->exponents[i]))
            text_printf(&report, " ± %.*f", decimals, spectrum->uncertainty[i]);
        text_append(&report, "\n");
    }
    if (spectrum->count == spectrum->size)
        text_printf(&report, "  sum  % .6f\n", fabs(sum) < 5e-7 ? 0 : sum);
    text_append(&report, "\n");
    write_verdict(&report, spectrum);
    return report;
}

typedef struct {
    char title[FINDINGS_TITLE_SIZE], names[THEME_SERIES][48];
    plot_key keys[THEME_SERIES];
} captions;

static void draw(figure *sheet, captions *words, const lyapunov_spectrum *spectrum, double time) {
    int count = spectrum->count;
    plot_spec spec = {.title = words->title,
                      .note = "the estimates as the run goes on",
                      .x = {"time averaged over", "s", 0, time, AXIS_LINEAR},
                      .y = axis_empty("exponent", "1/s"),
                      .legend = words->keys,
                      .legend_count = count <= THEME_SERIES ? count : 0};
    axis_include(&spec.y, 0);
    /* The wild first estimates would flatten the rest. */
    for (int i = count * (LYAPUNOV_BLOCKS / 32); i < count * LYAPUNOV_BLOCKS; i++)
        axis_include(&spec.y, spectrum->history[i]);
    axis_pad(&spec.y, 0.08);
    for (int i = 0; i < spec.legend_count; i++) {
        double value = spectrum->exponents[i], uncertainty = spectrum->uncertainty[i];
        int decimals = decimals_for(uncertainty);
        snprintf(words->names[i], sizeof words->names[i], count > 4 || isinf(value) ? "%s%.*f" : "%s%.*f ± %.*f",
                 value < 0 ? "−" : "", decimals, fabs(value), decimals, uncertainty);
        words->keys[i] = (plot_key){words->names[i], theme_series(sheet->theme, i)};
    }
    plot *graph = figure_plot(sheet, spec, 0, 1);
    for (int i = count - 1; i >= 0; i--) {
        colour ink =
            spec.legend_count ? words->keys[i].ink : palette_sweep(sheet->colours, sheet->theme, 1 - i / (count - 1.0));
        plot_line(graph, 1.6F, ink, 0);
        for (int block = 0; block < LYAPUNOV_BLOCKS; block++)
            plot_add(graph, time * (block + 1) / LYAPUNOV_BLOCKS, spectrum->history[block * count + i]);
    }
}

static void say_whose(const pnd_scene *scene, double began) {
    if (scene_int(scene, KEY_SOLVER_METHOD) != METHOD_TAYLOR)
        process_say("these are the exponents of solver.method at its step, which may differ from the true motion's");
    if (scene_int(scene, KEY_CONTROL_LAW) != LAW_NONE)
        process_say("these are the exponents of the closed loop from t = %.3g s; control.law=none gives the rig's own",
                    began);
}

static pnd_status run(cli_call *call, pnd_error *error) {
    double time = 1000, skip = 0;
    int count = 0;
    TRY(cli_seconds(call, "--time", &time, error));
    TRY(cli_seconds(call, "--skip", &skip, error));
    TRY(cli_integer(call, "--count", 1, 2 * MAX_LINKS + 2, &count, error));
    findings results;
    TRY(findings_open(call, &results, error));

    progress bar;
    lyapunov_spectrum spectrum = {0};
    law *outside = NULL;
    progress_begin(&bar, "exponents");
    pnd_status status = cli_law_open(call->scene, &outside, error);
    if (status == PND_OK)
        status = lyapunov_find(call->scene, outside, skip, time, count, &bar.watcher, &spectrum, error);
    cli_law_close(outside);
    progress_erase(&bar);

    text report = {0};
    captions words;
    findings_title(call, "Lyapunov exponents", words.title);
    if (status == PND_OK)
        report = (cli_flag(call, "--json") ? write_json : write_report)(&spectrum, time);
    if (status == PND_OK && scene_schema_of(call->scene) != &ball_schema)
        say_whose(call->scene, spectrum.began);
    if (status == PND_OK && results.drawing)
        draw(&results.sheet, &words, &spectrum, time);
    lyapunov_free(&spectrum);
    return findings_close(&results, &report, status, error);
}

const command lyapunov_command = {
    .name = "lyapunov",
    .rank = 50,
    .summary = "how fast nearby starts part: the Lyapunov exponents",
    .about =
        "Gives one exponent for each state variable, in 1/s and descending, from the tangent equations. One that is "
        "clearly above zero means chaos. Each uncertainty is a standard error, from how the estimate varies "
        "between parts of the run. Under a control law they are the closed loop's.",
    .options =
        (const cli_option[]){
            {"--time", "T", "how long to average, in s (1000)"},
            {"--skip", "T", "how long to let the motion settle first, in s (0)"},
            {"--count", "N", "only the N largest, which is quicker for a long chain"},
            {"--json", NULL, "write one JSON object"},
            {"--output", "FILE", "the report; or a png, svg or pdf plot of the estimates settling"},
            FINDINGS_SIZE_OPTION,
            {0},
        },
    .examples = "pendula lyapunov double\n"
                "pendula lyapunov driven --skip 50 --time 500 -o exponents.png\n",
    .takes_scene = true,
    .run = run,
};
