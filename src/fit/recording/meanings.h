/* What each column of a table measures: from its heading, or as the option `columns` names it. For columns.c only. */
#pragma once

#include "fit/recording/columns.h"

typedef struct {
    table_reader *table;
    const column_request *request;
    const system_model *model;
    column_meaning *all; /* of each column */
} column_search;

/* Fills in `all`. */
pnd_status meanings_read(const column_search *in, pnd_error *error);

/* A variable's unit must be the model's own, or for a length any other that is known. */
void take_variable(const system_model *model, int variable, column_meaning *into);
/* Whether a column is where a body is along an axis, such as bob_x. */
bool is_of_body(const system_model *model, int column);
/* The column of its x, or -1. */
int last_body(const system_model *model);
pnd_status ask_for_names(const column_search *in, const char *cause, pnd_error *error);
/* A column by its heading, with or without the unit, or by its number; -1 if there is none. */
int find_column(const column_search *in, const char *name);
int first_measurement(const column_search *in);

static inline bool is_left_out(const column_search *in, int column) {
    return in->request->left_out && in->request->left_out[column];
}

static inline bool is_measurement(const column_meaning *is) {
    return is->role != COLUMN_NONE && is->role != COLUMN_TIME && is->role != COLUMN_INPUT;
}
