/* The fast Fourier transform. */
#pragma once

#include <stddef.h>

/* Replaces x with X[k] = Σ x[n]·exp(-2πi·kn/count). Each has `count` pairs of a real and an imaginary part, and `count`
 * is a power of two. */
void fourier_transform(double *pairs, size_t count);
