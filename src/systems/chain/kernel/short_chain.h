/* The Taylor series of a short chain, from its whole mass matrix and with each link in the frame in which it began the
 * step. That is O(links²) an order, but under half the work of the recursion for a few links. See docs/equations.md.
 *
 * It is compiled once for each form, so that the loops over coordinates vanish. */
#pragma once

#include "systems/chain/kernel/lone_link.h"

#if defined(ARITHMETIC_DOUBLE) && defined(__AVX__)
#include <immintrin.h>
#endif

typedef struct {
    int count;
    bool cart; /* the last row is a cart's alone */
} short_form;

#define EACH_SHORT_ROW(r) EACH(r, 0, ROWS_FOR(form.count))

FOR_A_FORM int cyclic(short_form form, int i) {
    return i < form.count ? i : i - form.count;
}

#ifdef ARITHMETIC_DOUBLE
/* A spare half repeats the other. */
FOR_A_FORM int second_of(short_form form, int r) {
    return 2 * r + (2 * r + 1 < form.count);
}
FOR_A_FORM vector coordinate_of(const vector *rows, int i) {
    return splat(rows[i / 2][i % 2]);
}
/* The coordinates d places after those of row r. */
FOR_A_FORM vector other(short_form form, const vector *rows, int r, int d) {
    int a = cyclic(form, 2 * r + d), b = cyclic(form, second_of(form, r) + d);
    return (vector){rows[a / 2][a % 2], rows[b / 2][b % 2]};
}
FOR_A_FORM vector diagonal_of(short_form form, vector (*matrix)[SHORT_COORDINATES], int r, int d) {
    int a = 2 * r, b = second_of(form, r);
    return (vector){matrix[a][cyclic(form, a + d)][0], matrix[b][cyclic(form, b + d)][0]};
}
#else
FOR_A_FORM vector coordinate_of(const vector *rows, int i) {
    return rows[i];
}
FOR_A_FORM vector other(short_form form, const vector *rows, int r, int d) {
    return rows[cyclic(form, r + d)];
}
FOR_A_FORM vector diagonal_of(short_form form, vector (*matrix)[SHORT_COORDINATES], int r, int d) {
    return matrix[r][cyclic(form, r + d)];
}
#endif

/* Only the last row can hold a cart. */
FOR_A_FORM vector if_turning(short_form form, const short_row *row, int r, vector factor) {
    return r == ROWS_FOR(form.count) - 1 ? row->is.turns * factor : factor;
}

FOR_A_FORM bool turns(short_form form, int r) {
    return !form.cart || r < form.count - 1;
}

/* What the pose at the step's start fixes. */
typedef struct {
    /* By diagonals: the coupling times the cosine and the sine of the angle to the other coordinate, and the inverse
     * of the mass matrix, which is 1 + direct. */
    vector direct[SHORT_COORDINATES][MOST_ROWS], skew[SHORT_COORDINATES][MOST_ROWS];
    vector inverse[SHORT_COORDINATES][MOST_ROWS];
    vector shake_push[MOST_ROWS], shake_pull[MOST_ROWS];
} short_pose;

/* Gauss-Jordan. The matrix is a positive definite one with its rows scaled, so it needs no pivoting. */
FOR_A_FORM void short_invert(short_form form, short_pose *pose) {
    vector a[SHORT_COORDINATES][SHORT_COORDINATES];
    EACH(i, 0, form.count)
        EACH(d, 0, form.count)
            a[i][cyclic(form, i + d)] = d ? coordinate_of(pose->direct[d], i) : splat(1);
    EACH(p, 0, form.count) {
        vector pivot = 1 / a[p][p];
        a[p][p] = splat(1);
        EACH(j, 0, form.count)
            a[p][j] *= pivot;
        EACH(d, 1, form.count) {
            vector *row = a[cyclic(form, p + d)], factor = row[p];
            EACH(j, 0, form.count)
                row[j] = j == p ? -factor * pivot : nmad(factor, a[p][j], row[j]);
        }
    }
    EACH(d, 0, form.count)
        EACH_SHORT_ROW(r)
            pose->inverse[d][r] = diagonal_of(form, a, r, d);
}

/* Sets orders 0 and 1 at time t. */
FOR_A_FORM void short_begin(short_form form, short_series *s, vector t, short_pose *pose) {
    vector cosine[MOST_ROWS], sine[MOST_ROWS];
    short_begin_drive(s, t);
    EACH_SHORT_ROW(r) {
        short_row *row = &s->row[r];
        cosine[r] = row->start.cosine;
        sine[r] = row->start.sine;
        row->position[0] = row->start.position;
        row->position[1] = row->rate[0] = row->start.rate;
        if (turns(form, r))
            row->across[1] = if_turning(form, row, r, row->start.rate);
        pose->shake_push[r] = mad(row->is.shake_x, cosine[r], row->is.shake_y * sine[r]);
        pose->shake_pull[r] = nmad(row->is.shake_y, cosine[r], row->is.shake_x * sine[r]);
    }
    EACH(d, 1, form.count)
        EACH_SHORT_ROW(r) {
            vector c = other(form, cosine, r, d), n = other(form, sine, r, d), coupling = s->row[r].is.coupling[d];
            pose->direct[d][r] = coupling * mad(cosine[r], c, sine[r] * n);
            pose->skew[d][r] = coupling * nmad(sine[r], c, cosine[r] * n);
        }
    short_invert(form, pose);
}

