/* The lab's settings as a list beside the picture: a label, a slider and a value in each row. */
#include "terminal/view.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define PANEL_COLUMNS 42
#define WIDE_PANEL_COLUMNS 54
#define LEAST_PICTURE 20 /* columns; with fewer left, the panel takes them all */
#define VALUE_COLUMNS 12
#define CONTROL_U 21 /* empties the line, as in a shell */

typedef struct {
    int label, track, value; /* widths */
} row_layout;

static row_layout layout_of(region area) {
    int value = smaller(VALUE_COLUMNS, area.columns / 2),
        label = smaller(area.columns > 44 ? 20 : 16, area.columns - value);
    int track = area.columns - label - value;
    return track < 5 ? (row_layout){label + track, 0, value} : (row_layout){label, track, value};
}

static bool begins_group(const lab_setting *rows, int row) {
    return row == 0 || strcmp(rows[row].group, rows[row - 1].group) != 0;
}

/* Each group has a line for its heading. */
static int line_of_row(const lab_setting *rows, int row) {
    int line = row;
    for (int i = 0; i <= row; i++)
        line += begins_group(rows, i);
    return line;
}

/* The setting drawn on a row of the screen, or -1. */
static int row_at(const view *self, const lab_setting *rows, int count, int screen_row) {
    int wanted = self->list.top + screen_row - self->list.area.row;
    for (int row = 0, line = 0; row < count; row++, line++) {
        line += begins_group(rows, row);
        if (line == wanted)
            return row;
    }
    return -1;
}

/* ---- Drawing ---- */

static void draw_track(view *self, region track, float position, style look) {
    int knob = within((int)lroundf(position * (float)(track.columns - 1)), 0, track.columns - 1);
    look.ink = colour_mix(self->theme->border, self->theme->muted, 0.4);
    grid_fill(&self->page, track, U'─', look);
    look.ink = self->theme->accent;
    grid_fill(&self->page, (region){track.column, track.row, knob, 1}, U'━', look);
    grid_put(&self->page, track.column + knob, track.row, U'●', look);
}

static void draw_typing(view *self, region field) {
    const char *tail = self->typed;
    while (*tail && grid_width(&self->page, tail) >= field.columns)
        utf8_next(&tail);
    style look = {self->theme->text, self->theme->background, 0};
    grid_fill(&self->page, field, ' ', look);
    int used = grid_write(&self->page, field.column, field.row, field.columns, look, tail);
    grid_put(&self->page, field.column + used, field.row, '_', in_bold(look));
}

static void draw_row(view *self, const lab_setting *setting, int row, bool chosen) {
    region area = self->list.area;
    row_layout widths = layout_of(area);
    style look = chosen ? as_chosen(self) : on_panel(self, self->theme->text);
    grid_fill(&self->page, (region){area.column - 1, row, area.columns + 2, 1}, ' ', look);
    grid_write(&self->page, area.column, row, widths.label - 1, look, setting->label);
    region field = {area.column + widths.label, row, widths.track + widths.value, 1};
    if (chosen && self->typing) {
        draw_typing(self, field);
        return;
    }
    char value[300];
    if (setting->kind == LAB_CHOICE)
        snprintf(value, sizeof value, "‹ %s ›", setting->text);
    else
        snprintf(value, sizeof value, "%s%s%s", setting->text,
                 strcmp(setting->unit, "°") != 0 && *setting->unit ? " " : "", setting->unit);
    bool has_track = setting->kind == LAB_SLIDER && widths.track;
    int room = has_track ? widths.value - 1 : field.columns;
    if (has_track)
        draw_track(self, (region){field.column, row, widths.track, 1}, setting->position, look);
    if (grid_width(&self->page, value) > room)
        snprintf(value, sizeof value, "%s", lab_setting_text(self->lab, setting, room));
    int width = smaller(grid_width(&self->page, value), room);
    grid_write(&self->page, field.column + field.columns - width, row, width, look, value);
}

static void draw_about(view *self, region *area, const lab_setting *setting) {
    int rows = area->rows >= 24 ? 4 : area->rows >= 12 ? 3 : 0;
    if (!rows)
        return;
    area->rows -= rows + 1;
    region rule = {area->column, area->row + area->rows, area->columns, 1};
    grid_fill(&self->page, rule, U'─', on_panel(self, self->theme->border));
    char about[512];
    snprintf(about, sizeof about, "%s: %s", setting->key, setting->help);
    grid_wrap(&self->page, (region){area->column, rule.row + 1, area->columns, rows},
              on_panel(self, self->theme->muted), about);
}

