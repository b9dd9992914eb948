#include "cli/findings.h"
#include "picture/picture.h"

static pnd_status run_scene(cli_call *call, pnd_error *error) {
    if ((cli_flag(call, "--plot") || cli_flag(call, "--size")) && !picture_is_named(cli_text(call, "--output")))
        return FAIL(error, PND_BAD_ARGUMENT, "--plot and --size are for a picture: add -o plot.png");
    return findings_stream(call, "run", pnd_run, error);
}

const command run_command = {
    .name = "run",
    .rank = 10,
    .summary = "simulate a scene, and write its rows as CSV, npy or a plot",
    .about = "Writes a row at t = 0, DT, 2·DT… through T, or with --skip from S through S + T, with digits enough to "
             "read back to the same bits. The motion "
             "does not depend on DT.\n\n"
             "A chain has the columns t, angle1…, rate1…, x1, y1… and energy. A cart adds cart_x and cart_v, and a "
             "controller u. A ball has t, x, y, vx, vy and energy. An ensemble adds copy. --select and --plot also "
             "know kinetic, potential, and lean1…, each link's angle from upright.",
    .options =
        (const cli_option[]){
            {"--time", "T", "seconds of rows; it does not include --skip (10)"},
            {"--skip", "S", "seconds to simulate before the first row (0)"},
            {"--every", "DT", "seconds between rows (0.01)"},
            {"--select", "COLUMNS", "the columns to write, in order: t,kinetic,potential,lean1"},
            {"--impacts", NULL, "for a ball: one row an impact, with the velocity after it"},
            {"--output", "FILE", "a .csv, .npy or .npz, or a plot as .png, .svg or .pdf (standard output)"},
            {"--plot", "COLUMNS", "what a plot shows: angle1,angle2 against time, or angle1:rate1"},
            {"--size", "WxH", "of a plot, in pixels"},
            {"--threads", "N", "for an ensemble (every core)"},
            {"--draft", NULL, "lets an ensemble use single precision"},
            {0}},
    .examples = "pendula run double --time 60 --every 1/30 -o swing.csv\n"
                "pendula run double solver.method=euler --time 5 --plot energy -o drift.png\n"
                "pendula run chain.links=3 chain.angle=90deg chain.mass=200g --time 2 --every 0.5\n"
                "pendula run driven --skip 100 --time 5 --select t,kinetic,potential -o energies.csv\n"
                "pendula run room --time 5 --impacts\n",
    .takes_scene = true,
    .plots = true,
    .run = run_scene,
};