/* The convolutions of one order. Sums start at minus zero, to which adding is free. */
typedef struct {
    vector along, across; /* of the velocity of the link's unit vector: -rate·across and rate·along */
    vector push, pull;    /* push·along and pull·across, whose difference turns the link */
} short_sums;

FOR_A_FORM void add_rate(const short_row *row, int turn, int j, short_sums *sum) {
    sum->along = nmad(row->rate[j], row->across[turn], sum->along);
    sum->across = mad(row->rate[j], row->along[turn], sum->across);
}

FOR_A_FORM void add_load(const short_row *row, int turn, int j, short_sums *sum) {
    sum->push = mad(row->push[j], row->along[turn], sum->push);
    sum->pull = mad(row->pull[j], row->across[turn], sum->pull);
}

FOR_A_FORM void add_terms(const short_row *row, int k, int turn, short_sums sums[2]) {
    EACH(later, 0, 2) {
        add_rate(row, turn, k + later + 1 - turn, &sums[later]);
        add_load(row, turn, k + later - turn, &sums[later]);
    }
}

/* One trajectory with AVX has the two orders in the halves of a wider vector, which gives the same bits. Returns the
 * turn that is next. */
FOR_A_FORM int add_wide_terms(const short_row *row, int k, int last_turn, short_sums sums[2]) {
    int turn = k;
#if defined(ARITHMETIC_DOUBLE) && defined(__AVX__)
    __m256d along = _mm256_set1_pd(-0.0), across = along, push = along, pull = along;
    for (; turn > last_turn; turn -= 2)
        EACH(i, 0, 2) {
            int j = k - turn + i;
            __m256d cosine = _mm256_broadcast_pd(row->along + turn - i),
                    sine = _mm256_broadcast_pd(row->across + turn - i);
            __m256d rate = _mm256_loadu_pd((const double *)(row->rate + j + 1));
            along -= rate * sine;
            across += rate * cosine;
            push += _mm256_loadu_pd((const double *)(row->push + j)) * cosine;
            pull += _mm256_loadu_pd((const double *)(row->pull + j)) * sine;
        }
    sums[0] = (short_sums){_mm256_castpd256_pd128(along), _mm256_castpd256_pd128(across), _mm256_castpd256_pd128(push),
                           _mm256_castpd256_pd128(pull)};
    sums[1] = (short_sums){_mm256_extractf128_pd(along, 1), _mm256_extractf128_pd(across, 1),
                           _mm256_extractf128_pd(push, 1), _mm256_extractf128_pd(pull, 1)};
#else
    (void)row, (void)last_turn, (void)sums;
#endif
    return turn;
}

/* Orders k and k + 1 are summed together because they read the same terms. The newest are left for short_solve. With
 * only one row, the next newest have only just been stored, so a wide load would wait for them. */
FOR_A_FORM void short_convolve(const short_row *row, int k, bool only_row, short_sums sums[2]) {
    const vector none = splat(-0.0);
    short_sums both[2] = {{none, none, none, none}, {none, none, none, none}};
    for (int turn = add_wide_terms(row, k, only_row ? 4 : 2, both); turn >= 2; turn -= 2) {
        add_terms(row, k, turn, both);
        add_terms(row, k, turn - 1, both);
    }
    add_rate(row, k + 1, 1, &both[1]);
    add_load(row, k + 1, 0, &both[1]);
    sums[0] = both[0];
    sums[1] = both[1];
}

/* Order k of the torque on each link, or of the force on the cart, but for the newest term of its load. */
FOR_A_FORM void short_torques(short_form form, const short_series *s, int k, vector *torque) {
    if (s->driven)
        torque[0] += short_drive(s, s->row[0].is.drive_torque, k);
    if (!s->damped)
        return;
    vector rate[MOST_ROWS];
    EACH_SHORT_ROW(r)
        rate[r] = s->row[r].rate[k];
    EACH_SHORT_ROW(r) {
        const short_constants *is = &s->row[r].is;
        torque[r] = mad(is->damping, rate[r], torque[r]);
        if (form.count == 2 && !form.cart)
            torque[r] = mad(is->next_damping + is->previous_damping, other(form, rate, r, 1), torque[r]);
        if (form.count > 2 && r * COORDINATES_A_ROW + 1 < form.count - form.cart)
            torque[r] = mad(is->next_damping, other(form, rate, r, 1), torque[r]);
        if (form.count > 2 && (r + 1) * COORDINATES_A_ROW > 1 && turns(form, r))
            torque[r] = mad(is->previous_damping, other(form, rate, r, form.count - 1), torque[r]);
    }
}

/* Solves order k of the accelerations, which raises the degree to k + 2. `along` and `across` are order k + 1 of each
 * unit vector's velocity: the first is known, and the second but for the new term of the rate. */
