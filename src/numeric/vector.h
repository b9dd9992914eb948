/* A short vector of numbers, and the few operations that C's operators lack.
 *
 * A source file may first define VECTOR_BYTES (16, 32 or 64), VECTOR_FLOAT for single precision, and VECTOR_MAY_FUSE
 * where the bits need not be the same on every CPU. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifndef VECTOR_BYTES
#define VECTOR_BYTES 16
#endif

#ifdef VECTOR_FLOAT
typedef float number;
typedef uint32_t number_bits;
#define EXPONENT_BITS 8
#define OF_PRECISION(for_double, for_float) for_float
#else
typedef double number;
typedef uint64_t number_bits;
#define EXPONENT_BITS 11
#define OF_PRECISION(for_double, for_float) for_double
#endif

typedef number vector __attribute__((vector_size(VECTOR_BYTES)));
typedef number_bits vector_bits __attribute__((vector_size(VECTOR_BYTES)));

#define VECTOR_WIDTH ((int)(VECTOR_BYTES / sizeof(number)))
#define SIGN_BIT ((number_bits)1 << (8 * sizeof(number) - 1))

#if VECTOR_BYTES == 64
#include <immintrin.h>
#define X86(name) OF_PRECISION(_mm512_##name##_pd, _mm512_##name##_ps)
#elif VECTOR_BYTES == 32
#include <immintrin.h>
#define X86(name) OF_PRECISION(_mm256_##name##_pd, _mm256_##name##_ps)
#elif defined(__SSE2__)
#include <emmintrin.h>
#define X86(name) OF_PRECISION(_mm_##name##_pd, _mm_##name##_ps)
#elif defined(__aarch64__) && defined(VECTOR_MAY_FUSE)
#include <arm_neon.h>
#define NEON_FUSED
#endif

/* For loops of a few turns. */
#if !defined(__OPTIMIZE__) || defined(KEEP_LOOPS)
#define BRIEF
#elif defined(__clang__)
#define BRIEF _Pragma("clang loop unroll(full)")
#else
#define BRIEF _Pragma("GCC unroll 32")
#endif

/* Unrolling every order makes a kernel fast and large. Sanitized builds do without, and so does the page, except for a
 * draft's few orders. */
#if !defined(__OPTIMIZE__) || defined(KEEP_LOOPS) || (defined(__OPTIMIZE_SIZE__) && !defined(VECTOR_FLOAT))
#define INLINE static inline
#define UNROLLED
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED BRIEF
#endif

/* Makes the compiler read memory again, where it would rather keep second copies on the stack. */
#define FORGET_CONTENTS(pointer) __asm__ volatile("" : "+r"(pointer) : : "memory")

INLINE vector splat(double x) {
    return (number)x - (vector){0};
}

/* a·b + c */
INLINE vector vector_mad(vector a, vector b, vector c) {
#if VECTOR_BYTES > 16
    return X86(fmadd)(a, b, c);
#elif defined(NEON_FUSED)
    return OF_PRECISION(vfmaq_f64, vfmaq_f32)(c, a, b);
#else
    return a * b + c;
#endif
}

/* c - a·b */
INLINE vector vector_nmad(vector a, vector b, vector c) {
#if VECTOR_BYTES > 16
    return X86(fnmadd)(a, b, c);
#elif defined(NEON_FUSED)
    return OF_PRECISION(vfmsq_f64, vfmsq_f32)(c, a, b);
#else
    return c - a * b;
#endif
}

/* a·b + c·d + sum, with the shortest wait for `sum` that costs no more operations. */
INLINE vector vector_add_two(vector a, vector b, vector c, vector d, vector sum) {
#if VECTOR_BYTES > 16 || defined(NEON_FUSED)
    return vector_mad(c, d, vector_mad(a, b, sum));
#else
    return (a * b + c * d) + sum;
#endif
}

#define WHERE(comparison) ((vector_bits)(comparison))

INLINE vector vector_choose(vector_bits where, vector yes, vector no) {
    return (vector)((where & (vector_bits)yes) | (~where & (vector_bits)no));
}

INLINE vector vector_abs(vector a) {
    return (vector)((vector_bits)a & ~SIGN_BIT);
}

/* Both give b if either is NaN. */
INLINE vector vector_max(vector a, vector b) {
#ifdef X86
    return X86(max)(a, b);
#else
    return vector_choose(WHERE(a > b), a, b);
#endif
}

INLINE vector vector_min(vector a, vector b) {
#ifdef X86
    return X86(min)(a, b);
#else
    return vector_choose(WHERE(a < b), a, b);
#endif
}

/* Bit i is set where a[i] <= b[i]. */
INLINE uint32_t lanes_at_most(vector a, vector b) {
#if VECTOR_BYTES == 64
    return OF_PRECISION(_mm512_cmp_pd_mask, _mm512_cmp_ps_mask)(a, b, _CMP_LE_OQ);
#elif defined(X86)
    return (uint32_t)X86(movemask)((vector)(a <= b));
#else
    uint32_t lanes = 0;
    for (int i = 0; i < VECTOR_WIDTH; i++)
        lanes |= (uint32_t)(a[i] <= b[i]) << i;
    return lanes;
#endif
}

/* Adding this rounds to a whole number, and leaves that number in the lowest bits. */
#define ROUNDER OF_PRECISION(0x1.8p52, 0x1.8p23f)

INLINE vector vector_round(vector a) {
    return (a + ROUNDER) - ROUNDER;
}
