#include "numeric/elementary.h"

#include "base/error.h"
#include "numeric/double_double.h"
#include "numeric/polynomial.h"
#include "numeric/vector.h"

#include <math.h>

/* π/2 in parts. The first three have 26 bits, so their products with a 26-bit whole number are exact. */
static const double QUARTER_TURN[] = {0x1.921fb50000000p+0, 0x1.110b460000000p-26, 0x1.1a62630000000p-54,
                                      0x1.8a2e03707344ap-81};
static const double PI_REST = 0x1.1a62633145c07p-53; /* π - PI */
static const double LN2_HEAD = 0x1.62e42fp-1, LN2_REST = 0x1.df473de6af279p-26;

/* A number held as the sum of two, for twice the digits. */
typedef struct {
    double head, rest;
} wide;

static wide wide_add(wide a, double b) {
    double sum = a.head + b, b_taken = sum - a.head;
    return (wide){sum, a.rest + ((a.head - (sum - b_taken)) + (b - b_taken))};
}

/* For |x| below 2^51. */
static double nearest_whole(double x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

static inline wide minus_quarter_turns(wide angle, double turns) {
    BRIEF
    for (int i = 0; i < COUNT_OF(QUARTER_TURN); i++)
        angle = wide_add(angle, -turns * QUARTER_TURN[i]);
    return wide_add((wide){angle.head, 0}, angle.rest);
}

/* What is left of a finite angle within about π/4 of zero, and the quarter turns taken off, modulo 4. */
static inline wide reduce(double angle, int *quadrant) {
    /* Beyond this, neighbouring doubles lie a tenth of a radian apart and no longer name a direction. */
    wide left = {fabs(angle) < 0x1p49 ? angle : fmod(angle, TAU), 0};
    if (fabs(left.head) > 0x1p26)
        left = minus_quarter_turns(left, nearest_whole(left.head * (0x1p-25 / PI)) * 0x1p26);
    double turns = nearest_whole(left.head * (2 / PI));
    *quadrant = (int)turns & 3;
    return turns == 0 ? left : minus_quarter_turns(left, turns);
}

void own_sincos(double angle, double *sine, double *cosine) {
    static const double sine_terms[] = {-1. / 6,        1. / 120,        -1. / 5040,          1. / 362880,
                                        -1. / 39916800, 1. / 6227020800, -1. / 1307674368000, 1. / 355687428096000};
    static const double cosine_terms[] = {1. / 24,        -1. / 720,         1. / 40320,         -1. / 3628800,
                                          1. / 479001600, -1. / 87178291200, 1. / 20922789888000};
    if (!isfinite(angle)) {
        *sine = *cosine = NAN;
        return;
    }
    int quadrant;
    wide x = reduce(angle, &quadrant);
    double square = x.head * x.head, half = square / 2, near_one = 1 - half;
    double s = x.head + (x.head * square * polynomial_at(sine_terms, 7, square) + x.rest * near_one);
    double c = near_one +
               (((1 - near_one) - half) + (square * square * polynomial_at(cosine_terms, 6, square) - x.rest * x.head));
    const double round_the_circle[] = {s, c, -s, -c, s};
    *sine = round_the_circle[quadrant];
    *cosine = round_the_circle[quadrant + 1];
}

double own_sin(double angle) {
    double sine, cosine;
    own_sincos(angle, &sine, &cosine);
    return sine;
}

double own_cos(double angle) {
    double sine, cosine;
    own_sincos(angle, &sine, &cosine);
    return cosine;
}

/* 1/3 + z/5 + z²/7 + …: the series of atan (z = -x²) and atanh (z = x²) after their first term. */
static inline double odd_series(double z, int terms) {
    double sum = 0;
    BRIEF /* so that the compiler does the dividing */
        for (int k = terms; k >= 1; k--) sum = sum * z + 1.0 / (2 * k + 1);
    return sum;
}

/* For x in [0, 1]. */
static wide arctangent(double x) {
    wide about = {0, 0};
    if (x > 0.5) {
        about = (wide){PI / 4, PI_REST / 4};
        x = (x - 1) / (x + 1);
    }
    about = wide_add(about, x);
    about.rest -= x * x * x * odd_series(-x * x, 26);
    return about;
}

static wide subtract_from_half_turns(double half_turns, wide angle) {
    return wide_add((wide){half_turns * PI, half_turns * PI_REST - angle.rest}, -angle.head);
}

double own_atan2(double y, double x) {
    if (isnan(x) || isnan(y))
        return NAN;
    double across = fabs(x), up = fabs(y);
    wide angle = up == across  ? arctangent(up == 0 ? 0 : 1)
                 : up < across ? arctangent(up / across)
                               : subtract_from_half_turns(0.5, arctangent(across / up));
    if (signbit(x))
        angle = subtract_from_half_turns(1, angle);
    return copysign(angle.head + angle.rest, y);
}

/* e^(x + rest) = 2^twos·(1 + the result). */
static double exp_fraction(double x, double rest, int *twos) {
    double whole = nearest_whole(x / (LN2_HEAD + LN2_REST));
    double left = (x - whole * LN2_HEAD) - (whole * LN2_REST - rest), series = 1;
    for (int k = 14; k >= 3; k--)
        series = 1 + series * left / k;
    *twos = (int)whole;
    return left + left * left * series / 2;
}

static double exp_of_sum(double x, double rest) {
    if (!(fabs(x) < 750))
        return x < 0 ? 0 : x + INFINITY;
    int twos;
    double fraction = exp_fraction(x, rest, &twos);
    return ldexp(1 + fraction, twos);
}

double own_exp(double x) {
    return exp_of_sum(x, 0);
}

/* m/(m + 2), with m = e^(2|x|) - 1. */
double own_tanh(double x) {
    if (!(fabs(x) < 20))
        return isnan(x) ? x : copysign(1, x);
    int twos;
    double fraction = exp_fraction(2 * fabs(x), 0, &twos), power = ldexp(1, twos);
    double excess = (power - 1) + power * fraction;
    return copysign(excess / (excess + 2), x);
}

/* x = mantissa·2^twos, with the mantissa from about 1/√2 to √2. A branch here could not be predicted. */
static inline double mantissa_near_one(double x, int *twos) {
    double mantissa = frexp(x, twos);
    int low = mantissa < 0.7071;
    *twos -= low;
    return mantissa * (1 + low);
}

double own_log(double x) {
    if (!(x > 0 && x < INFINITY))
        return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    int twos;
    double mantissa = mantissa_near_one(x, &twos);
    /* log(1 + f) = 2 atanh(s) with s = f/(2 + f), and 2s = f - s·f. */
    double f = mantissa - 1, s = f / (2 + f);
    double correction = s * (f - 2 * s * s * odd_series(s * s, 11));
    return twos * LN2_HEAD + (f - (correction - twos * LN2_REST));
}

/* The exponent magnifies the logarithm's error, so that is found to about 20 digits: 2·atanh(s) as in own_log. */
static double_double precise_log(double x) {
    int twos;
    double mantissa = mantissa_near_one(x, &twos);
    double_double s = dd_divide(dd_of(mantissa - 1), dd_two_sum(mantissa, 1)), square = dd_multiply(s, s);
    double tail = 0;
    for (int k = 14; k >= 2; k--)
        tail = (tail + 1.0 / (2 * k + 1)) * square.high;
    double_double series = dd_add(dd_divide(dd_of(1), dd_of(3)), dd_of(tail));
    double_double half = dd_add(s, dd_multiply(dd_multiply(s, square), series));
    double_double whole = dd_add(dd_of(twos * LN2_HEAD), dd_of(twos * LN2_REST));
    return dd_add(whole, dd_add(half, half));
}

double own_pow(double x, double exponent) {
    if (exponent == 0 || x == 1)
        return 1;
    if (x < 0)
        return exponent != floor(exponent) ? NAN : (fmod(exponent, 2) == 0 ? 1 : -1) * own_pow(-x, exponent);
    double rough = exponent * own_log(x);
    if (!(fabs(rough) < 750))
        return own_exp(rough);
    double_double product = dd_multiply(dd_of(exponent), precise_log(x));
    return exp_of_sum(product.high, product.low);
}

double wrap_angle(double angle) {
    if (!(fabs(angle) > PI && isfinite(angle)))
        return angle;
    int quadrant;
    wide left = reduce(angle, &quadrant);
    int turns = quadrant == 3 ? -1 : quadrant == 2 && left.head > 0 ? -2 : quadrant;
    return minus_quarter_turns(left, -turns).head;
}
