/* With dry friction, the forces λ that hold the joints at rest minimise a strictly convex quadratic in the box
 * |λ| <= friction. A mode is a guess at which bounds are met, its guards are the conditions for that minimum, and a
 * guard's jump is a principal pivot. So the problem is solved by the recurrence itself, with no matrix. */
#include "integrate/modes.h"

#include <limits.h>

#define BLOCK_PIVOTS 3 /* that may fail to lessen the broken guards */
#define MOST_PIVOTS 64 /* for each guard; only rounding can make them cycle */

/* Judged by the first term that is not zero. */
static bool is_broken(const recurrence *ops, const void *series, int guard) {
    double terms[SERIES_TERMS];
    int degree = ops->guard(series, guard, terms), k = 0;
    while (k < degree && terms[k] == 0)
        k++;
    return terms[k] < 0;
}

/* Pivots on all the broken guards at once while that helps, which is quick. Otherwise it takes only the first, which is
 * sure to end (Murty's rule). */
void modes_settle(const system_model *model, void *series, double t, double *augmented, double u) {
    const recurrence *ops = model->smooth->values;
    int fewest = INT_MAX, blocks_left = 0, last_pivot = -1, tied = -1;
    for (int round = 0; round < MOST_PIVOTS * model->switch_count; round++) {
        ops->begin(series, t, augmented, &u);
        int broken = 0, first = -1;
        for (int guard = model->switch_count - 1; guard >= 0; guard--)
            if (guard != tied && is_broken(ops, series, guard))
                broken++, first = guard;
        if (broken == 0)
            return;
        if (broken < fewest)
            fewest = broken, blocks_left = BLOCK_PIVOTS + 1;
        if (broken > 1 && blocks_left-- > 0) {
            for (int guard = first; guard < model->switch_count; guard++)
                if (guard != tied && is_broken(ops, series, guard))
                    ops->jump(model, guard, augmented);
            last_pivot = -1;
        } else if (first == last_pivot) {
            tied = first; /* broken on both sides, so the two modes differ by rounding alone */
        } else {
            ops->jump(model, last_pivot = first, augmented);
        }
    }
}
