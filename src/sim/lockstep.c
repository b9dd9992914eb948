#include "sim/lockstep.h"

#include "integrate/smooth.h"

#include <math.h>
#include <stdlib.h>

#define SLICE 2000      /* steps of one link between reports */
#define MOST_PASSED 100 /* segments in one turn of the lanes */
#define TURNS_A_REPORT 16

/* In each set, bit i is lane i. */
struct lockstep {
    step_lanes *steps;
    carry_lanes *carries;
    const system_info *system;   /* that made them */
    unsigned stepping, carrying; /* the lanes whose runs use them */
    unsigned await_step, await_carry;
    unsigned arrived; /* a step that was awaited is there */
};

/* One lane, as a motion. */
typedef struct {
    system_motion base;
    lane_seat seat;
    double read_time; /* NaN for none */
    double augmented[];
} lane_motion;

lockstep *lockstep_create(void) {
    return calloc(1, sizeof(lockstep));
}

void lockstep_free(lockstep *group) {
    if (!group)
        return;
    free(group->steps);
    free(group->carries);
    free(group);
}

static pnd_status step_lane(system_motion *base, double u, double limit, pnd_error *error) {
    lane_motion *self = (lane_motion *)base;
    lockstep *group = self->seat.group;
    step_lanes *lanes = group->steps;
    int lane = self->seat.lane;
    unsigned bit = 1U << lane;
    if (!(group->arrived & bit)) {
        lanes->u[lane] = u;
        lanes->limit[lane] = limit;
        group->await_step |= bit;
        return PND_BUSY;
    }
    group->arrived &= ~bit;
    lanes->until[lane] = 0;
    lanes->watching &= ~bit;
    self->read_time = NAN;
    base->input = u;
    base->end = base->begin = lanes->begin[lane];
    if (lanes->blown & bit)
        return failure_blew_up(base->model, base->begin, error);
    if (lanes->stalled & bit)
        return failure_stalled(base->model, base->begin, lanes->free_step[lane], error);
    base->end = lanes->end[lane];
    return PND_OK;
}

static const double *read_lane(system_motion *base, double t) {
    lane_motion *self = (lane_motion *)base;
    step_lanes *lanes = self->seat.group->steps;
    if (t != self->read_time)
        lanes->ops->read(lanes, self->seat.lane, self->read_time = t, self->augmented);
    return self->augmented;
}

static int lane_polynomial(const system_motion *base, int variable, double *terms) {
    lane_seat seat = ((const lane_motion *)base)->seat;
    return seat.group->steps->ops->polynomial(seat.group->steps, seat.lane, variable, terms);
}

/* Ends the seat's last use, and gives the makers of lanes for this model's system, if it has any. */
static const struct run_lane_makers *vacate(lane_seat seat, const system_model *model) {
    lockstep *group = seat.group;
    if (!group)
        return NULL;
    group->stepping &= ~(1U << seat.lane);
    group->carrying &= ~(1U << seat.lane);
    if (!group->system)
        group->system = model->system;
    return group->system == model->system ? model->system->run_lanes : NULL;
}

/* Lanes of another form are replaced once no run uses them. */
static bool place(lane_seat seat, const struct run_lane_makers *make, const system_model *model, const double *start) {
    lockstep *group = seat.group;
    if (group->steps && group->steps->ops->place(group->steps, seat.lane, model, start))
        return true;
    if (group->stepping)
        return false;
    free(group->steps);
    group->steps = make->steps(model);
    return group->steps && group->steps->ops->place(group->steps, seat.lane, model, start);
}

void seat_take_steps(lane_seat seat, pnd_sim *sim) {
    static const motion_ops ops = {.step = step_lane, .read = read_lane, .polynomial = lane_polynomial};
    const system_model *model = sim_model(sim);
    const struct run_lane_makers *make = vacate(seat, model);
    if (!make || !make->steps || !place(seat, make, model, motion_read(sim_motion(sim), 0)))
        return;
    lane_motion *motion = malloc(sizeof *motion + (size_t)model->augmented_size * sizeof(double));
    if (!motion)
        return;
    *motion = (lane_motion){{.ops = &ops, .model = model}, seat, NAN};
    sim_replace_motion(sim, &motion->base);
    seat.group->stepping |= 1U << seat.lane;
    seat_pass_over(seat, 0, -1);
}

