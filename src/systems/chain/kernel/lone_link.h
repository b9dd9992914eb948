/* The Taylor series of one link on a pivot: two convolutions, and two more if the pivot is shaken.
 *
 * The angle is two degrees ahead of its cosine and sine, and its terms are smaller than theirs. So the step is as long
 * as the angle's terms allow, and the normal is then turned by the angle gained. */
#pragma once

#include "systems/chain/kernel/short_series.h"

/* Order k of the torque from a shaken pivot. The drive's even terms go with its cosine, and the odd with its sine. */
FOR_A_FORM real lone_shake(const short_series *s, int k) {
    const short_row *link = s->row;
    plane even = plane_of(splat(0), splat(0)), odd = even;
    int j = k;
    if (j % 2 == 0)
        even = plane_scale(s->base.harmonic[j--], link->normal[0]);
    for (; j > 0; j -= 2) {
        odd = plane_mad(s->base.harmonic[j], link->normal[k - j], odd);
        even = plane_mad(s->base.harmonic[j - 1], link->normal[k - j + 1], even);
    }
    plane sum = plane_mad(s->phase[0], even, plane_scale(s->phase[1], odd));
    return plane_sum(plane_mul_each(plane_of(link->is.shake_x, link->is.shake_y), sum));
}

/* Order k of the acceleration, which raises the angle's degree to k + 2. Each order waits for the one before, so here
 * and below the constants are applied first and the newest term last. */
FOR_A_FORM void lone_accelerate(short_series *s, int k, bool shaken) {
    short_row *link = s->row;
    real torque = short_drive(s, link->is.drive_torque, k);
    if (k == 0)
        torque = mad(link->is.input_gain, s->input, torque);
    if (shaken)
        torque += lone_shake(s, k);
    real per = s->per[k + 1];
    link->rate[k + 1] =
        nmad(per * link->is.weight, plane_y(link->normal[k]), mad(per * link->is.damping, link->rate[k], per * torque));
    link->position[k + 2] = s->per[k + 2] * link->rate[k + 1];
}

/* Adds the terms in normal[low] and in its opposite number to the sums for orders k and k + 1. */
FOR_A_FORM void lone_add_terms(const short_row *link, int k, int low, plane sums[2]) {
    int high = k - 1 - low;
    EACH(later, 0, 2)
        sums[later] = plane_add_two(link->rate[high + later], link->normal[low], link->rate[low + later],
                                    link->normal[high], sums[later]);
}

/* Orders k and k + 1, for an odd k, by normal' = rate·(-sine, cosine). They are summed together because they read the
 * same terms, and from the middle outward, since the newest are at the ends. */
FOR_A_FORM void lone_two_orders(short_series *s, int k, bool unrolled) {
    const real *rate = s->row->rate;
    plane *normal = s->row->normal, sums[2];
    EACH(later, 0, 2)
        sums[later] = plane_scale(rate[k / 2 + later], normal[k / 2]);
    if (unrolled) {
        UNROLLED
        for (int low = k / 2 - 1; low > 0; low--)
            lone_add_terms(s->row, k, low, sums);
    } else {
        for (int low = k / 2 - 1; low > 0; low--)
            lone_add_terms(s->row, k, low, sums);
    }
    EACH(later, 0, 2) {
        int order = k + later;
        if (later && k > 1)
            sums[1] = plane_mad(rate[1], normal[k - 1], sums[1]);
        ratio per = reciprocal(order);
        plane next = plane_turned(per, sums[later]), spin = plane_turned(per, plane_of(rate[0], rate[0]));
        if (k > 1)
            next = plane_mad(rate[order - 1], plane_turned(per, normal[0]), next);
        normal[order] = later || k > 1 ? plane_mad_each(spin, plane_swapped(normal[order - 1]), next) : next;
        lone_accelerate(s, order, !unrolled && s->base.shaken);
    }
}

static void expand_lone(short_series *s, vector t, int degree, short_limit *limit) {
    short_row *link = s->row;
    short_begin_drive(s, t);
    link->position[0] = link->start.position;
    link->position[1] = link->rate[0] = link->start.rate;
    link->normal[0] = plane_of(link->start.cosine, link->start.sine);
    lone_accelerate(s, 0, s->base.shaken);
    if (limit || s->base.shaken || degree < SEGMENT_MAX_DEGREE - 1) {
        for (int k = 1; k == 1 || !short_has_enough(s, k + 1, degree, limit); k += 2)
            lone_two_orders(s, k, false);
        return;
    }
    UNROLLED
    for (int k = 1; k + 3 <= SEGMENT_MAX_DEGREE; k += 2)
        lone_two_orders(s, k, true);
    s->degree = SEGMENT_MAX_DEGREE;
}

/* Whether lone_carry knows these equations. */
INLINE bool lone_can_carry(const short_series *s) {
    return s->count == 1 && !s->base.shaken;
}

/* Carries changes of the angle and the rate from the step's start to a time `after`, by δ'' = damping·δ' - weight·cos·δ
 * with the cosine that the motion already has. They hold where it says. */
INLINE vector_bits lone_carry(const short_series *s, vector after, vector allowed, vector *angle, vector *rate) {
    const short_row *link = s->row;
    int degree = s->degree;
    vector turn[SEGMENT_MAX_DEGREE + 1], spin[SEGMENT_MAX_DEGREE];
    turn[0] = *angle;
    turn[1] = spin[0] = *rate;
    for (int k = 0; k + 2 <= degree; k++) {
        vector sum = splat(0);
        for (int j = 0; j <= k; j++)
            sum = mad(plane_x(link->normal[k - j]), turn[j], sum);
        spin[k + 1] = s->per[k + 1] * nmad(link->is.weight, sum, link->is.damping * spin[k]);
        turn[k + 2] = s->per[k + 2] * spin[k + 1];
    }
    vector sums[2];
    sum_terms((const vector *const[]){turn + 1, spin}, 2, degree, after, sums);
    *angle = mad(sums[0], after, turn[0]);
    *rate = sums[1];
    const vector sizes[] = {vector_abs(turn[0]), vector_abs(turn[1]), vector_abs(turn[2]), vector_abs(turn[degree - 1]),
                            vector_abs(turn[degree])};
    return tangent_reaches(sizes, degree, after, allowed);
}
