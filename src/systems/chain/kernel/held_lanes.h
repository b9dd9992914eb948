/* The kernel for held inputs. Defines the held_kernel named HELD_KERNEL.
 *
 * A short interval needs few orders, and each waits for the one before. So several vectors go through each order in
 * turn, which keeps the processor busy. Copies that one step does not take to the end are packed together for the next.
 */
#pragma once

#define ARITHMETIC_LANES
#include "integrate/step_size.h"
#include "systems/chain/held_kernel.h"
#include "systems/chain/kernel/recurrence.h"

#define VECTORS 4
#define LANES (VECTORS * VECTOR_WIDTH)
#define EXTRA_DEGREES 2 /* beyond the cheapest, since a step that reaches the end saves a whole other one */
#define FIRST_TESTED 4  /* degree; the terms below it are taken to matter */
#define LAST_UNROLLED 8

/* Where loops are kept, small code matters more than constant shapes. */
#if defined(__OPTIMIZE_SIZE__) || defined(KEEP_LOOPS)
#define FLATTENED
#else
#define FLATTENED __attribute__((flatten))
#endif

/* One vector's step. */
typedef struct {
    series *series;
    vector left;                               /* s, to the end of the interval */
    vector power;                              /* left^degree */
    vector_bits last_small, covered;           /* the last term is negligible; and two in a row have been */
    vector_bits spare[SEGMENT_MAX_DEGREE + 1]; /* the lanes that do without each degree */
} attempt;

struct held_work {
    chain_shape shape;
    int degree;
    vector allowed, fastest;
    attempt attempts[VECTORS];
    /* The copies that have yet to arrive, how far each has got (s), and its excess steps. */
    int queue[HELD_GROUP + LANES];
    double reached[HELD_GROUP], excess[HELD_GROUP];
    vector memory[];
};

static size_t work_bytes(chain_shape shape) {
    return sizeof(held_work) + VECTORS * series_bytes(shape);
}

static void open_work(held_work *work, const chain_model *model) {
    work->shape = chain_shape_of(model);
    work->degree = degree_for(model->solver.tolerance) + EXTRA_DEGREES;
    work->degree = work->degree < SEGMENT_MAX_DEGREE ? work->degree : SEGMENT_MAX_DEGREE;
    work->allowed = splat(TOLERANCE_SHARE * model->solver.tolerance);
    work->fastest = splat(fastest_sane_rate(model->solver));
    for (int v = 0; v < VECTORS; v++) {
        series *s = work->attempts[v].series = (series *)((char *)work->memory + v * series_bytes(work->shape));
        series_open(s, work->shape);
        for (int lane = 0; lane < VECTOR_WIDTH; lane++)
            series_load(s, lane, model);
    }
}

/* Says again what shape the series has, so that the compiler knows whatever of it is constant. */
INLINE series *series_of(const attempt *a, chain_shape shape) {
    series *s = a->series;
    s->shape.links = shape.links;
    s->shape.cart = shape.cart;
    s->shape.driven = false;
    s->shape.damped = shape.damped;
    s->shape.dragged = shape.dragged;
    s->count = shape.links + shape.cart;
    return s;
}

INLINE vector gather(const double *from, const int *copies, size_t stride) {
    vector values = {0};
    BRIEF
    for (int lane = 0; lane < VECTOR_WIDTH; lane++)
        values[lane] = from[copies[lane] * stride];
    return values;
}

INLINE void scatter(vector values, double *to, const int *copies, size_t stride) {
    BRIEF
    for (int lane = 0; lane < VECTOR_WIDTH; lane++)
        to[copies[lane] * stride] = values[lane];
}

INLINE lane_mask lanes_where(vector_bits where) {
    return lanes_at_most(splat(1), vector_choose(where, splat(1), splat(0)));
}

INLINE void load_states(series *s, const double *states, const int *copies) {
    BRIEF
    for (int i = 0; i < s->count; i++) {
        const double *own = states + state_index(s, i);
        coordinate_state at = {.position = gather(own, copies, 2 * (size_t)s->count),
                               .rate = gather(own + 1, copies, 2 * (size_t)s->count)};
        if (i < s->shape.links)
            at.normal = normal_at(at.position);
        series_start(s, i, at);
    }
}

/* Raises every series to this degree, and says whether they all cover their intervals. */
INLINE bool extend(held_work *work, chain_shape shape, int vectors, int degree) {
    vector_bits all = ~(vector_bits){0};
    for (attempt *a = work->attempts; a < work->attempts + vectors; a++) {
        series *s = series_of(a, shape);
        series_extend(s, degree - 2);
        a->power *= a->left;
        if (degree < FIRST_TESTED)
            continue;
        vector_bits small = WHERE(series_size(s, degree) * a->power <= work->allowed);
        a->spare[degree] = a->covered;
        a->covered |= small & a->last_small;
        a->last_small = small;
        all &= a->covered;
    }
    return degree > FIRST_TESTED && lanes_where(all) == ALL_LANES;
}

/* Returns the degree that it reaches. */
INLINE int expand(held_work *work, chain_shape shape, int vectors, int last_unrolled) {
    UNROLLED
    for (int degree = 2; degree <= last_unrolled; degree++)
        if (extend(work, shape, vectors, degree) || degree == work->degree)
            return degree;
    int degree = last_unrolled + 1;
    while (!extend(work, shape, vectors, degree) && degree < work->degree)
        degree++;
    return degree;
}

/* Writes the states a time `after` into the step, and returns the lanes in which they are sane. Each lane takes only
 * the terms that it needs itself, so that none depends on its neighbours. */