void settings_draw(view *self, region *rest) {
    int columns = rest->columns >= 130 ? WIDE_PANEL_COLUMNS : PANEL_COLUMNS;
    if (rest->columns < columns + LEAST_PICTURE)
        columns = rest->columns;
    rest->columns -= columns;
    region area =
        panel_frame(self, (region){rest->column + rest->columns, rest->row, columns, rest->rows}, " Settings ");
    int count;
    const lab_setting *rows = lab_settings(self->lab, &count);
    if (!count)
        return;
    self->chosen = within(self->chosen, 0, count - 1);
    draw_about(self, &area, &rows[self->chosen]);
    int chosen_line = line_of_row(rows, self->chosen);
    panel_scroll(self, area, line_of_row(rows, count - 1) + 1, chosen_line - 1, chosen_line);

    for (int i = 0, row = area.row - self->list.top; i < count; i++, row++) {
        if (begins_group(rows, i) && region_holds(area, area.column, row++))
            grid_write(&self->page, area.column, row - 1, area.columns, in_bold(on_panel(self, self->theme->accent)),
                       rows[i].group);
        if (region_holds(area, area.column, row))
            draw_row(self, &rows[i], row, i == self->chosen);
    }
}

/* ---- Input ---- */

static void begin_typing(view *self) {
    self->typing = self->reveal = true;
    self->typed[0] = '\0';
}

/* A refused value stays, to be corrected. */
static void type_key(view *self, unsigned key) {
    size_t size = strlen(self->typed);
    if (key == LAB_KEY_ENTER) {
        self->typing = size && lab_setting_type(self->lab, self->chosen, self->typed, NULL) != PND_OK;
    } else if (key == LAB_KEY_ESCAPE || key == INPUT_TAB) {
        self->typing = false;
        lab_notify(self->lab, LAB_INFO, ""); /* a refusal goes with the text that caused it */
    } else if (key == CONTROL_U) {
        size = 0;
    } else if (key == LAB_KEY_BACKSPACE) {
        while (size > 0 && (self->typed[--size] & 0xC0) == 0x80) {
        }
    } else if (key >= ' ' && key < LAB_KEY_LEFT && size + 4 < sizeof self->typed) {
        size += (size_t)utf8_encode(key, self->typed + size);
    }
    self->typed[size] = '\0';
}

static bool take_key(view *self, unsigned key, int count) {
    int stride = panel_stride(self, key);
    if (self->typing) {
        type_key(self, key);
    } else if (stride) {
        self->chosen = within(self->chosen + stride, 0, count - 1);
        self->reveal = true;
    } else if (key == LAB_KEY_LEFT || key == LAB_KEY_RIGHT) {
        lab_setting_step(self->lab, self->chosen, key == LAB_KEY_LEFT ? -1 : 1, NULL);
    } else if (key == LAB_KEY_ENTER) {
        begin_typing(self);
    } else if ((key >= '0' && key <= '9') || key == '-' || key == '.') {
        begin_typing(self);
        type_key(self, key);
    } else {
        return false;
    }
    return true;
}

static void slide_to(view *self, int column) {
    row_layout widths = layout_of(self->list.area);
    int step = within(column - self->list.area.column - widths.label, 0, widths.track - 1);
    if (widths.track)
        lab_setting_slide(self->lab, self->chosen, (float)step / (float)(widths.track - 1), NULL);
}

static void press(view *self, const lab_setting *setting, const input_event *event) {
    row_layout widths = layout_of(self->list.area);
    int column = event->column - self->list.area.column - widths.label;
    if (column < 0)
        return;
    if (setting->kind == LAB_CHOICE) {
        int back = widths.track + widths.value - grid_width(&self->page, setting->text) - 3;
        bool backward = event->button != LAB_BUTTON_LEFT || column == back || column == back - 1;
        lab_setting_step(self->lab, self->chosen, backward ? -1 : 1, NULL);
    } else if (setting->kind == LAB_SLIDER && column < widths.track) {
        self->sliding = true;
        lab_end_change(self->lab);
        slide_to(self, event->column);
    } else {
        begin_typing(self);
    }
}

bool settings_input(view *self, const input_event *event) {
    int count;
    const lab_setting *rows = lab_settings(self->lab, &count);
    self->chosen = within(self->chosen, 0, count - 1);
    if (event->kind == INPUT_KEY)
        return take_key(self, event->key, count);
    if (event->kind == INPUT_POINTER && self->sliding) {
        self->sliding = event->pointer == LAB_POINTER_MOVE;
        if (self->sliding)
            slide_to(self, event->column);
        return true;
    }
    if (!region_holds(self->list.area, event->column, event->row))
        return false;
    int row = row_at(self, rows, count, event->row);
    if (event->kind == INPUT_WHEEL) {
        self->list.top -= 2 * event->notches;
    } else if (event->pointer == LAB_POINTER_DOWN && row >= 0) {
        self->chosen = row;
        self->typing = false;
        press(self, &rows[row], event);
    }
    return true;
}
