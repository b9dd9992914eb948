/* The file that the lab's scene came from, which is read again after each save. */
#pragma once

#include "io/watch.h"
#include "lab/lab.h"

/* Start from {0}. */
typedef struct {
    watch saves;
    char *path;        /* NULL if there is none */
    bool trusted;      /* as by --trust */
    pnd_error problem; /* with the last save, unless the status is PND_OK */
} scene_file;

/* Follows `path` in place of any other, if it is an ordinary file and the lab's scene has its name. */
void scene_file_follow(scene_file *self, const lab *shown, const char *path, bool trusted);
void scene_file_close(scene_file *self);

/* Whether the lab still shows that scene. Undo may bring it back. */
bool scene_file_is_shown(const scene_file *self, const lab *shown);
/* Reloads the scene if the file has been saved, and says whether it was. It never waits. */
bool scene_file_poll(scene_file *self, lab *shown);
