/* Drawing a room and a ball, dragging them, and throwing the ball. Parts from 0 are the room's vertices. */
#pragma once

#include "lab/parts.h"

#define PART_BALL (-2)

/* The commands, for the table of actions. */
typedef enum { EDIT_POLYGON, EDIT_BALL, EDIT_ANIMATE, EDIT_STOP, EDIT_CLOSE, EDIT_UNDO, EDIT_CANCEL } editor_command;

void editor_obey(lab *self, editor_command command);
/* Puts any tool down, closing an unfinished outline if it can be closed. */
void editor_put_down(lab *self);

void editor_adopt(lab *self, const pnd_scene *before);
const char *editor_obstacle(const lab *self);
const char *editor_add_hints(lab *self);
int editor_pick(lab *self);
bool editor_press(lab *self, lab_button button);
void editor_drag(lab *self);
void editor_drop(lab *self);

typedef struct {
    planar centre, velocity;
    double radius;
} ball_start;

/* The ball that the present press would give, if it is one that makes, moves or throws a ball. */
bool editor_held_ball(const lab *self, ball_start *ball);
/* The wall that stops the next one from going to the pointer, or -1. `closes` says if it goes to the first vertex. */
int editor_blocking_wall(const lab *self, bool *closes);

/* The box round a scene's room. */
framing editor_bounds(const pnd_scene *scene);
