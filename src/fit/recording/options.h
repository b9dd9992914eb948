/* Reading the recording that a call's options describe. */
#pragma once

#include "fit/recording/recording.h"
#include "scene/options.h"

#define RECORDING_OPTION_NAMES "data data. text columns run rate zero y-axis pivot from to"
#define RECORDING_VERBATIM "verbatim" /* an option that only a call itself adds */

/* From the file that "data" names, or the columns "data.HEADING", or a file's contents in "text", which "data" then
 * only names. With none, the recording has no rows. Free it whatever the result. */
pnd_status recording_from_options(const pnd_scene *scene, const pnd_options *options, recording *data,
                                  pnd_error *error);
