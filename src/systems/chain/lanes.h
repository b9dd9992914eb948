/* The instruction sets that the vector kernel is compiled for. */
#pragma once

#include <stdbool.h>

typedef enum {
    LANES_BEST,     /* the widest that this CPU runs */
    LANES_BASELINE, /* 128 bits: SSE2, NEON or WebAssembly SIMD */
    LANES_AVX2,     /* with FMA */
    LANES_AVX512,
    LANES_COUNT
} lane_set;

bool lanes_available(lane_set set);
/* "SSE2", "NEON", "AVX-512"… Results agree between sets to the tolerance, and within one to the bit. */
const char *lanes_name(lane_set set);
