/* Stands between a sim and the host's law, so that a law that is missing or fails gives u = 0 and stops nothing. */
#pragma once

#include "lab/lab.h"

typedef struct {
    law base;
    law *inner;        /* the host's, or NULL */
    pnd_error failure; /* why u is 0; its status is PND_OK while the law works */
    bool waiting;      /* its last answer was PND_BUSY */
} failsafe;

/* A failsafe with no law behind it yet. */
void failsafe_init(failsafe *safe);
/* Asks the host for the scene's law, if it needs one from outside. */
void failsafe_connect(failsafe *safe, const lab_host *host, const pnd_scene *scene);
