#include "cli/findings.h"

#include <math.h>
#include <string.h>

static void write_figure(text *out, const char *label, double value, const char *unit, const char *meaning) {
    text_printf(out, "  %-10s ", label);
    if (isnan(value))
        text_printf(out, "%10s %-5s %s\n", "-", "", meaning);
    else
        text_printf(out, "%10.4g %-5s %s\n", value, unit, meaning);
}

static void report(const cli_call *call, const pnd_result *result, text *out) {
    (void)call;
    const char *name = pnd_result_text(result, "output"), *unit = pnd_result_text(result, "unit");
    double step = pnd_result_number(result, "step"), target = pnd_result_number(result, "target");
    if (strcmp(pnd_result_text(result, "kind"), "move") == 0)
        text_printf(out, "%s moves from %.6g to %.6g %s\n\n", name, target - step, target, unit);
    else
        text_printf(out, "%s recovers from %.4g %s off its goal, the furthest that it strays, at %.4g s\n\n", name,
                    fabs(step), unit, pnd_result_number(result, "began"));
    write_figure(out, "rise", pnd_result_number(result, "rise"), "s", "from 10% to 90% of the way");
    write_figure(out, "settling", pnd_result_number(result, "settling"), "s", "the last time outside 2%");
    write_figure(out, "overshoot", 100 * pnd_result_number(result, "overshoot"), "%", "of the way, past its end");
    write_figure(out, "error", pnd_result_number(result, "error"), unit, "the target less the last value");
    write_figure(out, "peak lean", pnd_result_number(result, "peak_lean"), pnd_result_text(result, "lean_unit"),
                 pnd_result_text(result, "leaning"));
    text_printf(out, "  %-10s %10.4g %s\n", "peak u", pnd_result_number(result, "peak_u"),
                pnd_result_text(result, "input_unit"));
}

static pnd_status run(cli_call *call, pnd_error *error) {
    TRY(cli_require_ending(call, "txt json png svg pdf", error));
    return findings_present(call, &(finding){"response", pnd_response, report, .draw = figure_response, .height = 1400},
                            error);
}

const command response_command = {
    .name = "response",
    .rank = 63,
    .summary = "a law's step response: rise, settling, overshoot and error",
    .about =
        "Runs the scene under its law, and measures the cart's move from its start to control.target. With no move, "
        "it measures how the coordinate that strays furthest comes back, as after a lean at the start or a "
        "disturbance.",
    .options =
        (const cli_option[]){{"--time", "T", "seconds to simulate (10)"},
                             {"--of", "COLUMN", "the coordinate to measure instead"},
                             {"--json", NULL, "print one JSON object"},
                             {"--output", "FILE", "the report, or a plot as .png, .svg or .pdf (standard output)"},
                             FINDINGS_SIZE_OPTION,
                             {0}},
    .examples = "pendula response crane -o step.png\n"
                "# After a blow to the cart\n"
                "pendula response cartpole control.law=lqr chain.angle=180deg cart.x=0 disturbance.impulse=5\n",
    .takes_scene = true,
    .plots = true,
    .bare_scene = "crane",
    .run = run,
};
