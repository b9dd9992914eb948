/* The steps that turn a table's numbers into a recording. */
#pragma once

#include "fit/recording/recording.h"

typedef struct {
    const recording_options *options;
    sheet table;
    column_choice choice;
    sheet_numbers numbers; /* in the order of the choice, as in the file */
    recording *data;
} reader;

/* Each makes the channels. */
pnd_status reader_take_angles(reader *from, pnd_error *error);
pnd_status reader_take_positions(reader *from, pnd_error *error);

/* Leaves out the rows at the start in which a hand holds the pendulum aside. */
void recording_skip_held_start(recording *data);

/* Adds a channel that takes over the numbers of one chosen column. */
channel *reader_add_channel(reader *from, int chosen, int link, bool is_rate);
/* The line that holds the headings, or else the first row. */
int reader_top_line(const reader *from);
/* Refuses a link that the scene lacks. `link` is from 1. */
pnd_status reader_check_link(const reader *from, int link, pnd_error *error);
