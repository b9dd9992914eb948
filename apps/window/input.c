/* Sends each key and click to the control under it, or on to the lab. */
#include "window/ui.h"

#include "scene/formats.h"

#include <math.h>
#include <string.h>

hit ui_hit_at(const ui *self, point at) {
    for (int i = self->hit_count - 1; i >= 0; i--)
        if (box_holds(self->hits[i].area, at))
            return self->hits[i];
    return (hit){HIT_STAGE, 0, self->stage};
}

static void open_overlay(ui *self, overlay which, int item, int item_count) {
    self->overlay = which;
    self->item = item > 0 ? item : 0;
    self->item_count = item_count;
    self->overlay_scroll = 0;
}

static void open_scenes(ui *self) {
    int present = builtin_scene_count() - 1;
    while (present > 0 && strcmp(builtin_scene_at(present)->name, lab_scene_name(self->lab)) != 0)
        present--;
    open_overlay(self, OVERLAY_SCENES, present, builtin_scene_count());
}

/* After any input: does what the lab asks for, and lets go of rows that may have moved. */
static void settle(ui *self) {
    lab_viewport view = ui_viewport(self);
    for (lab_action_id request; (request = host_take_request(self->session, &view)) != LAB_NOTHING;) {
        self->quit |= request == LAB_QUIT;
        self->sidebar_toggled ^= request == LAB_SHOW_SETTINGS;
        if (request == LAB_SHOW_HELP)
            open_overlay(self, OVERLAY_HELP, 0, 0);
        else if (request == LAB_SHOW_SCENES)
            open_scenes(self);
    }
    uint32_t revision = lab_settings_revision(self->lab);
    if (revision != self->revision) {
        self->typing = -1;
        self->overlay = self->overlay == OVERLAY_CHOICES ? OVERLAY_NONE : self->overlay;
    }
    self->revision = revision;
}

static const lab_setting *setting_at(const ui *self, int row) {
    int count;
    const lab_setting *settings = lab_settings(self->lab, &count);
    return row >= 0 && row < count ? &settings[row] : NULL;
}

static void begin_typing(ui *self, int row) {
    const lab_setting *setting = setting_at(self, row);
    self->typing = setting ? row : -1;
    self->typed_selected = true;
    snprintf(self->typed, sizeof self->typed, "%s", setting ? setting->text : "");
}

/* An untouched field keeps the digits that its text leaves out. A refusal shows as the lab's notice. */
static bool finish_typing(ui *self) {
    bool taken = self->typing < 0 || self->typed_selected ||
                 lab_setting_type(self->lab, self->typing, self->typed, NULL) == PND_OK;
    if (taken)
        self->typing = -1;
    return taken;
}

static void type_key(ui *self, unsigned key) {
    size_t length = self->typed_selected ? 0 : strlen(self->typed);
    int row = self->typing;
    if (key == LAB_KEY_ESCAPE) {
        self->typing = -1;
        lab_notify(self->lab, LAB_INFO, ""); /* a refusal goes with the text that caused it */
    } else if (key == LAB_KEY_ENTER || key == UI_KEY_TAB) {
        if (finish_typing(self) && key == UI_KEY_TAB)
            begin_typing(self, setting_at(self, row + 1) ? row + 1 : 0);
    } else if (key == LAB_KEY_UP || key == LAB_KEY_DOWN) {
        lab_setting_step(self->lab, row, key == LAB_KEY_UP ? 1 : -1, NULL);
        begin_typing(self, row);
    } else if (key == LAB_KEY_BACKSPACE) {
        while (length > 0 && (self->typed[--length] & 0xc0) == 0x80) {
        }
        self->typed[length] = '\0';
        self->typed_selected = false;
    } else if (key >= LAB_KEY_LEFT) {
        self->typed_selected = false;
    } else if (length + 5 <= sizeof self->typed) {
        self->typed[length + (size_t)utf8_encode(key, self->typed + length)] = '\0';
        self->typed_selected = false;
    }
}

static void choose_item(ui *self, int item) {
    overlay open = self->overlay;
    const lab_setting *setting = setting_at(self, self->menu.value);
    self->overlay = OVERLAY_NONE;
    if (open == OVERLAY_SCENES) {
        lab_open_builtin(self->lab, item, NULL);
    } else if (open == OVERLAY_CHOICES && setting && item < setting->choice_count) {
        lab_setting_choose(self->lab, self->menu.value, item, NULL);
    } else if (open == OVERLAY_CHOICES) {
        begin_typing(self, self->menu.value);
        snprintf(self->typed, sizeof self->typed, "control.c");
        self->typed_selected = false;
    }
}

static void overlay_key(ui *self, unsigned key) {
    int step = key == LAB_KEY_UP ? -1 : key == LAB_KEY_DOWN || key == UI_KEY_TAB;
    if (step && self->item_count)
        self->item = (self->item + step + self->item_count) % self->item_count;
    else if (step)
        self->overlay_scroll += 40.0F * (float)step;
    else if (key == LAB_KEY_ENTER)
        choose_item(self, self->item);
    else
        self->overlay = OVERLAY_NONE;
    if (key == 'q')
        lab_act(self->lab, LAB_QUIT);
}

