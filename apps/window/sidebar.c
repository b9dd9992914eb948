/* The readouts, and below them a list of buttons and settings that scrolls. */
#include "window/ui.h"

#include <math.h>
#include <string.h>

static const float ROW = 27, HEADING = 32, GROUP_WIDTH = 76, LABEL_WIDTH = 112, VALUE_WIDTH = 82;

/* Rows of one or two, as many as fit, and then any phrase. Returns the height used. */
static float draw_readouts(ui *self, box area) {
    int count;
    const lab_readout *readouts = lab_readouts(self->lab, &count), *phrase = readouts;
    while (phrase < readouts + count && !(phrase->flags & LAB_READOUT_PHRASE))
        phrase++;
    const theme *colours = self->colours;
    float half = (area.width - MARGIN) / 2, y = area.y - LINE_HEIGHT / 2;
    for (const lab_readout *item = readouts; item < phrase; item++) {
        bool beside = item->flags & LAB_READOUT_BESIDE;
        if (!beside && y + 3 * LINE_HEIGHT > area.y + area.height)
            break;
        y += beside ? 0 : LINE_HEIGHT;
        float left = area.x + (beside ? half + MARGIN : 0);
        float taken =
            ui_label(self, (point){left + half, y}, half - 30, SMALL_TEXT_SIZE, colours->text, SHAPE_RIGHT, item->text);
        ui_label(self, (point){left, y}, half - taken - 4, SMALL_TEXT_SIZE, colours->muted, 0, item->label);
    }
    y += LINE_HEIGHT;
    if (phrase == readouts + count)
        return y - area.y;
    float indent = ui_label(self, (point){area.x, y}, half, SMALL_TEXT_SIZE, colours->muted, 0, phrase->label) + 10;
    ui_paragraph(self, (point){area.x + indent, y - 8}, area.width - indent, 2, SMALL_TEXT_SIZE, colours->text,
                 phrase->text);
    return y + 30 - area.y;
}

static float draw_heading(ui *self, float x, float y, const char *title) {
    ui_label(self, (point){x, y + HEADING - 13}, 200, SMALL_TEXT_SIZE, self->colours->accent, SHAPE_BOLD, title);
    return y + HEADING;
}

/* The buttons that the toolbar lacks, each group beside its name. */
static float draw_actions(ui *self, box column, float y) {
    int count;
    const lab_action *actions = lab_actions(self->lab, &count);
    const char *group = "";
    float x = 0;
    y -= ROW + 2;
    for (int i = 0; i < count; i++) {
        if (ui_is_on_toolbar(self, &actions[i]))
            continue;
        float width = ui_button_width(self, actions[i].label) - 8;
        bool starts_group = strcmp(actions[i].group, group) != 0;
        if (starts_group || x + width > column.x + column.width) {
            x = column.x + GROUP_WIDTH;
            y += ROW + 2;
        }
        group = actions[i].group;
        if (starts_group)
            ui_label(self, (point){column.x, y + (ROW - 3) / 2}, GROUP_WIDTH, SMALL_TEXT_SIZE, self->colours->muted, 0,
                     group);
        ui_button(self, (box){x, y, width, ROW - 3}, &actions[i]);
        x += width + 4;
    }
    return y + ROW;
}

static void draw_slider(ui *self, box area, int row, const lab_setting *setting) {
    bool lit = ui_control(self, HIT_SLIDER, row, area, setting->help);
    point left = {area.x + SLIDER_INSET, area.y + area.height / 2},
          right = {area.x + area.width - SLIDER_INSET, left.y};
    point knob = {left.x + setting->position * (right.x - left.x), left.y};
    shapes_line(&self->drawn, left, right, 3, ui_face(self, 0.16), 0);
    shapes_line(&self->drawn, left, knob, 3, colour_mix(self->colours->panel, self->colours->accent, 0.6), 0);
    shapes_disc(&self->drawn, knob, lit ? 7 : 5.5F, 0, self->colours->accent, 0);
}

static void draw_typing(ui *self, box area) {
    const char *tail = self->typed;
    while (ui_text_width(self, tail, SMALL_TEXT_SIZE, 0) > area.width - 16)
        utf8_next(&tail);
    float width = ui_text_width(self, tail, SMALL_TEXT_SIZE, 0), end = area.x + area.width - 8;
    shapes_box(&self->drawn, area, 5, 0, self->colours->background, 0);
    shapes_box(&self->drawn, area, 5, 1.5F, self->colours->accent, 0);
    if (self->typed_selected)
        shapes_box(&self->drawn, (box){end - width, area.y + 3, width, area.height - 6}, 0, 0,
                   colour_fade(self->colours->accent, 0.35), 0);
    shapes_box(&self->drawn, (box){end + 1, area.y + 4, 1, area.height - 8}, 0, 0, self->colours->text, 0);
    ui_label(self, (point){end, area.y + area.height / 2}, area.width, SMALL_TEXT_SIZE, self->colours->text,
             SHAPE_RIGHT, tail);
}

