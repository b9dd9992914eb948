/* How a recording is read, without fitting it. */
#pragma once

#include "pendula/pendula.h"

/* Takes the options of pnd_fit. A file that is refused still gives a result, with the reason as its "problem".
 *   columns  a record for each: "heading", its first "cells", and the "name" and "unit" that `columns` would give it
 *   runs     their names, if there are several
 *   read     the report's sentences
 *   rows, from, to  what is used, with times in s on the file's clock
 *   times, channels  as a fit gives them, with "measured" alone, and for a tracked point its channel's "radius" fields
 */
pnd_status fit_describe_reading(const pnd_scene *scene, const pnd_options *options, pnd_result **result,
                                pnd_error *error);
