#include "cli/findings.h"

static pnd_status run(cli_call *call, pnd_error *error) {
    TRY(cli_require_ending(call, "csv txt npy npz png svg pdf", error));
    return findings_present(call, &(finding){"orbits", pnd_bifurcation, .draw = figure_bifurcation}, error);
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
            {"--time", "T", "how long to record, in s; it does not include --skip (100 drive periods, or 100 s)"},
            {"--output", "FILE", "rows as csv, npy or npz; or a png, svg or pdf plot"},
            FINDINGS_SIZE_OPTION,
            {"--threads", "N", "how many to use (every core)"},
            {0},
        },
    .examples = "# The period doubles, and doubles again, on the way to chaos\n"
                "pendula bifurcation driven --x drive.torque=1.06:1.087 -o doublings.png\n",
    .takes_scene = true,
    .plots = true,
    .run = run,
};
