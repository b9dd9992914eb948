/* The recurrence for a trajectory of a short chain. */
#define RECURRENCE short_values
#include "systems/chain/kernel/short_recurrence.h"
