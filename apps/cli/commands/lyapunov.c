#include "cli/findings.h"
#include "figures/wording.h"

static void report(const cli_call *call, const pnd_result *result, text *out) {
    (void)call;
    size_t count;
    const double *exponents = pnd_result_numbers(result, "exponents", &count);
    const double *uncertainty = pnd_result_numbers(result, "uncertainty", NULL);
    text_printf(out, "Lyapunov exponents over %g s, in 1/s, each with one standard error\n\n",
                pnd_result_number(result, "time"));
    for (size_t i = 0; i < count; i++) {
        int decimals = decimals_for(uncertainty[i]);
        text_printf(out, "%5zu  % .*f", i + 1, decimals, exponents[i]);
        if (isfinite(exponents[i]))
            text_printf(out, " ± %.*f", decimals, uncertainty[i]);
        text_append(out, "\n");
    }
    double sum = pnd_result_number(result, "sum");
    if (!isnan(sum))
        text_printf(out, "  sum  % .6f\n", fabs(sum) < 5e-7 ? 0 : sum);
    text_printf(out, "\n%s", pnd_result_text(result, "verdict"));
}

static pnd_status run(cli_call *call, pnd_error *error) {
    TRY(cli_require_ending(call, "txt json png svg pdf", error));
    return findings_present(call, &(finding){"exponents", pnd_lyapunov, report, .draw = figure_lyapunov}, error);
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
            {"--time", "T", "how long to average, in s; it does not include --skip (1000)"},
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
    .plots = true,
    .run = run,
};
