/* Taking a plan's measures of one scene. Those of the column share a run, and each of the others has its own. */
#include "analysis/measure/measures.h"

#include "numeric/elementary.h"
#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>

#define REPORT_WORK 2000 /* steps of one link: a few milliseconds */
#define START_WORK 16

static void end_stage(measurement *self) {
    pnd_sim_free(self->sim);
    lyapunov_close(self->exponent);
    free(self->angles);
    self->sim = NULL;
    self->exponent = NULL;
    self->angles = NULL;
}

void measurement_release(measurement *self) {
    end_stage(self);
    free(self->end);
    self->end = NULL;
    balance_judge_free(&self->judge);
}

void measurement_begin(measurement *self, const pnd_scene *scene) {
    end_stage(self);
    self->scene = scene;
    self->stage = measure_plan_tallies(&self->plan) || self->plan.keeps_end ? -1 : 0;
}

pnd_status measurement_open_sim(measurement *self, pnd_error *error) {
    if (self->sim)
        return PND_OK;
    TRY(law_has(self->scene, LAW_ACTS) ? balance_start(&self->judge, self->scene, &self->sim, error)
                                       : sim_create(self->scene, self->judge.outside, &self->sim, error));
    seat_take_steps(self->seat, self->sim);
    return PND_OK;
}

pnd_status measurement_step(measurement *self, double t, long *budget, pnd_error *error) {
    if (*budget <= 0)
        return PND_BUSY;
    *budget -= sim_model(self->sim)->cost;
    return sim_step(self->sim, t, error);
}

static pnd_status open_column(measurement *self, pnd_error *error) {
    const measure_plan *plan = &self->plan;
    TRY(measurement_open_sim(self, error));
    const system_model *model = sim_model(self->sim);
    self->tally = tally_begin(measure_plan_tallies(plan), plan->skip, plan->skip + plan->time,
                              model->driven ? model->drive_frequency : 0);
    self->tally.last = NAN;
    return column_find(self->sim, *plan->of ? plan->of : NULL, "`of`", &self->column, error);
}

/* A run that starts from this state at t = 0 finds the drive where this one left it. */
static pnd_status keep_end(measurement *self, long *budget, pnd_error *error) {
    double end = self->tally.to, omega = self->tally.omega;
    if (omega > 0)
        end = fmax(end, ceil(end * omega / TAU * (1 - 1e-12)) * TAU / omega);
    TRY(sim_advance_within(self->sim, end, budget, error));
    int size = sim_state_size(self->sim);
    free(self->end);
    if (!(self->end = malloc((size_t)size * sizeof *self->end)))
        return FAIL_NO_MEMORY(error);
    vector_copy(size, sim_state(self->sim), self->end);
    return PND_OK;
}

/* The tally needs its first and last segments, and of the others at most those in which a state variable turns. */
static void pass_over(const measurement *self, double now) {
    const column_tally *tally = &self->tally;
    unsigned needed = tally->wanted & ~(unsigned)TALLY_END;
    if (!needed || now <= tally->from)
        seat_pass_over(self->seat, needed ? tally->from : tally->to, -1);
    else if (needed == TALLY_TURNS && self->column.variable >= 0 && !self->column.from_goal)
        seat_pass_over(self->seat, tally->to, self->column.variable);
}

static pnd_status advance_column(measurement *self, long *budget, pnd_error *error) {
    column_tally *tally = &self->tally;
    if (!self->sim)
        TRY(open_column(self, error));
    for (double from; (from = sim_time(self->sim)) < tally->to;) {
        pass_over(self, from);
        TRY(measurement_step(self, tally->to, budget, error));
        tally_add_step(tally, &self->column, self->sim, from);
    }
    if (isnan(tally->last)) {
        TRY(sim_advance_within(self->sim, tally->to, budget, error));
        tally->last = column_at(&self->column, self->sim, tally->to);
        measure_plan_read(&self->plan, tally, self->results);
    }
    return self->plan.keeps_end ? keep_end(self, budget, error) : PND_OK;
}

pnd_status measurement_advance(measurement *self, long *budget, pnd_error *error) {
    for (; self->stage < self->plan.count; self->stage++) {
        if (self->stage < 0) {
            TRY(advance_column(self, budget, error));
        } else if (self->plan.chosen[self->stage].measure->advance) {
            measured *result = &self->results[self->stage];
            *result = (measured){0};
            TRY(self->plan.chosen[self->stage].measure->advance(self, budget, result, error));
        }
        end_stage(self);
    }
    *budget -= START_WORK;
    return PND_OK;
}

double measurement_fraction(const measurement *self) {
    const measure_plan *plan = &self->plan;
    int runs = measure_plan_tallies(plan) || plan->keeps_end, done = self->stage < 0 ? 0 : runs;
    for (int i = 0; i < plan->count; i++) {
        runs += plan->chosen[i].measure->advance != NULL;
        done += plan->chosen[i].measure->advance && i < self->stage;
    }
    double t = self->sim ? sim_time(self->sim) : self->exponent ? lyapunov_time(self->exponent) : 0;
    return (done + (t > 0 ? fmin(t / (plan->skip + plan->time), 1) : 0)) / runs;
}

pnd_status measurement_take(measurement *self, const pnd_scene *scene, const watcher *progress, pnd_error *error) {
    self->progress = progress;
    measurement_begin(self, scene);
    pnd_status status;
    do {
        long budget = REPORT_WORK;
        status = watcher_report(progress, measurement_fraction(self), error);
        if (status == PND_OK)
            status = measurement_advance(self, &budget, error);
    } while (status == PND_BUSY);
    end_stage(self);
    self->progress = NULL;
    return status;
}
