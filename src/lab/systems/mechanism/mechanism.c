/* A mechanism, as a system of the lab. */
#include "lab/systems/mechanism/mechanism.h"

#include "lab/core/readouts.h"
#include "lab/systems/list.h"
#include "numeric/elementary.h"

#include <stdio.h>

#define WAY_A_SAMPLE 0.015 /* of the scene's size, for the fastest trail */
#define COORDINATES_READ_OUT 4

static void adopt(experiment *of, const pnd_scene *before) {
    const trajectory *main = &of->trial.main;
    if (!before || !figure_of(main)->foreseen || workbench_of(of)->reach.count != main->point_count ||
        scene_differs(before, of->scene, ROLE_MOTION))
        extent_foresee(of);
}

static void release(void *own) {
    manuscript_release(((workbench *)own)->noted);
}

static double sample_interval(const trajectory *of) {
    double now = sim_time(of->sim), unit = sim_model(of->sim)->units.time, moment = 1e-6 * unit, fastest = 0;
    spatial heads[MOST_TRAILS];
    double *state = trajectory_copy_state(of);
    const double *xyz = figure_locate(of, now, state);
    for (int i = 0; i < of->traced_count; i++)
        heads[i] = spatial_at(xyz, of->traced[i]);
    for (int i = 0; i < sim_state_size(of->sim); i += 2)
        state[i] += moment * state[i + 1];
    xyz = figure_locate(of, now + moment, state);
    for (int i = 0; i < of->traced_count; i++)
        fastest = fmax(fastest, spatial_distance(heads[i], spatial_at(xyz, of->traced[i])) / moment);
    return clamp(WAY_A_SAMPLE * of->size / fastest, fmin(2e-4, unit / 500), fmin(unit / 25, 0.02));
}

static void at_sample(trajectory *of) {
    figure *drawn = figure_of(of);
    drawn->least_potential = fmin(drawn->least_potential, sim_potential(of->sim));
}

static double least_energy(const trajectory *of) {
    return figure_of(of)->least_potential;
}

static void add_readouts(const trajectory *of, readouts *list) {
    const mechanism_parts *parts = parts_of(of);
    for (int i = 0; i < parts->coordinate_count && i < COORDINATES_READ_OUT; i++) {
        const mechanism_coordinate *coordinate = &parts->coordinates[i];
        const double *state = sim_state(of->sim) + 2 * i;
        char primed[COLUMN_NAME_SIZE];
        snprintf(primed, sizeof primed, "%s'", coordinate->name);
        if (coordinate->is_angle)
            readouts_add(list, 0, coordinate->name, 0, state[0] / DEGREE, 1, "°");
        else
            readouts_add(list, 0, coordinate->name, 0, state[0], of->size < 0.1 ? 5 : 3, " m");
        readouts_add(list, LAB_READOUT_BESIDE, primed, 0, state[1], 2, coordinate->is_angle ? " rad/s" : " m/s");
        if (i == 0)
            readouts_add_law(list, of->sim);
    }
}

static lab_mode mode(const experiment *of) {
    static const lab_pair flat[] = {{"drag", "pose"}, {"[ ]", "zoom"}, {0}},
                          deep[] = {{"drag", "pose or orbit"}, {"[ ]", "zoom"}, {0}},
                          flat_touches[] = {{"drag", "pose"}, {"pinch", "zoom"}, {0}},
                          deep_touches[] = {{"drag", "pose or orbit"}, {"pinch", "zoom"}, {0}};
    bool depth = parts_of(&of->trial.main)->leaves_plane;
    return (lab_mode){depth ? deep : flat, depth ? deep_touches : flat_touches, .name = of->held ? "Posing" : NULL};
}

/* By as much as would carry the first coordinate about a third of its scale. */
static void nudge(void *owner, const action *row) {
    trial *all = &((experiment *)owner)->trial;
    trial_shift(all, 1, row->argument * sim_model(all->main.sim)->variables[1].scale / 3);
}

/* In depth the arrows turn the camera. */
static action_state nudge_state(const void *owner, const action *row) {
    bool depth = parts_of(&((const experiment *)owner)->trial.main)->leaves_plane;
    return depth == (row->key < LAB_KEY_LEFT) ? ACTION_OFFERED : ACTION_HIDDEN;
}

/* clang-format off */
static const action ACTIONS[] = {
    {LAB_KEY_LEFT, "Left", "Nudge", "Back", "Push the first coordinate back", nudge, nudge_state, .argument = -1},
    {LAB_KEY_RIGHT, "Right", "Nudge", "Forward", "Push the first coordinate forward", nudge, nudge_state, .argument = 1},
    {'a', "a", "Nudge", "Back", "Push the first coordinate back", nudge, nudge_state, .argument = -1},
    {'d', "d", "Nudge", "Forward", "Push the first coordinate forward", nudge, nudge_state, .argument = 1},
    {0},
};

static const char STARTER[] =
    "# Say where the masses are.\n"
    "# The motion follows from that.\n"
    "[world]\nsystem = mechanism\n\n"
    "[mechanism]\n"
    "coordinates = a  # what can change\n"
    "angles = a\n"
    "# potential = 5*a^2\n"
    "# dissipation = 0.1*a'^2\n\n"
    "[param]  # each gets a slider\n"
    "m = 1 kg\n"
    "l = 1 m\n\n"
    "[start]\na = 60deg\n\n"
    "[body.bob]\nmass = m\nx = l*sin(a)\ny = -l*cos(a)\n\n"
    "[draw]\nrods = origin bob\n";
/* clang-format on */

const lab_system mechanism_in_lab = {
    .schema = &mechanism_schema,
    .gestures = (const lab_pair[]){{"Drag a body", "Pose the mechanism; it starts from there"},
                                   {"Drag beside", "Orbit, if it leaves the plane"},
                                   {"Wheel", "Zoom"},
                                   {0}},
    .touches = (const lab_pair[]){{"Drag a body", "Pose the mechanism; it starts from there"},
                                  {"Drag beside", "Orbit, if it leaves the plane"},
                                  {"Pinch", "Zoom"},
                                  {0}},
    .actions = ACTIONS,
    .starter = STARTER,
    .own_size = sizeof(workbench),
    .trajectory_own_size = sizeof(figure),
    .adopt = adopt,
    .release = release,
    .tune_slider = sliders_tune,
    .lay_out = figure_lay_out,
    .locate = figure_locate,
    .sample_interval = sample_interval,
    .at_sample = at_sample,
    .least_energy = least_energy,
    .add_readouts = add_readouts,
    .camera = extent_camera,
    .frame = extent_frame,
    .draw_behind = scenery_draw,
    .draw_body = bodies_draw,
    .draw_ghost = bodies_draw_ghost,
    .mark_near = figure_mark_near,
    .mode = mode,
    .pick = reach_pick,
    .press = reach_press,
    .drag = reach_drag,
    .drop = reach_drop,
};
