/* The kernel for held inputs. Defines the held_kernel named HELD_KERNEL.
 *
 * A short interval needs few orders, and each waits for the one before. So several vectors go through each order in
 * turn, which keeps the processor busy. Copies that one step does not take to the end are packed together for the next.
 */
#pragma once

#define ARITHMETIC_LANES
#include "systems/chain/held_kernel.h"
#include "systems/chain/kernel/short_chain.h"

#define VECTORS 4
#define LANES (VECTORS * VECTOR_WIDTH)
#define EXTRA_DEGREES 2 /* beyond the cheapest, since a step that reaches the end saves a whole other one */
#define FIRST_TESTED 4  /* degree; the terms below it are taken to matter */

/* One vector's step. */
typedef struct {
    short_series *series;
    short_pose pose;
    short_sums sums[MOST_ROWS][2];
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
    return sizeof(held_work) + VECTORS * short_bytes(shape);
}

static void open_work(held_work *work, const chain_model *model) {
    work->shape = chain_shape_of(model);
    work->degree = degree_for(model->solver.tolerance) + EXTRA_DEGREES;
    work->degree = work->degree < SEGMENT_MAX_DEGREE ? work->degree : SEGMENT_MAX_DEGREE;
    work->allowed = splat(TOLERANCE_SHARE * model->solver.tolerance);
    work->fastest = splat(fastest_sane_rate(model->solver));
    for (int v = 0; v < VECTORS; v++) {
        short_series *s = work->attempts[v].series =
            (short_series *)((char *)work->memory + v * short_bytes(work->shape));
        short_open(s, work->shape);
        s->damped = work->shape.damped || model->cart_damping != 0;
        for (int lane = 0; lane < VECTOR_WIDTH; lane++)
            short_load(s, lane, model);
    }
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

/* Where row r has its position in a state. */
FOR_A_FORM int place_of(short_form form, const short_series *s, int r) {
    return 2 * cyclic(form, r + s->cart);
}

FOR_A_FORM void load_states(short_form form, short_series *s, const double *states, const int *copies) {
    EACH_SHORT_ROW(r) {
        const double *own = states + place_of(form, s, r);
        short_state *start = &s->row[r].start;
        start->position = gather(own, copies, 2 * (size_t)form.count);
        start->rate = gather(own + 1, copies, 2 * (size_t)form.count);
        plane normal = plane_of(splat(1), splat(0));
        if (turns(form, r))
            normal = normal_at(if_turning(form, &s->row[r], r, start->position));
        start->cosine = normal.x;
        start->sine = normal.y;
    }
}

/* The largest term of degree k, in radians or the like. */
FOR_A_FORM vector size_at(short_form form, const short_series *s, int k) {
    const short_row *last = &s->row[form.count - 1];
    vector size = vector_abs(last->is.per_length * last->position[k]);
    EACH_SHORT_ROW(r)
        if (turns(form, r))
            size = max_abs(max_abs(size, s->row[r].along[k]), s->row[r].across[k]);
    return size;
}

/* Raises every series to this degree, and says whether they all cover their intervals. */
FOR_A_FORM bool extend(short_form form, held_work *work, int vectors, int degree, bool odd) {
    vector_bits all = ~(vector_bits){0};
    for (attempt *a = work->attempts; a < work->attempts + vectors; a++) {
        short_series *s = a->series;
        s->driven = s->base.shaken = false; /* as they already are: this tells the compiler */
        EACH_SHORT_ROW(r)
            if (odd && turns(form, r))
                short_convolve(&s->row[r], degree - 2, false, a->sums[r]);
        short_solve(form, s, &a->pose, degree - 2, false, a->sums, !odd);
        a->power *= a->left;
        if (degree < FIRST_TESTED)
            continue;
        vector_bits small = WHERE(size_at(form, s, degree) * a->power <= work->allowed);
        a->spare[degree] = a->covered;
        a->covered |= small & a->last_small;
        a->last_small = small;
        all &= a->covered;
    }
    return (degree > FIRST_TESTED && lanes_where(all) == ALL_LANES) || degree == work->degree;
}

FOR_A_FORM bool extend_twice(short_form form, held_work *work, int vectors, int *degree) {
    return extend(form, work, vectors, ++*degree, true) || extend(form, work, vectors, ++*degree, false);
}

/* Returns the degree that it reaches. */
FOR_A_FORM int expand(short_form form, held_work *work, int vectors) {
    for (attempt *a = work->attempts; a < work->attempts + vectors; a++) {
        short_begin(form, a->series, splat(0), &a->pose);
        short_solve(form, a->series, &a->pose, 0, true, a->sums, 0);
        a->power = a->left * a->left;
        a->covered = a->last_small = (vector_bits){0};
    }
    int degree = 2;
    /* A cart-pole's usual orders have code of their own. */
    UNROLLED
    for (int pair = 0; pair < 3 * form.cart; pair++)
        if (extend_twice(form, work, vectors, &degree))
            return degree;
    while (!extend_twice(form, work, vectors, &degree))
        continue;
    return degree;
}

/* Writes the states a time `after` into the step, and returns the lanes in which they are sane. Each lane takes only
 * the terms that it needs itself, so that none depends on its neighbours. */
FOR_A_FORM lane_mask store_states(short_form form, const held_work *work, const attempt *a, int degree, vector after,
                                  double *states, const int *copies) {
    const short_row *rows = a->series->row;
    vector position[MOST_ROWS], rate[MOST_ROWS];
    EACH_SHORT_ROW(r)
        position[r] = rate[r] = splat(0);
    for (int k = degree; k > FIRST_TESTED + 1; k--)
        EACH_SHORT_ROW(r) {
            position[r] = vector_choose(a->spare[k], splat(0), mad(position[r], after, rows[r].position[k]));
            rate[r] = vector_choose(a->spare[k], splat(0), mad(rate[r], after, rows[r].rate[k - 1]));
        }
    lane_mask sane = ALL_LANES;
    EACH_SHORT_ROW(r) {
        BRIEF
        for (int k = FIRST_TESTED + 1; k > 0; k--) {
            position[r] = mad(position[r], after, rows[r].position[k]);
            rate[r] = mad(rate[r], after, rows[r].rate[k - 1]);
        }
        position[r] = mad(position[r], after, rows[r].position[0]);
        vector speed = mad(splat(0), position[r], vector_abs(rate[r]));
        sane &= lanes_at_most(speed, work->fastest);
        if (sane != ALL_LANES) { /* a state stays finite */
            position[r] = vector_choose(WHERE(speed <= work->fastest), position[r], rows[r].position[0]);
            rate[r] = vector_choose(WHERE(speed <= work->fastest), rate[r], rows[r].rate[0]);
        }
        double *own = states + place_of(form, a->series, r);
        scatter(position[r], own, copies, 2 * (size_t)form.count);
        scatter(rate[r], own + 1, copies, 2 * (size_t)form.count);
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
FOR_A_FORM pnd_status step_form(short_form form, held_work *work, interval *over, const int *copies, int count) {
    int vectors = (count + VECTOR_WIDTH - 1) / VECTOR_WIDTH;
    for (int v = 0; v < vectors; v++) {
        attempt *a = &work->attempts[v];
        load_states(form, a->series, over->states, copies + v * VECTOR_WIDTH);
        a->series->input = gather(over->u, copies + v * VECTOR_WIDTH, 1);
        a->left = over->dt - gather(work->reached, copies + v * VECTOR_WIDTH, 1);
    }
    int degree = expand(form, work, vectors);
    for (const attempt *a = work->attempts; count > 0; a++, copies += VECTOR_WIDTH, count -= VECTOR_WIDTH) {
        vector step = a->left;
        if (degree == work->degree) {
            vector before = size_at(form, a->series, degree - 1), last = size_at(form, a->series, degree);
            step = vector_choose(a->covered, step, vector_min(step, taylor_step(before, last, degree, work->allowed)));
        }
        lane_mask sane = store_states(form, work, a, degree, step, over->states, copies);
        lane_mask used = count < VECTOR_WIDTH ? ((lane_mask)1 << count) - 1 : ALL_LANES;
        lane_mask unfinished = used & ~(sane & lanes_at_most(a->left, step));
        if (unfinished)
            TRY(requeue(work, over, copies, unfinished, step, sane));
    }
    return PND_OK;
}

static pnd_status step(held_work *work, interval *over, const int *copies, int count) {
    switch (work->shape.links + work->shape.cart) {
    case 1:
        return step_form((short_form){.count = 1}, work, over, copies, count);
    case 2:
        return work->shape.cart ? step_form((short_form){2, .cart = true}, work, over, copies, count)
                                : step_form((short_form){.count = 2}, work, over, copies, count);
    case 3:
        return step_form((short_form){.count = 3}, work, over, copies, count);
    default:
        return step_form((short_form){.count = HELD_COORDINATES}, work, over, copies, count);
    }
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
