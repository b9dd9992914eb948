/* The recurrence for the tangents of a trajectory with dry friction or quadratic drag. */
#define ARITHMETIC_DUAL
#define WITH_SWITCHES
#define RECURRENCE chain_friction_duals
#include "systems/chain/kernel/packed_recurrence.h"
