/* Fitting a scene to measurements. */
#ifndef PENDULA_FIT_H
#define PENDULA_FIT_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Like the calls of analysis.h. The recording is the file that the option "data" names, or columns in memory: give each
 * to pnd_options_set_numbers under "data." and its heading, as in "data.t" and "data.angle1". NaN is a lost frame. Or
 * give a file's contents as the option "text", and then "data" only names it in messages. */
PND_API pnd_status pnd_fit(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error);

#ifdef __cplusplus
}
#endif
#endif
