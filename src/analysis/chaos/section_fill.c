#include "analysis/chaos/section_fill.h"

#include "numeric/elementary.h"
#include "numeric/matrix.h"
#include "numeric/random.h"
#include "systems/ball/motion.h"
#include "systems/chain/model.h"

#include <stdlib.h>

#define CANDIDATES_AN_ORBIT 20
#define MOST_CANDIDATES 3000
#define MOST_MISSES 20     /* starts in a row that never reach the section, before giving up */
#define MOST_THROWS 100000 /* at the room, for one start */

typedef struct {
    uint64_t seed; /* of its start */
    double x, y;   /* where it first meets the section */
    double gap;    /* the squared distance to the nearest point so far, in shares of the section's extent */
} candidate;

struct section_fill {
    pnd_sim *sim;
    const chain_model *model; /* NULL for a ball */
    section_rule rule;
    section *cut;
    double energy, time;
    int orbit, orbits;
    int x, y;
    double width, height; /* of the candidates' extent */
    const watcher *progress;
    watcher orbit_progress;
    candidate *candidates;
    int count;
    double state[];
};

void section_fill_free(section_fill *fill) {
    if (!fill)
        return;
    section_free(fill->cut);
    free(fill->candidates);
    free(fill);
}

/* The kinetic energy is quadratic in the rates, so a central difference is exact. */
static double momentum_of(const chain_model *model, double *state, int rate) {
    double kept = state[rate], change = 1 + fabs(kept);
    state[rate] = kept + change;
    double above = chain_energy_of(model, 0, state).kinetic;
    state[rate] = kept - change;
    double below = chain_energy_of(model, 0, state).kinetic;
    state[rate] = kept;
    return (above - below) / (2 * change);
}

static double hanging_energy(section_fill *fill) {
    vector_fill(fill->model->size, 0, fill->state);
    return chain_energy_of(fill->model, 0, fill->state).potential;
}

/* A cart starts with no momentum in all, which it keeps: another would belong to another section. */
static void choose_chain_start(section_fill *fill, random_stream *chance) {
    const chain_model *model = fill->model;
    double *state = fill->state, lowest = hanging_energy(fill);
    double ceiling = lowest + random_between(chance, 0.01, 0.99) * (fill->energy - lowest);
    double mass = model->cart_mass;
    for (int link = 0; link < model->links; link++) {
        state[chain_angle_index(model, link)] = random_between(chance, -PI, PI);
        state[chain_angle_index(model, link) + 1] = random_normal(chance);
        mass += model->link[link].mass;
    }
    while (chain_energy_of(model, 0, state).potential > ceiling)
        for (int link = 0; link < model->links; link++)
            state[chain_angle_index(model, link)] *= 0.9;
    if (model->cart)
        state[1] = -momentum_of(model, state, 1) / mass;
    chain_energy energy = chain_energy_of(model, 0, state);
    for (int i = 1; i < model->size; i += 2)
        state[i] *= sqrt((fill->energy - energy.potential) / energy.kinetic);
}

static pnd_status choose_ball_start(section_fill *fill, random_stream *chance, pnd_error *error) {
    const ball_motion *ball = sim_ball(fill->sim);
    planar low, high;
    room_bounds(ball->room, &low, &high);
    if (ball->gravity > 0)
        high.y = fmin(high.y, fill->energy / ball->gravity);
    double *state = fill->state;
    for (int i = 0; i < MOST_THROWS && high.y > low.y; i++) {
        state[0] = random_between(chance, low.x, high.x);
        state[1] = random_between(chance, low.y, high.y);
        double kinetic = fill->energy - ball_potential(ball, state);
        if (kinetic > 0 && room_clearance(ball->room, (planar){state[0], state[1]}) > ball->radius) {
            own_sincos(random_between(chance, -PI, PI), &state[3], &state[2]);
            state[2] *= sqrt(2 * kinetic);
            state[3] *= sqrt(2 * kinetic);
            return PND_OK;
        }
    }
    return FAIL(error, PND_BAD_ARGUMENT, "--energy %g J is too little for the ball to move in this room", fill->energy);
}

static pnd_status begin_orbit(section_fill *fill, uint64_t seed, pnd_error *error) {
    random_stream chance = {seed};
    if (fill->model)
        choose_chain_start(fill, &chance);
    else
        TRY(choose_ball_start(fill, &chance, error));
    TRY(sim_restart(fill->sim, 0, fill->state, error));
    section_free(fill->cut);
    return section_create(fill->sim, fill->rule, &fill->cut, error);
}

static double row_momentum(section_fill *fill, const double *row) {
    const chain_model *model = fill->model;
    if (!model)
        return row[fill->y];
    int first = pnd_sim_column(fill->sim, "angle1"), link = fill->x - first;
    for (int i = 0; i < model->links; i++) {
        fill->state[chain_angle_index(model, i)] = row[first + i];
        fill->state[chain_angle_index(model, i) + 1] = row[first + model->links + i];
    }
    if (model->cart)
        fill->state[1] = row[pnd_sim_column(fill->sim, "cart_v")];
    return momentum_of(model, fill->state, link < model->links ? chain_angle_index(model, link) + 1 : 1);
}