INLINE lane_mask store_states(const held_work *work, const attempt *a, const series *s, int degree, vector after,
                              double *states, const int *copies) {
    lane_mask sane = ALL_LANES;
    BRIEF
    for (int i = 0; i < s->count; i++) {
        const coordinate *c = &s->of[i];
        vector position = splat(0), rate = splat(0);
        for (int k = degree; k > FIRST_TESTED + 1; k--) {
            position = vector_choose(a->spare[k], splat(0), mad(position, after, c->position[k]));
            rate = vector_choose(a->spare[k], splat(0), mad(rate, after, c->rate[k - 1]));
        }
        BRIEF
        for (int k = FIRST_TESTED + 1; k > 0; k--) {
            position = mad(position, after, c->position[k]);
            rate = mad(rate, after, c->rate[k - 1]);
        }
        position = mad(position, after, c->position[0]);
        vector speed = mad(splat(0), position, vector_abs(rate));
        sane &= lanes_at_most(speed, work->fastest);
        if (sane != ALL_LANES) { /* a state stays finite */
            position = vector_choose(WHERE(speed <= work->fastest), position, c->position[0]);
            rate = vector_choose(WHERE(speed <= work->fastest), rate, c->rate[0]);
        }
        scatter(position, states + state_index(s, i), copies, 2 * (size_t)s->count);
        scatter(rate, states + state_index(s, i) + 1, copies, 2 * (size_t)s->count);
    }
    return sane;
}

typedef struct {
    double *states;
    const double *u;
    double dt;
    int waiting; /* copies that are queued for another step */
    lane_fault *fault;
} interval;

/* Queues the `lanes` of a vector again, which have taken a `step` that fell short. */
static pnd_status requeue(held_work *work, interval *over, const int *copies, lane_mask lanes, vector step,
                          lane_mask sane) {
    vector excess = excess_after(gather(work->excess, copies, 1), step);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes), copy = copies[lane];
        bool blown = !((sane >> lane) & 1);
        if (blown || excess[lane] >= MOST_EXCESS_STEPS) {
            *over->fault = (lane_fault){copy, work->reached[copy], step[lane]};
            return blown ? PND_BLEW_UP : PND_STALLED;
        }
        work->reached[copy] += step[lane];
        work->excess[copy] = excess[lane];
        work->queue[over->waiting++] = copy;
    }
    return PND_OK;
}

/* One step of up to LANES copies. */
INLINE pnd_status step_shaped(held_work *work, interval *over, const int *copies, int count, chain_shape shape,
                              int last_unrolled) {
    int vectors = (count + VECTOR_WIDTH - 1) / VECTOR_WIDTH;
    for (int v = 0; v < vectors; v++) {
        attempt *a = &work->attempts[v];
        series *s = series_of(a, shape);
        load_states(s, over->states, copies + v * VECTOR_WIDTH);
        s->input = gather(over->u, copies + v * VECTOR_WIDTH, 1);
        a->power = a->left = over->dt - gather(work->reached, copies + v * VECTOR_WIDTH, 1);
        a->covered = a->last_small = (vector_bits){0};
    }
    for (int v = 0; v < vectors; v++)
        series_begin(series_of(&work->attempts[v], shape), splat(0));
    int degree = expand(work, shape, vectors, last_unrolled);
    for (const attempt *a = work->attempts; count > 0; a++, copies += VECTOR_WIDTH, count -= VECTOR_WIDTH) {
        const series *s = series_of(a, shape);
        vector step = a->left;
        if (degree == work->degree) {
            vector longest = taylor_step(series_size(s, degree - 1), series_size(s, degree), degree, work->allowed);
            step = vector_choose(a->covered, step, vector_min(step, longest));
        }
        lane_mask sane = store_states(work, a, s, degree, step, over->states, copies);
        lane_mask used = count < VECTOR_WIDTH ? ((lane_mask)1 << count) - 1 : ALL_LANES;
        lane_mask unfinished = used & ~(sane & lanes_at_most(a->left, step));
        if (unfinished)
            TRY(requeue(work, over, copies, unfinished, step, sane));
    }
    return PND_OK;
}

/* The shapes that are stepped most have code of their own. */
static FLATTENED pnd_status step(held_work *work, interval *over, const int *copies, int count) {
    chain_shape shape = work->shape;
    bool plain = !shape.damped && !shape.dragged;
    if (plain && shape.links == 1 && shape.cart)
        return step_shaped(work, over, copies, count, (chain_shape){.links = 1, .cart = true}, LAST_UNROLLED);
    if (plain && shape.links == 1)
        return step_shaped(work, over, copies, count, (chain_shape){.links = 1}, 1);
    if (plain && shape.links == 2 && !shape.cart)
        return step_shaped(work, over, copies, count, (chain_shape){.links = 2}, 1);
    return step_shaped(work, over, copies, count, shape, 1);
}

static pnd_status advance(held_work *work, int count, double *states, const double *u, double dt, lane_fault *fault) {
    for (int copy = 0; copy < count; copy++) {
        work->queue[copy] = copy;
        work->reached[copy] = work->excess[copy] = 0;
    }
    for (interval over = {states, u, dt, count, fault}; (count = over.waiting);) {
        over.waiting = 0;
        /* Spare lanes repeat the last copy. */
        for (int lane = 0; lane < VECTOR_WIDTH; lane++)
            work->queue[count + lane] = work->queue[count - 1];
        for (int first = 0; first < count; first += LANES)
            TRY(step(work, &over, work->queue + first, count - first < LANES ? count - first : LANES));
    }
    return PND_OK;
}

const held_kernel HELD_KERNEL = {work_bytes, open_work, advance};
