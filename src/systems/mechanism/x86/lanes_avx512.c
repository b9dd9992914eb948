#define VECTOR_BYTES 64
#define KERNEL_NAME mechanism_kernel_avx512
#include "systems/mechanism/kernel/lanes.h"
