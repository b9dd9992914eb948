/* The lane kernel for any chain and method. Defines the lane_kernel named LANE_KERNEL. */
#pragma once

#include "numeric/arithmetic/lanes.h"

#include "integrate/step_size.h"
#include "numeric/elementary.h"
#include "systems/chain/kernel/methods.h"
#include "systems/chain/lane_kernel.h"

#include <math.h>

struct lane_group {
    vector t, debt;
    point at[];
};

struct lane_work {
    series series;
    int degree;
    int first_watched, last_watched;
    vector allowed, step, fastest;
    vector begin, span; /* of the last step */
    vector memory[];
};

static size_t work_bytes(int count) {
    return sizeof(lane_work) + series_bytes(count, 0);
}

static size_t group_bytes(int count) {
    return sizeof(lane_group) + (size_t)count * sizeof(point);
}

static void open_work(lane_work *work, int count, int degree) {
    series_attach(&work->series, count, work->memory);
    work->degree = degree;
}

static void load(lane_work *work, int lane, const chain_model *model, double tolerance) {
    series_load(&work->series, lane, model);
    work->allowed[lane] = TOLERANCE_SHARE * tolerance;
    work->step[lane] = model->step;
    work->fastest[lane] = fastest_sane_rate(model);
}

static void put(const lane_work *work, lane_group *group, int lane, double t, const double *state, double *normals) {
    const series *s = &work->series;
    group->t[lane] = t;
    group->debt[lane] = 0;
    for (int i = 0; i < s->count; i++) {
        point *at = &group->at[i];
        at->position[lane] = state[state_index(s, i)];
        at->rate[lane] = state[state_index(s, i) + 1];
        at->residue[lane] = 0;
        if (i == s->shape.links)
            break;
        own_sincos(at->position[lane], &normals[2 * i + 1], &normals[2 * i]);
        at->normal.x[lane] = normals[2 * i];
        at->normal.y[lane] = normals[2 * i + 1];
    }
}

static double get(const lane_work *work, const lane_group *group, int lane, double *state, double *normals) {
    const series *s = &work->series;
    for (int i = 0; state && i < s->count; i++) {
        state[state_index(s, i)] = group->at[i].position[lane];
        state[state_index(s, i) + 1] = group->at[i].rate[lane];
    }
    for (int i = 0; i < s->shape.links; i++) {
        normals[2 * i] = group->at[i].normal.x[lane];
        normals[2 * i + 1] = group->at[i].normal.y[lane];
    }
    return s->shape.cart ? group->at[s->shape.links].position[lane] : 0;
}

/* Makes the series of each lane's next step, and returns the times at which they end. */
static vector expand(lane_work *work, const lane_group *group) {
    series *s = &work->series;
    vector end;
    if (s->shape.method == METHOD_TAYLOR) {
        series_accelerate(s, group->t, group->at);
        for (int k = 1; k + 2 <= work->degree; k++)
            series_extend(s, k);
        end =
            group->t + taylor_step(series_size(s, s->degree - 1), series_size(s, s->degree), s->degree, work->allowed);
    } else {
        end = next_on_grid(group->t, work->step);
        series_fixed_step(s, group->t, group->at, end - group->t);
    }
    work->begin = group->t;
    work->span = end - group->t;
    return end;
}

/* Writes the states a time `after` into the step, and returns the lanes in which they have blown up. */
static lane_mask evaluate(const lane_work *work, vector after, lane_group *to) {
    lane_mask sane = ALL_LANES;
    for (int i = 0; i < work->series.count; i++) {
        point at = to->at[i] = series_point(&work->series, i, after);
        sane &= lanes_at_most(vector_abs(at.rate) + 0 * (at.position + plane_sum(at.normal)), work->fastest);
    }
    return ~sane & ALL_LANES;
}

static lane_mask stalled(const lane_group *group) {
    return lanes_at_most(splat(MOST_DEBT), group->debt);
}

/* The lanes in which link i could have reached the top if all its terms pushed that way. */
static lane_mask near_top(const lane_work *work, int i) {
    const vector *terms = work->series.of[i].position;
    vector reach = vector_abs(terms[work->series.degree]);
    for (int k = work->series.degree - 1; k >= 0; k--)
        reach = mad(reach, work->span, vector_abs(terms[k]));
    return lanes_at_most(splat(PI - 1e-12), reach);
}

static lane_events seek(lane_work *work, lane_group *group, double until, int link, lane_mask active, long *steps) {
    work->first_watched = link < 0 ? 0 : link;
    work->last_watched = link < 0 ? work->series.shape.links - 1 : link;
    lane_events events;
    do {
        group->t = expand(work, group);
        group->debt = debt_after(group->debt, work->span);
        events = (lane_events){.failed = active & (evaluate(work, work->span, group) | stalled(group)),
                               .finished = active & lanes_at_most(splat(until), group->t)};
        for (int i = work->first_watched; i <= work->last_watched; i++)
            events.near_top |= active & near_top(work, i);
    } while (--*steps > 0 && !(events.near_top | events.finished | events.failed));
    return events;
}

static double flip_time(const lane_work *work, const lane_group *group, int lane) {
    const series *s = &work->series;
    double first = INFINITY, terms[CHAIN_MAX_DEGREE + 1], span = work->span[lane];
    for (int i = work->first_watched; i <= work->last_watched; i++) {
        double reach = 0;
        for (int k = s->degree; k >= 1; k--) {
            terms[k] = s->of[i].position[k][lane];
            reach = (reach + fabs(terms[k])) * span;
        }
        for (int side = -1; side <= 1; side += 2) {
            terms[0] = s->of[i].position[0][lane] - side * PI;
            if (fabs(terms[0]) <= reach + 1e-12)
                first = fmin(first, lanes_first_root(terms, s->degree, span, side * group->at[i].position[lane] >= PI));
        }
    }
    return work->begin[lane] + first;
}

static void move_where(vector_bits where, lane_group *group, const lane_group *to, int count) {
    for (int i = 0; i < count; i++) {
        point *at = &group->at[i];
        at->position = vector_choose(where, to->at[i].position, at->position);
        at->rate = vector_choose(where, to->at[i].rate, at->rate);
        at->normal.x = vector_choose(where, to->at[i].normal.x, at->normal.x);
        at->normal.y = vector_choose(where, to->at[i].normal.y, at->normal.y);
        at->residue = vector_choose(where, to->at[i].residue, at->residue);
    }
}

static pnd_status advance(lane_work *work, lane_group *group, lane_group *sample, double t, long *steps,
                          lane_fault *fault) {
    while (*steps > 0) {
        --*steps;
        vector end = expand(work, group);
        lane_mask blown = evaluate(work, vector_min(end, splat(t)) - group->t, sample), failed = blown | stalled(group);
        if (failed) {
            int lane = __builtin_ctz(failed);
            *fault = (lane_fault){lane, group->t[lane], work->span[lane]};
            return (blown >> lane) & 1 ? PND_BLEW_UP : PND_STALLED;
        }
        vector_bits whole = WHERE(end <= splat(t));
        move_where(whole, group, sample, work->series.count);
        group->t = vector_choose(whole, end, group->t);
        group->debt = vector_choose(whole, debt_after(group->debt, work->span), group->debt);
        if (!lanes_at_most(end, splat(t)))
            return PND_OK;
    }
    return PND_BUSY;
}

const lane_kernel LANE_KERNEL = {VECTOR_WIDTH, work_bytes, group_bytes, open_work, load,
                                 put,          get,        seek,        flip_time, advance};