void seat_pass_over(lane_seat seat, double until, int watched) {
    unsigned bit = 1U << seat.lane;
    if (!seat.group || !(seat.group->stepping & bit))
        return;
    step_lanes *lanes = seat.group->steps;
    lanes->watching &= ~bit;
    bool can_watch = watched >= 0 && (!(lanes->watching & seat.group->stepping) || lanes->watched == watched);
    lanes->until[seat.lane] = watched < 0 || can_watch ? until : 0;
    if (can_watch) {
        lanes->watched = watched;
        lanes->watching |= bit;
    }
}

bool seat_take_tangent(lane_seat seat, pnd_sim *sim) {
    const system_model *model = sim_model(sim);
    const struct run_lane_makers *make = vacate(seat, model);
    lockstep *group = seat.group;
    if (!make || !make->carries)
        return false;
    bool loaded = group->carries && group->carries->ops->load(group->carries, seat.lane, model);
    if (!loaded && !group->carrying) {
        free(group->carries);
        group->carries = make->carries(model);
        loaded = group->carries && group->carries->ops->load(group->carries, seat.lane, model);
    }
    if (loaded && sim_motion(sim)->index == 0)
        seat_take_steps(seat, sim);
    group->carrying |= (unsigned)loaded << seat.lane;
    return loaded;
}

void seat_carry(lane_seat seat, pnd_sim *sim, double from, tangent_set *tangent) {
    system_motion *motion = sim_motion(sim);
    double u_change = tangent->input_at ? tangent->vectors[tangent->input_at] * tangent->input_unit : 0;
    carry_request request = {from,     sim_time(sim) - from, motion_read(motion, from), motion->input,
                             u_change, tangent->vectors};
    seat.group->carries->ops->ask(seat.group->carries, seat.lane, &request);
    seat.group->await_carry |= 1U << seat.lane;
}

/* Works on a lane's runs until one awaits the lanes, or there are no more. `busy` has the lanes with a run. */
static pnd_status serve(lockstep *group, const lockstep_runs *runs, int lane, unsigned *busy, const watcher *progress,
                        pnd_error *error) {
    unsigned bit = 1U << lane;
    for (long budget = SLICE; *busy & bit;) {
        pnd_status status = runs->advance(runs->context, lane, &budget, error);
        if (status == PND_BUSY && (group->await_step | group->await_carry) & bit)
            break;
        if (status != PND_BUSY) {
            TRY(status);
            group->stepping &= ~bit;
            group->carrying &= ~bit;
            *busy &= runs->take(runs->context, lane) ? ~0U : ~bit;
        }
        TRY(watcher_report(progress, 0, error));
        budget = SLICE;
    }
    return PND_OK;
}

pnd_status lockstep_run(lockstep *group, const lockstep_runs *runs, const watcher *progress, pnd_error *error) {
    *group = (lockstep){group->steps, group->carries, .system = group->system};
    unsigned busy = 0;
    for (int lane = 0; lane < runs->lanes && runs->take(runs->context, lane); lane++) {
        busy |= 1U << lane;
        TRY(serve(group, runs, lane, &busy, progress, error));
    }
    for (unsigned turn = 1; busy; turn++) {
        unsigned ready = 0;
        /* A step would take the segment from a lane that is still carrying a tangent along it. */
        if (group->await_step && !(group->await_carry & group->stepping)) {
            ready = group->arrived = group->steps->ops->step(group->steps, group->await_step, MOST_PASSED);
            group->await_step &= ~ready;
        }
        if (group->await_carry) {
            ready |= group->carries->ops->carry(group->carries, group->await_carry);
            group->await_carry &= ~ready;
        }
        for (; ready; ready &= ready - 1)
            TRY(serve(group, runs, __builtin_ctz(ready), &busy, progress, error));
        if (turn % TURNS_A_REPORT == 0)
            TRY(watcher_report(progress, 0, error));
    }
    return PND_OK;
}
