/* Chains drawn in outline beside the real one: another method's, a law's plan, and a recording. */
#include "lab/systems/chain/pendulum.h"
#include "numeric/elementary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PLAN_POSES 5
#define PLAN_POSE_GAP 0.2 /* s */

static void draw_outline(lab *self, const stage *on, const double *points, int links, colour ink) {
    shapes_path(on->list, on->coarse ? 1 : 2 * on->pen, ink, 0);
    for (int i = 0; i <= links; i++)
        shapes_point(on->list, stage_point(on, planar_at(points, i)));
    for (int i = 0; i < links && links <= 30; i++) {
        float radius = (float)(links_bob_radius(pendulum_model(self), i, self->run.main.size) * on->scale);
        point end = stage_point(on, planar_at(points, i + 1));
        shapes_disc(on->list, end, radius, 0, colour_fade(ink, 0.22), SHAPE_DECOR);
        shapes_disc(on->list, end, radius, on->coarse ? 1 : 1.5F * on->pen, ink, 0);
    }
}

/* Names a ghost at the top right of the stage, and moves on to the next line. */
static void draw_name(const stage *on, int *line, colour ink, const char *name) {
    point at = {on->area.x + on->area.width - 2 * on->metrics.advance,
                on->area.y + on->metrics.line * ((float)*line + 1)};
    metrics_draw(on->list, on->metrics, at, on->area.width - 3 * on->metrics.advance, ink, SHAPE_RIGHT, name);
    ++*line;
}

static void draw_comparison(lab *self, const stage *on, int *line) {
    const track *ghost = &self->run.ghost;
    const chain_model *model = sim_chain_model(ghost->sim);
    colour ink = theme_series(on->theme, GHOST_SERIES);
    draw_outline(self, on, pendulum_points(self, ghost), model->links, ink);
    char name[64];
    snprintf(name, sizeof name, model->method == METHOD_TAYLOR ? "ghost: %s" : "ghost: %s, step %.3g s",
             key_about(KEY_SOLVER_METHOD)->choices[model->method], model->step);
    draw_name(on, line, ink, name);
}

static const double *planned_points(lab *self, const law_plan *plan, int index) {
    const chain_model *model = pendulum_model(self);
    chain_points(model, plan->start + index * plan->interval, plan->states + index * model->size, self->points);
    return self->points;
}

/* The way that the tip has still to go, and a few poses along it. The poses keep their places as time passes. */
static void draw_plan(lab *self, const stage *on, const law_plan *plan, int *line) {
    int links = pendulum_model(self)->links;
    double now = (lab_time(self) - plan->start) / plan->interval, gap = ceil(PLAN_POSE_GAP / plan->interval);
    if (!(now < plan->count - 1))
        return;
    int first = (int)ceil(fmax(now, 0));
    colour ink = on->theme->good;
    shapes_path(on->list, on->coarse ? 1 : 1.5F * on->pen, colour_fade(ink, 0.55), 0);
    for (int i = first; i < plan->count; i++)
        shapes_point(on->list, stage_point(on, planar_at(planned_points(self, plan, i), links)));
    for (int pose = on->coarse ? 1 : PLAN_POSES; pose > 0; pose--) {
        double index = (floor(first / gap) + pose) * gap, ahead = (index - now) / gap / PLAN_POSES;
        if (index < plan->count)
            draw_outline(self, on, planned_points(self, plan, (int)index), links, colour_fade(ink, 0.6 * (1 - ahead)));
    }
    draw_name(on, line, ink, "plan");
}

/* The last frame at or before t. */
static int frame_at(const recording *film, double t) {
    int low = 0, high = film->count;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        *(film->times[middle] <= t ? &low : &high) = middle;
    }
    return low;
}

static void draw_recording(lab *self, const stage *on, int *line) {
    const recording *film = &self->recording;
    const chain_model *model = pendulum_model(self);
    double now = lab_time(self);
    int before = frame_at(film, now), after = before + 1 < film->count ? before + 1 : before;
    double span = film->times[after] - film->times[before], share = span > 0 ? (now - film->times[before]) / span : 0;
    bool over = now > film->times[after];

    memcpy(self->state, sim_state(self->run.main.sim), (size_t)model->size * sizeof(double));
    int links = 0;
    for (; links < model->links && links < film->links && !over; links++) {
        double from = film->angles[before * film->links + links], to = film->angles[after * film->links + links];
        if (!isfinite(from))
            break;
        self->state[chain_angle_index(model, links)] = from + (isfinite(to) ? share * wrap_angle(to - from) : 0);
    }
    chain_points(model, now, self->state, self->points);
    colour ink = theme_series(on->theme, 4);
    if (links > 0)
        draw_outline(self, on, self->points, links, ink);
    draw_name(on, line, ink, over ? "recording (ended)" : "recording");
}

void ghosts_draw(lab *self, const stage *on) {
    int line = 0;
    law *in_charge = sim_law(self->run.main.sim);
    law_plan plan;
    if (in_charge && in_charge->plan && in_charge->plan(in_charge, &plan))
        draw_plan(self, on, &plan, &line);
    if (self->run.ghost.sim)
        draw_comparison(self, on, &line);
    if (self->recording.count > 0)
        draw_recording(self, on, &line);
}

pnd_status lab_show_recording(lab *self, const double *times, const double *angles, int count, int links,
                              pnd_error *error) {
    if (!self->system->draw_ghosts)
        return FAIL(error, PND_UNSUPPORTED, "a recording can only be shown beside a chain or a cart");
    if (count < 1 || links < 1 || (double)count * (links + 1.0) > 1e8)
        return FAIL(error, PND_BAD_ARGUMENT, "a recording needs from 1 to 100 million values");
    double *values = malloc((size_t)count * (size_t)(links + 1) * sizeof *values);
    if (!values)
        return FAIL_NO_MEMORY(error);
    for (int i = 0; i < count; i++)
        values[i] = times[i] - times[0];
    memcpy(values + count, angles, (size_t)count * (size_t)links * sizeof *values);
    free(self->recording.times);
    self->recording = (recording){values, values + count, count, links};
    return PND_OK;
}
