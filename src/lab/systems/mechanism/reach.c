/* Posing a mechanism by hand. The held body is brought under the pointer by damped least squares, on the picture's
 * own plane, so that the mechanism alone decides how near or far it comes. */
#include "lab/systems/mechanism/mechanism.h"

#include "numeric/elementary.h"

#include <string.h>

#define ROUNDS 60
#define LONGEST_MOVE 0.25 /* in a coordinate's own scale, in one round */
#define WIDENING 0.012    /* of the frame, for each move against its edge */

static bool can_hold(const trajectory *of, int body) {
    return figure_of(of)->bodies[body].shown && !figure_of(of)->bodies[body].fixed;
}

int reach_pick(const experiment *of, const stage *on) {
    const trajectory *main = &of->trial.main;
    const double *xyz = trajectory_points(main);
    double nearest = stage_reach(on), front = -INFINITY;
    int part = NO_PART;
    for (int i = 0; i < main->point_count; i++) {
        spatial at = spatial_at(xyz, i);
        double gap = planar_distance(stage_place(on, on->pointer.at), camera_project(&on->camera, at));
        gap = fmax(gap - bodies_pixels(main, on, xyz, i) / on->scale, 0);
        if (can_hold(main, i) && (gap < nearest || (gap == nearest && camera_nearness(&on->camera, at) >= front))) {
            nearest = gap;
            front = camera_nearness(&on->camera, at);
            part = i;
        }
    }
    return part;
}

bool reach_press(experiment *of, stage *on, lab_button button) {
    (void)of;
    return button == LAB_BUTTON_LEFT && on->pointer.part != NO_PART;
}

typedef struct {
    const trajectory *of;
    const viewpoint *camera;
    int body, count; /* of coordinates */
    planar goal;
} errand;

/* From the body to the goal (m); NaN outside the formulas' domain. */
static planar miss(const errand *task, const double *state) {
    double t = sim_time(task->of->sim), *xyz = figure_of(task->of)->xyz;
    mechanism_positions(sim_model(task->of->sim), t, state, xyz);
    for (int i = 0; i < parts_of(task->of)->body_count; i++)
        if (!spatial_is_finite(spatial_at(xyz, i)))
            return (planar){NAN, NAN};
    return planar_minus(task->goal,
                        camera_project(task->camera, spatial_at(figure_locate(task->of, t, state), task->body)));
}

/* Moving an angle by 1 rad costs as much as moving any other coordinate by the scene's size. */
static double scale_of(const errand *task, int coordinate) {
    return parts_of(task->of)->coordinates[coordinate].is_angle ? 1 : fmin(task->of->size, 1);
}

/* δq = Jᵀ (J Jᵀ + λ)⁻¹ e, with q in its scales (Wampler 1986). */
static void step_toward(const errand *task, const double *state, planar error, double damping, double *next) {
    planar slopes[MAX_COORDINATES];
    double xx = damping, xy = 0, yy = damping, longest = 0;
    memcpy(next, state, 2 * (size_t)task->count * sizeof *next);
    for (int i = 0; i < task->count; i++) {
        next[2 * i] += 1e-6 * scale_of(task, i);
        slopes[i] = planar_times(planar_minus(error, miss(task, next)), 1e6);
        slopes[i] = isfinite(slopes[i].x + slopes[i].y) ? slopes[i] : (planar){0, 0};
        next[2 * i] = state[2 * i];
        xx += slopes[i].x * slopes[i].x;
        xy += slopes[i].x * slopes[i].y;
        yy += slopes[i].y * slopes[i].y;
    }
    planar pull =
        planar_times((planar){yy * error.x - xy * error.y, xx * error.y - xy * error.x}, 1 / (xx * yy - xy * xy));
    for (int i = 0; i < task->count; i++)
        longest = fmax(longest, fabs(planar_dot(slopes[i], pull)));
    for (int i = 0; i < task->count; i++)
        next[2 * i] += planar_dot(slopes[i], pull) * scale_of(task, i) * fmin(LONGEST_MOVE / longest, 1);
}

