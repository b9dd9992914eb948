/* Lays out the stage, the explorer and the plots, and draws the stage. */
#include "lab/instruments/ensemble_view.h"
#include "lab/instruments/plots.h"
#include "lab/parts.h"

#define LARGEST_SIDE 65536
#define LIGHT_TEXT 11 /* the range of the text size that is chosen by the area */
#define HEAVY_TEXT 44
#define LEAST_FRACTAL 220 /* pixels, for the explorer to stay beside plots */
#define SMALL_SCREEN 500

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

static void draw_trails(const experiment *of, const stage *on, trail_exposure *exposures) {
    trail_id kind = (trail_id)scene_int(of->scene, KEY_VIEW_TRAIL);
    const trajectory *main = &of->trial.main, *ghost = &of->trial.ghost;
    double fade = scene_number(of->scene, KEY_VIEW_FADE);
    if (kind == TRAIL_NONE)
        return;
    if (ghost->sim)
        trail_draw(&ghost->path, on,
                   (trail_look){sim_time(ghost->sim), fade, trajectory_head(ghost, 0),
                                theme_series(on->theme, GHOST_COLOUR), NULL});
    if (of->trial.copy_paths.count) /* they stand for the scene's own */
        return;
    trail_look look = {sim_time(main->sim), kind == TRAIL_FADE ? fade : 0, {0, 0, 0}, 0, NULL};
    for (int i = main->traced_count - 1; i >= 0; i--) {
        look.head = trajectory_head(main, i);
        look.exposure = &exposures[i];
        trail_draw(i ? &main->other_paths[i - 1] : &main->path, on, look);
    }
    look.ink = stage_colour(on, 1);
    trail_draw_marks(&main->marks, on, look);
}

static void draw_stage(lab *self, box area) {
    const experiment *of = &self->experiment;
    stage *on = &self->stage;
    on->area = area;
    on->camera = of->system->camera ? of->system->camera(of) : (viewpoint){0};
    stage_frame(on, area, ensemble_view_frame(of, on));
    pointer_hover(on, of);
    shapes_clip(on->list, area);
    of->system->draw_behind(of, on);
    /* While the start is being changed by hand, the old trial would only be in the way. */
    bool editing = (of->held && on->pointer.moved) || of->system->mode(of).obstacle;
    double presence = 1;
    if (of->trial.main.sim && !editing) {
        draw_trails(of, on, self->exposures);
        if (of->trial.copies)
            presence = ensemble_view_draw(of, on, &self->ensemble_light);
        if (of->system->draw_ghost)
            ghosts_draw(&of->trial, &self->replay, on);
    }
    of->system->draw_body(of, on, presence);
    shapes_clip(on->list, (box){0});
}

typedef struct {
    box stage, fractal, plots;
} panes;

/* The explorer is square, so it takes the longer way, and more of a small screen. */
static box split_for_explorer(box *area) {
    return split(area, area->width > area->height, fmaxf(area->width, area->height) < SMALL_SCREEN ? 0.68F : 0.6F);
}

static box split_for_turns(box *area) {
    return split(area, area->width > 1.25F * area->height, 0.62F);
}

static panes share_out(const experiment *of, const stage *on, box area, bool exploring, int plots) {
    panes all = {.stage = area};
    if (plots > 0 || experiment_shows(of, KEY_VIEW_PLOTS) || experiment_shows(of, KEY_VIEW_SECTION)) {
        bool sideways = area.width > (exploring ? 2.2F : 1.1F) * area.height;
        all.plots = split(&all.stage, sideways, sideways && exploring ? 0.3F : sideways || !exploring ? 0.45F : 0.36F);
    }
    if (exploring)
        all.fractal = stage_inset(on, split_for_explorer(&all.stage));
    return all;
}

/* The spectrum and the sweep work only while they are drawn. */
static int list_panels(lab *self, plot_panel panels[MAX_PLOTS]) {
    const experiment *of = &self->experiment;
    int count = 0;
    self->spectrum.drawn = self->sweep.drawn = false;
    self->sweep.area = (box){0};
    if (of->trial.main.sim && experiment_shows(of, KEY_VIEW_SWEEP))
        panels[count++] = (plot_panel){"Sweep", sweep_panel_draw, &self->sweep};
    if (of->trial.main.sim && experiment_shows(of, KEY_VIEW_SPECTRUM))
        panels[count++] = (plot_panel){"Spectrum", spectrum_panel_draw, &self->spectrum};
    return count + plots_list(of, panels + count);
}

static void follow_instruments(tabs *row, bool exploring, const plot_panel *panels, int count) {
    const char *names[MAX_TABS] = {"Explorer"};
    for (int i = 0; i < count; i++)
        names[exploring + i] = panels[i].name;
    tabs_follow(row, names, exploring + count);
}

/* One pane under tabs holds the explorer, or else the chosen plot and as many of the next as fit. The explorer's pane
 * has a shape of its own, so its tabs keep still above the whole. */
static void draw_in_turn(lab *self, box area, bool exploring, const plot_panel *panels, int count) {
    const experiment *of = &self->experiment;
    const stage *on = &self->stage;
    int first = self->tabs.chosen - exploring, shown = 1;
    if (exploring)
        tabs_place(&self->tabs, on, &area);
    box pane = first < 0 ? split_for_explorer(&area) : split_for_turns(&area);
    if (!exploring)
        tabs_place(&self->tabs, on, &pane);
    draw_stage(self, area);
    explorer_panel_draw(&self->explorer, of, on, first < 0 ? stage_inset(on, pane) : (box){0});
    if (first >= 0) {
        shown = (int)fmax(plots_fitting(of, on, pane, count - first), 1);
        plots_draw(of, on, pane, panels + first, shown);
    }
    tabs_draw(&self->tabs, on, shown);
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

    plot_panel panels[MAX_PLOTS];
    int count = list_panels(self, panels);
    bool exploring = self->explorer.map && !on->coarse;
    follow_instruments(&self->tabs, exploring, panels, count);
    panes all = share_out(of, on, area, exploring, count);
    if (!exploring && !of->trial.film && plots_fitting(of, on, all.plots, count) < count) { /* try a larger share */
        all.stage = area;
        all.plots = split_for_turns(&all.stage);
    }
    int fitting = plots_fitting(of, on, all.plots, count);
    bool cramped = exploring && count > 0 && fminf(all.fractal.width, all.fractal.height) < LEAST_FRACTAL;
    if ((fitting < count || cramped) && !of->trial.film) {
        draw_in_turn(self, area, exploring, panels, count);
        return &self->list;
    }
    draw_stage(self, all.stage);
    explorer_panel_draw(&self->explorer, of, on, all.fractal);
    plots_draw(of, on, all.plots, panels, fitting);
    return &self->list;
}
