/* Hands the pointer to the explorer or to the system. */
#include "lab/parts.h"
#include "numeric/elementary.h"

#define ZOOM_A_NOTCH 0.3 /* e-foldings */

void lab_let_go(lab *self) {
    pointer_state *pointer = &self->pointer;
    if (!pointer->holding || pointer->dropping)
        return;
    pointer->dropping = true;
    self->system->drop(self);
    pointer->holding = pointer->dropping = false;
    pointer->part = NO_PART;
}

static void start_from_explorer(lab *self) {
    pnd_error cause;
    pnd_scene *draft = lab_draft(self);
    pnd_status status = draft ? explorer_apply(self->explorer, draft, &cause) : PND_NO_MEMORY;
    if (lab_commit(self, draft, CHANGE_START, status, &cause) == PND_OK)
        self->paused = false;
}

/* Says whether the event was the explorer's. */
static bool explore(lab *self, lab_pointer_kind kind, lab_button button) {
    pointer_state *pointer = &self->pointer;
    if (self->explorer_area.width == 0 || pointer->holding)
        return pointer->exploring = false;
    if (!pointer->exploring)
        return pointer->exploring =
                   kind == LAB_POINTER_DOWN && button == LAB_BUTTON_LEFT && explorer_press(self->explorer, pointer->at);
    if (kind == LAB_POINTER_MOVE) {
        explorer_move(self->explorer, pointer->at);
    } else if (kind == LAB_POINTER_LEAVE || (kind == LAB_POINTER_UP && button == LAB_BUTTON_LEFT)) {
        pointer->exploring = false;
        if (explorer_release(self->explorer, pointer->at) && kind == LAB_POINTER_UP)
            start_from_explorer(self);
    }
    return true;
}

void lab_hover(lab *self) {
    pointer_state *pointer = &self->pointer;
    if (pointer->holding)
        return;
    pointer->place = stage_tidy_place(&self->stage, pointer->at);
    pointer->part = pointer->present ? self->system->pick(self) : NO_PART;
}

static void follow(lab *self) {
    pointer_state *pointer = &self->pointer;
    pointer->present = pointer->holding || box_holds(self->stage.area, pointer->at);
    lab_hover(self);
    if (!pointer->holding)
        return;
    pointer->place = stage_tidy_place(&self->stage, pointer->at);
    float travel = fabsf(pointer->at.x - pointer->pressed_at.x) + fabsf(pointer->at.y - pointer->pressed_at.y);
    pointer->moved |= travel > (self->stage.coarse ? 1 : 4);
    if (pointer->moved)
        self->system->drag(self);
}

void lab_pointer(lab *self, lab_pointer_kind kind, lab_button button, float x, float y) {
    pointer_state *pointer = &self->pointer;
    if (!self->drawn)
        return;
    if (kind != LAB_POINTER_LEAVE && isfinite(x) && isfinite(y))
        pointer->at = (point){(float)clamp(x, -1e5, 1e5), (float)clamp(y, -1e5, 1e5)};
    if (explore(self, kind, button))
        return;
    if (kind == LAB_POINTER_LEAVE) {
        lab_let_go(self);
        pointer->present = false;
        pointer->part = NO_PART;
        return;
    }
    follow(self);
    if (kind == LAB_POINTER_UP && button == LAB_BUTTON_LEFT) {
        lab_let_go(self);
    } else if (kind == LAB_POINTER_DOWN && pointer->present && !pointer->holding) {
        self->passing.text[0] = '\0';
        pointer->pressed_at = pointer->at;
        pointer->pressed_place = pointer->place;
        pointer->moved = false;
        pointer->holding = self->system->press(self, button);
    }
}

bool lab_wheel(lab *self, float notches, float x, float y) {
    if (!box_holds(self->explorer_area, (point){x, y}))
        return false;
    explorer_zoom(self->explorer, (point){x, y}, own_exp(ZOOM_A_NOTCH * clamp(isnan(notches) ? 0 : notches, -10, 10)));
    return true;
}
