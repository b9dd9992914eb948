/* The lane kernel for any chain, on 128-bit vectors. */
#define LANE_KERNEL chain_kernel_baseline
#include "systems/chain/kernel/chain_lanes.h"
