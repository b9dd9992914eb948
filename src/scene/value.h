/* One number as people write it: with a unit, as a fraction or a multiple of pi, with a decimal comma. */
#pragma once

#include "scene/keys.h"

/* Reads all of `string` into SI units. `name` (a key or an option) is for the message. "inf" is read; the caller
 * checks the range. */
pnd_status value_parse(const char *string, key_quantity quantity, const char *name, double *value, pnd_error *error);

/* The same with a key's quantity and its own unit, and "auto" where the key takes it. The range is not checked. */
pnd_status value_parse_for(key_ref key, const char *string, double *value, pnd_error *error);

/* Refuses one typed number such as 1,000 g, whose comma may be a decimal one or may part thousands. */
pnd_status value_check_comma(key_ref key, const char *string, pnd_error *error);

/* Finds a word among `choices`, which ends in NULL. */
pnd_status value_parse_choice(const char *string, const char *const *choices, const char *name, int *index,
                              pnd_error *error);

/* Refuses a value outside the key's range. */
pnd_status value_check(key_ref key, double value, pnd_error *error);

#define VALUE_TEXT_SIZE 40

/* Writes text that value_parse_for reads back to the same bits, and returns it. */
const char *value_format(key_id id, double value, char out[VALUE_TEXT_SIZE]);
