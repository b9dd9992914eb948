/* The kernel for held inputs, on 128-bit vectors. */
#define HELD_KERNEL held_kernel_baseline
#include "systems/chain/kernel/held_lanes.h"
