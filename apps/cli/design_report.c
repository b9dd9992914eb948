#include "cli/design_report.h"

#include "control/outside.h"
#include "control/starter.h"
#include "numeric/elementary.h"

#include <math.h>
#include <string.h>

#define MOST_SHOWN 26 /* poles */

void design_write_poles(const pnd_result *result, const char *heading, text *out) {
    size_t count;
    const double *poles = pnd_result_numbers(result, "poles", &count);
    double period = pnd_result_number(result, "period"); /* NaN in continuous time */
    if (count > 0)
        text_printf(out, "\n%s (%s)\n", heading, period > 0 ? "a factor for each period" : "1/s");
    for (size_t i = 0; i < count && i / 2 < MOST_SHOWN; i += 2) {
        double real = poles[i], imaginary = poles[i + 1];
        if (imaginary < 0)
            continue;
        double decay = period > 0 ? -log(hypot(real, imaginary)) / period : -real;
        text_printf(out, "  %12.6g", real);
        if (imaginary > 0)
            text_printf(out, " ± %11.6gi", imaginary);
        else if (decay != 0)
            text_printf(out, "%15s", "");
        if (decay != 0)
            text_printf(out, "   %s in %.3g s", decay > 0 ? "halves" : "doubles", M_LN2 / fabs(decay));
        text_append(out, "\n");
    }
    if (count / 2 > MOST_SHOWN)
        text_append(out, "  … --json has the rest\n");
}

/* More links need more digits, since their large gains nearly cancel. */
static void write_uses(const pnd_scene *scene, const pnd_result *result, const double *gain, int size, text *out) {
    controller_facts facts = controller_facts_of(scene);
    const double *target = pnd_result_numbers(result, "target", NULL),
                 *periodic = pnd_result_numbers(result, "periodic", NULL);
    int digits = facts.links < 5 ? 6 + 2 * facts.links : 17;
    const char *about = pnd_result_text(result, "about");
    text_append(out, "\nFor the command line\n  control.law=gains ");
    if (strcmp(about, KEY_CONTROL_ABOUT->choices[scene_int(scene, KEY_CONTROL_ABOUT)]) != 0)
        text_printf(out, "control.about=%s ", about);
    for (int i = 0; i < size; i++)
        text_printf(out, "%s%.*g", i ? "," : "control.gains=", digits, gain[i]);
    text_append(out, "\n\nFor a controller file\n");
    starter_write_feedback(scene, &(state_feedback){size, gain, target, periodic}, digits, "  ", out);
}

void design_report(const cli_call *call, const pnd_result *result, text *out) {
    size_t size;
    const double *gain = pnd_result_numbers(result, "K", &size), *weights = pnd_result_numbers(result, "q", NULL);
    double period = pnd_result_number(result, "period");
    text_printf(out, "u = -K·(state - target) about %s, ", pnd_result_text(result, "pose"));
    if (period > 0)
        text_printf(out, "held over each %g s\n", period);
    else
        text_append(out, "in continuous time (--discrete allows for control.period)\n");
    text_printf(out, "\n  %-8s%s %16s\n", "", weights ? "       weight" : "", "K");
    for (int i = 0; i < (int)size; i++) {
        text_printf(out, "  %-8s", result_text_at(result, "state", i));
        if (weights)
            text_printf(out, " %12g", weights[i]);
        text_printf(out, " %16.8g\n", gain[i]);
    }
    if (weights)
        text_printf(out, "  %-8s %12g\n", "u", pnd_result_number(result, "r"));
    design_write_poles(result, "Closed-loop poles", out);
    write_uses(call->scene, result, gain, (int)size, out);
}
