/* The engine's own recurrence, in another arithmetic. */
#include "analysis/fine.h"

#include "numeric/arithmetic/precise.h"

#include "integrate/step_size.h"
#include "systems/chain/kernel/recurrence.h"

#include <stdlib.h>

#define FINE_TOLERANCE 1e-24 /* of the motion's size, where that is below a radian */

typedef struct {
    fine_motion base;
    series series;
    double begin, end;
    point *last; /* at the end */
    vector memory[];
} fine_chain;

static double step(fine_motion *base) {
    fine_chain *chain = (fine_chain *)base;
    series *s = &chain->series;
    chain->begin = chain->end;
    series_begin(s, constant(chain->begin), chain->last);
    for (int k = 0; k + 2 <= CHAIN_MAX_DEGREE; k++)
        series_extend(s, k);
    double size = 1e-20;
    for (int i = 0; i < s->shape.links; i++)
        size = fmax(size, fabs(chain->last[i].normal.head[1]) + fabs(chain->last[i].rate.head[0]));
    chain->end += taylor_step(series_size(s, s->degree - 1).head, series_size(s, s->degree).head, s->degree,
                              splat(FINE_TOLERANCE * fmin(size, 1)))[0];
    for (int i = 0; i < s->count; i++)
        chain->last[i] = series_point(s, i, sub(constant(chain->end), constant(chain->begin)));
    return isfinite(chain->last[0].rate.head[0]) ? chain->end : NAN;
}

static double error_of(const fine_motion *base, double t, const double *state) {
    const fine_chain *chain = (const fine_chain *)base;
    const series *s = &chain->series;
    double worst = 0;
    for (int i = 0; i < s->shape.links; i++) {
        const real *terms = s->of[i].position;
        double rise = 0;
        for (int k = s->degree; k > 0; k--)
            rise = (rise + terms[k].head[0]) * (t - chain->begin);
        double apart = fabs((terms[0].head[0] - state[state_index(s, i)]) + rise + terms[0].rest[0]);
        worst = apart <= worst ? worst : apart;
    }
    return worst;
}

static void destroy(fine_motion *base) {
    free(base);
}

fine_motion *fine_chain_create(const chain_model *model, const double *state) {
    int count = model->size / 2;
    fine_chain *chain = calloc(1, sizeof *chain + series_bytes(count, 1));
    if (!chain)
        return NULL;
    chain->base = (fine_motion){step, error_of, destroy};
    series *s = &chain->series;
    chain->last = series_attach(s, count, chain->memory);
    series_load(s, 0, model);
    s->shape.method = METHOD_TAYLOR;
    for (int i = 0; i < count; i++) {
        const double *from = &state[state_index(s, i)];
        chain->last[i] = (point){.position = constant(from[0]), .rate = constant(from[1])};
        if (i == model->links)
            continue;
        chain->last[i].normal = normal_at(chain->last[i].position);
        link_constants *is = &s->of[i].is;
        is->moment = mul(is->mass, is->com);
        is->overhang = mul(is->moment, sub(is->length, is->com));
    }
    return &chain->base;
}
