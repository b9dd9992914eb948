/* The lane kernel for pairs, on 128-bit vectors. */
#define LANE_KERNEL pair_kernel_baseline
#include "systems/chain/kernel/pair_lanes.h"
