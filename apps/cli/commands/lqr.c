#include "cli/design_report.h"

static pnd_status run(cli_call *call, pnd_error *error) {
    return findings_present(call, &(finding){"gains", pnd_lqr, .report = design_report}, error);
}

const command lqr_command = {
    .name = "lqr",
    .rank = 61,
    .summary = "gains that hold a pose at the least cost, and the closed-loop poles",
    .about = "Finds the K of u = -K·(state - target) that costs least, where control.q weighs each state variable and "
             "control.r weighs u. The state is cart_x and cart_v if there is a cart, then angle1, rate1, angle2… The "
             "report ends with the same law as lines for a controller file.",
    .options = (const cli_option[]){DESIGN_ABOUT_OPTION,
                                    {"--discrete", NULL, "for u held over control.period: the gains of the lqr law"},
                                    {"--json", NULL, "print one JSON object"},
                                    {"--output", "FILE", "where the report goes (standard output)"},
                                    {0}},
    .examples = "pendula lqr cartpole\n"
                "# Care more about where the cart is\n"
                "pendula lqr cartpole control.q=100,1,10,1 --discrete\n"
                "pendula lqr acrobot --json\n"
                "# A crane\n"
                "pendula lqr cartpole --about down\n",
    .takes_scene = true,
    .never_runs_law = true,
    .run = run,
};