void ui_key(ui *self, unsigned key) {
    if (self->overlay != OVERLAY_NONE)
        overlay_key(self, key);
    else if (self->typing >= 0)
        type_key(self, key);
    else if (key == UI_KEY_TAB && self->list.width > 0)
        begin_typing(self, 0);
    else
        lab_key(self->lab, key);
    settle(self);
}

static void release_keyboard(ui *self) {
    self->typing = -1;
    self->overlay = OVERLAY_NONE;
}

void ui_act(ui *self, lab_action_id id) {
    bool undoes_typing = id == LAB_UNDO && self->typing >= 0 && !self->typed_selected;
    release_keyboard(self);
    if (!undoes_typing)
        lab_act(self->lab, id);
    settle(self);
}

void ui_paste(ui *self, const char *pasted) {
    if (self->typing < 0) {
        release_keyboard(self);
        lab_open_text(self->lab, pasted, strlen(pasted), "", NULL);
    }
    for (unsigned code; self->typing >= 0 && (code = utf8_next(&pasted));)
        type_key(self, code < ' ' ? ' ' : code);
    settle(self);
}

void ui_drop(ui *self, const char *path) {
    release_keyboard(self);
    host_open_file(self->session, path);
    settle(self);
}

static void drag(ui *self) {
    box area = self->pressed.area;
    if (self->pressed.kind == HIT_SLIDER) {
        float position = (self->pointer.x - area.x - SLIDER_INSET) / (area.width - 2 * SLIDER_INSET);
        const lab_setting *setting;
        /* Rows come and go under a slider such as the number of links, so it is followed by its key. */
        for (int row = 0; (setting = setting_at(self, row)); row++)
            if (strcmp(setting->key, self->pressed_key) == 0) {
                self->pressed.value = row;
                lab_setting_slide(self->lab, row, fminf(fmaxf(position, 0), 1), NULL);
                break;
            }
    } else if (self->pressed.kind == HIT_SCROLLBAR) {
        self->scroll =
            self->scroll_at_press + (self->pointer.y - self->y_at_press) * (1 + self->scroll_range / area.height);
    }
}

static void press(ui *self) {
    hit on = self->pressed;
    if (on.kind != HIT_FIELD || on.value != self->typing) {
        finish_typing(self);
        self->typing = -1;
        settle(self);
    }
    const lab_setting *setting = setting_at(self, on.value);
    snprintf(self->pressed_key, sizeof self->pressed_key, "%s", setting ? setting->key : "");
    self->scroll_at_press = self->scroll;
    self->y_at_press = self->pointer.y;
    if (on.kind == HIT_ACTION) {
        lab_act(self->lab, (unsigned)on.value);
    } else if (on.kind == HIT_FIELD) {
        begin_typing(self, on.value);
    } else if (on.kind == HIT_MENU && setting) {
        self->menu = on;
        open_overlay(self, OVERLAY_CHOICES, setting->choice, setting->choice_count);
    } else if (on.kind == HIT_ITEM) {
        choose_item(self, on.value);
    } else if (on.kind == HIT_DISMISS) {
        self->overlay = OVERLAY_NONE;
    }
    drag(self);
}

void ui_pointer(ui *self, lab_pointer_kind kind, lab_button button, point at) {
    if (kind == LAB_POINTER_LEAVE && self->buttons)
        return; /* a drag goes on outside the window */
    self->pointer = kind == LAB_POINTER_LEAVE ? (point){-1, -1} : at;
    hit under = ui_hit_at(self, self->pointer);
    if (!self->buttons)
        self->pressed = under;
    if (kind == LAB_POINTER_DOWN && button == LAB_BUTTON_LEFT)
        press(self);
    else if (kind == LAB_POINTER_MOVE && (self->buttons & 1U << LAB_BUTTON_LEFT))
        drag(self);
    else if (kind == LAB_POINTER_MOVE && under.kind == HIT_ITEM)
        self->item = under.value;

    lab_pointer(self->lab, self->pressed.kind == HIT_STAGE ? kind : LAB_POINTER_LEAVE, button, at.x - self->stage.x,
                at.y - self->stage.y);
    if (kind == LAB_POINTER_DOWN)
        self->buttons |= 1U << button;
    else if (kind == LAB_POINTER_UP)
        self->buttons &= ~(1U << button);
    if (!self->buttons)
        lab_end_change(self->lab);
    settle(self);
}

void ui_wheel(ui *self, float notches) {
    const float pixels_a_notch = 54;
    if (self->overlay == OVERLAY_HELP)
        self->overlay_scroll -= notches * pixels_a_notch;
    else if (self->overlay != OVERLAY_NONE)
        overlay_key(self, notches > 0 ? LAB_KEY_UP : LAB_KEY_DOWN);
    else if (box_holds(self->list, self->pointer))
        self->scroll -= notches * pixels_a_notch;
    else if (box_holds(self->stage, self->pointer))
        lab_wheel(self->lab, notches, self->pointer.x - self->stage.x, self->pointer.y - self->stage.y);
}
