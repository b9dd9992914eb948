/* The options with which `fit` and `view` read a recording. Built only with PENDULA_FIT. */
#pragma once

#include "cli/cli.h"

/* clang-format off */
#define RECORDING_OPTIONS                                                                                        \
    {"--data", "FILE", "the recording: a table of times with angles, rates or tracked positions"},               \
    {"--columns", "NAMES", "what its columns hold: t,angle1:deg,angle2:deg in order, or t=1,x1=3,y1=4"},         \
    {"--run", "N", "which of its runs to use, counted from 1, if it has several"},                               \
    {"--rate", "HZ", "its rows in a second, if it has no times"},                                                \
    {"--zero", "WHERE", "where its angles are zero: down, up, left, right, auto, or what hanging reads (down)"}, \
    {"--y-axis", "WAY", "which way y points in its positions: up or down (up)"},                            \
    {"--pivot", "X,Y", "the pivot among its positions (found by fitting a circle)"},                    \
    {"--from", "T", "leave out its rows before this time"},                                                      \
    {"--to", "T", "leave out its rows after this time"}
/* clang-format on */

/* A recording as lab_show_recording takes it. */
typedef struct {
    size_t rows;    /* 0 without --data */
    int links;      /* from the pivot, as many as have their angles measured */
    double *times;  /* s, rising from 0 */
    double *angles; /* rad, unwrapped; `links` of them a row, with NaN for a lost frame */
} cli_ghost;

/* Reads the recording, says how on standard error, and starts the call's scene from its first state. Free the ghost
 * whatever the result. */
pnd_status cli_ghost_open(cli_call *call, cli_ghost *ghost, pnd_error *error);
void cli_ghost_free(cli_ghost *ghost);
