/* Linear models, gains, responses and scores. Each call is like those of analysis.h. */
#ifndef PENDULA_CONTROL_H
#define PENDULA_CONTROL_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The modes, poles and zeros of these two need LAPACK. A library built without it leaves them out, and says so in a
 * note. */
PND_API pnd_status pnd_linearize(const pnd_scene *scene, const pnd_options *options, pnd_result **result,
                                 pnd_error *error);
PND_API pnd_status pnd_lqr(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error);

/* The option "poles" is text such as "-2, -2, -3+1i, -3-1i"; or numbers, either one for each state variable or a real
 * and an imaginary part for each. */
PND_API pnd_status pnd_place(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error);

PND_API pnd_status pnd_response(const pnd_scene *scene, const pnd_options *options, pnd_result **result,
                                pnd_error *error);
PND_API pnd_status pnd_score(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error);

#ifdef __cplusplus
}
#endif
#endif
