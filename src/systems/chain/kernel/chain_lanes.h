/* The lane kernel for any chain and method. Defines the lane_kernel named LANE_KERNEL. */
#pragma once

#define ARITHMETIC_LANES
#include "integrate/step_size.h"
#include "numeric/elementary.h"
#include "systems/chain/kernel/recurrence.h"
#include "systems/chain/kernel/short_chain.h"
#include "systems/chain/lane_kernel.h"

#define STEP_NUMBER vector
#include "integrate/fixed_step.h"

#include <math.h>
#include <string.h>

struct lane_group {
    vector t, excess_steps, grid_origin;
    coordinate_state at[];
};

struct lane_work {
    series *series;
    short_series *brief;    /* for a short chain, which leaves `series` only its shape; else NULL */
    vector *state, *slopes; /* of a fixed step, by coordinate */
    cubic *cubics;
    int stage, degree;
    int first_watched, last_watched;
    vector allowed, step, fastest;
    vector begin, span; /* of the last step */
    vector memory[];
};

static size_t work_bytes(chain_shape shape) {
    size_t size = 2 * (size_t)(shape.links + shape.cart);
    return sizeof(lane_work) + size * (2 * sizeof(vector) + sizeof(cubic)) + series_bytes(shape) +
           (shape_is_short(shape) ? short_bytes(shape) : 0);
}

static size_t group_bytes(chain_shape shape) {
    return sizeof(lane_group) + (size_t)(shape.links + shape.cart) * sizeof(coordinate_state);
}

static void open_work(lane_work *work, chain_shape shape, int degree) {
    int size = 2 * (shape.links + shape.cart);
    work->state = work->memory;
    work->slopes = work->state + size;
    work->cubics = (cubic *)(work->slopes + size);
    work->series = (series *)(work->cubics + size);
    work->degree = degree;
    series_open(work->series, shape);
    if (shape_is_short(shape))
        short_open(work->brief = (short_series *)((char *)work->series + series_bytes(shape)), shape);
}

static size_t constants_bytes(chain_shape shape) {
    return shape_is_short(shape) ? sizeof(short_base) + (size_t)(shape.links + shape.cart) * sizeof(short_constants)
                                 : sizeof(base_constants) + (size_t)shape.links * sizeof(link_constants);
}

static void save_constants(const lane_work *work, void *to) {
    if (work->brief) {
        *(short_base *)to = work->brief->base;
        for (int i = 0; i < work->brief->count; i++)
            ((short_constants *)((short_base *)to + 1))[i] = work->brief->row[i].is;
        return;
    }
    *(base_constants *)to = work->series->base;
    link_constants *links = (link_constants *)((base_constants *)to + 1);
    for (int i = 0; i < work->series->shape.links; i++)
        links[i] = work->series->of[i].is;
}

static void restore_constants(lane_work *work, const void *from) {
    if (work->brief) {
        work->brief->base = *(const short_base *)from;
        for (int i = 0; i < work->brief->count; i++)
            work->brief->row[i].is = ((const short_constants *)((const short_base *)from + 1))[i];
        return;
    }
    work->series->base = *(const base_constants *)from;
    const link_constants *links = (const link_constants *)((const base_constants *)from + 1);
    for (int i = 0; i < work->series->shape.links; i++)
        work->series->of[i].is = links[i];
}

static void load(lane_work *work, int lane, const chain_model *model, double tolerance) {
    if (work->brief)
        short_load(work->brief, lane, model);
    else
        series_load(work->series, lane, model);
    work->allowed[lane] = TOLERANCE_SHARE * tolerance;
    work->step[lane] = model->solver.step;
    work->fastest[lane] = fastest_sane_rate(model->solver);
}

static void put(const lane_work *work, lane_group *group, int lane, double t, const double *state, double *normals) {
    const series *s = work->series;
    group->t[lane] = t;
    group->excess_steps[lane] = group->grid_origin[lane] = 0;
    for (int i = 0; i < s->count; i++) {
        coordinate_state *at = &group->at[i];
        at->position[lane] = state[state_index(s, i)];
        at->rate[lane] = state[state_index(s, i) + 1];
        at->residue[lane] = 0;
        at->normal.x[lane] = 1;
        if (i == s->shape.links)
            break;
        own_sincos(at->position[lane], &normals[2 * i + 1], &normals[2 * i]);
        at->normal.x[lane] = normals[2 * i];
        at->normal.y[lane] = normals[2 * i + 1];
    }
}

