#include "systems/chain/tangent.h"

#include "numeric/arithmetic/dual.h"

#include "integrate/step_size.h"
#include "systems/chain/kernel/methods.h"

#include <math.h>
#include <stdlib.h>

/* A tangent's terms are larger than the motion's. Allowing for that lets one series span the motion's step. */
#define TANGENT_TOLERANCES 256

struct tangent {
    series series;
    double t, u, allowed;
    int full_degree;
    point *start, *now;
    vector memory[];
};

tangent *tangent_create(const chain_model *model) {
    int count = model->size / 2;
    tangent *work = calloc(1, sizeof *work + series_bytes(count, 2));
    if (work) {
        work->start = series_attach(&work->series, count, work->memory);
        work->now = work->start + count;
    }
    return work;
}

void tangent_start(tangent *work, const chain_model *model, double t, const double *state, double u) {
    series *s = &work->series;
    series_load(s, 0, model);
    work->t = t;
    work->u = u;
    work->allowed = fmin(TANGENT_TOLERANCES * model->tolerance, fmax(1e-6, model->tolerance));
    work->full_degree = degree_for(model->tolerance);
    for (int i = 0; i < s->count; i++) {
        const double *from = &state[state_index(s, i)];
        work->start[i] = (point){.position = constant(from[0]), .rate = constant(from[1])};
        if (i < model->links)
            work->start[i].normal = normal_at(work->start[i].position);
    }
}

static void seed(tangent *work, const double *change, double input_change) {
    series *s = &work->series;
    s->input = (real){splat(work->u), splat(input_change)};
    for (int i = 0; i < s->count; i++) {
        const double *from = &change[state_index(s, i)];
        point *at = &work->now[i];
        *at = work->start[i];
        at->position.slope = splat(from[0]);
        at->rate.slope = splat(from[1]);
        at->normal.slope = plane_turned(from[0], at->normal).value;
    }
}

void tangent_derive(tangent *work, double *change, double input_change) {
    series *s = &work->series;
    seed(work, change, input_change);
    series_accelerate(s, constant(work->t), work->now);
    for (int i = 0; i < s->count; i++)
        for (int part = 0; part < 2; part++)
            change[state_index(s, i) + part] = s->of[i].rate[part].slope[0];
}

static void move(tangent *work, double after) {
    for (int i = 0; i < work->series.count; i++)
        work->now[i] = series_point(&work->series, i, constant(after));
}

/* One over how large the tangent is during about `time`, from the series' first terms. */
static double tangent_weight(const series *s, double time) {
    real size = constant(0);
    for (int i = 0; i < s->count; i++) {
        const real *terms = s->of[i].position;
        size = outgrow(outgrow(outgrow(size, terms[0]), scaled(time, terms[1])), scaled(time * time, terms[2]));
    }
    return 1 / (size.slope[0] + 1e-290);
}

static double weighed(real size, double weight) {
    return size.value[0] + weight * size.slope[0];
}

/* Expands from time t, and returns how much of `time` the series covers. Near rest, the motion's step says nothing of
 * how fast tangents change, so they control their own. */
static double expand(tangent *work, double t, double time) {
    series *s = &work->series;
    series_accelerate(s, constant(t), work->now);
    double weight = tangent_weight(s, time), power = time * time;
    real before, last = series_size(s, 2);
    do {
        series_extend(s, s->degree - 1);
        before = last;
        last = series_size(s, s->degree);
        if (s->degree >= LEAST_DEGREE && weighed(before, weight) * power <= work->allowed &&
            weighed(last, weight) * power * time <= work->allowed)
            return time;
        power *= time;
    } while (s->degree < work->full_degree);
    if (!isfinite(weighed(last, weight)))
        return time;

    /* The weight depends on the step, and the step a little on the weight. */
    double step = time;
    for (int round = 0; round < 2; round++) {
        weight = tangent_weight(s, step);
        vector longest =
            taylor_step(splat(weighed(before, weight)), splat(weighed(last, weight)), s->degree, splat(work->allowed));
        step = fmin(time, longest[0]);
    }
    /* The floor ends the work where the motion itself would stall. */
    return fmax(step, fmin(time, 0.01 / CHAIN_MAX_STEPS_PER_SECOND));
}

void tangent_carry(tangent *work, double *change, double input_change, double time, double span) {
    series *s = &work->series;
    seed(work, change, input_change);
    if (s->shape.method == METHOD_TAYLOR) {
        for (double left = time; left > 0;) {
            double step = expand(work, work->t + (time - left), left);
            move(work, step);
            left -= step;
        }
    } else {
        series_fixed_step(s, constant(work->t), work->now, constant(span));
        move(work, time);
    }
    for (int i = 0; i < s->count; i++) {
        change[state_index(s, i)] = work->now[i].position.slope[0];
        change[state_index(s, i) + 1] = work->now[i].rate.slope[0];
    }
}
