/* Lays out the stage, the explorer and the plots, and draws the stage. */
#include "lab/instruments/ensemble_view.h"
#include "lab/instruments/plots.h"
#include "lab/parts.h"

#define LARGEST_SIDE 65536
#define LIGHT_TEXT 11 /* the range of the text size that is chosen by the area */
#define HEAVY_TEXT 44

/* Cuts a share off the right of a wide area or the bottom of a tall one. */
static box split(box *area, bool sideways, float share) {
    box part = *area;
    if (sideways) {
        area->width = 2 * floorf(area->width * (1 - share) / 2);
        part.x += area->width;
        part.width -= area->width;
    } else {
        area->height = 4 * floorf(area->height * (1 - share) / 4);
        part.y += area->height;
        part.height -= area->height;
    }
    return part;
}

static void draw_trails(const experiment *of, const stage *on, trail_exposure *exposure) {
    trail_id kind = (trail_id)scene_int(of->scene, KEY_VIEW_TRAIL);
    const trajectory *main = &of->trial.main, *ghost = &of->trial.ghost;
    double fade = scene_number(of->scene, KEY_VIEW_FADE);
    if (kind == TRAIL_NONE)
        return;
    if (ghost->sim)
        trail_draw(&ghost->path, on,
                   (trail_look){sim_time(ghost->sim), fade, trajectory_tip(ghost),
                                theme_series(on->theme, GHOST_COLOUR), NULL});
    trail_look look = {sim_time(main->sim), kind == TRAIL_FADE ? fade : 0, trajectory_tip(main), 0, exposure};
    trail_draw(&main->path, on, look);
    look.ink = stage_colour(on, 1);
    trail_draw_marks(&main->marks, on, look);
}

static void draw_stage(lab *self, box area) {
    const experiment *of = &self->experiment;
    stage *on = &self->stage;
    on->area = area;
    stage_frame(on, area, of->system->frame(of, on));
    pointer_hover(on, of);
    shapes_clip(on->list, area);
    of->system->draw_behind(of, on);
    /* While the start is being changed by hand, the old trial would only be in the way. */
    bool editing = (of->held && on->pointer.moved) || of->system->mode(of).obstacle;
    double presence = 1;
    if (of->trial.main.sim && !editing) {
        draw_trails(of, on, &self->exposure);
        if (of->trial.copies)
            presence = ensemble_view_draw(of, on, &self->ensemble_light);
        if (of->system->draw_ghost)
            ghosts_draw(&of->trial, &self->replay, on);
    }
    of->system->draw_body(of, on, presence);
    shapes_clip(on->list, (box){0});
}

const shapes *lab_draw(lab *self, const lab_viewport *viewport) {
    const experiment *of = &self->experiment;
    stage *on = &self->stage;
    box area = {0, 0, (float)clamp(viewport->width, 1, LARGEST_SIDE), (float)clamp(viewport->height, 1, LARGEST_SIDE)};
    float text_size = viewport->text_size > 0 ? viewport->text_size : fminf(area.width, area.height) / 54;
    on->list = &self->list;
    on->theme = theme_get(experiment_theme(of));
    on->colours = (colours_id)scene_int(of->scene, KEY_VIEW_COLOURS);
    on->coarse = viewport->flags & LAB_COARSE;
    on->film = viewport->flags & LAB_FILM;
    on->moving = viewport->flags & LAB_MOVING;
    on->density = viewport->pixel_ratio > 0 ? (float)clamp(viewport->pixel_ratio, 0.1, 64) : 1;
    on->metrics =
        on->coarse ? metrics_of_cells() : metrics_of_font(rintf((float)clamp(text_size, LIGHT_TEXT, HEAVY_TEXT)));
    shapes_clear(&self->list, on->theme->background);

    bool exploring = self->explorer.map && !on->coarse;
    box plots = {0}, fractal = {0};
    if (experiment_shows(of, KEY_VIEW_PLOTS) || experiment_shows(of, KEY_VIEW_SECTION)) {
        bool sideways = area.width > (exploring ? 2.2F : 1.1F) * area.height;
        plots = split(&area, sideways, sideways && exploring ? 0.3F : sideways || !exploring ? 0.45F : 0.36F);
    }
    if (exploring)
        fractal = stage_inset(on, split(&area, area.width > area.height, 0.6F));
    draw_stage(self, area);
    explorer_panel_draw(&self->explorer, of, on, fractal);
    if (plots.width > 0)
        plots_draw(of, on, plots);
    return &self->list;
}
