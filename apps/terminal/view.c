#include "terminal/view.h"

#include "terminal/canvas.h"

#include <string.h>

#define CONTROL_Y 25
#define CONTROL_UNDERSCORE 31 /* undoes, as in a shell, since Ctrl-Z suspends */

static void hold_layout(view *self) {
    int system = scene_int(lab_scene(self->lab), KEY_WORLD_SYSTEM);
    if (self->held.columns == self->page.columns && self->held.rows == self->page.rows && self->held.system == system)
        return;
    memset(&self->held, 0, sizeof self->held);
    self->held.columns = self->page.columns;
    self->held.rows = self->page.rows;
    self->held.system = system;
}

void view_draw(view *self) {
    hold_layout(self);
    region rest = {0, 0, self->page.columns, self->page.rows};
    self->theme = theme_get((theme_id)lab_state(self->lab)->theme);
    grid_fill(&self->page, rest, ' ', (style){self->theme->text, self->theme->background, 0});
    bars_draw_title(self, &rest);
    bars_draw_readouts(self, &rest);
    bars_draw_hints(self, &rest);
    region below_title = {0, 1, rest.columns, rest.row + rest.rows - 1};
    bars_draw_log(self, &rest);
    region noticed = rest;
    int spare_row = self->page.rows >= 16; /* for a short notice */
    rest.rows -= self->panel == PANEL_SETTINGS ? within(bars_notice_rows(self, rest), spare_row, rest.rows) : spare_row;
    if (self->panel == PANEL_SETTINGS)
        settings_draw(self, &rest);

    self->picture = rest;
    if (rest.columns > 0 && rest.rows > 0) {
        lab_viewport viewport = {.width = (float)(DOTS_ACROSS * rest.columns),
                                 .height = (float)(DOTS_DOWN * rest.rows),
                                 .flags = LAB_COARSE};
        canvas_draw(&self->page, rest, lab_draw(self->lab, &viewport));
    }
    if (spare_row && self->panel == PANEL_NONE)
        bars_draw_suggestion(self, noticed.row + noticed.rows - 1);
    bars_draw_notice(self, noticed);
    if (self->panel == PANEL_SCENES)
        scenes_draw(self, below_title);
    else if (self->panel == PANEL_HELP)
        help_draw(self, below_title);
}

void view_toggle(view *self, panel_kind panel) {
    self->panel = self->panel == panel ? PANEL_NONE : panel;
    self->list = (scroller){0};
    self->chosen = self->panel == PANEL_SCENES ? scenes_present(self) : 0;
    self->reveal = true;
    self->sliding = self->typing = false;
    view_draw(self); /* the next event may be a click on it */
}

static bool panel_input(view *self, const input_event *event) {
    bool used = self->panel == PANEL_SETTINGS ? settings_input(self, event)
                : self->panel == PANEL_SCENES ? scenes_input(self, event)
                                              : help_input(self, event);
    if (used)
        return true;
    bool on_it = region_holds(self->frame, event->column, event->row), covers_all = self->panel != PANEL_SETTINGS;
    bool pressed = event->kind == INPUT_POINTER && event->pointer == LAB_POINTER_DOWN;
    if (event->key == LAB_KEY_ESCAPE || (pressed && covers_all && !on_it)) {
        view_toggle(self, PANEL_NONE);
        return true;
    }
    return event->kind != INPUT_KEY && (on_it || covers_all);
}

static void take_key(view *self, unsigned key) {
    if (key == INPUT_TAB)
        view_toggle(self, PANEL_SETTINGS);
    else if (key == INPUT_PAGE_UP || key == INPUT_PAGE_DOWN)
        self->log.back += (key == INPUT_PAGE_UP ? 1 : -1) * self->log.area.rows;
    else if (key == LOG_KEY)
        self->log.hidden = !self->log.hidden;
    else if (key == CONTROL_UNDERSCORE || key == CONTROL_Y)
        lab_act(self->lab, key == CONTROL_Y ? LAB_REDO : LAB_UNDO);
    else if (key <= LAB_KEY_DOWN)
        lab_key(self->lab, key);
}

static void take_mouse(view *self, const input_event *event) {
    float x = DOTS_ACROSS * ((float)(event->column - self->picture.column) + 0.5F);
    float y = DOTS_DOWN * ((float)(event->row - self->picture.row) + 0.5F);
    bool on_picture = region_holds(self->picture, event->column, event->row);
    if (event->kind == INPUT_WHEEL) {
        if (on_picture)
            lab_wheel(self->lab, (float)event->notches, x, y);
        else if (region_holds(self->log.area, event->column, event->row))
            self->log.back += event->notches;
    } else if (on_picture || self->dragging) {
        if (event->pointer != LAB_POINTER_MOVE)
            self->dragging = event->pointer == LAB_POINTER_DOWN;
        lab_pointer(self->lab, event->pointer, event->button, x, y);
    } else {
        lab_pointer(self->lab, LAB_POINTER_LEAVE, event->button, x, y);
    }
}

void view_input(view *self, const input_event *event) {
    bool ends_drag = self->dragging && event->kind == INPUT_POINTER;
    if (event->kind == INPUT_NONE || (self->panel != PANEL_NONE && !ends_drag && panel_input(self, event)))
        return;
    if (event->kind == INPUT_KEY)
        take_key(self, event->key);
    else
        take_mouse(self, event);
}
