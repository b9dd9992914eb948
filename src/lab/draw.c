/* Lays out the stage, the explorer and the plots, and draws the stage. */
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

static void draw_trails(lab *self, const stage *on) {
    trail_id kind = (trail_id)scene_int(self->scene, KEY_VIEW_TRAIL);
    track *main = &self->run.main, *ghost = &self->run.ghost;
    double fade = scene_number(self->scene, KEY_VIEW_FADE);
    if (kind == TRAIL_NONE)
        return;
    if (ghost->sim)
        trail_draw(&ghost->path, on,
                   (trail_look){sim_time(ghost->sim), fade, self->system->tip(ghost),
                                theme_series(on->theme, GHOST_SERIES), NULL});
    trail_look look = {sim_time(main->sim), kind == TRAIL_FADE ? fade : 0, self->system->tip(main), 0, &self->exposure};
    trail_draw(&main->path, on, look);
    look.ink = stage_colour(on, 1);
    trail_draw_marks(&main->impacts, on, look);
}

static void draw_stage(lab *self, box area) {
    stage *on = &self->stage;
    on->area = area;
    stage_frame(on, area, self->system->frame(self));
    lab_hover(self);
    shapes_clip(on->list, area);
    self->system->draw_behind(self, on);
    /* While the start is being changed by hand, the old run would only be in the way. */
    bool editing =
        (self->pointer.holding && self->pointer.moved) || (self->system->obstacle && self->system->obstacle(self));
    double presence = 1;
    if (self->run.main.sim && !editing) {
        draw_trails(self, on);
        if (self->run.copies)
            presence = crowd_draw(self, on);
        if (self->system->draw_ghosts)
            self->system->draw_ghosts(self, on);
    }
    self->system->draw_body(self, on, presence);
    shapes_clip(on->list, (box){0});
}

static void draw_explorer(lab *self, box area) {
    self->explorer_area = area;
    explorer_place(self->explorer, area, self->stage.density);
    while (self->stage.film && self->run.film && explorer_is_busy(self->explorer))
        explorer_work(self->explorer);
    explorer_draw(self->explorer, (theme_id)scene_int(self->scene, KEY_VIEW_THEME), &self->list);
}

const shapes *lab_draw(lab *self, const lab_viewport *viewport) {
    stage *on = &self->stage;
    box area = {0, 0, (float)clamp(viewport->width, 1, LARGEST_SIDE), (float)clamp(viewport->height, 1, LARGEST_SIDE)};
    float text_size = viewport->text_size > 0 ? viewport->text_size : fminf(area.width, area.height) / 54;
    on->list = &self->list;
    on->theme = theme_get((theme_id)scene_int(self->scene, KEY_VIEW_THEME));
    on->colours = (colours_id)scene_int(self->scene, KEY_VIEW_COLOURS);
    on->coarse = viewport->flags & LAB_COARSE;
    on->film = viewport->flags & LAB_FILM;
    on->moving = viewport->flags & LAB_MOVING;
    on->density = viewport->pixel_ratio > 0 ? (float)clamp(viewport->pixel_ratio, 0.1, 64) : 1;
    on->metrics =
        on->coarse ? metrics_of_cells() : metrics_of_font(rintf((float)clamp(text_size, LIGHT_TEXT, HEAVY_TEXT)));
    shapes_clear(&self->list, on->theme->background);

    bool exploring = self->explorer && !on->coarse;
    box plots = {0}, fractal = {0};
    if (plots_are_on(self)) {
        bool sideways = area.width > (exploring ? 2.2F : 1.1F) * area.height;
        plots = split(&area, sideways, sideways && exploring ? 0.3F : sideways || !exploring ? 0.45F : 0.36F);
    }
    if (exploring)
        fractal = stage_inset(on, split(&area, area.width > area.height, 0.6F));
    draw_stage(self, area);
    self->explorer_area = (box){0};
    if (exploring && fractal.width >= 32 && fractal.height >= 32)
        draw_explorer(self, fractal);
    if (plots.width > 0)
        plots_draw(self, plots);
    self->drawn = true;
    return &self->list;
}
