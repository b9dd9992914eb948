#include "lab/core/pointer.h"

void pointer_let_go(stage *on, experiment *of) {
    if (!of->held)
        return;
    of->system->drop(of, on);
    of->held = false;
    on->pointer.part = NO_PART;
}

void pointer_hover(stage *on, const experiment *of) {
    pointer_state *pointer = &on->pointer;
    if (of->held)
        return;
    pointer->place = stage_tidy_place(on, pointer->at);
    pointer->part = pointer->present ? of->system->pick(of, on) : NO_PART;
}

static void follow(stage *on, experiment *of) {
    pointer_state *pointer = &on->pointer;
    pointer->present = of->held || box_holds(on->area, pointer->at);
    pointer_hover(on, of);
    if (!of->held)
        return;
    pointer->place = stage_tidy_place(on, pointer->at);
    float travel = fabsf(pointer->at.x - pointer->pressed_at.x) + fabsf(pointer->at.y - pointer->pressed_at.y);
    pointer->moved |= travel > stage_click_slop(on);
    if (pointer->moved)
        of->system->drag(of, on);
}

void pointer_event(stage *on, experiment *of, lab_pointer_kind kind, lab_button button) {
    pointer_state *pointer = &on->pointer;
    if (kind == LAB_POINTER_CANCEL && of->held) {
        trajectory_put_back(&of->trial.main);
        of->held = false;
    }
    if (kind == LAB_POINTER_LEAVE || kind == LAB_POINTER_CANCEL) {
        pointer_let_go(on, of);
        pointer->present = false;
        pointer->part = NO_PART;
        return;
    }
    follow(on, of);
    if (kind == LAB_POINTER_UP && button == LAB_BUTTON_LEFT) {
        pointer_let_go(on, of);
        pointer->present &= !pointer->finger; /* it does not hover */
    } else if (kind == LAB_POINTER_DOWN && pointer->present && !of->held) {
        notice_dismiss(&of->notice);
        pointer->pressed_at = pointer->at;
        pointer->pressed_place = pointer->place;
        pointer->moved = false;
        of->held = of->system->press(of, on, button);
        trajectory_keep(&of->trial.main);
    }
}
