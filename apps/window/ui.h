/* The window's controls round the lab. Each frame draws them afresh from the lab's lists, noting where each lies, and
 * input is matched against those places. All positions are in logical pixels. */
#pragma once

#include "draw/theme.h"
#include "host/host.h"
#include "window/glyphs.h"

#include <stdio.h>

typedef enum {
    HIT_STAGE,   /* the lab's own area */
    HIT_INERT,   /* a panel's background */
    HIT_DISMISS, /* anywhere outside an overlay */
    HIT_ACTION,  /* `value` is the action's id */
    HIT_SLIDER,  /* for these three it is the setting's row */
    HIT_FIELD,
    HIT_MENU,
    HIT_ITEM, /* of the open overlay; `value` counts from 0 */
    HIT_SCROLLBAR
} hit_kind;

typedef struct {
    hit_kind kind;
    int value;
    box area;
} hit;

typedef enum { OVERLAY_NONE, OVERLAY_HELP, OVERLAY_SCENES, OVERLAY_CHOICES } overlay;

enum { MAX_HITS = 512, TYPED_SIZE = 512 };
enum { UI_KEY_TAB = 9 };

typedef struct {
    host *session;
    lab *lab;
    glyphs *letters;
    const theme *colours;

    float width, height, scale;
    box stage, list; /* the lab's area, and the part of the sidebar that scrolls */
    shapes drawn;
    box clip; /* of what is being drawn; zero width for none */
    hit hits[MAX_HITS];
    int hit_count;
    const char *hovered_help, *hovered_key; /* the key is NULL but for a setting */

    point pointer;
    hit hovered, pressed;
    char pressed_key[KEY_NAME_SIZE];
    unsigned buttons; /* bit b is set while lab_button b is down */

    bool sidebar_toggled; /* away from what suits the window's width */
    bool projecting;      /* the sidebar has been put away by hand */
    float scroll, scroll_range, scroll_at_press, y_at_press;

    overlay overlay;
    int item, item_count; /* the highlighted one */
    float overlay_scroll;
    hit menu; /* the control whose choices are open */

    int typing; /* the row of the field that has the keyboard, or -1 */
    uint32_t revision;
    char typed[TYPED_SIZE];
    bool typed_selected; /* so that the next character replaces it all */

    bool quit;
} ui;

/* ---- bars.c: the layout, the toolbar and the status line ---- */

/* Sets `stage` for this size. */
void ui_lay_out(ui *self, float width, float height, float scale);
/* Fills `drawn` and `hits`. */
void ui_draw(ui *self);
lab_viewport ui_viewport(const ui *self);
/* Whether an action needs no other button in this frame. */
bool ui_is_on_toolbar(const ui *self, const lab_action *action);

/* ---- projector.c ---- */

/* Both are 0 unless projecting. */
float projector_text_size(const ui *self);
float projector_height(const ui *self);
void projector_draw(ui *self, box area);

/* ---- sidebar.c and overlays.c ---- */

void sidebar_draw(ui *self, box area);
void overlay_draw(ui *self);

/* ---- input.c ---- */

hit ui_hit_at(const ui *self, point at);
void ui_pointer(ui *self, lab_pointer_kind kind, lab_button button, point at);
void ui_wheel(ui *self, float notches);
/* Takes what lab_key takes, and UI_KEY_TAB. */
void ui_key(ui *self, unsigned key);
/* Does an action, whatever has the keyboard. */
void ui_act(ui *self, lab_action_id id);
/* Types the text into the field that has the keyboard, or else opens it. */
void ui_paste(ui *self, const char *pasted);
void ui_drop(ui *self, const char *path);

/* ---- widgets.c ---- */

#define TEXT_SIZE 13.0F
#define SMALL_TEXT_SIZE 11.5F
#define LINE_HEIGHT 19.0F
#define BUTTON_HEIGHT 28.0F
#define GAP 6.0F
#define SLIDER_INSET 8.0F /* from each end of its area to the end of its track */
#define MARGIN 14.0F

void ui_clip(ui *self, box area);
/* Notes a control's place, and returns whether the pointer is on it or dragging it. */
bool ui_control(ui *self, hit_kind kind, int value, box area, const char *help);

float ui_text_width(const ui *self, const char *string, float size, unsigned flags);
/* One line, cut short with an ellipsis if it is wider than `room`. Returns its width. */
float ui_label(ui *self, point at, float room, float size, colour ink, unsigned flags, const char *string);
/* Up to `most` wrapped lines from `top_left`. Returns their size; an ink of 0 only measures. */
point ui_paragraph(ui *self, point top_left, float room, int most, float size, colour ink, const char *string);

/* A colour between the panel's and the text's, for a control's face. */
colour ui_face(const ui *self, double share);
void ui_card(ui *self, box area, colour edge);
/* A bar at the right of `area`, for the part of a `whole` height that is in view. */
void ui_scroll_mark(ui *self, box area, float scroll, float whole, bool lit);
void ui_chevron(ui *self, point centre);
float ui_button_width(const ui *self, const char *label);
void ui_button(ui *self, box area, const lab_action *action);
/* A key's name in a small box. Returns its width. */
float ui_keycap(ui *self, point left, const char *key);
