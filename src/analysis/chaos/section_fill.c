#include "analysis/chaos/section_fill.h"

#include "analysis/chaos/energy_start.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"
#include "numeric/random.h"

#include <math.h>
#include <stdlib.h>

#define CANDIDATES_AN_ORBIT 20
#define MOST_CANDIDATES 3000
#define MOST_MISSES 20 /* starts in a row that never reach the section, before giving up */

typedef struct {
    uint64_t seed; /* of its start */
    double x, y;   /* where it first meets the section */
    double gap;    /* the squared distance to the nearest point so far, in shares of the section's extent */
} candidate;

struct section_fill {
    pnd_sim *sim;
    system_model *model;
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
    double state[]; /* augmented */
};

void section_fill_free(section_fill *fill) {
    if (!fill)
        return;
    section_free(fill->cut);
    model_release(fill->model);
    free(fill->candidates);
    free(fill);
}

static pnd_status begin_orbit(section_fill *fill, uint64_t seed, pnd_error *error) {
    random_stream chance = {seed};
    TRY(energy_start_draw(fill->model, fill->energy, &chance, fill->state, error));
    TRY(sim_restart(fill->sim, 0, fill->state, error));
    section_free(fill->cut);
    return section_create(fill->sim, fill->rule, &fill->cut, error);
}

static double row_momentum(section_fill *fill, const double *row) {
    const system_model *model = fill->model;
    int rate = model_column_variable(model, fill->y - 1);
    if (!model->system->smooth || rate < 0)
        return row[fill->y];
    for (int i = 0; i < model->size; i++)
        fill->state[i] = row[1 + model->variables[i].column];
    return conjugate_momentum(model, fill->state, rate);
}

static double row_position(const section_fill *fill, const double *row) {
    int variable = model_column_variable(fill->model, fill->x - 1);
    return variable >= 0 && fill->model->variables[variable].periodic ? wrap_angle(row[fill->x]) : row[fill->x];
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

static pnd_status check(const section_fill *fill, pnd_error *error) {
    if (sim_conserves_energy(fill->sim) && fill->model->size < 4)
        return FAIL(error, PND_BAD_SCENE,
                    "`energy` needs two links or coordinates, since one has a single orbit of each energy");
    return energy_start_check(fill->model, sim_law(fill->sim), fill->energy, error);
}

pnd_status section_fill_create(pnd_sim *sim, section_rule rule, double energy, int orbits, double time,
                               const watcher *progress, section_fill **made, pnd_error *error) {
    section_fill *fill = calloc(1, sizeof *fill + (size_t)sim_model(sim)->augmented_size * sizeof(double));
    *made = NULL;
    if (!fill)
        return FAIL_NO_MEMORY(error);
    int wanted = orbits < MOST_CANDIDATES / CANDIDATES_AN_ORBIT ? orbits * CANDIDATES_AN_ORBIT : MOST_CANDIDATES;
    *fill = (section_fill){sim,
                           .rule = rule,
                           .energy = energy,
                           .time = time,
                           .orbit = -1,
                           .orbits = orbits,
                           .progress = progress,
                           .orbit_progress = {report_orbit, fill},
                           .candidates = calloc((size_t)wanted, sizeof(candidate))};
    pnd_status status =
        fill->candidates ? model_create_with_rest(sim_scene(sim), &fill->model, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        status = check(fill, error);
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
