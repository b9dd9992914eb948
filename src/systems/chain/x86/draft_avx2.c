/* The lane kernel for pairs in single precision, on AVX2 with FMA. */
#define LANE_KERNEL draft_kernel_avx2
#define VECTOR_BYTES 32
#define VECTOR_FLOAT
#include "systems/chain/kernel/pair_lanes.h"
