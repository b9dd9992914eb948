#include "systems/chain/pair_step.h"

#include "integrate/step_size.h"

#include <math.h>

void pair_step_load(pair_series *p, const chain_model *model) {
    chain_pair pair = chain_pair_of(model);
    vector inertia = {pair.inertia[0], pair.inertia[1]};
    p->coupling[0] = pair.coupling / inertia;
    p->weight[0] = (vector){pair.weight[0], pair.weight[1]} / inertia;
    p->along[0][0] = splat(1);
    p->along[1][0] = p->across[0][0] = splat(0);
}

INLINE vector size_of_terms(const pair_series *p, int k) {
    return plane_largest(outgrow(vector_abs(p->along[k][0]), p->across[k][0]));
}

double pair_step_expand(pair_series *p, const point *start, int degree, double allowed) {
    p->cosine[0] = (vector){start[0].normal[0], start[1].normal[0]};
    p->sine[0] = (vector){start[0].normal[1], start[1].normal[1]};
    p->across[1][0] = (vector){start[0].rate[0], start[1].rate[0]};
    pair_expand(p, degree);
    return taylor_step(size_of_terms(p, degree - 1), size_of_terms(p, degree), degree, splat(allowed))[0];
}

/* The angle with this cosine and sine, for one of at most 1.2 rad: four times the arctangent of its quarter's tangent.
 */
static vector angle_of(vector cosine, vector sine) {
    vector wide = 1 + cosine, square = 2 * wide;
    vector tangent = sine / (wide + (vector){sqrt(square[0]), sqrt(square[1])});
    vector z = tangent * tangent, zz = z * z, odd = splat(1.0 / 29), even = splat(1.0 / 27);
    UNROLLED
    for (int n = 25; n >= 5; n -= 4) {
        odd = odd * zz + 1.0 / n;
        even = even * zz + 1.0 / (n - 2);
    }
    return 4 * (tangent + tangent * (odd * zz - even * z));
}

void pair_step_points(const pair_series *p, const point *start, int degree, double after, point *at) {
    pair_state state;
    pair_evaluate(p, degree, &(vector){after, after}, &state);
    vector turned = angle_of(state.along[0], state.across[0]);
    UNROLLED
    for (int i = 0; i < 2; i++) {
        at[i].rate = splat(state.rate[0][i]);
        at[i].normal = (plane){state.cosine[0][i], state.sine[0][i]};
        point_rise(&at[i], start[i].position, splat(turned[i]) + start[i].residue);
    }
}

/* From across' = rate·along. */
void pair_step_rate(const pair_series *p, int link, int degree, double *terms) {
    for (int k = 0; k < degree; k++) {
        terms[k] = (k + 1) * p->across[k + 1][0][link];
        for (int j = 0; j < k - 1; j++)
            terms[k] -= terms[j] * p->along[k - j][0][link];
    }
}
