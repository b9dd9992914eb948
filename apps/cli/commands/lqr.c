#include "cli/findings.h"
#include "control/outside.h"

#include <math.h>

static void write_poles(const pnd_result *result, double period, text *out) {
    size_t count;
    const double *poles = pnd_result_numbers(result, "poles", &count);
    text_printf(out, "\nClosed-loop poles (%s)\n", period > 0 ? "a factor for each period" : "1/s");
    for (size_t i = 0; i < count; i += 2) {
        double real = poles[i], imaginary = poles[i + 1];
        if (imaginary < 0)
            continue;
        double decay = period > 0 ? -log(hypot(real, imaginary)) / period : -real;
        text_printf(out, "  %12.6g", real);
        if (imaginary > 0)
            text_printf(out, " ± %11.6gi", imaginary);
        else
            text_printf(out, "%15s", "");
        text_printf(out, "   halves in %.3g s\n", M_LN2 / decay);
    }
}

/* More links need more digits, since their large gains nearly cancel. */
static void write_controller(const pnd_scene *scene, const double *gain, int size, text *out) {
    controller_facts facts = controller_facts_of(scene);
    double target = scene_number(scene, KEY_CONTROL_TARGET);
    int digits = facts.links < 5 ? 6 + 2 * facts.links : 17;
    text_append(out, "\nFor a controller file\n");
    for (int i = 0; i < size; i++) {
        int link = i / 2 - facts.has_cart;
        text_printf(out, "  u %s %.*g * ",
                    i == 0        ? " ="
                    : gain[i] > 0 ? "-="
                                  : "+=",
                    digits, i == 0 ? -gain[i] : fabs(gain[i]));
        if (link >= 0 && i % 2)
            text_printf(out, "state.rate[%d];\n", link);
        else if (link >= 0)
            text_printf(out, "remainder(state.angle[%d] - PI, 2 * PI);\n", link);
        else if (i == 0 && target != 0)
            text_printf(out, "(state.x %c %.10g);\n", target > 0 ? '-' : '+', fabs(target));
        else
            text_append(out, i ? "state.dx;\n" : "state.x;\n");
    }
}

static void report(const cli_call *call, const pnd_result *result, text *out) {
    size_t size;
    const double *gain = pnd_result_numbers(result, "K", &size), *weights = pnd_result_numbers(result, "q", NULL);
    double period = pnd_result_number(result, "period"); /* NaN in continuous time */
    text_append(out, "u = -K·(state - target) about upright, ");
    if (period > 0)
        text_printf(out, "held over each %g s\n", period);
    else
        text_append(out, "in continuous time (--discrete allows for control.period)\n");
    text_printf(out, "\n  %-8s %12s %16s\n", "", "weight", "K");
    for (int i = 0; i < (int)size; i++)
        text_printf(out, "  %-8s %12g %16.8g\n", result_text_at(result, "state", i), weights[i], gain[i]);
    text_printf(out, "  %-8s %12g\n", "u", pnd_result_number(result, "r"));
    write_poles(result, period, out);
    write_controller(call->scene, gain, (int)size, out);
}

static pnd_status run(cli_call *call, pnd_error *error) {
    return findings_present(call, &(finding){"gains", pnd_lqr, .report = report}, error);
}

const command lqr_command = {
    .name = "lqr",
    .rank = 61,
    .summary = "gains that hold a chain upright, and the closed-loop poles",
    .about = "Finds the K of u = -K·(state - target) that costs least, where control.q weighs each state variable and "
             "control.r weighs u. The state is cart_x and cart_v if there is a cart, then angle1, rate1, angle2… The "
             "report ends with the same law as lines for a controller file.",
    .options = (const cli_option[]){{"--discrete", NULL, "for u held over control.period: the gains of the lqr law"},
                                    {"--json", NULL, "print one JSON object"},
                                    {"--output", "FILE", "where the report goes (standard output)"},
                                    {0}},
    .examples = "pendula lqr cartpole\n"
                "# Care more about where the cart is\n"
                "pendula lqr cartpole control.q=100,1,10,1 --discrete\n"
                "pendula lqr acrobot --json\n",
    .takes_scene = true,
    .never_runs_law = true,
    .run = run,
};