FOR_A_FORM void short_solve(short_form form, short_series *s, const short_pose *pose, int k, bool first,
                            short_sums (*sums)[2], int which) {
    const vector derived = splat(k + 1), integrated = s->per[k + 1], again = s->per[k + 2];
    const bool shaken = s->base.shaken;
    vector torque[MOST_ROWS], along[MOST_ROWS], known[MOST_ROWS], push[MOST_ROWS], right[MOST_ROWS], across[MOST_ROWS];
    EACH_SHORT_ROW(r)
        torque[r] = first ? s->row[r].is.input_gain * s->input : sums[r][which].push - sums[r][which].pull;
    short_torques(form, s, k, torque);
    EACH_SHORT_ROW(r) {
        const short_row *row = &s->row[r];
        const short_sums *sum = &sums[r][which];
        vector rate = row->across[1];
        along[r] = known[r] = splat(-0.0);
        push[r] = torque[r];
        if (!turns(form, r))
            continue;
        along[r] = first ? -rate * rate : nmad(rate, row->rate[k] + row->across[k + 1], sum->along);
        if (!first) {
            known[r] = mad(rate, row->along[k + 1], sum->across);
            torque[r] = nmad(rate, row->pull[k - 1], torque[r]);
        }
        push[r] = first ? nmad(row->is.weight, row->start.sine, torque[r]) : torque[r];
    }
    if (shaken)
        EACH_SHORT_ROW(r)
            push[r] = mad(pose->shake_push[r], short_drive(s, splat(1), k), push[r]);
    EACH_SHORT_ROW(r) {
        right[r] = known[r];
        EACH(d, 1, form.count)
            if (turns(form, cyclic(form, r + d)))
                right[r] = nmad(pose->skew[d][r], other(form, along, r, d), right[r]);
        right[r] = mad(integrated, push[r], right[r]);
    }
    EACH_SHORT_ROW(r) {
        across[r] = pose->inverse[0][r] * right[r];
        EACH(d, 1, form.count)
            across[r] = mad(pose->inverse[d][r], other(form, right, r, d), across[r]);
    }
    EACH_SHORT_ROW(r) {
        short_row *row = &s->row[r];
        vector rate = across[r] - known[r];
        row->rate[k + 1] = rate;
        row->position[k + 2] = again * rate;
        if (!turns(form, r))
            continue;
        row->along[k + 2] = again * along[r];
        row->across[k + 2] = if_turning(form, row, r, again) * across[r];
        vector pull = first ? row->is.weight * row->start.cosine : splat(-0.0);
        EACH(d, 1, form.count)
            if (turns(form, cyclic(form, r + d)))
                pull = nmad(pose->direct[d][r], other(form, along, r, d), pull);
        EACH(d, 1, form.count)
            pull = mad(pose->skew[d][r], other(form, across, r, d), pull);
        pull = first ? pull : derived * pull;
        row->pull[k] = shaken ? mad(pose->shake_pull[r], short_drive(s, splat(1), k), pull) : pull;
        row->push[k] = mad(derived, rate, -torque[r]);
    }
}

/* Expands about time t from each row's start, to `degree` or one more, or until a limit that is not NULL is met. */
FOR_A_FORM void short_expand(short_form form, short_series *s, vector t, int degree, short_limit *limit) {
    short_pose pose;
    short_sums sums[MOST_ROWS][2];
    short_begin(form, s, t, &pose);
    short_solve(form, s, &pose, 0, true, sums, 0);
    for (int k = 1;; k += 2) {
        EACH_SHORT_ROW(r) {
            sums[r][0] = sums[r][1] = (short_sums){splat(0), splat(0), splat(-0.0), splat(0)};
            if (turns(form, r))
                short_convolve(&s->row[r], k, ROWS_FOR(form.count) == 1, sums[r]);
        }
        EACH(which, 0, 2)
            short_solve(form, s, &pose, k + which, false, sums, which);
        if (short_has_enough(s, k + 3, degree, limit))
            return;
    }
}

typedef void short_expander(short_series *s, vector t, int degree, short_limit *limit);

#define SHORT_FORM(name, ...)                                                     \
    static void name(short_series *s, vector t, int degree, short_limit *limit) { \
        short_expand((short_form){__VA_ARGS__}, s, t, degree, limit);             \
    }
SHORT_FORM(expand_two, .count = 2)
SHORT_FORM(expand_three, .count = 3)
SHORT_FORM(expand_four, .count = 4)
SHORT_FORM(expand_five, .count = 5)
#ifndef ARITHMETIC_DOUBLE
SHORT_FORM(expand_cart_pole, 2, .cart = true)
#endif

static inline short_expander *short_expander_of(const short_series *s) {
    static short_expander *const by_count[] = {expand_lone, expand_two, expand_three, expand_four, expand_five};
#ifndef ARITHMETIC_DOUBLE
    if (s->cart && s->count == 2)
        return expand_cart_pole;
#endif
    return by_count[s->count - 1];
}
