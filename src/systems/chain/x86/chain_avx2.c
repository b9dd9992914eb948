/* The lane kernel for any chain, on AVX2 with FMA. */
#define LANE_KERNEL chain_kernel_avx2
#define VECTOR_BYTES 32
#include "systems/chain/kernel/chain_lanes.h"
