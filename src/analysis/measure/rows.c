#include "analysis/measure/rows.h"

#include "analysis/measure/balance.h"
#include "analysis/measure/impacts.h"
#include "numeric/grid.h"
#include "sim/batch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Link-steps between two chances to show progress or stop: some tens of milliseconds. */
enum { SLICE = 20000, ENSEMBLE_SLICE = 400000 };

struct rows {
    pnd_status (*next)(rows *self, const double **row, pnd_error *error);
    pnd_sim *sim;     /* one of */
    ensemble *copies; /* these two */
    impact_queue impacts;
    balance_tally tally;
    bool is_tallied;
    double track;    /* m; an ensemble's carts are held to it row by row */
    int cart_column; /* of cart_x */
    int stray_copy;  /* the first seen off the track, or -1 */
    double stray_time;

    double skip, time; /* s, of the first row and of the end */
    time_grid times;
    double origin; /* s, at index 0 */
    double index, last_index;
    int copy; /* the next to be given at this time */
    long slice;

    int column_count;
    const char **names;
    double *row;
};

const pnd_sim *rows_sim(const rows *self) {
    return self->copies ? ensemble_sim(self->copies) : self->sim;
}

static double next_time(const rows *self) {
    return self->origin + time_grid_at(self->times, self->index);
}

static pnd_status next_of_sim(rows *self, const double **row, pnd_error *error) {
    double t = next_time(self);
    long budget = self->slice;
    TRY(self->is_tallied ? balance_tally_advance(&self->tally, self->sim, t, &budget, error)
                         : sim_advance_within(self->sim, t, &budget, error));
    self->index++;
    *row = pnd_sim_row(self->sim);
    return PND_OK;
}

static void read_copy(rows *self, int copy) {
    ensemble_row(self->copies, copy, self->row);
    self->row[self->column_count - 1] = copy;
    if (isfinite(self->track) && self->stray_copy < 0 && fabs(self->row[self->cart_column]) > self->track) {
        self->stray_copy = copy;
        self->stray_time = self->row[0];
    }
}

static pnd_status next_of_ensemble(rows *self, const double **row, pnd_error *error) {
    long budget = ENSEMBLE_SLICE;
    if (self->copy == 0)
        TRY(ensemble_advance_within(self->copies, next_time(self), &budget, error));
    read_copy(self, self->copy);
    self->copy = (self->copy + 1) % ensemble_count(self->copies);
    self->index += self->copy == 0;
    *row = self->row;
    return PND_OK;
}

static pnd_status next_impact(rows *self, const double **row, pnd_error *error) {
    for (long events = 0; events < SLICE; events++) {
        if (impact_queue_time(&self->impacts) > self->time)
            return PND_OK;
        int copy;
        TRY(impact_queue_next(&self->impacts, &copy, error));
        system_motion *motion = self->impacts.motions[copy];
        if (motion->jumped && motion->begin >= self->skip) {
            self->row[0] = motion->begin;
            motion->model->system->row(motion->model, motion->begin, motion_read(motion, motion->begin), self->row + 1);
            self->row[motion->model->column_count + 1] = copy;
            *row = self->row;
            return PND_OK;
        }
    }
    return PND_BUSY;
}

static void start_of_copy(void *context, int copy, double *state) {
    rows *self = context;
    if (self->copies)
        ensemble_state(self->copies, copy, state);
    else
        memcpy(state, sim_state(self->sim), (size_t)sim_state_size(self->sim) * sizeof *state);
}

static pnd_status check_request(const pnd_scene *scene, const rows_request *request, pnd_error *error) {
    if (!(request->time >= 0 && request->time <= MAX_TIME))
        return FAIL(error, PND_BAD_ARGUMENT, "`time` is %g s; it must be from 0 to %g", request->time, MAX_TIME);
    if (!(request->skip >= 0 && request->skip + request->time <= MAX_TIME))
        return FAIL(error, PND_BAD_ARGUMENT, "`skip` and `time` must come to at most %g s", MAX_TIME);
    if (request->impacts && (!system_of(scene)->impacts || law_has(scene, LAW_ACTS)))
        return FAIL(error, PND_BAD_ARGUMENT, "`impacts` is for a ball; a pendulum takes `every`");
    if (request->impacts)
        return PND_OK;
    if (!(request->every > 0 && request->every <= MAX_TIME))
        return FAIL(error, PND_BAD_ARGUMENT, "`every` is %g s; it must be above zero", request->every);
    double count = request->time / request->every * scene_number(scene, KEY_ENSEMBLE_COUNT);
    if (count > MAX_ROWS)
        return FAIL(error, PND_TOO_LARGE, "`time` and `every` ask for %.3g rows; the limit is %g", count, MAX_ROWS);
    return PND_OK;
}

