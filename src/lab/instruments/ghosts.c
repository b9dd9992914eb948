#include "lab/instruments/ghosts.h"

#include "numeric/elementary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PLAN_POSES 5
#define PLAN_POSE_GAP 0.2 /* s */

/* Names a ghost at the top right of the stage, and moves on to the next line. */
static void draw_name(const stage *on, int *line, colour ink, const char *name) {
    point at = {on->area.x + on->area.width - 2 * on->metrics.advance,
                on->area.y + on->metrics.line * ((float)*line + 1)};
    metrics_draw(on->list, on->metrics, at, on->area.width - 3 * on->metrics.advance, ink, SHAPE_RIGHT, name);
    ++*line;
}

static void draw_comparison(const trial *of, const stage *on, int *line) {
    const pnd_scene *scene = sim_scene(of->ghost.sim);
    colour ink = theme_series(on->theme, GHOST_COLOUR);
    of->main.system->draw_ghost(&of->main, on, trajectory_points(&of->ghost), of->ghost.point_count, ink);
    int method = scene_int(scene, KEY_SOLVER_METHOD);
    char name[64];
    snprintf(name, sizeof name, method_is_adaptive(method) ? "ghost: %s" : "ghost: %s, step %.3g s",
             KEY_SOLVER_METHOD->choices[method], scene_number(scene, KEY_SOLVER_STEP));
    draw_name(on, line, ink, name);
}

static const double *planned_points(const trajectory *main, const law_plan *plan, int index) {
    return trajectory_points_of(main, plan->start + index * plan->interval,
                                plan->states + index * sim_state_size(main->sim));
}

/* The way that the tip has still to go, and a few poses along it. The poses keep their places as time passes. */
static void draw_plan(const trajectory *main, const stage *on, const law_plan *plan, int *line) {
    double now = (sim_time(main->sim) - plan->start) / plan->interval, gap = ceil(PLAN_POSE_GAP / plan->interval);
    if (!(now < plan->count - 1))
        return;
    int first = (int)ceil(fmax(now, 0));
    colour ink = on->theme->good;
    shapes_path(on->list, on->coarse ? 1 : 1.5F * on->pen, colour_fade(ink, 0.55), 0);
    for (int i = first; i < plan->count; i++)
        shapes_point(on->list,
                     stage_project(on, trajectory_point(main, planned_points(main, plan, i), main->traced[0])));
    for (int pose = on->coarse ? 1 : PLAN_POSES; pose > 0; pose--) {
        double index = (floor(first / gap) + pose) * gap, ahead = (index - now) / gap / PLAN_POSES;
        if (index < plan->count)
            main->system->draw_ghost(main, on, planned_points(main, plan, (int)index), main->point_count,
                                     colour_fade(ink, 0.6 * (1 - ahead)));
    }
    draw_name(on, line, ink, "plan");
}

/* Where the filter last had it. Before the first reading there is no estimate. */
static void draw_estimate(const trajectory *main, const stage *on, int *line) {
    const control_loop *loop = sim_loop(main->sim);
    if (!loop->estimator || !estimator_has_read(loop->estimator))
        return;
    colour ink = theme_series(on->theme, ESTIMATE_COLOUR);
    main->system->draw_ghost(main, on, trajectory_points_of(main, sim_time(main->sim), loop_estimate(loop)),
                             main->point_count, ink);
    draw_name(on, line, ink, "estimate");
}

/* The last frame at or before t. */
static int frame_at(const replay *recorded, double t) {
    int low = 0, high = recorded->count;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        *(recorded->times[middle] <= t ? &low : &high) = middle;
    }
    return low;
}

static void draw_replay(const trajectory *main, const replay *recorded, const stage *on, int *line) {
    double now = sim_time(main->sim);
    int before = frame_at(recorded, now), after = before + 1 < recorded->count ? before + 1 : before;
    double span = recorded->times[after] - recorded->times[before],
           share = span > 0 ? (now - recorded->times[before]) / span : 0;
    bool over = now > recorded->times[after];

    /* Each angle places one more point. */
    const system_model *model = sim_model(main->sim);
    double *state = trajectory_copy_state(main);
    int known = 0;
    for (int i = 0; i < model->size && known < recorded->width && !over; i++) {
        const double *angles = recorded->angles + known;
        double from = angles[before * recorded->width], to = angles[after * recorded->width];
        if (!model->variables[i].periodic || !isfinite(from))
            continue;
        state[i] = from + (isfinite(to) ? share * wrap_angle(to - from) : 0);
        known++;
    }
    int placed = main->point_count - (model_angle_count(model) - known);
    colour ink = theme_series(on->theme, 4);
    if (known > 0)
        main->system->draw_ghost(main, on, trajectory_points_of(main, now, state), placed, ink);
    draw_name(on, line, ink, over ? "recording (ended)" : "recording");
}

void ghosts_draw(const trial *of, const replay *recorded, const stage *on) {
    int line = 0;
    law *in_charge = sim_law(of->main.sim);
    law_plan plan;
    if (in_charge && in_charge->plan && in_charge->plan(in_charge, &plan))
        draw_plan(&of->main, on, &plan, &line);
    draw_estimate(&of->main, on, &line);
    if (of->ghost.sim)
        draw_comparison(of, on, &line);
    if (recorded->count > 0)
        draw_replay(&of->main, recorded, on, &line);
}

pnd_status replay_load(replay *to, const double *times, const double *angles, int count, int width, pnd_error *error) {
    if (count < 1 || width < 1 || (double)count * (width + 1.0) > 1e8)
        return FAIL(error, PND_BAD_ARGUMENT, "a recording needs from 1 to 100 million values");
    double *values = malloc((size_t)count * (size_t)(width + 1) * sizeof *values);
    if (!values)
        return FAIL_NO_MEMORY(error);
    for (int i = 0; i < count; i++)
        values[i] = times[i] - times[0];
    memcpy(values + count, angles, (size_t)count * (size_t)width * sizeof *values);
    replay_free(to);
    *to = (replay){values, values + count, count, width};
    return PND_OK;
}

void replay_free(replay *recorded) {
    free(recorded->times);
    *recorded = (replay){0};
}
