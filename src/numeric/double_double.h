/* Double-double numbers: about 32 digits, as the unevaluated sum of two doubles. They need only correctly rounded,
 * unfused arithmetic, so they have the same bits on every platform. A source file that wants several side by side
 * first defines DD_PART as a vector type. */
#pragma once

#ifndef DD_PART
#define DD_PART double
#endif

typedef struct {
    DD_PART high, low;
} double_double;

static inline double_double dd_of(DD_PART value) {
    return (double_double){.high = value};
}

/* a + b exactly (Knuth's two-sum). */
static inline double_double dd_two_sum(DD_PART a, DD_PART b) {
    DD_PART sum = a + b, part = sum - a;
    return (double_double){sum, (a - (sum - part)) + (b - part)};
}

/* The same where |high| ≥ |low| (Dekker's fast two-sum). */
static inline double_double dd_renormalise(DD_PART high, DD_PART low) {
    DD_PART sum = high + low;
    return (double_double){sum, low - (sum - high)};
}

/* The upper 26 bits, whose products are exact (Veltkamp's split). */
static inline DD_PART dd_upper_half(DD_PART value) {
    DD_PART spread = (0x1p27 + 1) * value;
    return spread - (spread - value);
}

static inline double_double dd_negate(double_double a) {
    return (double_double){-a.high, -a.low};
}

static inline double_double dd_add(double_double a, double_double b) {
    double_double sum = dd_two_sum(a.high, b.high);
    return dd_renormalise(sum.high, sum.low + (a.low + b.low));
}

static inline double_double dd_multiply(double_double a, double_double b) {
    DD_PART a1 = dd_upper_half(a.high), a2 = a.high - a1, b1 = dd_upper_half(b.high), b2 = b.high - b1;
    DD_PART product = a.high * b.high;
    DD_PART rest = ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2;
    return dd_renormalise(product, rest + (a.high * b.low + a.low * b.high));
}

static inline double_double dd_divide(double_double a, double_double b) {
    DD_PART first = a.high / b.high;
    double_double left = dd_add(a, dd_multiply(dd_of(-first), b));
    return dd_renormalise(first, left.high / b.high);
}
