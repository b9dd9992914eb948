/* Linear models, gains and scores. Each call is like those of analysis.h. */
#ifndef PENDULA_CONTROL_H
#define PENDULA_CONTROL_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The modes and poles of these two need LAPACK. A library built without it leaves them out, and says so in a note. */
PND_API pnd_status pnd_linearize(const pnd_scene *scene, const pnd_options *options, pnd_result **result,
                                 pnd_error *error);
PND_API pnd_status pnd_lqr(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error);

PND_API pnd_status pnd_score(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error);

#ifdef __cplusplus
}
#endif
#endif
