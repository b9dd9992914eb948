/* What opens over the rest: the help, the scene picker and a setting's choices. */
#include "window/ui.h"

#include "scene/formats.h"

#include <math.h>
#include <string.h>

static const float ITEM = 26, PADDING = 6;

/* Draws a card that fits the window, and clips to it. Returns where its contents start, after scrolling. */
static point begin_card(ui *self, box *area) {
    float wanted = area->height;
    area->width = roundf(fminf(area->width, self->width - 2 * GAP));
    area->height = roundf(fminf(wanted, self->height - 2 * GAP));
    area->x = roundf(fmaxf(fminf(area->x, self->width - GAP - area->width), GAP));
    area->y = roundf(fmaxf(fminf(area->y, self->height - GAP - area->height), GAP));
    self->overlay_scroll = fminf(fmaxf(self->overlay_scroll, 0), wanted - area->height);
    for (int ring = 3; ring >= 1; ring--) {
        float spread = 3.0F * (float)ring;
        shapes_box(&self->drawn, (box){area->x, area->y + 3, area->width, area->height}, 9, 2 * spread, 0x00000012, 0);
    }
    ui_card(self, *area, ui_face(self, 0.25));
    if (wanted > area->height + 1)
        ui_scroll_mark(self, *area, self->overlay_scroll, wanted, false);
    ui_clip(self, (box){area->x, area->y + 2, area->width, area->height - 4});
    return (point){area->x, area->y - self->overlay_scroll};
}

/* Begins a list of `item_count` items above a footer of this height, scrolled so that the highlighted one shows. */
static point begin_list(ui *self, box *area, float footer) {
    area->height = (float)self->item_count * ITEM + 2 * PADDING + footer;
    float at = (float)self->item * ITEM, room = self->height - 2 * GAP - 2 * PADDING - ITEM - footer;
    self->overlay_scroll = fmaxf(fminf(self->overlay_scroll, at), at - room);
    point corner = begin_card(self, area);
    return (point){corner.x + PADDING, corner.y + PADDING};
}

/* Returns where the item's text starts. */
static point draw_item(ui *self, point corner, float width, int item, const char *label, bool is_present) {
    box area = {corner.x, corner.y + (float)item * ITEM, width - 2 * PADDING, ITEM};
    ui_control(self, HIT_ITEM, item, area, NULL);
    if (item == self->item)
        shapes_box(&self->drawn, area, 5, 0, ui_face(self, 0.12), 0);
    point start = {area.x + 8, area.y + ITEM / 2};
    ui_label(self, start, area.width - 16, TEXT_SIZE, is_present ? self->colours->accent : self->colours->text, 0,
             label);
    return start;
}

/* Each topic is named beside its first scene. Below the list is what to try in the highlighted one. */
static void draw_scenes(ui *self) {
    const float topic_width = 104, name_width = 92, footer = 46;
    box area = {8, 42, 0, 0};
    self->item_count = builtin_scene_count();
    for (int i = 0; i < self->item_count; i++)
        area.width = fmaxf(area.width, ui_text_width(self, builtin_scene_at(i)->summary, SMALL_TEXT_SIZE, 0));
    area.width += topic_width + name_width + 32;
    point corner = begin_list(self, &area, footer);
    float bottom = area.y + area.height - footer;
    ui_clip(self, (box){area.x, area.y + 2, area.width, bottom - area.y - 2});
    for (int i = 0; i < self->item_count; i++) {
        const builtin_scene *scene = builtin_scene_at(i);
        point start = draw_item(self, (point){corner.x + topic_width, corner.y}, area.width - topic_width, i,
                                scene->name, strcmp(scene->name, lab_scene_name(self->lab)) == 0);
        ui_label(self, (point){start.x + name_width, start.y}, area.width - topic_width - name_width - 28,
                 SMALL_TEXT_SIZE, self->colours->muted, 0, scene->summary);
        if (i == 0 || strcmp(scene->topic, builtin_scene_at(i - 1)->topic) != 0)
            ui_label(self, (point){corner.x + 8, start.y}, topic_width - 10, SMALL_TEXT_SIZE, self->colours->accent,
                     SHAPE_BOLD, scene->topic);
    }
    ui_clip(self, area);
    shapes_box(&self->drawn, (box){area.x + 1, bottom, area.width - 2, 1}, 0, 0, self->colours->border, 0);
    ui_paragraph(self, (point){corner.x + 8, bottom + 7}, area.width - 28, 2, SMALL_TEXT_SIZE, self->colours->text,
                 builtin_scene_at(self->item)->suggestion);
}

