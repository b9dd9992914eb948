/* Framing a mechanism by its motion. A quick run ahead finds where the bodies go, so that the frame is still. If one
 * goes further after all, it pushes the frame out. */
#include "lab/systems/mechanism/mechanism.h"

#include "numeric/elementary.h"

#include <stdlib.h>
#include <string.h>

#define AHEAD 40       /* s, or so many of the model's own units of time twice over */
#define MOST_STEPS 400 /* of one run ahead; fewer for a large mechanism */
#define LOOKS_A_STEP 3
#define RANDOM_POSES 200
#define MOST_POSES (2 * MOST_STEPS * LOOKS_A_STEP + RANDOM_POSES + 4)
#define LEAST_FILL 0.75 /* of the frame, before it is drawn in again */
#define EYE 3.6         /* radii of the whole, from its middle */
#define RING 32         /* points round a circle */
#define COPIES_WATCHED 32

/* ---- Running ahead ---- */

/* Each is a time and then a state. */
typedef struct {
    double *values;
    int count, size;
} pose_list;

static double *add_pose(pose_list *list, double t, const double *state) {
    double *pose = list->values + (size_t)list->count++ * (size_t)(list->size + 1);
    pose[0] = t;
    return memcpy(pose + 1, state, (size_t)list->size * sizeof *pose);
}

/* With u = 0, and as far as it gets. */
static void run_ahead(pose_list *list, const system_model *model, double t, const double *state, double *least) {
    system_motion *motion = motion_create(model);
    double end = t + fmax(AHEAD, 2 * AHEAD * model->units.time);
    int steps = (int)clamp(32.0 * MOST_STEPS / (model->size * model->size), 12, MOST_STEPS);
    bool going = motion && motion_place(motion, t, state, NULL) == PND_OK;
    add_pose(list, t, state);
    while (going && steps-- > 0 && motion->end < end && motion_step(motion, 0, end, NULL) == PND_OK) {
        for (int look = 1; look <= LOOKS_A_STEP; look++) {
            double when = motion->begin + (fmin(motion->end, end) - motion->begin) * (look - 0.5) / LOOKS_A_STEP;
            const double *augmented = motion_read(motion, when);
            *least = fmin(*least, model->system->energy(model, when, augmented).potential);
            add_pose(list, when, augmented);
        }
    }
    motion_free(motion);
}

/* A law may turn the angles anywhere, on its way to the goal. */
static void add_any_angles(pose_list *list, const system_model *model, const double *start) {
    random_stream random = {1};
    for (int pose = 0; pose < RANDOM_POSES; pose++) {
        double *state = add_pose(list, 0, start);
        for (int i = 0; i < model->size; i += 2)
            state[i] = model->variables[i].periodic ? random_between(&random, -PI, PI)
                       : pose % 2                   ? model->variables[i].goal
                                                    : state[i];
    }
}

static void gather_poses(const experiment *of, pose_list *list) {
    const trajectory *main = &of->trial.main;
    const system_model *model = sim_model(main->sim);
    system_model *exact = NULL;
    if (!method_is_adaptive(model->solver.method) &&
        model_create(of->scene, &(model_options){.tolerance = 1e-9}, &exact, NULL) == PND_OK)
        model = exact;
    double *least = &figure_of(main)->least_potential, *start = main->state;
    *least = sim_potential(main->sim);
    model_start_state(model, of->scene, start);
    run_ahead(list, model, 0, start, least);
    if (sim_law(main->sim))
        add_any_angles(list, model, start);
    if (sim_time(main->sim) > 0)
        run_ahead(list, model, sim_time(main->sim), sim_state(main->sim), least);
    model_release(exact);
}

/* ---- Extents ---- */

static void include(extent *reach, const double *xyz) {
    for (int i = 0; i < reach->count; i++) {
        spatial at = spatial_at(xyz, i), *low = &reach->bodies[i].low, *high = &reach->bodies[i].high;
        *low = (spatial){fmin(low->x, at.x), fmin(low->y, at.y), fmin(low->z, at.z)};
        *high = (spatial){fmax(high->x, at.x), fmax(high->y, at.y), fmax(high->z, at.z)};
        double radius = planar_length((planar){at.x - reach->axis.x, at.z - reach->axis.z});
        reach->bodies[i].radius = fmax(reach->bodies[i].radius, radius);
    }
}

static void include_poses(extent *reach, const trajectory *main, const pose_list *list) {
    for (int i = 0; i < list->count; i++) {
        const double *pose = list->values + (size_t)i * (size_t)(list->size + 1);
        include(reach, figure_locate(main, pose[0], pose + 1));
    }
}

