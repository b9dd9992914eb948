/* For a source file whose wide vectors must round as a single run's do. Include it before any arithmetic. */
#pragma once

#include "numeric/vector.h"

#define vector_mad(a, b, c) ((a) * (b) + (c))
#define vector_nmad(a, b, c) ((c) - (a) * (b))
#define vector_add_two(a, b, c, d, sum) (((a) * (b) + (c) * (d)) + (sum))

INLINE vector vector_load(const double *from) {
    vector loaded;
    __builtin_memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

INLINE void vector_store(vector stored, double *to) {
    __builtin_memcpy(to, &stored, sizeof stored);
}

/* From a bit for each lane to all the bits of each lane, and back. */
INLINE vector_bits where_set(unsigned lanes) {
    vector_bits bit;
    BRIEF for (int i = 0; i < VECTOR_WIDTH; i++) bit[i] = (number_bits)1 << i;
    return WHERE((bit & lanes) != 0);
}

INLINE unsigned lanes_where(vector_bits where) {
    return lanes_at_most(splat(1), vector_choose(where, splat(1), splat(0)));
}
