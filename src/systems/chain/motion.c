#include "systems/chain/motion.h"

#include "integrate/step_size.h"
#include "numeric/polynomial.h"
#include "systems/chain/failure.h"
#include "systems/chain/pair_step.h"
#include "systems/chain/walk.h"

#include <math.h>
#include <stdlib.h>

/* Small motions are followed to the tolerance relative to their size (rad), down to this one. */
#define LEAST_AMPLITUDE 1e-20

/* The points last read inside a step, since state, positions and energy are often wanted at one time. */
typedef struct {
    double t; /* NaN for none */
    point *at;
} reading;

struct chain_motion {
    const chain_model *model;
    series series;
    pair_series pair;
    bool paired; /* the present step is in `pair`, not `series` */
    int full_degree;
    double swing_time; /* s; turns a rate into an amplitude */
    double begin, end, span, input;
    double free_step;   /* s; the last Taylor step that no limit shortened */
    double grid_origin; /* s; fixed steps end on multiples of the step from here */
    double debt;
    point *first, *last; /* at the present step's ends */
    reading *inside, inside_storage;
    vector memory[];
};

static void take_up_model(chain_motion *motion) {
    const chain_model *model = motion->model;
    series_load(&motion->series, 0, model);
    if (shape_is_pair(motion->series.shape))
        pair_step_load(&motion->pair, model);
    motion->full_degree = degree_for(model->tolerance);
    motion->swing_time = sqrt(model->link[0].length / (fabs(model->gravity) + 1e-100));
}

pnd_status chain_motion_create(const chain_model *model, chain_motion **motion, pnd_error *error) {
    int count = model->size / 2;
    chain_motion *made = *motion = calloc(1, sizeof *made + series_bytes(count, 3));
    if (!made)
        return FAIL_NO_MEMORY(error);
    made->model = model;
    made->first = series_attach(&made->series, count, made->memory);
    made->last = made->first + count;
    made->inside = &made->inside_storage;
    made->inside->at = made->last + count;
    take_up_model(made);
    for (int i = 0; i < model->links; i++)
        made->last[i].normal = (plane){1, 0};
    return PND_OK;
}

void chain_motion_free(chain_motion *motion) {
    free(motion);
}

const chain_model *chain_motion_model(const chain_motion *motion) {
    return motion->model;
}

void chain_motion_place(chain_motion *motion, double t, const double *state) {
    take_up_model(motion);
    expansion_place(&motion->series, state, motion->last);
    motion->begin = motion->end = t;
    motion->span = motion->input = motion->free_step = motion->grid_origin = motion->debt = 0;
}

static double amplitude(const chain_motion *motion) {
    double largest = LEAST_AMPLITUDE;
    for (int i = 0; i < motion->model->links; i++) {
        double size = fabs(motion->first[i].normal[1]) + fabs(motion->first[i].rate[0]) * motion->swing_time;
        if (size >= 1)
            return 1;
        largest = size > largest ? size : largest;
    }
    return largest;
}

/* Each of these two makes the step's series and returns the time at which it ends. */
static double taylor(chain_motion *motion, double limit) {
    series *s = &motion->series;
    double t = motion->begin, allowed = TOLERANCE_SHARE * motion->model->tolerance * amplitude(motion);
    int degree = motion->full_degree;
    double end = t;
    if (motion->paired)
        end += pair_step_expand(&motion->pair, motion->first, degree, allowed);
    else if (expansion_taylor(s, t, motion->first, degree, limit - t, allowed))
        return limit;
    else
        end += taylor_step(series_size(s, degree - 1), series_size(s, degree), degree, splat(allowed))[0];
    if (end >= limit)
        return limit;
    motion->free_step = end - t;
    motion->debt = debt_after(splat(motion->debt), splat(end - t))[0];
    return end;
}

static double fixed_step(chain_motion *motion, double limit) {
    double t = motion->begin, step = motion->model->step;
    double end = motion->grid_origin + next_on_grid(splat(t - motion->grid_origin), splat(step))[0];
    if (end > limit + GRID_SLACK * step) /* a whole step follows one that is cut short */
        motion->grid_origin = limit;
    if (end >= limit - GRID_SLACK * step)
        end = limit;
    expansion_fixed(&motion->series, t, motion->first, end - t);
    return end;
}

static void evaluate(const chain_motion *motion, double t, point *at) {
    if (motion->paired)
        pair_step_points(&motion->pair, motion->first, motion->full_degree, t - motion->begin, at);
    else
        for (int i = 0; i < motion->series.count; i++)
            at[i] = series_point(&motion->series, i, constant(t - motion->begin));
}

static bool ends_sane(const chain_motion *motion) {
    double fastest = fastest_sane_rate(motion->model);
    for (const point *at = motion->last; at < motion->last + motion->series.count; at++)
        if (!(fabs(at->rate[0]) <= fastest && isfinite(at->position[0] + at->normal[0] + at->normal[1])))
            return false;
    return true;
}

