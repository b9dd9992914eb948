#include "cli/findings.h"
#include "figures/wording.h"

static void report(const cli_call *call, const pnd_result *result, text *out) {
    (void)call;
    double time = pnd_result_number(result, "horizon");
    if (pnd_result_number(result, "reached") != 0)
        text_printf(out, "horizon  %.4g s", horizon_shown(time));
    else
        text_printf(out, "horizon  not reached in %g s", time);
    text_printf(out, "\n\n%s", pnd_result_text(result, "verdict"));
}

static pnd_status run(cli_call *call, pnd_error *error) {
    TRY(cli_require_ending(call, "txt json png svg pdf", error));
    return findings_present(call, &(finding){"horizon", pnd_horizon, report, .draw = figure_horizon}, error);
}

const command horizon_command = {
    .name = "horizon",
    .rank = 51,
    .summary = "how long a run stays true",
    .about = "Gives the time up to which `run` has every angle right to 0.01 rad, or a ball right to 1% of the room's "
             "size, with the scene's method and step, rounding included. If that is not reached, it gives --time.",
    .options =
        (const cli_option[]){
            {"--time", "T", "how far to look, in s (1000)"},
            {"--json", NULL, "write one JSON object"},
            {"--output", "FILE", "the report; or a png, svg or pdf plot of the growing error"},
            FINDINGS_SIZE_OPTION,
            {0},
        },
    .examples = "pendula horizon double\n"
                "# What a worse method costs\n"
                "pendula horizon double solver.method=rk4 -o error.png\n",
    .takes_scene = true,
    .plots = true,
    .run = run,
};
