/* What the terminal shows around and over the lab's picture, and where input goes. It needs no real terminal. */
#pragma once

#include "draw/theme.h"
#include "livecode/livecode.h"
#include "terminal/grid.h"
#include "terminal/input.h"

#define LOG_KEY 'm'
#define MOST_READOUTS 24

typedef enum { PANEL_NONE, PANEL_SETTINGS, PANEL_SCENES, PANEL_HELP } panel_kind;

/* A list longer than its area, as last drawn. */
typedef struct {
    region area;
    int top; /* the first line shown */
} scroller;

/* Start from {.lab = …}. */
typedef struct {
    lab *lab;
    const livecode *code; /* or NULL */
    grid page;
    const theme *theme;
    region picture;
    struct { /* these only grow while the system and the screen stay the same, so that the picture holds still */
        int columns, rows, system;
        int readout_rows, hint_rows;
        int readout_count, widths[MOST_READOUTS];
    } held;
    bool dragging; /* since a press on the picture */

    struct {
        bool hidden;
        int back; /* lines from the newest */
        region area;
    } log;

    panel_kind panel;
    region frame; /* of the panel */
    scroller list;
    int chosen;  /* a scene or a setting */
    bool reveal; /* scroll to it */
    bool sliding, typing;
    char typed[256];
} view;

/* Draws everything into `page`. */
void view_draw(view *self);
void view_input(view *self, const input_event *event);
/* Opens a panel, or closes it if it is open. */
void view_toggle(view *self, panel_kind panel);

/* ---- Shared by the view's files ---- */

static inline style on_panel(const view *self, colour ink) {
    return (style){ink, self->theme->panel, 0};
}

static inline style in_bold(style look) {
    look.flags |= CELL_BOLD;
    return look;
}

static inline style as_chosen(const view *self) {
    return (style){self->theme->text, self->theme->border, CELL_MARKED};
}

/* bars.c. Each takes its rows from the edge of `rest`. */
void bars_draw_title(view *self, region *rest);
void bars_draw_readouts(view *self, region *rest);
void bars_draw_hints(view *self, region *rest);
void bars_draw_log(view *self, region *rest);
/* It lies over the bottom of `area`, so that it comes and goes without moving the picture. */
int bars_notice_rows(view *self, region area);
void bars_draw_suggestion(view *self, int row);
void bars_draw_notice(view *self, region area);

/* panels.c */
/* Draws an empty frame, and returns the room inside. */
region panel_frame(view *self, region area, const char *title);
/* Sets `list`, scrolls lines `first` to `last` into view if `reveal` is set, and draws the scroll bar on the frame. */
void panel_scroll(view *self, region area, int count, int first, int last);
/* How far a key moves through a list, or 0. */
int panel_stride(const view *self, unsigned key);
/* The index of the open scene, or 0. */
int scenes_present(const view *self);
void scenes_draw(view *self, region over);
void help_draw(view *self, region over);
/* These return whether they used the event. */
bool scenes_input(view *self, const input_event *event);
bool help_input(view *self, const input_event *event);

/* settings.c */
void settings_draw(view *self, region *rest);
bool settings_input(view *self, const input_event *event);
