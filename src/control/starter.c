/* Starters are written in what C and JavaScript have in common, but for the word that declares a variable. */
#include "control/starter.h"

#include "control/design/regulator.h"
#include "control/outside.h"
#include "numeric/elementary.h"

#include <math.h>
#include <string.h>

#define MOST_BALANCED 3 /* links: more need a start that is too exact */

/* examples/controllers/swingup.c */
static const unsigned char SWING_UP[] = {
#include "swingup.inc"
    0};

/* One variable's offset from its target, in a controller's names. */
static void write_offset(const controller_facts *facts, int variable, double target, bool periodic, text *out) {
    int link = variable / 2 - facts->has_cart;
    if (link < 0) {
        text_append(out, variable ? "state.dx" : "(state.x - sys.target)");
        return;
    }
    bool of_chain = facts->joint >= 0;
    const char *array = variable % 2 ? (of_chain ? "rate" : "dq") : (of_chain ? "angle" : "q");
    text_printf(out, "%sstate.%s[%d]",
                periodic      ? "remainder("
                : target != 0 ? "("
                              : "",
                array, of_chain ? link : variable / 2);
    if (target == PI)
        text_append(out, " - PI");
    else if (target != 0)
        text_printf(out, " %c %.15g", target > 0 ? '-' : '+', fabs(target));
    text_append(out, periodic ? ", 2 * PI)" : target != 0 ? ")" : "");
}

void starter_write_feedback(const pnd_scene *scene, const state_feedback *feedback, int digits, const char *indent,
                            text *out) {
    controller_facts facts = controller_facts_of(scene);
    const double *gain = feedback->gain;
    for (int i = 0; i < feedback->size; i++) {
        text_printf(out, "%su %s %.*g * ", indent,
                    i == 0        ? " ="
                    : gain[i] > 0 ? "-="
                                  : "+=",
                    digits, i == 0 ? -gain[i] : fabs(gain[i]));
        write_offset(&facts, i, feedback->target[i], feedback->periodic[i] != 0, out);
        text_append(out, ";\n");
    }
}

/* For a system that is no chain. False if it has no gains. */
static bool write_hold(const pnd_scene *scene, double period, text *out) {
    system_model *model = NULL;
    double gain[REGULATOR_MAX_SIZE], target[REGULATOR_MAX_SIZE], periodic[REGULATOR_MAX_SIZE];
    if (regulator_model(scene, "a starter", REGULATOR_MAX_LINKS, &model, NULL) != PND_OK)
        return false;
    regulator_weights weights = regulator_weights_given(scene, model);
    bool found = regulator_design(model, &weights, period, gain, NULL, NULL) == PND_OK;
    text_append(out, "// state.q and state.dq hold");
    for (int i = 0; i < model->size; i++) {
        target[i] = model->variables[i].goal;
        periodic[i] = model->variables[i].periodic;
        if (i % 2 == 0)
            text_printf(out, "%s %s", i ? "," : "", model_variable_column(model, i)->name);
    }
    text_append(out, ", and their rates.\n");
    if (found) {
        text_append(out, "// These gains, from `pendula lqr --discrete`, hold the goal.\n");
        starter_write_feedback(scene, &(state_feedback){model->size, gain, target, periodic}, 6, "", out);
    }
    model_release(model);
    return found;
}

/* The gains of the lqr law. False if the rig has none, or a drive would spoil them. */
static bool find_gains(const pnd_scene *scene, double period, double *gain) {
    system_model *model = NULL;
    if (regulator_model(scene, "a starter", MOST_BALANCED, &model, NULL) != PND_OK)
        return false;
    regulator_weights weights = regulator_weights_given(scene, model);
    bool found = !model->drive_left_out && regulator_design(model, &weights, period, gain, NULL, NULL) == PND_OK;
    model_release(model);
    return found;
}

static void write_balance(controller_facts facts, bool hanging, const double *gain, text *out) {
    text_printf(out,
                "// Balances from a start near %s, with the gains that\n"
                "// `pendula lqr --discrete` gives for this scene.\n",
                hanging ? "hanging" : "upright");
    for (int i = 0; i < facts.links; i++)
        text_printf(out, "double lean%d = remainder(state.angle[%d]%s, 2 * PI);\n", i + 1, i, hanging ? "" : " - PI");
    text_append(out, "double away = 0;\n");
    for (int i = 0; i < facts.links; i++)
        text_printf(out, "away += fabs(lean%d) + 0.2 * fabs(state.rate[%d]);\n", i + 1, i);
    text_append(out, "\nif (away < 1) {\n    u = 0;\n");
    if (facts.has_cart) {
        text_printf(out, "    u += %.5g * (state.x - sys.target) %c %.5g * state.dx;\n", -gain[0],
                    gain[1] > 0 ? '-' : '+', fabs(gain[1]));
        gain += 2;
    }
    for (int i = 0; i < facts.links; i++, gain += 2)
        text_printf(out, "    u += %.5g * lean%d %c %.5g * state.rate[%d];\n", -gain[0], i + 1, gain[1] > 0 ? '-' : '+',
                    fabs(gain[1]), i);
    text_append(out, "} else {\n");
}

static void write_brake(int joint, const char *indent, text *out) {
    if (joint == 0) {
        text_printf(out,
                    "%s// A spring and a damper hold the cart near x = 0,\n"
                    "%s// which slowly takes energy out of the swing.\n"
                    "%su = -sys.M * (4 * state.x + 4 * state.dx);\n",
                    indent, indent, indent);
        return;
    }
    text_printf(out, "%s// A brake at joint %d takes energy out of the swing.\n%sdouble turning = state.rate[%d]",
                indent, joint, indent, joint - 1);
    if (joint > 1)
        text_printf(out, " - state.rate[%d]", joint - 2);
    text_printf(out, ";\n%su = -0.5 * sys.m * sys.l * sys.l * tanh(turning);\n", indent);
}

static void write_law(const pnd_scene *scene, text *out) {
    controller_facts facts = controller_facts_of(scene);
    double gain[REGULATOR_MAX_SIZE];
    bool hanging = scene_int(scene, KEY_CONTROL_ABOUT) == ABOUT_DOWN;
    if (facts.joint < 0) {
        if (!write_hold(scene, facts.period, out))
            text_append(out, "u = 0;\n");
    } else if (facts.joint == 0 && facts.links == 1 && !hanging) {
        text_append(out, (const char *)SWING_UP);
    } else if (find_gains(scene, facts.period, gain)) {
        write_balance(facts, hanging, gain, out);
        write_brake(facts.joint, "    ", out);
        text_append(out, "}\n");
    } else {
        write_brake(facts.joint, "", out);
    }
}

void starter_write(const pnd_scene *scene, starter_language language, text *out) {
    text body = {0};
    write_law(scene, &body);
    const char *rest = text_string(&body);
    for (const char *word; language == STARTER_IN_JAVASCRIPT && (word = strstr(rest, "double "));) {
        text_printf(out, "%.*slet", (int)(word - rest), rest);
        rest = word + strlen("double");
    }
    text_append(out, rest);
    out->failed |= body.failed;
    text_free(&body);
}
