/* The messages between the program and pendula-law, over a stream socket. Both ends come from one build, so structs
 * travel as they lie in memory. A request gets one answer, or one for each pixel up to the first WIRE_LOST. */
#pragma once

#include "control/outside.h"

#include <stdint.h>

#define WIRE_DESCRIPTOR 3 /* the helper's end, when it starts */

typedef enum {
    WIRE_COMPILE, /* first and once: the file's path, its name for messages and its text, each with a NUL */
    WIRE_DECIDE,  /* a wire_call, then the state */
    WIRE_PIXELS,  /* a wire_pixels, then the x, y pairs, then the scene as text */

    WIRE_COMPILED, /* the error or "", then each file of the user's that was looked for, each with a NUL */
    WIRE_VALUE,    /* a double */
    WIRE_FAILED,   /* a message */
    WIRE_LOST      /* a message; the law took its process down, and the rest of the request with it */
} wire_kind;

typedef struct {
    controller_facts plant;
    double t, previous;
    int64_t fresh; /* whether to put the statics back first */
} wire_call;

typedef struct {
    char x[KEY_NAME_SIZE], y[KEY_NAME_SIZE]; /* by name, since a key_id is an address */
    double time;
    int64_t count;
} wire_pixels;

static inline size_t wire_state_bytes(const controller_facts *plant) {
    return 2 * (size_t)(plant->links + plant->has_cart) * sizeof(double);
}

/* These wait, and give false once the other end has gone. `body` is replaced. */
bool wire_send(int socket, wire_kind kind, const void *body, size_t size);
bool wire_receive(int socket, wire_kind *kind, text *body);
