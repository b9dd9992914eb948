/* Numbers of about 32 digits, each the unevaluated sum of two doubles. They need only correctly rounded, unfused
 * arithmetic, so they have the same bits on every platform. */
#pragma once

typedef struct {
    double high, low;
} wide;

static inline wide wide_of(double value) {
    return (wide){value, 0};
}

/* The exact sum (Knuth). */
static inline wide wide_sum(double a, double b) {
    double sum = a + b, part = sum - a;
    return (wide){sum, (a - (sum - part)) + (b - part)};
}

/* The upper 26 bits, whose products are exact (Dekker). */
static inline double upper_half(double value) {
    double spread = 134217729.0 * value;
    return spread - (spread - value);
}

static inline wide wide_tidy(double high, double low) {
    double sum = high + low;
    return (wide){sum, low - (sum - high)};
}

static inline wide wide_add(wide a, wide b) {
    wide sum = wide_sum(a.high, b.high);
    return wide_tidy(sum.high, sum.low + (a.low + b.low));
}

static inline wide wide_negate(wide a) {
    return (wide){-a.high, -a.low};
}

static inline wide wide_multiply(wide a, wide b) {
    double a1 = upper_half(a.high), a2 = a.high - a1, b1 = upper_half(b.high), b2 = b.high - b1;
    double product = a.high * b.high;
    double rest = ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2;
    return wide_tidy(product, rest + (a.high * b.low + a.low * b.high));
}

static inline wide wide_divide(wide a, wide b) {
    double first = a.high / b.high;
    wide left = wide_add(a, wide_multiply(wide_of(-first), b));
    return wide_tidy(first, left.high / b.high);
}
