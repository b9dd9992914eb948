/* A tangent of the frictionless double pendulum, from the series that its motion already has: pair.h's equations are
 * differentiated with each link's frame held fixed, which doubles the convolutions and leaves the matrix as it is. */
#pragma once

#include "integrate/step_size.h"
#include "systems/chain/kernel/pair.h"

/* The changes of a pair's series. */
typedef struct {
    rows along[PAIR_MAX_DEGREE], across[PAIR_MAX_DEGREE], tension[PAIR_MAX_DEGREE];
} pair_changes;

/* Finds the changes of degree k + 2, and that of the tension of order k. */
INLINE void pair_vary(const pair_series *p, const pair_masses *m, int k, pair_changes *d) {
    pair_sums sums[PAIR_ROWS];
    EACH_ROW(r)
        sums[r] = (pair_sums){p->tension[k][r] * d->across[0][r], splat(0), p->across[k + 2][r] * d->across[0][r]};
    for (int j = 0; j < k; j++)
        EACH_ROW(r) {
            pair_sums *sum = &sums[r];
            vector along = d->along[k - j][r], across = d->across[k - j][r];
            vector tension = p->tension[j][r], change = d->tension[j][r];
            sum->sideways = vector_add_two(tension, across, change, p->across[k - j][r], sum->sideways);
            sum->lengthways = vector_add_two(tension, along, change, p->along[k - j][r], sum->lengthways);
            sum->squares = vector_add_two(p->along[j + 2][r], along, p->across[j + 2][r], across, sum->squares);
        }
    const vector twice_derived = splat((k + 1) * (k + 2));
    const vector twice_integrated = splat(reciprocal(k + 1).rounded * reciprocal(k + 2).rounded);
    rows along, across, sideways;
    EACH_ROW(r)
        d->along[k + 2][r] = along[r] = -(p->across[1][r] * d->across[k + 1][r] + sums[r].squares);
    EACH_ROW(r)
        sideways[r] = twice_integrated * sums[r].sideways - m->skew[r] * OTHER(along, r);
    EACH_ROW(r)
        d->across[k + 2][r] = across[r] = m->own[r] * sideways[r] - m->cross[r] * OTHER(sideways, r);
    EACH_ROW(r) {
        vector pull = along[r] + m->direct[r] * OTHER(along, r) - m->skew[r] * OTHER(across, r);
        d->tension[k][r] = twice_derived * pull - sums[r].lengthways;
    }
}

INLINE vector pair_change_size(const pair_changes *d, int k) {
    rows sizes;
    EACH_ROW(r)
        sizes[r] = vector_max(vector_abs(d->along[k][r]), vector_abs(d->across[k][r]));
    return vector_max(sizes[0], OTHER(sizes, 0));
}

/* Carries changes of the angles and rates from the step's start to a time `after`. They hold where it says. */
INLINE vector_bits pair_carry(const pair_series *p, int degree, vector after, vector allowed, rows angle, rows rate) {
    pair_masses masses;
    pair_factor(p, &masses);
    pair_changes d;
    EACH_ROW(r) {
        d.along[0][r] = splat(0);
        d.across[0][r] = angle[r];
        d.along[1][r] = -p->across[1][r] * angle[r];
        d.across[1][r] = rate[r];
    }
    degree -= degree == PAIR_MAX_DEGREE; /* the last tension is not kept */
    for (int k = 0; k + 2 <= degree; k++)
        pair_vary(p, &masses, k, &d);
    EACH_ROW(r) {
        vector along = splat(0), across = along, change[2] = {along, along}, slope[2] = {along, along};
        for (int k = degree; k >= 0; k--) {
            along = along * after + p->along[k][r];
            across = across * after + p->across[k][r];
            slope[0] = slope[0] * after + change[0];
            slope[1] = slope[1] * after + change[1];
            change[0] = change[0] * after + d.along[k][r];
            change[1] = change[1] * after + d.across[k][r];
        }
        angle[r] = along * change[1] - across * change[0];
        rate[r] = along * slope[1] - across * slope[0];
    }
    const vector sizes[] = {pair_change_size(&d, 0), pair_change_size(&d, 1), pair_change_size(&d, 2),
                            pair_change_size(&d, degree - 1), pair_change_size(&d, degree)};
    return tangent_reaches(sizes, degree, after, allowed);
}
