#include "cli/findings.h"
#include "cli/recording_options.h"
#include "numeric/elementary.h"

/* The table is the curve, so the peaks are said beside it. */
static void say_peaks(const cli_call *call, const pnd_result *result) {
    size_t count;
    const double *frequencies = pnd_result_numbers(result, "frequencies", &count);
    const double *amplitudes = pnd_result_numbers(result, "amplitudes", NULL);
    for (size_t i = 0; i < count && !findings_as_json(call); i++)
        process_say("peak %zu: %.7g rad/s (%.7g Hz, period %.7g s), amplitude %.4g %s", i + 1, frequencies[i],
                    frequencies[i] / TAU, TAU / frequencies[i], amplitudes[i], pnd_result_text(result, "unit"));
}

/* A recording is titled by its file: the scene says only how to read it. */
static pnd_status draw_recording(figure *sheet, const pnd_result *result, pnd_error *error) {
    figure_file_name(sheet->name, sheet->machine, sizeof sheet->machine);
    utf8_clean(sheet->machine);
    return figure_spectrum(sheet, result, error);
}

static pnd_status run(cli_call *call, pnd_error *error) {
    TRY(cli_require_ending(call, "csv txt npy npz json png svg pdf", error));
    const char *data = cli_text(call, "--data");
    finding what = {"spectrum", pnd_spectrum, .draw = data ? draw_recording : figure_spectrum, .name = data,
                    .conclude = say_peaks};
    return findings_present(call, &what, error);
}

const command spectrum_command = {
    .name = "spectrum",
    .rank = 31,
    .summary = "the frequencies in a run or a recording, with their amplitudes",
    .about = "Gives the amplitude of one column against frequency, in rad/s, and names the peaks, strongest first. "
             "Each peak "
             "is fitted as a cosine, so its frequency is far more exact than the spacing of the table. Peaks closer "
             "than about 20/T merge.\n\n"
             "With --data the column is a recording's, which is read as `fit` reads it. Its times may be uneven.",
    .options =
        (const cli_option[]){
            {"--of", "COLUMN", "the column (the first angle); of a recording, also any heading or number"},
            {"--skip", "S", "how long to let the motion settle first, in s (0)"},
            {"--time", "T", "how long to analyse, in s; it does not include --skip (100, or all of a recording)"},
            {"--peaks", "N", "the most peaks to find (10)"},
            RECORDING_OPTIONS,
            {"--json", NULL, "write the peaks as one JSON object"},
            {"--output", "FILE", "rows as csv, npy or npz; json; or a png, svg or pdf plot"},
            FINDINGS_SIZE_OPTION,
            {0},
        },
    .examples = "# The two normal modes of a double pendulum\n"
                "pendula spectrum chain.angle=5deg,0deg --json\n"
                "# A doubled period brings peaks at half the drive's frequency\n"
                "pendula spectrum driven drive.torque=1.073 --skip 200 -o doubled.png\n",
    .takes_scene = true,
    .plots = true,
    .run = run,
};
