#include "cli/findings.h"

static pnd_status run(cli_call *call, pnd_error *error) {
    TRY(cli_require_ending(call, "csv txt npy npz json png svg pdf", error));
    return findings_present(call, &(finding){"sweep", pnd_sweep, .draw = figure_sweep}, error);
}

const command sweep_command = {
    .name = "sweep",
    .rank = 30,
    .summary = "measure a period, an amplitude, a phase or an exponent as one key varies",
    .about =
        "Runs the scene once for each value of a key, and measures it from S to S + T. A row has the key and then each "
        "measure.\n\n"
        "period is the mean time between a column's maxima. min, max, mean and final are the column's, and amplitude "
        "is half of max - min. phase is how far the column lags the drive, in rad. These come from the motion itself, "
        "not "
        "from samples. flip, lyapunov and balanced are as in `map`, and lyapunov adds its standard error.",
    .options =
        (const cli_option[]){
            {"--x", "KEY=LO:HI", "the key to vary"},
            {"--energy", "LO:HI", "vary the energy instead, in J, from starts drawn as for poincare"},
            {"--orbits", "N", "how many such starts to average at each energy (8)"},
            {"--count", "N", "how many values, from LO to HI (60)"},
            {"--measure", "M,M…", "what to measure (period,amplitude; amplitude,phase under a drive)"},
            {"--of", "COLUMN", "the column to measure (the first angle)"},
            {"--skip", "S", "how long to let each run settle, in s (0)"},
            {"--time", "T", "how long to measure, in s; it does not include --skip (30; 200 for lyapunov)"},
            {"--carry", NULL, "start each value where the last one ended, which shows hysteresis"},
            {"--json", NULL, "write one JSON object"},
            {"--output", "FILE", "rows as csv, npy or npz; json; or a png, svg or pdf plot"},
            FINDINGS_SIZE_OPTION,
            {"--threads", "N", "how many to use (every core)"},
            {0},
        },
    .examples = "# The period grows with the amplitude\n"
                "pendula sweep chain.links=1 --x chain.angle=5deg:175deg --measure period -o period.png\n"
                "# A resonance curve, with its phase\n"
                "pendula sweep chain.links=1 chain.damping=0.4 drive.torque=0.3 --x drive.omega=2:4 --skip 100\n"
                "# Chaos sets in as the energy rises\n"
                "pendula sweep double --energy=-28:0 --count 15 --time 100 -o onset.png\n",
    .takes_scene = true,
    .plots = true,
    .run = run,
};
