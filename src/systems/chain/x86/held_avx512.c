/* The kernel for held inputs, on AVX-512. */
#define HELD_KERNEL held_kernel_avx512
#define VECTOR_BYTES 64
#include "systems/chain/kernel/held_lanes.h"
