/* The recurrence for a trajectory of a short chain again, with the same bits: AVX needs fewer moves between registers.
 */
#define RECURRENCE short_values_avx2
#include "systems/chain/kernel/short_recurrence.h"