static double row_position(const section_fill *fill, const double *row) {
    bool is_angle = fill->model && fill->x - pnd_sim_column(fill->sim, "angle1") < fill->model->links;
    return is_angle ? wrap_angle(row[fill->x]) : row[fill->x];
}

static bool report_orbit(void *context, double fraction) {
    const section_fill *fill = context;
    return watcher_report(fill->progress, fmax(fill->orbit + fraction, 0) / fill->orbits, NULL) == PND_OK;
}

static void measure_extent(section_fill *fill) {
    double left = INFINITY, right = -INFINITY, bottom = INFINITY, top = -INFINITY;
    for (const candidate *each = fill->candidates; each < fill->candidates + fill->count; each++) {
        left = fmin(left, each->x), right = fmax(right, each->x);
        bottom = fmin(bottom, each->y), top = fmax(top, each->y);
    }
    fill->width = right > left ? right - left : 1;
    fill->height = top > bottom ? top - bottom : 1;
}

static pnd_status find_candidates(section_fill *fill, int wanted, pnd_error *error) {
    random_stream seeds = {1};
    for (int misses = 0; fill->count < wanted && misses < MOST_MISSES;) {
        uint64_t seed = random_bits(&seeds);
        const double *row;
        TRY(begin_orbit(fill, seed, error));
        section_usual_axes(fill->cut, fill->sim, &fill->x, &fill->y);
        TRY(section_advance(fill->cut, fill->sim, fill->time, &fill->orbit_progress, &row, error));
        TRY(watcher_report(&fill->orbit_progress, 0, error));
        misses = row ? 0 : misses + 1;
        if (row)
            fill->candidates[fill->count++] =
                (candidate){seed, row_position(fill, row), row_momentum(fill, row), INFINITY};
    }
    if (fill->count < fill->orbits)
        return FAIL(error, PND_NO_SOLUTION, "hardly any orbit with %g J reaches the section within %g s", fill->energy,
                    fill->time);
    measure_extent(fill);
    return PND_OK;
}

static pnd_status begin_widest(section_fill *fill, pnd_error *error) {
    candidate *widest = fill->candidates;
    for (candidate *each = widest; each < fill->candidates + fill->count; each++)
        widest = each->gap > widest->gap ? each : widest;
    widest->gap = -1;
    return begin_orbit(fill, widest->seed, error);
}

static pnd_status check(section_fill *fill, pnd_error *error) {
    if (!sim_conserves_energy(fill->sim))
        return FAIL(error, PND_BAD_SCENE,
                    "--energy needs a scene that keeps its energy: no damping, drag, drive, control or lossy impacts");
    if (fill->model && fill->model->size < 4)
        return FAIL(error, PND_BAD_SCENE,
                    "--energy needs two links or more: one link has a single orbit of each energy");
    double lowest = fill->model ? hanging_energy(fill) : 0;
    if (fill->model && !(fill->energy > lowest + 1e-12 * fabs(lowest)))
        return FAIL(error, PND_BAD_ARGUMENT, "--energy is %g J; it must be above %.10g J, that of hanging at rest",
                    fill->energy, lowest);
    return PND_OK;
}

pnd_status section_fill_create(pnd_sim *sim, section_rule rule, double energy, int orbits, double time,
                               const watcher *progress, section_fill **made, pnd_error *error) {
    section_fill *fill = calloc(1, sizeof *fill + (size_t)sim_state_size(sim) * sizeof(double));
    *made = NULL;
    if (!fill)
        return FAIL_NO_MEMORY(error);
    int wanted = orbits < MOST_CANDIDATES / CANDIDATES_AN_ORBIT ? orbits * CANDIDATES_AN_ORBIT : MOST_CANDIDATES;
    *fill = (section_fill){sim,
                           sim_chain_model(sim),
                           rule,
                           .energy = energy,
                           .time = time,
                           .orbit = -1,
                           .orbits = orbits,
                           .progress = progress,
                           .orbit_progress = {report_orbit, fill},
                           .candidates = calloc((size_t)wanted, sizeof(candidate))};
    pnd_status status = fill->candidates ? check(fill, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        status = find_candidates(fill, wanted, error);
    fill->orbit = 0;
    if (status == PND_OK)
        status = begin_widest(fill, error);
    if (status == PND_OK)
        *made = fill;
    else
        section_fill_free(fill);
    return status;
}

pnd_status section_fill_next(section_fill *fill, const double **row, int *orbit, double *momentum, pnd_error *error) {
    for (;;) {
        TRY(section_advance(fill->cut, fill->sim, fill->time, &fill->orbit_progress, row, error));
        if (*row)
            break;
        if (fill->orbit + 1 == fill->orbits)
            return PND_OK;
        fill->orbit++;
        TRY(watcher_report(&fill->orbit_progress, 0, error));
        TRY(begin_widest(fill, error));
    }
    *orbit = fill->orbit;
    *momentum = row_momentum(fill, *row);
    double position = row_position(fill, *row), across = 1 / fill->width, up = 1 / fill->height;
    for (candidate *each = fill->candidates; each < fill->candidates + fill->count; each++) {
        double dx = (each->x - position) * across, dy = (each->y - *momentum) * up, gap = dx * dx + dy * dy;
        each->gap = gap < each->gap ? gap : each->gap;
    }
    return PND_OK;
}