static void begin(extent *reach, const trajectory *main, spatial axis) {
    const double *xyz = trajectory_points(main);
    reach->count = main->point_count;
    reach->axis = axis;
    for (int i = 0; i < reach->count; i++) {
        reach->bodies[i].low = reach->bodies[i].high = spatial_at(xyz, i);
        reach->bodies[i].radius = 0;
    }
    include(reach, xyz);
}

typedef struct {
    spatial low, high;
    double radius; /* m, from the axis */
    double size;   /* m: half the longest side of the box */
} bounds;

static bounds bounds_of(const extent *reach, const trajectory *main) {
    bounds all = {reach->bodies[main->traced[0]].low, reach->bodies[main->traced[0]].high, 0, 0};
    for (int i = 0; i < reach->count; i++) {
        spatial low = reach->bodies[i].low, high = reach->bodies[i].high;
        if (!figure_of(main)->bodies[i].shown)
            continue;
        all.low = (spatial){fmin(all.low.x, low.x), fmin(all.low.y, low.y), fmin(all.low.z, low.z)};
        all.high = (spatial){fmax(all.high.x, high.x), fmax(all.high.y, high.y), fmax(all.high.z, high.z)};
        all.radius = fmax(all.radius, reach->bodies[i].radius);
    }
    spatial sides = spatial_minus(all.high, all.low);
    all.size = fmax(fmax(sides.x, sides.y) / 2, parts_of(main)->leaves_plane ? all.radius : 0);
    all.size = all.size > 1e-12 ? all.size : 1;
    return all;
}

/* The axis goes through the origin, unless the motion is well to one side of that. */
static void fit(extent *reach, const trajectory *main, const pose_list *list) {
    begin(reach, main, (spatial){0, 0, 0});
    include_poses(reach, main, list);
    bounds all = bounds_of(reach, main);
    spatial middle = spatial_between(all.low, all.high, 0.5);
    if (planar_length((planar){middle.x, middle.z}) > 0.4 * all.radius && !figure_of(main)->bodies[0].joined) {
        begin(reach, main, middle);
        include_poses(reach, main, list);
    }
}

/* The frame that there was is kept, and widened if need be, unless the motion now fills much less of it. */
void extent_foresee(experiment *of) {
    workbench *bench = workbench_of(of);
    trajectory *main = &of->trial.main;
    pose_list list = {.size = sim_state_size(main->sim)};
    list.values = malloc((size_t)MOST_POSES * (size_t)(list.size + 1) * sizeof *list.values);
    if (list.values)
        gather_poses(of, &list);
    extent fresh;
    fit(&fresh, main, &list);
    bool keep = bench->reach.count == fresh.count;
    if (keep) {
        include_poses(&bench->reach, main, &list);
        bounds old = bounds_of(&bench->reach, main), now = bounds_of(&fresh, main);
        keep = spatial_distance(now.low, now.high) > LEAST_FILL * spatial_distance(old.low, old.high) &&
               now.size > LEAST_FILL * old.size;
    }
    if (!keep)
        bench->reach = fresh;
    free(list.values);
    figure_of(main)->foreseen = true;
    bench->widening = 0;
    bench->followed = sim_time(main->sim);
    main->size = of->trial.ghost.size = bounds_of(&bench->reach, main).size;
}

/* ---- The view ---- */

/* While a body is held, the picture must not move under the pointer. */
static void follow_motion(const experiment *of) {
    extent *reach = &workbench_of(of)->reach;
    const trajectory *main = &of->trial.main;
    if (of->held)
        return;
    include(reach, trajectory_points(main));
    for (int i = 0; i < main->traced_count; i++) { /* where they have been since the last picture */
        const trail *path = i ? &main->other_paths[i - 1] : &main->path;
        for (int k = path->count - 1; k >= 0 && path->points[k].t > workbench_of(of)->followed; k--) {
            double *xyz = figure_of(main)->xyz + 3 * main->traced[i];
            xyz[0] = path->points[k].x, xyz[1] = path->points[k].y, xyz[2] = path->points[k].z;
            include(reach, figure_of(main)->xyz);
        }
    }
    workbench_of(of)->followed = trial_time(&of->trial);
    for (int i = 0; of->trial.copies && i < COPIES_WATCHED; i++) {
        ensemble_state(of->trial.copies, i * (ensemble_count(of->trial.copies) - 1) / (COPIES_WATCHED - 1),
                       main->state);
        include(reach, figure_locate(main, ensemble_time(of->trial.copies), main->state));
    }
}

