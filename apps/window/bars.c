#include "window/ui.h"

#include <math.h>
#include <string.h>

static const float TOOLBAR = 44, STATUS_LINE = 30, CAPTION = 26, SIDEBAR = 332, NARROW = 760, LOG_LINE = 16;
enum { LOG_LINES = 5 };

static int log_lines(const ui *self) {
    const livecode *controller = host_controller(self->session);
    return controller && livecode_log_count(controller) && self->height > 400 ? LOG_LINES : 0;
}

/* Where the stage and the sidebar end. A low window keeps no room for the caption. */
static float caption_top(const ui *self) {
    return roundf(self->height - STATUS_LINE) - (self->height > 400 ? CAPTION : 0);
}

void ui_lay_out(ui *self, float width, float height, float scale) {
    self->width = width;
    self->height = height;
    self->scale = scale;
    self->colours = theme_get((theme_id)lab_state(self->lab)->theme);
    bool has_sidebar = (width >= NARROW) != self->sidebar_toggled;
    float log = log_lines(self) ? LOG_LINES * LOG_LINE + 2 * GAP : 0;
    self->projecting = !has_sidebar && self->sidebar_toggled;
    float top = TOOLBAR + projector_height(self);
    self->stage =
        (box){0, top, fmaxf(roundf(width - (has_sidebar ? SIDEBAR : 0)), 1), fmaxf(caption_top(self) - top - log, 1)};
}

lab_viewport ui_viewport(const ui *self) {
    return (lab_viewport){.width = self->stage.width,
                          .height = self->stage.height,
                          .pixel_ratio = self->scale,
                          .text_size = projector_text_size(self)};
}

static void draw_bar(ui *self, box area, float edge_y) {
    ui_control(self, HIT_INERT, 0, area, NULL);
    shapes_box(&self->drawn, area, 0, 0, self->colours->panel, 0);
    shapes_box(&self->drawn, (box){area.x, edge_y, area.width, 1}, 0, 0, self->colours->border, 0);
}

static float draw_scene_button(ui *self, point corner) {
    const char *name = lab_scene_name(self->lab), *slash = strrchr(name, '/');
    box area = {corner.x, corner.y, 136, BUTTON_HEIGHT};
    bool lit = ui_control(self, HIT_ACTION, LAB_SHOW_SCENES, area, "Choose a built-in scene");
    shapes_box(&self->drawn, area, 6, 0, ui_face(self, lit ? 0.17 : 0.08), 0);
    bool edited = lab_is_edited(self->lab);
    float taken = ui_label(self, (point){area.x + 10, area.y + area.height / 2}, area.width - (edited ? 70.0F : 36.0F),
                           TEXT_SIZE, self->colours->text, SHAPE_BOLD,
                           slash   ? slash + 1
                           : *name ? name
                                   : "Scenes");
    if (edited)
        ui_label(self, (point){area.x + 14 + taken, area.y + area.height / 2 + 1}, 40, SMALL_TEXT_SIZE - 1,
                 self->colours->warning, 0, "edited");
    ui_chevron(self, (point){area.x + area.width - 15, area.y + area.height / 2});
    return area.width;
}

bool ui_is_on_toolbar(const ui *self, const lab_action *action) {
    for (int i = 0; i < self->hit_count; i++)
        if (self->hits[i].kind == HIT_ACTION && self->hits[i].value == (int)action->id)
            return true;
    return action->id == LAB_QUIT;
}

/* Places a button at one end of the free span, if it fits. Those that do not go in the sidebar. */
static void place_button(ui *self, const lab_action *action, float *left, float *right, bool at_right) {
    float width = ui_button_width(self, action->id == LAB_PAUSE ? "Resume" : action->label);
    if (ui_is_on_toolbar(self, action) || width > *right - *left)
        return;
    ui_button(self, (box){at_right ? *right - width : *left, (TOOLBAR - BUTTON_HEIGHT) / 2, width, BUTTON_HEIGHT},
              action);
    if (at_right)
        *right -= width + GAP;
    else
        *left += width + GAP;
}

static void draw_toolbar(ui *self) {
    static const uint32_t from_the_right[] = {LAB_SHOW_SETTINGS, LAB_SHOW_HELP, LAB_SCREENSHOT, LAB_SAVE_SCENE,
                                              LAB_REVERT,        LAB_REDO,      LAB_UNDO};
    draw_bar(self, (box){0, 0, self->width, TOOLBAR}, TOOLBAR - 1);
    float left = 8, right = roundf(self->width) - 8;
    left += draw_scene_button(self, (point){left, (TOOLBAR - BUTTON_HEIGHT) / 2}) + 3 * GAP;
    int count;
    const lab_action *actions = lab_actions(self->lab, &count);
    for (int i = 0; i < count; i++)
        if (actions[i].id == LAB_PAUSE || actions[i].id == LAB_RESET)
            place_button(self, &actions[i], &left, &right, false);
    for (int k = 0; k < COUNT_OF(from_the_right); k++)
        for (int i = 0; i < count; i++)
            if (actions[i].id == from_the_right[k])
                place_button(self, &actions[i], &left, &right, true);
    for (int i = 0; i < count; i++)
        if (strcmp(actions[i].group, actions[0].group) == 0)
            place_button(self, &actions[i], &left, &right, false);
    /* A system's own tools stay together, here or in the sidebar. */
    left += 2 * GAP;
    float spare = right - left;
    for (int i = 0; i < count; i++)
        if ((actions[i].flags & LAB_ACTION_MAIN) && !ui_is_on_toolbar(self, &actions[i]))
            spare -= ui_button_width(self, actions[i].label) + GAP;
    for (int i = 0; i < count && spare >= 0; i++)
        if (actions[i].flags & LAB_ACTION_MAIN)
            place_button(self, &actions[i], &left, &right, false);
}

