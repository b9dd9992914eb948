/* The recurrence for a trajectory of a pair again, with the same bits: AVX needs fewer moves between registers. */
#define RECURRENCE pair_values_avx2
#include "systems/chain/kernel/pair_recurrence.h"
