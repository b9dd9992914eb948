#include "window/ui.h"

#include <math.h>
#include <string.h>

void ui_clip(ui *self, box area) {
    self->clip = area;
    shapes_clip(&self->drawn, area);
}

bool ui_control(ui *self, hit_kind kind, int value, box area, const char *help) {
    if (self->clip.width > 0) {
        float top = fmaxf(area.y, self->clip.y);
        area.height = fminf(area.y + area.height, self->clip.y + self->clip.height) - top;
        area.y = top;
    }
    if (area.height > 0 && self->hit_count < MAX_HITS)
        self->hits[self->hit_count++] = (hit){kind, value, area};
    hit active = self->buttons ? self->pressed : self->hovered;
    bool lit = active.kind == kind && active.value == value;
    if (lit && help)
        self->hovered_help = help;
    return lit;
}

static float width_of(const ui *self, const char *string, size_t bytes, float size, unsigned flags) {
    return glyphs_width(self->letters, string, bytes, size * self->scale, flags) / self->scale;
}

float ui_text_width(const ui *self, const char *string, float size, unsigned flags) {
    return width_of(self, string, strlen(string), size, flags);
}

/* How many bytes of the string's first line fit. */
static size_t fitting(const ui *self, const char *string, float room, float size, unsigned flags) {
    const char *end = string;
    for (const char *next = string; *end && *end != '\n'; end = next) {
        utf8_next(&next);
        room -= width_of(self, end, (size_t)(next - end), size, flags);
        if (room < -0.01F)
            break;
    }
    return (size_t)(end - string);
}

float ui_label(ui *self, point at, float room, float size, colour ink, unsigned flags, const char *string) {
    size_t bytes = fitting(self, string, room, size, flags);
    const char *ellipsis = string[bytes] ? "…" : "";
    float ellipsis_width = ui_text_width(self, ellipsis, size, flags);
    if (*ellipsis)
        bytes = fitting(self, string, room - ellipsis_width, size, flags);
    if (ink && bytes)
        shapes_text(&self->drawn, at, size, ink, flags, "%.*s%s", (int)bytes, string, ellipsis);
    return width_of(self, string, bytes, size, flags) + ellipsis_width;
}

point ui_paragraph(ui *self, point top_left, float room, int most, float size, colour ink, const char *string) {
    float line_height = roundf(1.4F * size);
    point extent = {0, 0};
    for (int line = 0; *string && line < most; line++) {
        size_t bytes = fitting(self, string, room, size, 0), to_space = bytes;
        while (to_space > 0 && !strchr(" \n", string[to_space]))
            to_space--;
        bytes = line == most - 1 || bytes == 0 ? strlen(string) : to_space ? to_space : bytes;
        char words[512];
        snprintf(words, sizeof words, "%.*s", (int)bytes, string);
        point at = {top_left.x, top_left.y + extent.y + line_height / 2};
        extent.x = fmaxf(extent.x, ui_label(self, at, room, size, ink, 0, words));
        extent.y += line_height;
        string += bytes + strspn(string + bytes, " \n");
    }
    return extent;
}

colour ui_face(const ui *self, double share) {
    return colour_mix(self->colours->panel, self->colours->text, share);
}

void ui_card(ui *self, box area, colour edge) {
    area = (box){roundf(area.x), roundf(area.y), roundf(area.width), roundf(area.height)};
    shapes_box(&self->drawn, area, 9, 0, self->colours->panel, 0);
    shapes_box(&self->drawn, (box){area.x + 0.5F, area.y + 0.5F, area.width - 1, area.height - 1}, 8.5F, 1, edge, 0);
}

void ui_scroll_mark(ui *self, box area, float scroll, float whole, bool lit) {
    float share = area.height / whole;
    shapes_box(&self->drawn, (box){area.x + area.width - 9, area.y + scroll * share + 3, 5, area.height * share - 6},
               2.5F, 0, ui_face(self, lit ? 0.45 : 0.22), 0);
}

void ui_chevron(ui *self, point centre) {
    shapes_path(&self->drawn, 1.5F, self->colours->muted, 0);
    for (int i = -1; i <= 1; i++)
        shapes_point(&self->drawn, (point){centre.x + 4.0F * (float)i, centre.y + (i ? -2.0F : 2.0F)});
}

float ui_button_width(const ui *self, const char *label) {
    return roundf(ui_text_width(self, label, TEXT_SIZE, 0)) + 20;
}

void ui_button(ui *self, box area, const lab_action *action) {
    bool lit = ui_control(self, HIT_ACTION, (int)action->id, area, action->help);
    bool disabled = action->flags & LAB_ACTION_DISABLED;
    bool marked = (action->flags & LAB_ACTION_ACTIVE) || action->id == LAB_PAUSE;
    colour face = marked ? colour_mix(self->colours->accent, self->colours->text, lit ? 0.2 : 0)
                         : ui_face(self, disabled ? 0.04
                                         : lit    ? 0.17
                                                  : 0.08);
    shapes_box(&self->drawn, area, 6, 0, face, 0);
    ui_label(self, (point){area.x + area.width / 2, area.y + area.height / 2}, area.width - 8, TEXT_SIZE,
             marked ? self->colours->background : ui_face(self, disabled ? 0.35 : 1), SHAPE_CENTRED, action->label);
}

float ui_keycap(ui *self, point left, const char *key) {
    float width = fmaxf(roundf(ui_text_width(self, key, SMALL_TEXT_SIZE, 0)) + 10, 18);
    shapes_box(&self->drawn, (box){roundf(left.x), roundf(left.y) - 9, width, 18}, 4, 0, ui_face(self, 0.11), 0);
    ui_label(self, (point){left.x + width / 2, left.y}, width, SMALL_TEXT_SIZE, self->colours->text, SHAPE_CENTRED,
             key);
    return width;
}
