/* The Taylor series of a frictionless double pendulum, from the tensions in its links: three convolutions a link.
 *
 * It works on PAIR_ROWS vectors side by side. OTHER(values, row) is the same quantity for the other link, which is in
 * the next row or in the other half of the same one. */
#pragma once

#include "numeric/vector.h"
#include "systems/chain/shape.h"

#ifdef __AVX__
#include <immintrin.h>
#endif

#define EACH_ROW(row) BRIEF for (int row = 0; row < PAIR_ROWS; row++) /* NOLINT(bugprone-macro-parentheses) */

#define PAIR_MAX_DEGREE OF_PRECISION(SEGMENT_MAX_DEGREE, DRAFT_DEGREE)

/* A source file that shares the instruction cache with other work may define this as nothing, to keep the loops. */
#ifndef EACH_ORDER
#define EACH_ORDER UNROLLED
#endif

typedef vector rows[PAIR_ROWS];

typedef struct {
    rows coupling, weight; /* each over the link's own inertia */
    rows cosine, sine;     /* of the angle at the step's start */
    /* Cosine and sine of the angle turned since then. The caller sets along to start 1, 0 and across to start 0,
     * rate. */
    rows along[PAIR_MAX_DEGREE + 1], across[PAIR_MAX_DEGREE + 1];
    rows tension[PAIR_MAX_DEGREE - 1];
} pair_series;

/* The mass matrix at the step's start. */
typedef struct {
    rows direct, skew; /* coupling times the cosine and sine of the angle to the other link */
    rows own, cross;   /* its inverse */
} pair_masses;

INLINE void pair_factor(const pair_series *p, pair_masses *m) {
    EACH_ROW(r) {
        m->direct[r] = p->coupling[r] * (p->cosine[r] * OTHER(p->cosine, r) + p->sine[r] * OTHER(p->sine, r));
        m->skew[r] = p->coupling[r] * (p->cosine[r] * OTHER(p->sine, r) - p->sine[r] * OTHER(p->cosine, r));
    }
    EACH_ROW(r) {
        m->own[r] = r % 2 ? m->own[r - 1] : 1 / vector_nmad(m->direct[r], OTHER(m->direct, r), splat(1));
        m->cross[r] = m->own[r] * m->direct[r];
    }
}

/* The convolutions of order k, without the terms that are not known until the order before is solved. */
typedef struct {
    vector sideways;   /* tension·across */
    vector lengthways; /* tension·along */
    vector squares;    /* half of along² + across², at order k + 2 */
} pair_sums;

INLINE void pair_add_tension(const pair_series *p, int r, int j, int high, pair_sums *sum) {
    sum->sideways = vector_mad(p->tension[j][r], p->across[high][r], sum->sideways);
    sum->lengthways = vector_mad(p->tension[j][r], p->along[high][r], sum->lengthways);
}

INLINE void pair_add_squares(const pair_series *p, int r, int low, int high, pair_sums *sum) {
    if (low < high)
        sum->squares =
            vector_add_two(p->along[low][r], p->along[high][r], p->across[low][r], p->across[high][r], sum->squares);
}

INLINE void pair_add_terms(const pair_series *p, int r, int k, int j, pair_sums sums[2]) {
    UNROLLED
    for (int later = 0; later < 2; later++) {
        pair_add_tension(p, r, j, k + later - j, &sums[later]);
        pair_add_squares(p, r, j + 2, k + later - j, &sums[later]);
    }
}

/* Those for j from 2 to k - 2. One trajectory with AVX has the two orders in the halves of a wider vector, which gives
 * the same bits. */
INLINE void pair_add_older_terms(const pair_series *p, int r, int k, pair_sums sums[2]) {
#if PAIR_ROWS == 1 && defined(__AVX__)
    __m256d sideways = _mm256_set_m128d(sums[1].sideways, sums[0].sideways);
    __m256d lengthways = _mm256_set_m128d(sums[1].lengthways, sums[0].lengthways);
    __m256d squares = _mm256_set_m128d(sums[1].squares, sums[0].squares);
    UNROLLED
    for (int j = 2; j < k - 1; j++) {
        __m256d along = _mm256_loadu_pd((const double *)(p->along + k - j));
        __m256d across = _mm256_loadu_pd((const double *)(p->across + k - j));
        __m256d tension = _mm256_broadcast_pd(&p->tension[j][r]);
        sideways += tension * across;
        lengthways += tension * along;
        if (j + 2 < k - j)
            squares +=
                _mm256_broadcast_pd(&p->along[j + 2][r]) * along + _mm256_broadcast_pd(&p->across[j + 2][r]) * across;
    }
    sums[0] = (pair_sums){_mm256_castpd256_pd128(sideways), _mm256_castpd256_pd128(lengthways),
                          _mm256_castpd256_pd128(squares)};
    sums[1] = (pair_sums){_mm256_extractf128_pd(sideways, 1), _mm256_extractf128_pd(lengthways, 1),
                          _mm256_extractf128_pd(squares, 1)};
#else
    EACH_ORDER
    for (int j = 2; j < k - 1; j++)
        pair_add_terms(p, r, k, j, sums);
#endif
}

/* Orders k and k + 1, for an odd k, are summed together because they read the same terms. The newest terms come last,
 * so that the processor can start on the others early. Sums start at minus zero, to which adding is free. */
