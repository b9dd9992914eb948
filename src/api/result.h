/* Building a result. Once memory runs out the whole is marked, and every call here takes the NULL that it then gives,
 * so check once at the end. `name` is NULL in a list. */
#pragma once

#include "base/text.h"

#define RESULT_MAX_RANK 3

/* An empty record, or NULL. */
pnd_result *result_create(void);
bool result_failed(const pnd_result *whole);

pnd_result *result_add_record(pnd_result *to, const char *name);
pnd_result *result_add_list(pnd_result *to, const char *name);
void result_add_boolean(pnd_result *to, const char *name, bool value);
void result_add_number(pnd_result *to, const char *name, double value);
void result_add_text(pnd_result *to, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);
/* Frees the text. */
void result_take_text(pnd_result *to, const char *name, text *taken);

/* These copy `values`, or start from zeros if that is NULL, and return the result's own numbers. */
double *result_add_array(pnd_result *to, const char *name, const double *values, int rank, const size_t *shape);
double *result_add_vector(pnd_result *to, const char *name, const double *values, size_t count);
double *result_add_matrix(pnd_result *to, const char *name, const double *values, size_t rows, size_t columns);

/* Whether the fields added to a record from now on are extras, which the command's JSON leaves out. */
void result_set_extras(pnd_result *record, bool extras);
bool result_is_extra(const pnd_result *field);

/* The text of an item in the list `name`, or in the result itself if that is NULL. NULL past the end. */
const char *result_text_at(const pnd_result *record, const char *name, int index);
/* Whether that list has this text. */
bool result_lists(const pnd_result *record, const char *name, const char *item);
