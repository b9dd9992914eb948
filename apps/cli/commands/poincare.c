#include "cli/findings.h"
#include "picture/picture.h"

static pnd_status run(cli_call *call, pnd_error *error) {
    if (cli_text(call, "--plot") && !picture_is_named(cli_text(call, "--output")))
        return FAIL(error, PND_BAD_ARGUMENT, "--plot needs -o with a file that ends in png, svg or pdf");
    return findings_stream(call, "section", pnd_poincare, error);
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
            {"--time", "T", "how long to run, in s; it includes --skip (1000)"},
            {"--when", "RULE", "COLUMN=VALUE, drive or impact (impact, drive or angle1=0, as fits)"},
            {"--skip", "T", "leave out the rows before this time, in s (0)"},
            {"--energy", "E", "fill the section at this energy, in J (the scene's)"},
            {"--orbits", "N", "how many orbits fill it (30)"},
            {"--select", "COLUMNS", "the columns to write, in order, as for run"},
            {"--output", "FILE", "rows as csv, npy or npz; or a png, svg or pdf plot"},
            {"--plot", "X:Y", "the columns to plot"},
            FINDINGS_SIZE_OPTION,
            {0},
        },
    .examples = "pendula poincare double --time 20 --when angle1=0\n"
                "# Islands of order in a sea of chaos\n"
                "pendula poincare double --energy -15 --orbits 30 -o section.png\n"
                "pendula poincare wedge -o impacts.png\n",
    .takes_scene = true,
    .plots = true,
    .run = run,
};