pnd_status chain_motion_step(chain_motion *motion, double u, double limit, pnd_error *error) {
    if (!(limit > motion->end))
        return FAIL(error, PND_BAD_ARGUMENT, "a step from t = %g s cannot end by t = %g s", motion->end, limit);
    point *spare = motion->first;
    motion->first = motion->last;
    motion->last = spare;
    motion->begin = motion->end;
    motion->input = u;
    motion->series.input = constant(u);
    motion->paired = u == 0 && shape_is_pair(motion->series.shape);
    motion->inside->t = NAN;

    /* The step is what the clock really gains, so that rounding the time never shifts the motion. */
    motion->end = motion->model->method == METHOD_TAYLOR ? taylor(motion, limit) : fixed_step(motion, limit);
    motion->span = motion->end - motion->begin;
    evaluate(motion, motion->end, motion->last);
    bool sane = ends_sane(motion);
    if (sane && motion->debt <= MOST_DEBT)
        return PND_OK;

    motion->last = motion->first;
    motion->first = spare;
    motion->end = motion->begin;
    return sane ? failure_stalled(motion->model, motion->begin, motion->free_step, error)
                : failure_blew_up(motion->model, motion->begin, error);
}

static const point *points_at(const chain_motion *motion, double t) {
    if (t >= motion->end)
        return motion->last;
    if (t <= motion->begin)
        return motion->first;
    if (t != motion->inside->t)
        evaluate(motion, motion->inside->t = t, motion->inside->at);
    return motion->inside->at;
}

double chain_motion_begin(const chain_motion *motion) {
    return motion->begin;
}

double chain_motion_end(const chain_motion *motion) {
    return motion->end;
}

double chain_motion_input(const chain_motion *motion) {
    return motion->input;
}

double chain_motion_span(const chain_motion *motion) {
    return motion->span;
}

void chain_motion_state(const chain_motion *motion, double t, double *state) {
    const point *at = points_at(motion, t);
    for (int i = 0; i < motion->series.count; i++) {
        double *to = &state[state_index(&motion->series, i)];
        to[0] = at[i].position[0];
        to[1] = at[i].rate[0];
    }
}

static chain_energy walk_motion(const chain_motion *motion, double t, double *points) {
    const chain_model *model = motion->model;
    const point *at = points_at(motion, t), *cart = &at[motion->series.count - 1];
    chain_walk walk = walk_from_base(model, t, cart->position[0], cart->rate[0]);
    walk_mark(&walk, 0, points);
    for (int i = 0; i < model->links; i++) {
        walk_link(&walk, i, at[i].normal[0], at[i].normal[1], at[i].rate[0]);
        walk_mark(&walk, i + 1, points);
    }
    return walk.energy;
}

void chain_motion_points(const chain_motion *motion, double t, double *points) {
    walk_motion(motion, t, points);
}

chain_energy chain_motion_energy(const chain_motion *motion, double t) {
    return walk_motion(motion, t, NULL);
}

/* A pair's step has no series for angles and rates until one is asked for. Its slope is trimmed to meet the end state,
 * so that no crossing can hide between steps. */
static int pair_polynomial(const chain_motion *motion, int link, bool rate, double *coefficients) {
    int degree = motion->full_degree - rate;
    pair_step_rate(&motion->pair, link, motion->full_degree, coefficients + !rate);
    if (!rate) {
        coefficients[0] = motion->first[link].position[0];
        for (int k = 2; k <= degree; k++)
            coefficients[k] *= stepping_inverse[k];
    }
    double span = motion->end - motion->begin, end = rate ? motion->last[link].rate[0] : motion->last[link].position[0];
    coefficients[1] += (end - polynomial_at(coefficients, degree, span)) / span;
    return degree;
}

int chain_motion_polynomial(const chain_motion *motion, int component, double coefficients[CHAIN_MAX_DEGREE + 1]) {
    const series *s = &motion->series;
    int i = component / 2 - s->shape.cart;
    if (i < 0)
        i = s->shape.links;
    bool rate = component % 2;
    if (motion->end == motion->begin) {
        coefficients[0] = rate ? motion->last[i].rate[0] : motion->last[i].position[0];
        return 0;
    }
    if (motion->paired)
        return pair_polynomial(motion, i, rate, coefficients);
    int degree = s->degree - (rate || s->shape.method != METHOD_TAYLOR);
    for (int k = 0; k <= degree; k++)
        coefficients[k] = rate ? s->of[i].rate[k][0] : s->of[i].position[k][0];
    return degree;
}

const char *chain_motion_stiffness(const chain_motion *motion) {
    const double crawl = 1e-3; /* s */
    return motion->free_step < crawl ? failure_stiff_key(motion->model, motion->free_step) : NULL;
}