/* The damping falls after a step that helps, and rises after one that does not. Gives what is left (m). */
static double approach(const errand *task, double *state) {
    double size = task->of->size, damping = 0.02 * size * size, next[2 * MAX_COORDINATES];
    planar error = miss(task, state);
    for (int round = 0; round < ROUNDS && planar_length(error) > 1e-6 * size; round++) {
        step_toward(task, state, error, damping, next);
        planar left = miss(task, next);
        bool better = planar_length(left) < planar_length(error);
        damping = better ? fmax(damping / 2, 1e-6 * size * size) : 5 * damping;
        if (better) {
            error = left;
            memcpy(state, next, 2 * (size_t)task->count * sizeof *state);
        }
    }
    return planar_length(error);
}

/* A straight arm does not know which way to fold, so a pose that falls short is tried again from a little aside. */
static void pose(const errand *task, double *state) {
    double aside[2 * MAX_COORDINATES], left = approach(task, state), enough = 1e-3 * task->of->size;
    memcpy(aside, state, 2 * (size_t)task->count * sizeof *state);
    for (int i = 0; i < task->count; i++)
        aside[2 * i] += (i % 2 ? -0.03 : 0.02) * scale_of(task, i);
    if (left > enough && approach(task, aside) < left - enough)
        memcpy(state, aside, 2 * (size_t)task->count * sizeof *state);
}

static bool is_crowded(const trajectory *main, const stage *on) {
    const double *xyz = trajectory_points(main);
    float rim = on->coarse ? 3 : 20 * on->pen;
    box inner = {on->area.x + rim, on->area.y + rim, on->area.width - 2 * rim, on->area.height - 2 * rim};
    for (int i = 0; i < main->point_count; i++)
        if (can_hold(main, i) && !box_holds(inner, stage_project(on, spatial_at(xyz, i))))
            return true;
    return false;
}

void reach_drag(experiment *of, const stage *on) {
    trajectory *main = &of->trial.main;
    errand task = {main, &on->camera, on->pointer.part, parts_of(main)->coordinate_count, on->pointer.place};
    double *state = trajectory_copy_state(main);
    if (isnan(miss(&task, state).x)) /* it has run out of its formulas' domain */
        model_start_state(sim_model(main->sim), of->scene, state);
    pose(&task, state);
    for (int i = 0; i < task.count; i++)
        state[2 * i + 1] = variable_start(&sim_model(main->sim)->variables[2 * i + 1], of->scene);
    if (sim_place(main->sim, state, NULL) == PND_OK)
        main->energy = trajectory_energy(main);
    if (is_crowded(main, on) && scene_number(of->scene, KEY_CAMERA_ZOOM) <= 1)
        workbench_of(of)->widening += WIDENING;
}

/* Whole turns are taken off an angle, unless something such as a torsion spring tells them apart. */
static void unwind(trajectory *of, double *state, int variable) {
    double wound = state[variable], energy = trajectory_energy(of);
    state[variable] = wrap_angle(wound);
    if (sim_place(of->sim, state, NULL) == PND_OK &&
        fabs(trajectory_energy(of) - energy) <= 1e-9 * fabs(energy) + 1e-12)
        return;
    state[variable] = wound;
    sim_place(of->sim, state, NULL);
}

/* The pose becomes the scene's start, in digits that read well in a file. Its rates stay, so that a top still spins. */
void reach_drop(experiment *of, const stage *on) {
    trajectory *main = &of->trial.main;
    if (!on->pointer.moved || isnan(trajectory_energy(main)))
        return;
    const mechanism_parts *parts = parts_of(main);
    double *state = trajectory_copy_state(main), fineness = power_of_ten_below(fmin(0.5 / on->scale, 1e-3));
    key_value starts[MAX_COORDINATES];
    for (int i = 0; i < parts->coordinate_count; i++) {
        bool is_angle = parts->coordinates[i].is_angle;
        if (is_angle)
            unwind(main, state, 2 * i);
        starts[i] =
            (key_value){parts->coordinates[i].start, is_angle ? round_to_power(state[2 * i] / DEGREE, 0.1) * DEGREE
                                                              : round_to_power(state[2 * i], fineness)};
    }
    if (experiment_change(of, CHANGE_START, starts, parts->coordinate_count) != PND_OK)
        trajectory_put_back(main);
}
