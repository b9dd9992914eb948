/* The recurrence for a trajectory with dry friction or quadratic drag. */
#define ARITHMETIC_DOUBLE
#define WITH_SWITCHES
#define RECURRENCE chain_friction_values
#include "systems/chain/kernel/packed_recurrence.h"
