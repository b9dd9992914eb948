/* A row of names above the instruments, for choosing among them where there is no room for all. */
#pragma once

#include "lab/core/stage.h"

#define MAX_TABS 7
#define NEXT_TAB_KEY 'j'

/* Start from {0}. */
typedef struct {
    const char *names[MAX_TABS];
    int count, chosen;
    box row; /* of no width unless it is drawn */
} tabs;

/* Takes the names of the instruments that are on, which must last. One that has just come on is chosen. */
void tabs_follow(tabs *self, const char *const *names, int count);
/* Cuts the row off the top of `pane`. */
void tabs_place(tabs *self, const stage *on, box *pane);
/* Marks `shown` of them, from the chosen one on. */
void tabs_draw(const tabs *self, const stage *on, int shown);

/* These say whether the input was theirs. */
bool tabs_press(tabs *self, point at);
bool tabs_key(tabs *self, unsigned key);
