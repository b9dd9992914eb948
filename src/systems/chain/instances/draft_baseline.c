/* The lane kernel for pairs in single precision, on 128-bit vectors. */
#define LANE_KERNEL draft_kernel_baseline
#define VECTOR_FLOAT
#include "systems/chain/kernel/pair_lanes.h"
