#include "api/design.h"

pnd_status design_take_pose(api_call *call, const pnd_options *options, about_id *about, pnd_error *error) {
    int choice = *about == ABOUT_DOWN ? 0 : 1;
    TRY(option_choice(options, "about", (const char *const[]){"down", "up", "goal", NULL}, &choice, error));
    *about = choice == 0 ? ABOUT_DOWN : ABOUT_UP;
    if (!scene_uses(call->scene, KEY_CONTROL_ABOUT))
        return PND_OK;
    return scene_set_number(call->scene, (key_ref){KEY_CONTROL_ABOUT, KEY_ALL}, *about, error);
}

pnd_status design_begin(api_call *call, const pnd_options *options, const char *purpose, system_model **model,
                        double *period, pnd_error *error) {
    bool discrete = false;
    about_id about = (about_id)scene_int(call->scene, KEY_CONTROL_ABOUT);
    TRY(option_switch(options, "discrete", &discrete, error));
    TRY(design_take_pose(call, options, &about, error));
    *period = discrete ? scene_number(call->scene, KEY_CONTROL_PERIOD) : 0;
    TRY(regulator_model(call->scene, purpose, REGULATOR_MAX_LINKS, model, error));
    design_note_left_out(call, *model, true);
    return PND_OK;
}

void design_note_left_out(api_call *call, const system_model *model, bool goal) {
    if (linear_plant_has_kink(model, goal))
        CALL_NOTE(call, "the pose lies on a kink of abs, min or max, so no linear model holds on both sides of it, and "
                        "this one is only a guide");
    for (const key_id *key = model->not_linear; *key; key++)
        CALL_NOTE(call, "%s is left out: its force has no linear part at rest", (*key)->name);
}

void design_add_state_names(pnd_result *result, const system_model *model) {
    pnd_result *names = result_add_list(result, "state");
    for (int i = 0; i < model->size; i++)
        result_add_text(names, NULL, "%s", model_variable_column(model, i)->name);
}

void design_add_poles(pnd_result *to, const char *name, const pole *poles, int count) {
    double *pairs = result_add_matrix(to, name, NULL, (size_t)count, 2);
    for (int i = 0; pairs && i < count; i++) {
        pairs[2 * i] = poles[i].real;
        pairs[2 * i + 1] = poles[i].imaginary;
    }
}

void design_add_gains(api_call *call, const system_model *model, double period, const double *gain, const pole *poles) {
    pnd_result *result = call->result;
    size_t size = (size_t)model->size;
    design_add_state_names(result, model);
    if (period > 0)
        result_add_number(result, "period", period);
    result_add_vector(result, "K", gain, size);
    if (poles)
        design_add_poles(result, "poles", poles, model->size);
    result_set_extras(result, true);
    result_add_text(result, "about", "%s", model->goal_is_rest ? "down" : "up");
    result_add_text(result, "pose", "%s", model_goal_name(model));
    double *target = result_add_vector(result, "target", NULL, size);
    double *periodic = result_add_vector(result, "periodic", NULL, size);
    for (size_t i = 0; target && periodic && i < size; i++) {
        target[i] = model->variables[i].goal;
        periodic[i] = model->variables[i].periodic;
    }
}
