/* The lane kernel for pairs, on AVX2 with FMA. */
#define LANE_KERNEL pair_kernel_avx2
#define VECTOR_BYTES 32
#include "systems/chain/kernel/pair_lanes.h"
