/* What the window and the terminal share round the lab: its clock, the live controller, and saving files. */
#pragma once

#include "lab/lab.h"
#include "livecode/livecode.h"

typedef struct host host;

pnd_status host_open(const pnd_scene *scene, const char *name, int threads, host **made, pnd_error *error);
void host_close(host *self); /* may be NULL */

lab *host_lab(const host *self);
/* The C controller in use, for its log and its wake descriptor; or NULL. It holds until the lab's scene changes. */
livecode *host_controller(const host *self);

/* If the scene that has just been opened came from the file at `path`, each save of that reloads it. `trusted` is as
 * --trust. While it follows a file, a front end should sleep only briefly. */
void host_follow_file(host *self, const char *path, bool trusted);
bool host_follows_file(const host *self);

/* Call it once a frame, and after each wait: it moves the lab on by the wall clock, and looks after the controller
 * and the scene's file. Returns whether those have news, which need a redraw even if the lab is idle. */
bool host_frame(host *self);

/* Opens a scene file or a room file, as lab_open_text does, and follows a scene file. The notice tells of a failure. */
void host_open_file(host *self, const char *path);

/* Carries out the lab's requests to save the scene or a picture, and returns the next of any other kind, or
 * LAB_NOTHING. The picture is of `view`; NULL gives a usual size. Files go in the working folder under new names.
 * LAB_QUIT with an unsaved room is passed on only when it is repeated. */
lab_action_id host_take_request(host *self, const lab_viewport *view);
