/* The lane kernel for any chain, on AVX-512. */
#define LANE_KERNEL chain_kernel_avx512
#define VECTOR_BYTES 64
#include "systems/chain/kernel/chain_lanes.h"
