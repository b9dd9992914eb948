#include "systems/chain/expansion.h"

#define ORDERS_ARE_UNROLLED
#include "systems/chain/kernel/methods.h"

bool expansion_taylor(series *s, double t, const point *start, int degree, double span, double allowed) {
    series_accelerate(s, constant(t), start);
    double power = span * span;
    int small_terms = 0;
    UNROLLED
    for (int k = 1; k <= CHAIN_MAX_DEGREE - 2; k++) {
        if (k + 2 > degree || small_terms == 2)
            continue;
        series_extend(s, k);
        if (span < LONGEST_STEP) {
            power *= span;
            small_terms = series_size(s, k + 2)[0] * power <= allowed ? small_terms + 1 : 0;
        }
    }
    return small_terms == 2;
}

void expansion_fixed(series *s, double t, const point *start, double h) {
    series_fixed_step(s, constant(t), start, constant(h));
}

void expansion_accelerate(series *s, double t, const point *points) {
    series_accelerate(s, constant(t), points);
}

void expansion_place(const series *s, const double *state, point *points) {
    for (int i = 0; i < s->count; i++) {
        const double *from = &state[state_index(s, i)];
        points[i] = (point){.position = constant(from[0]), .rate = constant(from[1])};
        if (i < s->shape.links)
            points[i].normal = normal_at(points[i].position);
    }
}
