/* A law whose answers come from a helper. The blocking law is one, and the live law is built on one. */
#pragma once

#include "control/law.h"
#include "livecode/helper.h"

typedef struct {
    law base;
    helper helper;
    controller_facts plant;
    text request;
    bool fresh;     /* the next call begins with new statics */
    bool asking;    /* a call is on its way */
    double asked_t; /* s, its time; NaN once a reset has made its answer useless */
} remote;

/* Sets `base` for the blocking manner. */
void remote_init(remote *self, const pnd_scene *scene, int prints);
/* As a law's `decide`, giving PND_BUSY after `milliseconds`, or waiting if that is -1. */
pnd_status remote_decide(remote *self, const law_reading *reading, int milliseconds, double *u, pnd_error *error);
void remote_reset(law *base);
void remote_free(remote *self);
