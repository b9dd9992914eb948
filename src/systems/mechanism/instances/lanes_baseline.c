#define KERNEL_NAME mechanism_kernel_baseline
#include "systems/mechanism/kernel/lanes.h"
