/* A chain on a pivot, as a system of the lab. */
#include "lab/systems/chain/pendulum.h"

#include "numeric/elementary.h"
#include "systems/chain/keys.h"

#define TURN_A_SAMPLE 0.04 /* rad, of the fastest link or the drive */
#define LINKS_READ_OUT 3

double pendulum_size(const pnd_scene *scene) {
    double size = 0;
    for (int i = 0; i < scene_int(scene, KEY_CHAIN_LINKS); i++)
        size += scene_item(scene, KEY_CHAIN_LENGTH, i);
    return size;
}

double pendulum_least_energy(const lab *self) {
    const chain_model *model = pendulum_model(self);
    double beyond = 0, moments = 0; /* kg past a link; kg m */
    for (int i = model->links - 1; i >= 0; i--) {
        const chain_link *link = &model->link[i];
        moments += fabs(link->mass * link->com + beyond * link->length);
        beyond += link->mass;
    }
    return -model->gravity * (moments + beyond * fabs(model->drive_y));
}

planar pendulum_tip(track *of) {
    double points[2 * MAX_LINKS + 2];
    const chain_model *model = sim_chain_model(of->sim);
    chain_points(model, sim_time(of->sim), sim_state(of->sim), points);
    return planar_at(points, model->links);
}

const double *pendulum_points(lab *self, const track *of) {
    chain_points(sim_chain_model(of->sim), sim_time(of->sim), sim_state(of->sim), self->points);
    return self->points;
}

double pendulum_pace(track *of) {
    const chain_model *model = sim_chain_model(of->sim);
    const double *state = sim_state(of->sim);
    double fastest = fmax(fabs(model->drive_omega) / 8, 4);
    for (int i = 0; i < model->links; i++)
        fastest = fmax(fastest, fabs(state[chain_angle_index(model, i) + 1]));
    return fmax(TURN_A_SAMPLE / fastest, model->links > 8 ? 2e-3 : 2e-4);
}

void pendulum_add_readouts(lab *self) {
    pnd_sim *sim = self->run.main.sim;
    const chain_model *model = sim_chain_model(sim);
    for (int i = 0; i < model->links && i < LINKS_READ_OUT; i++) {
        const double *link = sim_state(sim) + chain_angle_index(model, i);
        int number = model->links > 1 ? i + 1 : 0;
        lab_add_readout(self, "Angle", number, link[0] / DEGREE, 1, "°");
        lab_add_readout(self, "Rate", number, link[1], 2, " rad/s");
        lab_flag_readout(self, LAB_READOUT_BESIDE);
        if (i == 0)
            lab_add_law_readouts(self, model->joint ? " N m" : " N");
    }
}

static framing frame(lab *self) {
    const chain_model *model = pendulum_model(self);
    double reach = links_reach(model, self->run.main.size);
    return (framing){{0, 0}, {reach + fabs(model->drive_x), reach + fabs(model->drive_y)}};
}

/* The slot in which a shaken pivot moves. */
static void draw_behind(lab *self, const stage *on) {
    const chain_model *model = pendulum_model(self);
    planar shake = {model->drive_x, model->drive_y};
    if (shake.x != 0 || shake.y != 0)
        stage_line(on, shake, planar_times(shake, -1), 16 * on->pen, on->theme->grid, SHAPE_DECOR);
}

static const char *add_hints(lab *self) {
    static const lab_pair hints[] = {{"drag", "pose"}, {0}};
    lab_add_hints(self, hints);
    return self->pointer.holding ? "Posing" : NULL;
}

const lab_system chain_in_lab = {
    .plot_x = "angle1",
    .plot_y = "rate1",
    .gestures = (const lab_pair[]){{"Drag a bob", "Pose the chain; it starts from there at rest"}, {0}},
    .size = pendulum_size,
    .least_energy = pendulum_least_energy,
    .tip = pendulum_tip,
    .pace = pendulum_pace,
    .frame = frame,
    .draw_behind = draw_behind,
    .draw_ghosts = ghosts_draw,
    .draw_body = links_draw,
    .add_readouts = pendulum_add_readouts,
    .add_hints = add_hints,
    .pick = pose_pick,
    .press = pose_press,
    .drag = pose_drag,
    .drop = pose_drop,
};
