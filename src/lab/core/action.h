/* Something that a key or a button does. Each table of actions has an owner, which its functions are given. */
#pragma once

#include "lab/lab.h"

typedef enum { ACTION_HIDDEN, ACTION_DISABLED, ACTION_OFFERED, ACTION_ACTIVE } action_state;

typedef struct action action;
struct action {
    unsigned key;
    const char *key_name, *group, *label, *help;
    void (*act)(void *owner, const action *row);
    action_state (*state)(const void *owner, const action *row); /* NULL if it is always offered */
    int argument;
    key_id setting;
    uint16_t flags, id; /* an `id` of 0 is made from the key */
};