INLINE void pair_convolve(const pair_series *p, int r, int k, pair_sums sums[2]) {
    const vector none = splat(-0.0), *along = p->along[(k + 3) / 2], *across = p->across[(k + 3) / 2];
    pair_sums both[2] = {{none, none, none}, {none, none, none}};
    both[1].squares = splat(0.5) * vector_mad(along[r], along[r], across[r] * across[r]);
    if (k > 1) {
        pair_add_terms(p, r, k, 1, both);
        if (k > 3)
            pair_add_older_terms(p, r, k, both);
        pair_add_terms(p, r, k, 0, both);
    }
    both[0].sideways = vector_mad(p->tension[k - 1][r], p->across[1][r], both[0].sideways);
    pair_add_tension(p, r, k - 1, 2, &both[1]);
    sums[0] = both[0];
    sums[1] = both[1];
}

/* Finds the terms of degree k + 2, and the tension of order k. sums[row][which] are those of this order. Each
 * result waits for the one before, so the newest factor is applied last. */
INLINE void pair_solve(pair_series *p, const pair_masses *m, int k, pair_sums (*sums)[2], int which) {
    const vector twice_derived = splat((k + 1) * (k + 2)), twice_integrated = splat(1.0 / ((k + 1) * (k + 2)));
    rows along, across, sideways;
    EACH_ROW(r) {
        const pair_sums *sum = &sums[r][which];
        vector rate = p->across[1][r];
        along[r] = k ? vector_nmad(rate, p->across[k + 1][r], -sum->squares) : splat(-0.5) * rate * rate;
    }
    EACH_ROW(r) {
        sideways[r] = vector_nmad(m->skew[r], OTHER(along, r), twice_integrated * sums[r][which].sideways);
        if (which)
            sideways[r] = vector_mad(p->tension[k - 1][r], twice_integrated * p->across[1][r], sideways[r]);
    }
    EACH_ROW(r)
        across[r] = vector_nmad(m->cross[r], OTHER(sideways, r), m->own[r] * sideways[r]);
    EACH_ROW(r) {
        p->along[k + 2][r] = along[r];
        p->across[k + 2][r] = across[r];
        vector pull = vector_mad(m->direct[r], OTHER(along, r), along[r]);
        if (k + 2 < PAIR_MAX_DEGREE)
            p->tension[k][r] = vector_nmad(twice_derived * m->skew[r], OTHER(across, r),
                                           vector_mad(twice_derived, pull, -sums[r][which].lengthways));
    }
}

/* Reaches `degree`, or one more if that is odd. */
INLINE void pair_expand(pair_series *p, int degree) {
    pair_masses masses;
    pair_factor(p, &masses);
    pair_sums sums[PAIR_ROWS][2];
    EACH_ROW(r)
        sums[r][0] = (pair_sums){.sideways = -p->weight[r] * p->sine[r], .lengthways = p->weight[r] * p->cosine[r]};
    pair_solve(p, &masses, 0, sums, 0);
    EACH_ORDER
    for (int k = 1; k + 2 < PAIR_MAX_DEGREE; k += 2) {
        if (k + 2 > degree)
            continue;
        if (k >= 5) /* until then, the terms fit in registers */
            FORGET_CONTENTS(p);
        EACH_ROW(r)
            pair_convolve(p, r, k, sums[r]);
        UNROLLED
        for (int which = 0; which < 2; which++)
            pair_solve(p, &masses, k + which, sums, which);
    }
}

typedef struct {
    rows along, across; /* as in the series */
    rows cosine, sine, rate;
} pair_state;

/* The links a time after[row / 2] into the step. */
INLINE void pair_evaluate(const pair_series *p, int degree, const vector *after, pair_state *at) {
    rows along, across, along_rate, across_rate;
    EACH_ROW(r) {
        along_rate[r] = p->along[degree][r];
        across_rate[r] = p->across[degree][r];
        along[r] = vector_mad(along_rate[r], after[r / 2], p->along[degree - 1][r]);
        across[r] = vector_mad(across_rate[r], after[r / 2], p->across[degree - 1][r]);
    }
    for (int k = degree - 2; k >= 0; k--)
        EACH_ROW(r) {
            along_rate[r] = vector_mad(along_rate[r], after[r / 2], along[r]);
            across_rate[r] = vector_mad(across_rate[r], after[r / 2], across[r]);
            along[r] = vector_mad(along[r], after[r / 2], p->along[k][r]);
            across[r] = vector_mad(across[r], after[r / 2], p->across[k][r]);
        }
    EACH_ROW(r) {
        vector cosine = vector_nmad(p->sine[r], across[r], p->cosine[r] * along[r]);
        vector sine = vector_mad(p->cosine[r], across[r], p->sine[r] * along[r]);
        vector shortfall = vector_nmad(cosine, cosine, vector_nmad(sine, sine, splat(1))) * splat(0.5);
        at->along[r] = along[r];
        at->across[r] = across[r];
        at->cosine[r] = vector_mad(shortfall, cosine, cosine);
        at->sine[r] = vector_mad(shortfall, sine, sine);
        at->rate[r] = vector_nmad(across[r], along_rate[r], along[r] * across_rate[r]);
    }
}
