/* Choosing the columns to read, by what each measures. */
#pragma once

#include "fit/recording/headings.h"
#include "fit/recording/rows.h"
#include "system/system.h"

#define MAX_CHANNELS 10           /* and coordinates of the state */
#define MAX_MEASURED_COLUMNS 1024 /* a model with more is fitted by its variables alone */
#define MAX_CHOSEN (2 * MAX_CHANNELS + 3)

typedef struct {
    int column;        /* NO_COLUMN for times that come from `rate` */
    column_meaning is; /* a negative scale turns the column round */
} chosen_column;

typedef struct {
    chosen_column at[MAX_CHOSEN]; /* the time comes first; positions come as x, y pairs; u comes last */
    int count;
    bool positions;
    bool sideways;  /* the one measurement is an x */
    bool numbered;  /* the file or the user said which link each column belongs to */
    bool gyroscope; /* the columns are the axes of one sensor, of which one is wanted */
} column_choice;

typedef struct {
    const char *names;    /* the text of `columns`, or NULL to go by the headings */
    const bool *left_out; /* the columns of other runs, or NULL */
    double rate;          /* Hz, or 0 */
    /* NULL, or one column to take as it stands, whatever it measures: its heading, its number, or "" for the only one.
     */
    const char *verbatim;
} column_request;

pnd_status columns_choose(table_reader *table, const column_request *request, const system_model *model,
                          column_choice *choice, pnd_error *error);

/* The state variable that is the model's angle number `part`, from 1; or -1. */
int angle_variable(const system_model *model, int part);

/* The model's column for the `part` of a COLUMN_VARIABLE. */
static inline const column_info *measured_column(const system_model *model, int part) {
    return part < model->size ? model_variable_column(model, part) : &model->columns[part - model->size];
}
