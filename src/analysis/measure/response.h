/* The figures of a step response, from the motion's own polynomials. */
#pragma once

#include "analysis/measure/balance.h"

/* One coordinate's way to its goal: a move from where it starts, or a recovery from the furthest that it strays. */
typedef struct {
    int variable;
    bool is_move;
    double step;                  /* the offset from the goal at the beginning of that way */
    double began;                 /* s */
    double tenth, nine_tenths;    /* s when so much of the way was first done; inf until then */
    double beyond;                /* the furthest past the goal, as a share of the step */
    double settled;               /* s since when it has been within SETTLING_BAND of the step; inf if it is not */
    double goal, offset, largest; /* the nearest turn's goal, the latest offset from it, and the largest in size */
} step_response;

/* Starts from a state at t = 0. */
step_response response_begin(const system_model *model, int variable, const double *state, bool is_move);

/* Takes in part of the motion's present segment. */
void response_follow(step_response *of, const system_motion *motion, double from, double to);