static void draw_value(ui *self, box area, int row, const lab_setting *setting) {
    bool is_menu = setting->kind == LAB_CHOICE && self->typing != row;
    bool lit = ui_control(self, is_menu ? HIT_MENU : HIT_FIELD, row, area, setting->help);
    if (self->typing == row) {
        draw_typing(self, area);
        return;
    }
    shapes_box(&self->drawn, area, 5, 0, ui_face(self, lit ? 0.15 : 0.06), 0);
    float middle = area.y + area.height / 2, right = area.x + area.width - 7;
    if (is_menu) {
        ui_label(self, (point){area.x + 8, middle}, area.width - 32, SMALL_TEXT_SIZE, self->colours->text, 0,
                 setting->text);
        ui_chevron(self, (point){right - 6, middle});
        return;
    }
    float room = area.width - 12;
    const char *shown = setting->text;
    for (int most = utf8_length(shown); most > 0 && ui_text_width(self, shown, SMALL_TEXT_SIZE, 0) > room;)
        shown = lab_setting_text(self->lab, setting, --most);
    float spare = room - 4 - ui_text_width(self, shown, SMALL_TEXT_SIZE, 0);
    if (*setting->unit && ui_text_width(self, setting->unit, SMALL_TEXT_SIZE, 0) <= spare)
        right -= ui_label(self, (point){right, middle}, spare, SMALL_TEXT_SIZE, self->colours->muted, SHAPE_RIGHT,
                          setting->unit) +
                 (strcmp(setting->unit, "°") == 0 ? 0.0F : 3.0F);
    ui_label(self, (point){right, middle}, room, SMALL_TEXT_SIZE, self->colours->text, SHAPE_RIGHT, shown);
}

static void draw_setting(ui *self, box area, int row, const lab_setting *setting) {
    const char *help_before = self->hovered_help;
    ui_control(self, HIT_INERT, row + 1, area, setting->help);
    ui_label(self, (point){area.x, area.y + ROW / 2}, LABEL_WIDTH - 2, SMALL_TEXT_SIZE + 0.5F, self->colours->text, 0,
             setting->label);
    box rest = {area.x + LABEL_WIDTH, area.y + 2, area.width - LABEL_WIDTH, ROW - 5};
    if (setting->kind == LAB_SLIDER && self->typing != row) { /* typing takes its room, so that the value shows whole */
        draw_slider(self, (box){rest.x - SLIDER_INSET / 2, area.y, rest.width - VALUE_WIDTH, ROW}, row, setting);
        rest = (box){rest.x + rest.width - VALUE_WIDTH, rest.y, VALUE_WIDTH, rest.height};
    }
    draw_value(self, rest, row, setting);
    if (self->hovered_help != help_before)
        self->hovered_key = setting->key;
}

static float draw_settings(ui *self, box column, float y) {
    int count;
    const lab_setting *settings = lab_settings(self->lab, &count);
    for (int row = 0; row < count; row++) {
        if (row == 0 || strcmp(settings[row].group, settings[row - 1].group) != 0)
            y = draw_heading(self, column.x, y, settings[row].group);
        /* The field that has the keyboard stays in view. */
        if (row == self->typing && self->typed_selected)
            self->scroll += fmaxf(y + ROW - column.y - column.height, 0) + fminf(y - column.y, 0);
        if (y + ROW > column.y && y < column.y + column.height)
            draw_setting(self, (box){column.x, y, column.width, ROW}, row, &settings[row]);
        y += ROW;
    }
    return y;
}

static void draw_list(ui *self, box area) {
    self->list = area;
    self->scroll = roundf(fminf(fmaxf(self->scroll, 0), self->scroll_range));
    ui_clip(self, area);
    box column = {area.x + MARGIN, area.y, area.width - 2 * MARGIN - 2, area.height};
    float top = area.y - self->scroll;
    float height = draw_settings(self, column, draw_actions(self, column, top + 10)) + 10 - top;
    self->scroll_range = fmaxf(height - area.height, 0);
    if (self->scroll_range > 0) {
        bool lit = ui_control(self, HIT_SCROLLBAR, 0, (box){area.x + area.width - 13, area.y, 13, area.height}, NULL);
        ui_scroll_mark(self, area, self->scroll, height, lit);
    }
    ui_clip(self, (box){0});
}

static void draw_rule(ui *self, box area) {
    shapes_box(&self->drawn, area, 0, 0, self->colours->border, 0);
}

void sidebar_draw(ui *self, box area) {
    ui_control(self, HIT_INERT, 0, area, NULL);
    shapes_box(&self->drawn, area, 0, 0, self->colours->panel, 0);
    draw_rule(self, (box){area.x, area.y, 1, area.height});
    box inside = {area.x + MARGIN, area.y + 8, area.width - 2 * MARGIN, 0.4F * area.height};
    float top = roundf(inside.y + draw_readouts(self, inside)), footer = area.height > 420 ? 46 : 0;
    float bottom = area.y + area.height - footer;
    draw_rule(self, (box){area.x, top, area.width, 1});
    draw_list(self, (box){area.x, top + 1, area.width, bottom - top - 1});
    if (footer == 0)
        return;
    draw_rule(self, (box){area.x, bottom, area.width, 1});
    char words[320] = "Point at a control to read what it does. Click a value to type one.";
    if (self->hovered_key)
        snprintf(words, sizeof words, "%s: %s", self->hovered_key, self->hovered_help);
    else if (self->hovered_help)
        snprintf(words, sizeof words, "%s", self->hovered_help);
    ui_paragraph(self, (point){inside.x, bottom + 7}, inside.width, 2, SMALL_TEXT_SIZE, self->colours->muted, words);
}