/* A little under all that moves, unless something stands lower, such as a magnet or a top's point. */
double extent_floor(const experiment *of) {
    const trajectory *main = &of->trial.main;
    const extent *reach = &workbench_of(of)->reach;
    double moving = INFINITY, standing = INFINITY;
    for (int i = 0; i < reach->count; i++) {
        const body_look *body = &figure_of(main)->bodies[i];
        if (body->shown && body->fixed)
            standing = fmin(standing, reach->bodies[i].low.y);
        else if (body->shown)
            moving = fmin(moving, reach->bodies[i].low.y);
    }
    return standing <= moving ? standing : moving - 0.16 * main->size;
}

double extent_radius(const experiment *of) {
    return bounds_of(&workbench_of(of)->reach, &of->trial.main).radius;
}

viewpoint extent_camera(const experiment *of) {
    const extent *reach = &workbench_of(of)->reach;
    follow_motion(of);
    if (!parts_of(&of->trial.main)->leaves_plane)
        return (viewpoint){0};
    bounds all = bounds_of(reach, &of->trial.main);
    double floor = extent_floor(of), half = (all.high.y - floor) / 2;
    double azimuth =
        scene_number(of->scene, KEY_CAMERA_AZIMUTH) + scene_number(of->scene, KEY_CAMERA_SPIN) * trial_time(&of->trial);
    viewpoint from = camera_aim((spatial){reach->axis.x, floor + half, reach->axis.z},
                                EYE * fmax(planar_length((planar){all.radius, half}), all.size), wrap_angle(azimuth),
                                scene_number(of->scene, KEY_CAMERA_ELEVATION));
    from.floor = floor;
    return from;
}

typedef struct {
    planar low, high;
} window;

static void take_in(window *seen, planar at, double margin) {
    seen->low = (planar){fmin(seen->low.x, at.x - margin), fmin(seen->low.y, at.y - margin)};
    seen->high = (planar){fmax(seen->high.x, at.x + margin), fmax(seen->high.y, at.y + margin)};
}

static void take_in_ring(window *seen, const viewpoint *from, double height, double radius, double margin) {
    for (int i = 0; i < RING; i++) {
        spatial at = {0, height, 0};
        own_sincos(TAU * i / RING, &at.x, &at.z);
        at.x *= 1.005 * radius; /* the corners of a polygon round the circle */
        at.z *= 1.005 * radius;
        take_in(seen, camera_project(from, at), margin * camera_magnification(from, at));
    }
}

/* `from` looks at the axis, which it takes to go through the origin. */
static void take_in_body(window *seen, const experiment *of, const viewpoint *from, int body) {
    const extent *reach = &workbench_of(of)->reach;
    spatial low = reach->bodies[body].low, high = reach->bodies[body].high;
    double margin = figure_radius(&of->trial.main, body) + 0.03 * of->trial.main.size;
    if (from->distance == 0) {
        const trajectory *main = &of->trial.main;
        for (int i = figure_of(main)->first_wheel; i < main->join_count; i++) {
            const double *xyz = trajectory_points(main);
            if (main->joins[i][0] == body)
                margin += spatial_distance(spatial_at(xyz, body), spatial_at(xyz, main->joins[i][1]));
        }
        take_in(seen, (planar){low.x, low.y}, margin);
        take_in(seen, (planar){high.x, high.y}, margin);
        return;
    }
    take_in_ring(seen, from, low.y, reach->bodies[body].radius, margin);
    take_in_ring(seen, from, high.y, reach->bodies[body].radius, margin);
    take_in_ring(seen, from, from->floor, reach->bodies[body].radius, margin);
}

static planar middle_of(window seen) {
    return planar_times(planar_moved(seen.low, 1, seen.high), 0.5);
}

/* Zooming in closes on the trails. */
framing extent_frame(const experiment *of, const stage *on) {
    const trajectory *main = &of->trial.main;
    viewpoint from = on->camera;
    if (from.distance > 0) {
        from =
            camera_aim((spatial){0, from.target.y, 0}, from.distance, 0, scene_number(of->scene, KEY_CAMERA_ELEVATION));
        from.floor = on->camera.floor;
    }
    window seen = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int i = 0; i < main->traced_count; i++)
        take_in_body(&seen, of, &from, main->traced[i]);
    planar focus = middle_of(seen);
    for (int i = 0; i < main->point_count; i++)
        if (figure_of(main)->bodies[i].shown)
            take_in_body(&seen, of, &from, i);
    double zoom = scene_number(of->scene, KEY_CAMERA_ZOOM), share = fmin(1 / (zoom * zoom), 1);
    return (framing){planar_moved(focus, share, planar_minus(middle_of(seen), focus)),
                     planar_times(planar_minus(seen.high, seen.low), 0.5 * (1 + workbench_of(of)->widening) / zoom)};
}
