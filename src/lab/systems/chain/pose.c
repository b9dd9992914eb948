/* Moving a chain by hand: dragging a link or the cart to a new start, and nudging. */
#include "lab/systems/chain/pendulum.h"
#include "numeric/elementary.h"

int pose_pick(const experiment *of, const stage *on) {
    const chain_model *model = pendulum_model(&of->trial.main);
    const double *points = trajectory_points(&of->trial.main);
    double size = of->trial.main.size, nearest = stage_reach(on);
    planar at = on->pointer.place;
    int part = NO_PART;
    for (int i = 0; i < model->links; i++) {
        double gap = planar_distance(at, planar_at(points, i + 1)) - links_bob_radius(&of->trial.main, i);
        if (gap < nearest) {
            nearest = gap;
            part = i + 1;
        }
    }
    if (part == NO_PART && model->cart && fabs(at.x - points[0]) < 0.2 * size && fabs(at.y + 0.06 * size) < 0.11 * size)
        return 0;
    for (int i = 0; i < model->links && part == NO_PART; i++)
        if (distance_to_edge(at, planar_at(points, i), planar_at(points, i + 1)) < nearest / 2)
            part = i + 1;
    return part;
}

bool pose_press(experiment *of, stage *on, lab_button button) {
    pointer_state *pointer = &on->pointer;
    if (button != LAB_BUTTON_LEFT || pointer->part == NO_PART)
        return false;
    planar held = planar_at(trajectory_points(&of->trial.main), pointer->part);
    pointer->offset = planar_minus(held, pointer->place);
    /* A bob is taken by its middle, so that it ends up right under the pointer. */
    if (pointer->part > 0 && planar_length(pointer->offset) < 0.12 * of->trial.main.size)
        pointer->offset = (planar){0, 0};
    return true;
}

/* Puts point `moved` at `length` from point `fixed`, in the direction in which it lies now. */
static void keep_length(double *points, int moved, int fixed, double length) {
    planar anchor = planar_at(points, fixed), toward = planar_minus(planar_at(points, moved), anchor);
    double distance = planar_length(toward);
    planar at = distance > 0 ? planar_moved(anchor, length / distance, toward) : (planar){anchor.x + length, anchor.y};
    points[2 * moved] = at.x;
    points[2 * moved + 1] = at.y;
}

/* Bends the first `links` so that their end comes as near to `goal` as it can: pull the end there and let the joints
 * follow, pull the base back, and repeat. */
static void reach_for(const chain_model *model, double *points, int links, planar goal) {
    points[2] += 1e-3 * model->link[0].length; /* a straight chain would not know which way to fold */
    points[3] += 2e-3 * model->link[0].length;
    for (int round = 0; round < 4 + 1000 / links; round++) {
        points[2 * links] = goal.x;
        points[2 * links + 1] = goal.y;
        for (int i = links - 1; i > 0; i--)
            keep_length(points, i, i + 1, model->link[i].length);
        for (int i = 1; i <= links; i++)
            keep_length(points, i, i - 1, model->link[i - 1].length);
    }
}

void pose_drag(experiment *of, const stage *on) {
    trajectory *main = &of->trial.main;
    const chain_model *model = pendulum_model(&of->trial.main);
    int part = on->pointer.part;
    planar goal = planar_moved(on->pointer.place, 1, on->pointer.offset);
    double *state = trajectory_copy_state(main), *points = trajectory_points(main);
    if (part == 0)
        state[0] = stage_tidy_length(on, goal.x);
    else
        reach_for(model, points, part, goal);
    for (int i = 0; i < part; i++) {
        planar along = planar_minus(planar_at(points, i + 1), planar_at(points, i));
        state[chain_angle_index(model, i)] = own_atan2(along.x, -along.y);
    }
    for (int i = 1; i < model->size; i += 2)
        state[i] = 0;
    if (sim_place(main->sim, state, NULL) == PND_OK)
        main->energy = trajectory_energy(main);
}

/* The pose becomes the scene's start, to a tenth of a degree, which reads well in a file or a link. */
void pose_drop(experiment *of, const stage *on) {
    if (!on->pointer.moved)
        return;
    const chain_model *model = pendulum_model(&of->trial.main);
    const double *state = trajectory_copy_state(&of->trial.main);
    text angles = {0};
    for (int i = 0; i < model->links; i++) {
        text_append_number(&angles, round_to_power(wrap_angle(state[chain_angle_index(model, i)]) / DEGREE, 0.1));
        text_append(&angles, i + 1 < model->links ? "deg, " : "deg");
    }
    pnd_error cause;
    pnd_scene *edited = experiment_copy_scene(of);
    pnd_status status = edited ? pnd_scene_set(edited, "chain.angle", text_string(&angles), &cause) : PND_NO_MEMORY;
    if (status == PND_OK) {
        scene_unset(edited, KEY_CHAIN_RATE);
        scene_unset(edited, KEY_CART_V);
        if (model->cart)
            status = scene_set_number(edited, (key_ref){KEY_CART_X, KEY_ALL}, stage_tidy_length(on, state[0]), &cause);
    }
    text_free(&angles);
    experiment_commit(of, edited, CHANGE_START, status, &cause);
}

void pose_nudge(void *owner, const action *row) {
    trial *all = &((experiment *)owner)->trial;
    trial_shift(all, chain_angle_index(pendulum_model(&all->main), 0) + 1, row->argument);
}
