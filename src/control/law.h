/* A control law: what gives u at each tick. The sim owns the ticks, noise, delay and clipping around it. */
#pragma once

#include "scene/scene.h"

typedef struct {
    double t;            /* s */
    const double *state; /* as the sensors read it: NaN where there is none, or for a built-in law an estimate */
    double previous;     /* the law's last output, after clipping */
} law_reading;

/* What a law intends to do, for drawing as a ghost. */
typedef struct {
    const double *states; /* `count` states, `interval` apart from time `start` */
    int count;
    double start, interval; /* s */
} law_plan;

/* A law's own struct begins with this one. Only `decide` is required. */
typedef struct law law;
struct law {
    /* PND_BUSY means "ask again with the same reading": the law has done a few milliseconds of planning, or is
     * waiting for another process. Simulated time stands still meanwhile, so results do not depend on the machine. */
    pnd_status (*decide)(law *self, const law_reading *reading, double *u, pnd_error *error);
    /* Takes new values from a scene while running, keeping the law's memory. A failure changes nothing. */
    pnd_status (*retune)(law *self, const pnd_scene *scene, pnd_error *error);
    /* Forgets the past, for a new run. */
    void (*reset)(law *self);
    /* A few words on what it is doing: "swinging up", "planning". */
    const char *(*phase)(const law *self);
    bool (*plan)(const law *self, law_plan *plan);
    void (*destroy)(law *self);
    /* A copy with the same memory, or NULL when there is no room for one. */
    law *(*clone)(const law *self);
    /* Whether it has long ceased to make headway. `phase` then says why. */
    bool (*stalled)(const law *self);
    /* The derivative of the last decision: how much u, before clipping, would have differed for a small `change` in the
     * reading and in the one number that the law remembers, whose change it updates. False if it has none just now. */
    bool (*respond)(const law *self, const double *change, double *memory, double *u);
    /* What it derives for a key that is "auto", whether or not the key is so now; NaN if it does not know. */
    double (*derived)(const law *self, key_id id);
    /* The state as its own filter had it at its last reading. */
    const double *(*estimate)(const law *self);
    bool built_in; /* so the loop estimates for it what is not measured */
};

/* NULL is fine. */
void law_destroy(law *self);

/* What the rest of Pendula needs to know of each choice of control.law. */
enum {
    LAW_ACTS = 1,       /* it is not `none` */
    LAW_IS_OUTSIDE = 2, /* a front end supplies it: a C file, or the page's script */
    LAW_IS_LINEAR = 4,  /* plain feedback, which is quick to design and to ask */
    LAW_ESTIMATES = 8   /* under noise or delay it keeps an estimate of the state */
};

/* Whether the scene's law has the flag. A system that takes no input has no law. */
bool law_has(const pnd_scene *scene, unsigned flag);

/* Makes the scene's law, unless that is outside or none. */
pnd_status law_create_builtin(const pnd_scene *scene, law **made, pnd_error *error);
