/* Seeded random numbers, the same on every platform. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state; /* any value is a seed */
} random_stream;

uint64_t random_bits(random_stream *stream);
double random_between(random_stream *stream, double low, double high); /* uniform in [low, high) */
double random_normal(random_stream *stream);                           /* mean 0, standard deviation 1 */
