/* The kernel for held inputs, on AVX2 with FMA. */
#define HELD_KERNEL held_kernel_avx2
#define VECTOR_BYTES 32
#include "systems/chain/kernel/held_lanes.h"
