#include "numeric/random.h"

#include "numeric/elementary.h"

#include <math.h>

/* SplitMix64 (Steele, Lea and Flood). */
uint64_t random_bits(random_stream *stream) {
    stream->state += 0x9e3779b97f4a7c15;
    uint64_t bits = stream->state;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

double random_between(random_stream *stream, double low, double high) {
    return low + (high - low) * ((double)(random_bits(stream) >> 11) * 0x1p-53);
}

/* The Box-Muller transform. */
double random_normal(random_stream *stream) {
    double radius = sqrt(-2 * own_log(1 - random_between(stream, 0, 1)));
    return radius * own_cos(random_between(stream, -PI, PI));
}
