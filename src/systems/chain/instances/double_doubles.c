/* The recurrence for the reference motion. */
#define ARITHMETIC_DOUBLE_DOUBLE
#define RECURRENCE chain_double_doubles
#include "systems/chain/kernel/packed_recurrence.h"
