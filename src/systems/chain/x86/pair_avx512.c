/* The lane kernel for pairs, on AVX-512. */
#define LANE_KERNEL pair_kernel_avx512
#define VECTOR_BYTES 64
#include "systems/chain/kernel/pair_lanes.h"
