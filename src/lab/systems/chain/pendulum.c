/* A chain on a pivot, as a system of the lab. */
#include "lab/systems/chain/pendulum.h"

#include "lab/systems/list.h"
#include "numeric/elementary.h"

#define TURN_A_SAMPLE 0.04 /* rad, of the fastest link or the drive */
#define LINKS_READ_OUT 3

double pendulum_size(const pnd_scene *scene) {
    double size = 0;
    for (int i = 0; i < scene_int(scene, KEY_CHAIN_LINKS); i++)
        size += scene_item(scene, KEY_CHAIN_LENGTH, i);
    return size;
}

void pendulum_fit_slider(const pnd_scene *scene, key_id id, slider *range) {
    range->one_for_all =
        id == KEY_CHAIN_DAMPING || id == KEY_CHAIN_DRAG || id == KEY_CHAIN_FRICTION || id == KEY_CHAIN_QUADRATIC_DRAG;
    if (id == KEY_CONTROL_JOINT)
        range->high = scene_int(scene, KEY_CHAIN_LINKS);
}

/* A link whose length or mass changes keeps its shape: its centre of mass and inertia follow. So do those of the links
 * that a longer chain would have. */
static pnd_status keep_shape(pnd_scene *scene, const pnd_scene *before, pnd_error *error) {
    TRY(scene_check(scene, error));
    for (int link = 0; link < MAX_PARTS; link++) {
        double length = scene_item(before, KEY_CHAIN_LENGTH, link), com = scene_item(before, KEY_CHAIN_COM, link);
        double longer = scene_item(scene, KEY_CHAIN_LENGTH, link) / length;
        double heavier = scene_item(scene, KEY_CHAIN_MASS, link) / scene_item(before, KEY_CHAIN_MASS, link);
        double inertia = scene_item(before, KEY_CHAIN_INERTIA, link);
        if (longer != 1 && scene_is_set(before, KEY_CHAIN_COM))
            TRY(scene_set_number(scene, (key_ref){KEY_CHAIN_COM, link}, com == length ? NAN : com * longer, error));
        if (inertia > 0 && (longer != 1 || heavier != 1))
            TRY(scene_set_number(scene, (key_ref){KEY_CHAIN_INERTIA, link}, inertia * heavier * longer * longer,
                                 error));
    }
    scene_rebase(scene);
    return PND_OK;
}

static bool pid_needs_gains(const pnd_scene *scene) {
    return scene_int(scene, KEY_CONTROL_LAW) == LAW_PID && scene_int(scene, KEY_CHAIN_LINKS) > 1;
}

/* pid derives gains for one link only. With more they start from zero, and are the user's to raise. */
pnd_status pendulum_follow_key(pnd_scene *scene, const pnd_scene *before, key_id id, pnd_error *error) {
    if (id == KEY_CHAIN_LENGTH || id == KEY_CHAIN_MASS)
        return keep_shape(scene, before, error);
    double kp = scene_number(scene, KEY_CONTROL_KP);
    if (pid_needs_gains(scene) && !pid_needs_gains(before) && isnan(kp))
        return scene_set_number(scene, (key_ref){KEY_CONTROL_KP, KEY_ALL}, 0, error);
    if (!pid_needs_gains(scene) && pid_needs_gains(before) && kp == 0)
        scene_unset(scene, KEY_CONTROL_KP);
    return PND_OK;
}

const char *pendulum_warning(const experiment *of) {
    return pid_needs_gains(of->scene) && scene_number(of->scene, KEY_CONTROL_KP) == 0
               ? "pid watches only link 1, and derives no gains for more. Raise kp and kd, or choose lqr."
               : upright_warning(of);
}

double pendulum_least_energy(const trajectory *of) {
    const chain_model *model = pendulum_model(of);
    double beyond = 0, moments = 0; /* kg past a link; kg m */
    for (int i = model->links - 1; i >= 0; i--) {
        const chain_link *link = &model->link[i];
        moments += fabs(link->mass * link->com + beyond * link->length);
        beyond += link->mass;
    }
    return -model->gravity * (moments + beyond * fabs(model->drive_y));
}

double pendulum_sample_interval(const trajectory *of) {
    const chain_model *model = pendulum_model(of);
    const double *state = sim_state(of->sim);
    double fastest = fmax(fabs(model->drive_omega) / 8, 4);
    for (int i = 0; i < model->links; i++)
        fastest = fmax(fastest, fabs(state[chain_angle_index(model, i) + 1]));
    return fmax(TURN_A_SAMPLE / fastest, model->links > 8 ? 2e-3 : 2e-4);
}

void pendulum_add_readouts(const trajectory *of, readouts *list) {
    const chain_model *model = pendulum_model(of);
    for (int i = 0; i < model->links && i < LINKS_READ_OUT; i++) {
        const double *link = sim_state(of->sim) + chain_angle_index(model, i);
        int number = model->links > 1 ? i + 1 : 0;
        readouts_add(list, 0, "Angle", number, link[0] / DEGREE, 1, "°");
        readouts_add(list, LAB_READOUT_BESIDE, "Rate", number, link[1], 2, " rad/s");
        if (i == 0)
            readouts_add_law(list, of->sim);
    }
}

static framing frame(const experiment *of, const stage *on) {
    (void)on;
    const chain_model *model = pendulum_model(&of->trial.main);
    double reach = links_reach(&of->trial.main);
    return (framing){{0, 0}, {reach + fabs(model->drive_x), reach + fabs(model->drive_y)}};
}

/* The scale, and the slot in which a shaken pivot moves. */
static void draw_behind(const experiment *of, const stage *on) {
    const chain_model *model = pendulum_model(&of->trial.main);
    planar shake = {model->drive_x, model->drive_y};
    stage_scale_bar(on);
    if (shake.x != 0 || shake.y != 0)
        stage_line(on, shake, planar_times(shake, -1), 16 * on->pen, on->theme->grid, SHAPE_DECOR);
}

static lab_mode mode(const experiment *of) {
    static const lab_pair hints[] = {{"drag", "pose"}, {0}};
    return (lab_mode){.hints = hints, .name = of->held ? "Posing" : NULL, .warning = pendulum_warning(of)};
}

const lab_system chain_in_lab = {
    .schema = &chain_schema,
    .plot_x = "angle1",
    .plot_y = "rate1",
    .gestures = (const lab_pair[]){{"Drag a bob", "Pose the chain; it starts from there at rest"}, {0}},
    .actions = (const action[]){PENDULUM_ACTIONS, {0}},
    .stays_in_frame = true,
    .trajectory_own_size = sizeof(upright_record),
    PENDULUM_CALLS,
    .at_sample = upright_follow,
    .add_readouts = pendulum_add_readouts,
    .frame = frame,
    .draw_behind = draw_behind,
    .draw_body = links_draw,
    .mode = mode,
    .drop = pose_drop,
};
