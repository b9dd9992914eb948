#include "cli/design_report.h"

static pnd_status run(cli_call *call, pnd_error *error) {
    return findings_present(call, &(finding){"gains", pnd_place, .report = design_report}, error);
}

const command place_command = {
    .name = "place",
    .rank = 62,
    .summary = "gains that put the closed-loop poles where you choose",
    .about = "Finds the K of u = -K·(state - target) for which A - B·K has the given eigenvalues, one for each state "
             "variable. They may repeat, and a complex one needs its conjugate. control.law=gains runs the result.",
    .options = (const cli_option[]){{"--poles", "LIST", "in 1/s, as in -2,-2,-3+1i,-3-1i"},
                                    DESIGN_ABOUT_OPTION,
                                    {"--discrete", NULL,
                                     "for u held over control.period; each pole is then a factor for one period"},
                                    {"--json", NULL, "print one JSON object"},
                                    {"--output", "FILE", "where the report goes (standard output)"},
                                    {0}},
    .examples = "pendula place cartpole --poles=-2,-2,-3+1i,-3-1i\n"
                "pendula place crane --poles=-1.5,-1.5,-1.5,-1.5 --json\n",
    .takes_scene = true,
    .never_runs_law = true,
    .run = run,
};
