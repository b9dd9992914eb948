#include "lab/instruments/tabs.h"

#include <string.h>

#define FINGER_HEIGHT 34 /* pixels */

static int find(const char *const *names, int count, const char *name) {
    for (int i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

void tabs_follow(tabs *self, const char *const *names, int count) {
    int chosen = self->count ? find(names, count, self->names[self->chosen]) : 0;
    for (int i = count - 1; i >= 0; i--)
        if (find(self->names, self->count, names[i]) < 0)
            chosen = i;
    *self = (tabs){.count = count, .chosen = chosen < 0 ? 0 : chosen};
    for (int i = 0; i < count; i++)
        self->names[i] = names[i];
}

void tabs_place(tabs *self, const stage *on, box *pane) {
    float height = on->coarse ? on->metrics.line : rintf(fmaxf(1.8F * on->metrics.line, FINGER_HEIGHT));
    self->row = (box){pane->x, pane->y, pane->width, fminf(height, pane->height)};
    pane->y += self->row.height;
    pane->height -= self->row.height;
}

void tabs_draw(const tabs *self, const stage *on, int shown) {
    box row = self->row;
    float width = row.width / (float)self->count, bottom = row.y + row.height - 1;
    if (!on->coarse)
        shapes_line(on->list, (point){row.x, bottom}, (point){row.x + row.width, bottom}, 1, on->theme->border, 0);
    for (int i = 0; i < self->count; i++) {
        bool is_shown = i >= self->chosen && i < self->chosen + shown;
        float left = row.x + width * (float)i;
        metrics_draw(on->list, on->metrics, (point){left + width / 2, row.y + row.height / 2}, width,
                     is_shown ? on->theme->accent : on->theme->muted,
                     SHAPE_CENTRED | (is_shown && on->coarse ? SHAPE_BOLD : 0), self->names[i]);
        if (is_shown && !on->coarse)
            shapes_line(on->list, (point){left, bottom}, (point){left + width, bottom}, 2, on->theme->accent,
                        SHAPE_FLAT_ENDS);
    }
}

bool tabs_press(tabs *self, point at) {
    if (self->row.width == 0 || !box_holds(self->row, at))
        return false;
    self->chosen = (int)clamp((at.x - self->row.x) / self->row.width * (float)self->count, 0, self->count - 1);
    return true;
}

bool tabs_key(tabs *self, unsigned key) {
    if (self->row.width == 0 || key != NEXT_TAB_KEY)
        return false;
    self->chosen = (self->chosen + 1) % self->count;
    return true;
}
