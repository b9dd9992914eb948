/* The first controller that a user is given: the body of a function that suits the scene, and says what it does. */
#pragma once

#include "base/text.h"
#include "scene/scene.h"

typedef enum { STARTER_IN_C, STARTER_IN_JAVASCRIPT } starter_language;

void starter_write(const pnd_scene *scene, starter_language language, text *out);

/* u = -gain·(state - target), the short way round where `periodic` is not 0. */
typedef struct {
    int size;
    const double *gain, *target, *periodic;
} state_feedback;

/* As lines of a controller, in C or JavaScript alike. */
void starter_write_feedback(const pnd_scene *scene, const state_feedback *feedback, int digits, const char *indent,
                            text *out);
