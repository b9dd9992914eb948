/* Elementary functions built from + - × ÷ and sqrt alone, so that they give the same bits on every platform.
 * The C library's differ between glibc, wasi-libc and CPUs. Each is right to about one unit in the last place. */
#pragma once

#define PI 3.14159265358979323846
#define TAU 6.28318530717958647692
#define DEGREE (PI / 180)

void own_sincos(double angle, double *sine, double *cosine);
double own_sin(double angle);
double own_cos(double angle);
double own_atan2(double y, double x);
double own_exp(double x);
double own_log(double x);
double own_tanh(double x); /* to two units */
/* NaN for a negative x, unless the exponent is whole. */
double own_pow(double x, double exponent);

/* The same direction as `angle`, in [-π, π]. */
double wrap_angle(double angle);
