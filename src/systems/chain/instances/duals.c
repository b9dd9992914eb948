/* The recurrence for Jacobians and tangents. */
#define ARITHMETIC_DUAL
#define RECURRENCE chain_duals
#include "systems/chain/kernel/packed_recurrence.h"
