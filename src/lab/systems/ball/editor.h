/* Drawing a room and a ball, dragging them, and throwing the ball. Parts from 0 are the room's vertices. */
#pragma once

#include "lab/core/experiment.h"
#include "systems/ball/keys.h"

#define PART_BALL (-2)

typedef enum { TOOL_NONE, TOOL_POLYGON, TOOL_BALL } room_tool;

/* The experiment's `own`, while it holds a ball. */
typedef struct {
    room_tool tool;
    bool no_room, no_ball; /* deleted, and not yet drawn again; the scene still has the old one */
    double *xy;            /* the outline being drawn, or the room while a vertex is dragged */
    int count, capacity;
    bool crossed; /* the dragged room crosses itself */
    framing frame;
} room_editor;

extern const action EDITOR_ACTIONS[];

void editor_adopt(experiment *of, const pnd_scene *before);
void editor_release(void *own);
lab_mode editor_mode(const experiment *of);
/* Puts any tool down, closing an unfinished outline. If that cannot be closed, it says why and gives false. */
bool editor_put_down(experiment *of);
void editor_write_draft(const experiment *of, text *out);
void editor_read_draft(experiment *of, const char *draft);
int editor_pick(const experiment *of, const stage *on);
bool editor_press(experiment *of, stage *on, lab_button button);
void editor_drag(experiment *of, const stage *on);
void editor_drop(experiment *of, const stage *on);

typedef struct {
    planar centre, velocity;
    double radius;
} ball_start;

/* The ball that the present press would give, if it is one that makes, moves or throws a ball. */
bool editor_held_ball(const experiment *of, const stage *on, ball_start *ball);
/* The wall that stops the next one from going to the pointer, or -1. `closes` says if it goes to the first vertex. */
int editor_blocking_wall(const room_editor *editor, const stage *on, bool *closes);

/* The box round a scene's room. */
framing editor_bounds(const pnd_scene *scene);
