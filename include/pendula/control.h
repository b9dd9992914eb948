/* Linear models, gains, responses and scores. Each call is like those of analysis.h. */
#ifndef PENDULA_CONTROL_H
#define PENDULA_CONTROL_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Writes the n eigenvalues of a·x = λ·b·x, whose matrices lie row by row; a `b` of NULL is the identity. Unless it is
 * NULL, `vectors` takes each x in turn: its real part, or its imaginary part where that of λ is negative. Returns 0 if
 * it fails. */
typedef int pnd_eigensolver(void *user, size_t n, const double *a, const double *b, double *real, double *imaginary,
                            double *vectors);
PND_API pnd_status pnd_options_eigensolver(pnd_options *options, pnd_eigensolver *solver, void *user, pnd_error *error);

/* The modes, poles and zeros of these two need LAPACK, or an eigensolver in the options, which takes its place. With
 * neither they are left out, and a note says so. */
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
