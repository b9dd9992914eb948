/* The recurrence for a trajectory. */
#define ARITHMETIC_DOUBLE
#define ORDERS_ARE_UNROLLED
#define RECURRENCE chain_values
#include "systems/chain/kernel/packed_recurrence.h"
