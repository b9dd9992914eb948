/* The instruction sets that vector kernels are compiled for. */
#pragma once

#include "base/error.h"

typedef enum {
    INSTRUCTIONS_BEST,     /* the widest that this CPU runs */
    INSTRUCTIONS_BASELINE, /* 128 bits: SSE2, NEON or WebAssembly SIMD */
    INSTRUCTIONS_AVX2,     /* with FMA */
    INSTRUCTIONS_AVX512,
    INSTRUCTIONS_COUNT
} instruction_set;

bool instructions_available(instruction_set set);

/* "SSE2", "NEON", "AVX-512"… Results agree between sets to the tolerance, and within one to the bit. */
const char *instructions_name(instruction_set set);

/* Turns INSTRUCTIONS_BEST into a set, or refuses one that the CPU lacks. */
pnd_status instructions_resolve(instruction_set *set, pnd_error *error);

/* Zeroed memory, aligned for any vector, or NULL. Release it with free(). */
void *vector_memory(size_t bytes);
