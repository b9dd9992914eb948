/* Drawing and changing a room, its obstacles and its ball. */
#pragma once

#include "lab/core/experiment.h"
#include "lab/systems/ball/handles.h"
#include "lab/systems/ball/reshape.h"
#include "systems/ball/keys.h"

enum { PART_BALL = -2, PART_ROOM = 0 };

typedef enum { TOOL_NONE, TOOL_ROOM, TOOL_BALL, TOOL_DISC, TOOL_POLYGON } room_tool;

/* The experiment's `own`, while it holds a ball. */
typedef struct {
    room_tool tool;
    bool no_room, no_ball; /* deleted, and not yet drawn again; the scene still has the old one */
    double *xy;            /* the outline being drawn */
    int count, capacity;
    framing frame;

    room_layout layout; /* the scene's room */
    int selected;       /* an obstacle, or 0 */
    room_handle held;   /* since the press */
    room_layout edited; /* what a drag would make of the room, or what was last refused; otherwise empty */
    bend_kind bend;
    bool clashes; /* the edited room is not sound */
    room_clash clash;
} room_editor;

static inline bool editor_is_sketching(const room_editor *editor) {
    return editor->tool == TOOL_ROOM || editor->tool == TOOL_POLYGON;
}

/* ---- editor.c: keeping in step with the scene ---- */

/* The box round a scene's room, and the same with a margin. */
framing editor_bounds(const pnd_scene *scene);
framing editor_view(const pnd_scene *scene);
void editor_adopt(experiment *of, const pnd_scene *before);
void editor_release(void *own);
/* Makes the edited room a copy of the scene's. Gives false if there is no memory for it. */
bool editor_begin_edit(room_editor *editor);
void editor_forget_edit(room_editor *editor);
/* Makes the edited room the scene's, puts the tool down and selects an obstacle, or 0. If the room is refused, the
 * notice says why and nothing else changes. */
bool editor_commit(experiment *of, int selected);
void editor_delete(experiment *of, int obstacle);

/* ---- sketch.c: an outline that is drawn vertex by vertex ---- */

/* What a click at the pointer would do. */
typedef struct {
    bool closes;       /* it goes to the first vertex */
    bool astray;       /* an obstacle would begin outside the room, or in another */
    int own_wall;      /* of the outline, that is in the way; or -1 */
    layout_wall other; /* likewise of the room */
} sketch_step;

sketch_step sketch_next_step(const room_editor *editor, const stage *on);
void sketch_click(experiment *of, const stage *on, bool last);
/* If the outline cannot be closed, it says why and gives false. */
bool sketch_close(experiment *of);
void editor_write_draft(const experiment *of, text *out);
void editor_read_draft(experiment *of, const char *draft);

/* ---- commands.c: keys, buttons and hints ---- */

extern const action EDITOR_ACTIONS[];

lab_mode editor_mode(const experiment *of);
/* Puts any tool down, closing an unfinished outline. If that cannot be closed, it says why and gives false. */
bool editor_put_down(experiment *of);

/* ---- gestures.c: the pointer ---- */

int editor_pick(const experiment *of, const stage *on);
bool editor_press(experiment *of, stage *on, lab_button button);
void editor_drag(experiment *of, const stage *on);
void editor_drop(experiment *of, const stage *on);

typedef struct {
    planar centre, velocity;
    double radius;
} ball_start;

/* The ball to show, and whether the present press makes, moves or throws it. */
bool editor_held_ball(const experiment *of, const stage *on, ball_start *ball);

/* ---- picture.c and bins.c ---- */

void bins_draw(const experiment *of, const stage *on);
void editor_draw_room(const experiment *of, const stage *on);
void editor_draw_ball(const experiment *of, const stage *on, double presence);
