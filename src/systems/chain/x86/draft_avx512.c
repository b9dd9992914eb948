/* The lane kernel for pairs in single precision, on AVX-512. */
#define LANE_KERNEL draft_kernel_avx512
#define VECTOR_BYTES 64
#define VECTOR_FLOAT
#include "systems/chain/kernel/pair_lanes.h"
