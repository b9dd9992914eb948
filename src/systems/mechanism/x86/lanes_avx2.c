#define VECTOR_BYTES 32
#define KERNEL_NAME mechanism_kernel_avx2
#include "systems/mechanism/kernel/lanes.h"