static void draw_choices(ui *self) {
    int count;
    const lab_setting *setting = &lab_settings(self->lab, &count)[self->menu.value];
    self->item_count = setting->choice_count + (setting->takes_path != 0);
    box area = {self->menu.area.x, self->menu.area.y + self->menu.area.height + 2, self->menu.area.width, 0};
    point corner = begin_list(self, &area, 0);
    for (int i = 0; i < self->item_count; i++)
        draw_item(self, corner, area.width, i, i < setting->choice_count ? setting->choices[i] : "a C file…",
                  i == setting->choice);
}

static void draw_help(ui *self) {
    const float pad = 22, line = 24, title = 40;
    static const lab_pair own[] = {{"Ctrl-Z", "Undo; with Shift, or Ctrl-Y, redo"},
                                   {"Ctrl-V", "Open a copied link, scene or room"},
                                   {"Drop a file", "Open a scene or a room"}};
    int count;
    const lab_pair *from_lab = lab_help(self->lab, &count);
    lab_pair rows[LAB_MOST_PAIRS + COUNT_OF(own)];
    memcpy(rows, from_lab, (size_t)count * sizeof *rows);
    memcpy(rows + count, own, sizeof own);
    count += COUNT_OF(own);
    float key_width = 0, text_width = 0;
    for (int i = 0; i < count; i++) {
        key_width = fmaxf(key_width, ui_text_width(self, rows[i].label, SMALL_TEXT_SIZE, 0) + 22);
        text_width = fmaxf(text_width, ui_text_width(self, rows[i].text, TEXT_SIZE, 0) + pad);
    }
    int columns = 2 * (key_width + text_width) + pad < self->width - 2 * GAP ? 2 : 1,
        lines = (count + columns - 1) / columns;
    box area = {0, 0, (float)columns * (key_width + text_width) + pad, (float)lines * line + title + pad};
    area.x = (self->width - area.width) / 2;
    area.y = (self->height - area.height) / 2;
    point corner = begin_card(self, &area);
    ui_label(self, (point){corner.x + pad, corner.y + 24}, 200, 16, self->colours->text, SHAPE_BOLD, "Keys");
    ui_label(self, (point){corner.x + area.width - pad, corner.y + 24}, 200, SMALL_TEXT_SIZE, self->colours->muted,
             SHAPE_RIGHT, "Esc closes");
    for (int i = 0; i < count; i++) {
        int column = i / lines;
        point at = {corner.x + pad + (float)column * (key_width + text_width),
                    corner.y + title + 18 + (float)(i % lines) * line};
        ui_keycap(self, at, rows[i].label);
        at.x += key_width;
        ui_label(self, at, area.x + area.width - at.x - GAP, TEXT_SIZE, self->colours->text, 0, rows[i].text);
    }
}

void overlay_draw(ui *self) {
    static void (*const painters[])(ui *) = {
        [OVERLAY_HELP] = draw_help, [OVERLAY_SCENES] = draw_scenes, [OVERLAY_CHOICES] = draw_choices};
    if (self->overlay == OVERLAY_NONE)
        return;
    ui_control(self, HIT_DISMISS, 0, (box){0, 0, self->width, self->height}, NULL);
    painters[self->overlay](self);
    ui_clip(self, (box){0});
}