/* A field or a list takes the keys while it is open. */
static const lab_pair *hints_now(ui *self, int *count) {
    static const lab_pair typing[] = {{"Enter", "set"}, {"Tab", "next"}, {"Up Down", "change"}, {"Esc", "cancel"}};
    static const lab_pair list[] = {{"Up Down", "move"}, {"Esc", "close"}, {"Enter", "choose"}};
    if (self->overlay == OVERLAY_NONE && self->typing < 0)
        return lab_hints(self->lab, count);
    *count = self->overlay == OVERLAY_NONE ? COUNT_OF(typing) : COUNT_OF(list) - (self->overlay == OVERLAY_HELP);
    return self->overlay == OVERLAY_NONE ? typing : list;
}

static void draw_status_line(ui *self) {
    float top = roundf(self->height - STATUS_LINE), middle = top + STATUS_LINE / 2 + 1, x = MARGIN;
    draw_bar(self, (box){0, top, self->width, STATUS_LINE + 1}, top);
    const lab_status *status = lab_state(self->lab);
    colour ink = status->paused || strcmp(status->mode, "Stopped") == 0 ? self->colours->warning : self->colours->good;
    shapes_disc(&self->drawn, (point){x + 4, middle}, 4, 0, ink, 0);
    x += 14;
    x += fmaxf(ui_label(self, (point){x, middle}, 200, SMALL_TEXT_SIZE, self->colours->text, SHAPE_BOLD, status->mode),
               56) +
         MARGIN;
    int count;
    const lab_pair *hints = hints_now(self, &count);
    for (int i = 0; i < count; i++) {
        float width = ui_text_width(self, hints[i].text, SMALL_TEXT_SIZE, 0);
        if (x + ui_text_width(self, hints[i].label, SMALL_TEXT_SIZE, 0) + width + 24 > self->width)
            break;
        x += ui_keycap(self, (point){x, middle}, hints[i].label) + 5;
        x +=
            ui_label(self, (point){x, middle}, width, SMALL_TEXT_SIZE, self->colours->muted, 0, hints[i].text) + MARGIN;
    }
}

static void draw_log(ui *self) {
    const livecode *controller = host_controller(self->session);
    box area = {0, self->stage.y + self->stage.height, self->stage.width, LOG_LINES * LOG_LINE + 2 * GAP};
    draw_bar(self, area, area.y);
    float title = ui_label(self, (point){area.width - MARGIN, area.y + GAP + LOG_LINE / 2}, 200, SMALL_TEXT_SIZE,
                           self->colours->accent, SHAPE_BOLD | SHAPE_RIGHT, "Output");
    int count = livecode_log_count(controller), first = count > LOG_LINES ? count - LOG_LINES : 0;
    for (int i = first; i < count; i++)
        ui_label(self, (point){MARGIN, area.y + GAP + LOG_LINE * ((float)(i - first) + 0.5F)},
                 area.width - 3 * MARGIN - title, SMALL_TEXT_SIZE, self->colours->muted, SHAPE_MONO,
                 livecode_log_line(controller, i));
}

/* Under the picture: a notice, or else what to try. Only a notice of several lines reaches up over anything. */
static void draw_caption(ui *self) {
    const lab_status *status = lab_state(self->lab);
    const theme *colours = self->colours;
    const colour edges[] = {
        [LAB_INFO] = colours->accent, [LAB_WARNING] = colours->warning, [LAB_ERROR] = colours->error};
    const int most = 5;
    float bottom = roundf(self->height - STATUS_LINE), top = caption_top(self), room = self->width - 2 * MARGIN;
    if (top < bottom)
        draw_bar(self, (box){0, top, self->width, CAPTION}, top);
    char advice[320];
    snprintf(advice, sizeof advice, "Try this. %s", lab_scene_suggestion(self->lab));
    if (*status->notice) {
        top = bottom - 8 - ui_paragraph(self, (point){0}, room, most, TEXT_SIZE, 0, status->notice).y;
        colour edge = edges[status->severity];
        shapes_box(&self->drawn, (box){0, top, self->width, bottom - top}, 0, 0, colour_mix(colours->panel, edge, 0.16),
                   0);
        shapes_box(&self->drawn, (box){0, top, 4, bottom - top}, 0, 0, edge, 0);
        ui_paragraph(self, (point){MARGIN, top + 4}, room, most, TEXT_SIZE, colours->text, status->notice);
    } else if (top < bottom && *lab_scene_suggestion(self->lab) && ui_text_width(self, advice, TEXT_SIZE, 0) <= room) {
        ui_label(self, (point){MARGIN, top + CAPTION / 2}, room, TEXT_SIZE, colours->muted, 0, advice);
    }
}

void ui_draw(ui *self) {
    self->hovered = ui_hit_at(self, self->pointer);
    self->hit_count = 0;
    self->hovered_help = self->hovered_key = NULL;
    self->list = (box){0};
    shapes_clear(&self->drawn, 0);
    draw_toolbar(self);
    if (self->projecting) {
        box strip = {0, TOOLBAR, self->width, projector_height(self)};
        draw_bar(self, strip, self->stage.y - 1);
        projector_draw(self, strip);
    }
    if (log_lines(self))
        draw_log(self);
    if (self->stage.width < self->width - 1)
        sidebar_draw(self, (box){self->stage.width, TOOLBAR, SIDEBAR + 1, caption_top(self) - TOOLBAR});
    draw_status_line(self);
    draw_caption(self);
    overlay_draw(self);
}