static double get(const lane_work *work, const lane_group *group, int lane, double *state, double *normals) {
    const series *s = work->series;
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

/* Each lane keeps the terms that it needs for `span`, as one trajectory would, so that none depends on its neighbours.
 * Returns the lanes for which those cover it. */
static vector_bits extend_as_needed(lane_work *work, vector span) {
    series *s = work->series;
    vector_bits needs[SEGMENT_MAX_DEGREE + 1], last_small = {0}, covered = {0};
    vector power = span * span;
    int all_need = 2;
    while (s->degree < work->degree && lanes_at_most(vector_choose(covered, splat(1), splat(0)), splat(0))) {
        all_need += !lanes_at_most(splat(1), vector_choose(covered, splat(1), splat(0)));
        series_extend(s, s->degree - 1);
        needs[s->degree] = ~covered;
        power *= span;
        vector_bits small = WHERE(series_size(s, s->degree) * power <= work->allowed);
        covered |= small & last_small;
        last_small = small;
    }
    for (int k = all_need + 1; k <= s->degree; k++)
        for (coordinate *c = s->of; c < s->of + s->count; c++) {
            vector *terms[] = {&c->position[k], &c->rate[k - 1], &c->normal[k].x, &c->normal[k].y};
            for (int i = 0; i < COUNT_OF(terms); i++)
                *terms[i] = vector_choose(needs[k], *terms[i], splat(0));
        }
    return covered;
}

static vector expand_taylor(lane_work *work, const lane_group *group, double limit) {
    series *s = work->series;
    for (int i = 0; i < s->count; i++)
        series_start(s, i, group->at[i]);
    series_accelerate(s, group->t);
    vector_bits covered = {0};
    if (limit < INFINITY)
        covered = extend_as_needed(work, limit - group->t);
    else
        for (int k = 1; k + 2 <= work->degree; k++)
            series_extend(s, k);
    vector step = taylor_step(series_size(s, s->degree - 1), series_size(s, s->degree), s->degree, work->allowed);
    return vector_choose(covered, splat(limit), vector_min(splat(limit), group->t + step));
}

static vector expand_short(lane_work *work, const lane_group *group, double limit) {
    short_series *s = work->brief;
    for (int i = 0; i < s->count; i++) {
        const coordinate_state *at = &group->at[i];
        s->row[i].start = (short_state){at->position, at->rate, at->normal.x, at->normal.y, at->residue};
    }
    s->input = work->series->input;
    vector span = limit - group->t;
    short_limit early = {span, work->allowed, .power = span * span};
    short_expander_of(s)(s, group->t, work->degree, limit < INFINITY ? &early : NULL);
    work->series->degree = s->degree;
    vector step = taylor_step(short_size(s, s->degree - 1), short_size(s, s->degree), s->degree, work->allowed);
    vector end = group->t + step;
    return limit < INFINITY ? vector_choose(early.covered, splat(limit), vector_min(splat(limit), end)) : end;
}

static void stage_slopes(void *context, vector t, const vector *state, vector *slopes) {
    lane_work *work = context;
    series *s = work->series;
    /* The first stage is the step's own start. */
    for (int i = 0; work->stage > 0 && i < s->count; i++)
        series_start(s, i, (coordinate_state){state[2 * i], state[2 * i + 1], normal_at(state[2 * i]), splat(0)});
    work->stage++;
    series_accelerate(s, t);
    for (int i = 0; i < 2 * s->count; i++)
        slopes[i] = s->of[i / 2].rate[i % 2];
}

/* The cubics become series whose positions have a last term of zero. */
static vector expand_fixed(lane_work *work, const lane_group *group, double limit, vector *origin) {
    series *s = work->series;
    vector end = fixed_step_end(group->t, work->step, splat(limit), origin);
    for (int i = 0; i < s->count; i++) {
        series_start(s, i, group->at[i]);
        work->state[2 * i] = group->at[i].position;
        work->state[2 * i + 1] = group->at[i].rate;
    }
    work->stage = 0;
    fixed_step(s->shape.method, 2 * s->count, group->t, end - group->t, stage_slopes, work, work->state, work->slopes,
               work->cubics);
    s->degree = CUBIC_DEGREE + 1;
    for (int i = 0; i < s->count; i++) {
        memcpy(s->of[i].position, work->cubics[2 * i].terms, sizeof work->cubics->terms);
        memcpy(s->of[i].rate, work->cubics[2 * i + 1].terms, sizeof work->cubics->terms);
        s->of[i].position[s->degree] = splat(0);
        s->of[i].residue = group->at[i].residue;
    }
    return end;
}

/* Makes the series of each lane's next step, and returns the times at which they end. */
static vector expand(lane_work *work, const lane_group *group, double limit, vector *origin) {
    vector end = work->brief                                   ? expand_short(work, group, limit)
                 : work->series->shape.method == METHOD_TAYLOR ? expand_taylor(work, group, limit)
                                                               : expand_fixed(work, group, limit, origin);
    work->begin = group->t;
    work->span = end - group->t;
    return end;
}

INLINE coordinate_state state_after(const lane_work *work, int i, vector after) {
    if (work->brief) {
        short_state at = short_state_at(work->brief, i, after);
        return (coordinate_state){at.position, at.rate, {at.cosine, at.sine}, at.residue};
    }
    coordinate_state at = series_state(work->series, i, after);
    if (work->series->shape.method != METHOD_TAYLOR)
        at.normal = normal_at(at.position);
    return at;
}

/* Writes the states a time `after` into the step, and returns the lanes in which they have blown up. */
static lane_mask evaluate(const lane_work *work, vector after, lane_group *to) {
    lane_mask sane = ALL_LANES;
    for (int i = 0; i < work->series->count; i++) {
        coordinate_state at = to->at[i] = state_after(work, i, after);
        sane &= lanes_at_most(vector_abs(at.rate) + 0 * (at.position + plane_sum(at.normal)), work->fastest);
    }
    return ~sane & ALL_LANES;
}

static lane_mask stalled(const lane_group *group) {
    return lanes_at_most(splat(MOST_EXCESS_STEPS), group->excess_steps);
}

static const vector *angle_terms(const lane_work *work, int i) {
    return work->brief ? work->brief->row[i].position : work->series->of[i].position;
}

/* The lanes in which link i could have reached the top if all its terms pushed that way. */
static lane_mask near_top(const lane_work *work, int i) {
    const vector *terms = angle_terms(work, i);
    vector reach = vector_abs(terms[work->series->degree]);
    for (int k = work->series->degree - 1; k >= 0; k--)
        reach = mad(reach, work->span, vector_abs(terms[k]));
    return lanes_at_most(splat(PI - 1e-12), reach);
}

static lane_events seek(lane_work *work, lane_group *group, double until, int link, lane_mask active, long *steps) {
    work->first_watched = link < 0 ? 0 : link;
    work->last_watched = link < 0 ? work->series->shape.links - 1 : link;
    lane_events events;
    do {
        group->t = expand(work, group, INFINITY, &group->grid_origin);
        group->excess_steps = excess_after(group->excess_steps, work->span);
        events = (lane_events){.failed = active & (evaluate(work, work->span, group) | stalled(group)),
                               .finished = active & lanes_at_most(splat(until), group->t)};
        for (int i = work->first_watched; i <= work->last_watched; i++)
            events.near_top |= active & near_top(work, i);
    } while (--*steps > 0 && !(events.near_top | events.finished | events.failed));
    return events;
}

static double flip_time(const lane_work *work, const lane_group *group, int lane) {
    const series *s = work->series;
    double first = INFINITY, terms[SEGMENT_MAX_DEGREE + 1], span = work->span[lane];
    for (int i = work->first_watched; i <= work->last_watched; i++) {
        double reach = 0;
        for (int k = s->degree; k >= 1; k--) {
            terms[k] = angle_terms(work, i)[k][lane];
            reach = (reach + fabs(terms[k])) * span;
        }
        for (int side = -1; side <= 1; side += 2) {
            terms[0] = angle_terms(work, i)[0][lane] - side * PI;
            if (fabs(terms[0]) <= reach + 1e-12)
                first = fmin(first, lanes_first_root(terms, s->degree, span, side * group->at[i].position[lane] >= PI));
        }
    }
    return work->begin[lane] + first;
}

static void move_where(vector_bits where, lane_group *group, const lane_group *to, int count) {
    for (int i = 0; i < count; i++) {
        coordinate_state *at = &group->at[i];
        at->position = vector_choose(where, to->at[i].position, at->position);
        at->rate = vector_choose(where, to->at[i].rate, at->rate);
        at->normal.x = vector_choose(where, to->at[i].normal.x, at->normal.x);
        at->normal.y = vector_choose(where, to->at[i].normal.y, at->normal.y);
        at->residue = vector_choose(where, to->at[i].residue, at->residue);
    }
}

static pnd_status advance(lane_work *work, lane_group *group, lane_group *sample, lane_goal *goal, lane_fault *fault) {
    const vector t = splat(goal->t), limit = splat(goal->limit);
    work->series->input = splat(0);
    if (goal->u)
        memcpy(&work->series->input, goal->u, sizeof(vector));
    for (lane_mask moving; (moving = ~lanes_at_most(limit, group->t) & ALL_LANES);) {
        if (goal->steps <= 0)
            return PND_BUSY;
        goal->steps--;
        vector origin = group->grid_origin, end = expand(work, group, goal->limit, &origin);
        lane_mask blown = evaluate(work, vector_min(end, t) - group->t, sample);
        lane_mask failed = moving & (blown | stalled(group));
        if (failed) {
            int lane = __builtin_ctz(failed);
            *fault = (lane_fault){lane, group->t[lane], work->span[lane]};
            return (blown >> lane) & 1 ? PND_BLEW_UP : PND_STALLED;
        }
        vector_bits whole_step = WHERE(end <= t) & WHERE(group->t < limit);
        move_where(whole_step, group, sample, work->series->count);
        group->t = vector_choose(whole_step, end, group->t);
        group->grid_origin = vector_choose(whole_step, origin, group->grid_origin);
        group->excess_steps = vector_choose(whole_step & WHERE(end < limit),
                                            excess_after(group->excess_steps, work->span), group->excess_steps);
        if (!lanes_at_most(end, t))
            return PND_OK;
    }
    memcpy(sample, group, group_bytes(work->series->shape));
    return PND_OK;
}

const lane_kernel LANE_KERNEL = {
    VECTOR_WIDTH, work_bytes,      group_bytes,    open_work,        load, put, get, seek, flip_time,
    advance,      constants_bytes, save_constants, restore_constants};