static pnd_status start(rows *self, const pnd_scene *scene, const rows_request *request, pnd_error *error) {
    int count = scene_int(scene, KEY_ENSEMBLE_COUNT);
    TRY(ensemble_scout(scene, request->skip + request->time, error));
    TRY(count > 1 ? ensemble_create(scene, &request->copies, &self->copies, error)
                  : sim_create(scene, request->outside, &self->sim, error));
    const pnd_sim *sim = rows_sim(self);
    int columns = pnd_sim_column_count(sim);
    self->names = calloc((size_t)columns + 1, sizeof *self->names);
    self->row = calloc((size_t)columns + 1, sizeof *self->row);
    if (!self->names || !self->row)
        return FAIL_NO_MEMORY(error);
    for (int i = 0; i <= columns; i++)
        self->names[i] = i < columns ? pnd_sim_column_name(sim, i) : "copy";
    self->column_count = columns + (count > 1);
    self->skip = request->skip;
    self->time = request->skip + request->time;
    self->cart_column = 1 + sim_model(sim)->variables[0].column;
    self->track = sim_model(sim)->track;
    self->stray_copy = -1;
    if (request->impacts) {
        self->next = next_impact;
        return impact_queue_init(&self->impacts, sim_model(sim), count, start_of_copy, self, error);
    }
    self->next = count > 1 ? next_of_ensemble : next_of_sim;
    self->times = time_grid_of(request->every);
    /* After a whole number of intervals, the rows have the very times of a run that skips nothing. */
    double skipped = time_grid_last(self->times, self->skip);
    self->index = time_grid_at(self->times, skipped) == self->skip ? skipped : 0;
    self->origin = self->index > 0 ? 0 : self->skip;
    self->last_index = self->index + time_grid_last(self->times, request->time);
    self->slice = SLICE / sim_state_size(sim);
    self->is_tallied = self->sim && (sim_law(self->sim) || isfinite(self->track));
    if (self->is_tallied)
        balance_tally_begin(&self->tally, self->sim);
    return PND_OK;
}

pnd_status rows_open(const pnd_scene *scene, const rows_request *request, rows **made, pnd_error *error) {
    *made = NULL;
    TRY(check_request(scene, request, error));
    rows *self = calloc(1, sizeof *self);
    pnd_status status = self ? start(self, scene, request, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        *made = self;
    else
        rows_close(self);
    return status;
}

void rows_close(rows *self) {
    if (!self)
        return;
    impact_queue_free(&self->impacts);
    if (self->copies)
        ensemble_free(self->copies);
    pnd_sim_free(self->sim);
    free((void *)self->names);
    free(self->row);
    free(self);
}

const char *const *rows_columns(const rows *self, int *count) {
    *count = self->column_count;
    return self->names;
}

/* The law, if it is one that works its way up and it has not settled. */
static const law *unsettled_law(const rows *self) {
    const law *in_charge = self->sim ? sim_law(self->sim) : NULL;
    return in_charge && in_charge->stalled && isinf(self->tally.settled) ? in_charge : NULL;
}

static pnd_status check_stalled(const rows *self, const law *in_charge, pnd_error *error) {
    if (!in_charge || !in_charge->stalled(in_charge))
        return PND_OK;
    return FAIL(error, PND_NO_SOLUTION, "swingup did not bring the link upright in %.4g s; the law is %s", self->time,
                in_charge->phase(in_charge));
}

/* The last row may come before the end, and the summary covers the whole time. */
static pnd_status finish(rows *self, pnd_error *error) {
    long budget = self->slice;
    if (self->is_tallied)
        TRY(balance_tally_advance(&self->tally, self->sim, self->time, &budget, error));
    if (!self->copies)
        return check_stalled(self, unsettled_law(self), error);
    const law *first = ensemble_law(self->copies, 0);
    bool may_stall = first && first->stalled;
    if (!may_stall && !(isfinite(self->track) && self->stray_copy < 0))
        return PND_OK;
    TRY(ensemble_advance_within(self->copies, self->time, &budget, error));
    for (int copy = 0; copy < ensemble_count(self->copies); copy++) {
        read_copy(self, copy);
        if (may_stall)
            TRY(blame_copy(copy, check_stalled(self, ensemble_law(self->copies, copy), error), error));
    }
    return PND_OK;
}

pnd_status rows_next(rows *self, const double **row, pnd_error *error) {
    *row = NULL;
    return self->index > self->last_index ? finish(self, error) : self->next(self, row, error);
}

column_moment rows_moment(rows *self, const double *row) {
    int copy = self->copies ? (int)row[self->column_count - 1] : 0;
    if (!self->impacts.count)
        return self->copies ? ensemble_moment(self->copies, copy) : sim_moment(self->sim, sim_time(self->sim));
    system_motion *motion = self->impacts.motions[copy];
    return (column_moment){motion->model, row[0], motion_read(motion, row[0]), NULL};
}

double rows_fraction(const rows *self) {
    double t = self->impacts.count ? impact_queue_time(&self->impacts)
               : self->copies      ? ensemble_time(self->copies)
                                   : sim_time(self->sim);
    return self->time > 0 ? fmin(t / self->time, 1) : 1;
}

void rows_summary(const rows *self, text *out) {
    if (self->sim && sim_law(self->sim))
        balance_tally_write(&self->tally, out);
    else if (self->is_tallied && isfinite(self->tally.left_track))
        text_printf(out, "the cart left the track (cart.track=%g) at %.4g s", self->track, self->tally.left_track);
    else if (self->stray_copy >= 0)
        text_printf(out, "copy %d had left the track (cart.track=%g) by %.4g s", self->stray_copy, self->track,
                    self->stray_time);
    const law *in_charge = unsettled_law(self);
    if (in_charge)
        text_printf(out, "; the law is %s", in_charge->phase(in_charge));
}
