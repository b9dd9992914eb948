/* The recurrence for a trajectory of a pair. */
#define RECURRENCE pair_values
#include "systems/chain/kernel/pair_recurrence.h"
