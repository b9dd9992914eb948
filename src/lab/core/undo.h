/* The states that the user's work has been in, for Undo and Redo. Each is whole, so no change needs an inverse. */
#pragma once

#include "lab/core/manuscript.h"
#include "lab/lab.h"
#include "scene/scene.h"

#include <stdint.h>

#define MOST_UNDOS 1000

typedef struct {
    pnd_scene *scene, *original; /* as it is, and as it was opened */
    char name[LAB_NAME_SIZE];
    text draft; /* as lab_system's write_draft gives it */
    manuscript *written;
} snapshot;

/* Start from {0}. */
typedef struct {
    snapshot steps[MOST_UNDOS + 1];
    int count, present;
    key_ref run;       /* of the present step, while more changes may join it */
    uint32_t revision; /* counts changes to the present step, and moves from it */
} undo_list;

/* Copies `now` as the next step, unless it is the present one. Successive changes with the same `run`, unless its id
 * is NULL, become one step. */
void undo_record(undo_list *list, const snapshot *now, key_ref run);
/* The step so many after the present one, or NULL. */
const snapshot *undo_step(const undo_list *list, int offset);
void undo_move(undo_list *list, int offset);
/* Gives the present step this text. */
void undo_amend(undo_list *list, manuscript *written);
/* Keeps only the present step. */
void undo_forget(undo_list *list);
void undo_free(undo_list *list);

/* Whether both are edits of the same scene. */
bool snapshot_same_origin(const snapshot *a, const snapshot *b);
