/* The steps that turn a table's numbers into a recording. */
#pragma once

#include "fit/recording/recording.h"

typedef struct {
    const recording_options *options;
    system_model *model;
    table_reader table;
    bool *left_out;          /* the columns of other runs, or NULL */
    row_span span;           /* the rows to read */
    double earliest, latest; /* s on the file's clock */
    column_choice choice;
    recorded_rows numbers; /* in the order of the choice, as in the file */
    recording *data;
} recording_reader;

/* If the text is a log of labelled values, rewrites it as a table with the same line numbers, whose first row gives way
 * to the headings. */
void labels_into_table(char *contents);

/* Opens the table, and chooses the run's columns and rows. */
pnd_status reader_open(recording_reader *from, const char *contents, const char *name, pnd_error *error);

/* These find runs that stand side by side, which sets `left_out`, and one below another, which sets `span`. In the
 * second case a run may have its own headings, and then `own_top` is where they begin. */
pnd_status reader_choose_run_columns(recording_reader *from, pnd_error *error);
pnd_status reader_choose_run_rows(recording_reader *from, text_cursor *own_top, pnd_error *error);

/* Reads the numbers within `from` and `to`, and makes the recording's times. */
pnd_status reader_take_rows(recording_reader *from, pnd_error *error);

/* Each makes the channels. */
pnd_status reader_take_sideways(recording_reader *from, pnd_error *error);
pnd_status reader_take_variables(recording_reader *from, pnd_error *error);
pnd_status reader_take_positions(recording_reader *from, pnd_error *error);

/* Of a gyroscope's chosen columns, gives the one that turns the most, and leaves the rate about the pivot in it. */
pnd_status reader_find_axis(recording_reader *from, int *axis, pnd_error *error);

/* Leaves out the rows at the start in which a hand holds the pendulum aside. */
void recording_skip_held_start(recording *data);

/* Fills in the layout's columns from the choice as it stands. */
pnd_status reader_describe_columns(recording_reader *from, pnd_error *error);

/* Adds a channel that takes over the numbers of one chosen column. */
channel *reader_add_channel(recording_reader *from, int chosen, int variable);
/* The line that holds the headings, or else the first row. */
int reader_top_line(const recording_reader *from);
/* Refuses an angle, numbered from 1, that the scene lacks. */
pnd_status reader_check_part(const recording_reader *from, int part, pnd_error *error);
