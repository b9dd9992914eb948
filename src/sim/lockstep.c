#include "sim/lockstep.h"

#include "control/laws/builtin.h"
#include "integrate/recurrence.h"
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
    unsigned asked;   /* the carry that is awaited has not begun */
    unsigned along;   /* and it may go along the step's own series */
    carry_request requests[RUN_LANES];
    system_motion *motions[RUN_LANES]; /* that have asked */
    control_loop *loops[RUN_LANES];    /* the sims', where the lanes can do their ticks */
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
    control_loop *loop = group->loops[lane];
    if (!(group->arrived & bit)) {
        lanes->u[lane] = u;
        lanes->limit[lane] = limit;
        /* A tick is a corner, at which a variable may turn unseen. */
        lanes->steering = loop && !(lanes->watching & bit) ? lanes->steering | bit : lanes->steering & ~bit;
        lanes->tick[lane] = loop ? loop->tick : 0;
        group->await_step |= bit;
        return PND_BUSY;
    }
    group->arrived &= ~bit;
    seat_pass_over(self->seat, 0, -1);
    self->read_time = NAN;
    base->input = base->u = lanes->u[lane];
    base->index = (unsigned long)lanes->index[lane];
    if (loop && !(lanes->asking & bit)) {
        loop->tick = lanes->tick[lane];
        loop->tick_time = lanes->limit[lane];
        loop->acting = loop->previous = base->u;
    }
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

/* A law that is busy or fails is left to the sim, which asks it again with the same reading. */
static bool ask_law(void *context, int lane, const double *state) {
    lockstep *group = context;
    control_loop *loop = group->loops[lane];
    if ((loop->asked = loop_tick(loop, state, NULL) != PND_OK))
        return false;
    group->steps->u[lane] = loop->acting;
    group->steps->limit[lane] = loop->tick_time;
    return true;
}

/* The lanes work out plain state feedback themselves, and ask any other built-in law. */
static void share_loop(lane_seat seat, control_loop *loop) {
    step_lanes *lanes = seat.group->steps;
    seat.group->loops[seat.lane] = loop->law && loop->law->built_in ? loop : NULL;
    lanes->ask = ask_law;
    lanes->context = seat.group;
    lanes->asking |= 1U << seat.lane;
    lane_feedback feedback = {.limit = loop->limit, .ticks = loop->ticks};
    if (!loop->law || !loop->sensors->ideal || loop->delay > 0 ||
        !lqr_law_read(loop->law, &feedback.model, &feedback.gain, &feedback.target))
        return;
    lanes->ops->load_feedback(lanes, seat.lane, &feedback);
    lanes->asking &= ~(1U << seat.lane);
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
    share_loop(seat, (control_loop *)sim_loop(sim));
    sim_replace_motion(sim, &motion->base);
    seat.group->stepping |= 1U << seat.lane;
    seat_pass_over(seat, 0, -1);
}

static step_lanes *steps_of(lane_seat seat) {
    return seat.group && seat.group->stepping >> seat.lane & 1 ? seat.group->steps : NULL;
}

/* Adds the lane to a set that watches this variable. The lanes have only one, so a lane that wants another keeps all
 * its segments. */
static void watch(lane_seat seat, int variable, unsigned *set) {
    step_lanes *lanes = seat.group->steps;
    if ((lanes->watching | lanes->fenced) & seat.group->stepping && lanes->watched != variable) {
        lanes->until[seat.lane] = 0;
    } else {
        lanes->watched = variable;
        *set |= 1U << seat.lane;
    }
}

void seat_pass_over(lane_seat seat, double until, int watched) {
    step_lanes *lanes = steps_of(seat);
    if (!lanes)
        return;
    lanes->watching &= ~(1U << seat.lane);
    lanes->fenced &= ~(1U << seat.lane);
    lanes->until[seat.lane] = until;
    lanes->last_index[seat.lane] = 0;
    if (watched >= 0)
        watch(seat, watched, &lanes->watching);
}

void seat_keep_outside(lane_seat seat, int variable, double low, double high) {
    step_lanes *lanes = steps_of(seat);
    if (!lanes)
        return;
    lanes->low[seat.lane] = low;
    lanes->high[seat.lane] = high;
    watch(seat, variable, &lanes->fenced);
}

void seat_keep_every(lane_seat seat, int count) {
    step_lanes *lanes = steps_of(seat);
    if (lanes)
        lanes->last_index[seat.lane] = count * (floor(lanes->index[seat.lane] / count) + 1);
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
    /* A motion that has stayed off the lanes must still take its own short cut. */
    const struct smooth_ops *smooth = model->smooth;
    if (loaded && !steps_of(seat) && !sim_law(sim) && smooth->quickest && smooth->quickest(model, false)->carry)
        return false;
    group->carrying |= (unsigned)loaded << seat.lane;
    return loaded;
}

void seat_carry(lane_seat seat, pnd_sim *sim, double from, tangent_set *tangent) {
    lockstep *group = seat.group;
    system_motion *motion = group->motions[seat.lane] = sim_motion(sim);
    double u_change = tangent->input_at ? tangent->vectors[tangent->input_at] * tangent->input_unit : 0;
    group->requests[seat.lane] =
        (carry_request){from, sim_time(sim) - from, NULL, motion->input, u_change, tangent->vectors};
    group->asked |= 1U << seat.lane;
    group->along |= (unsigned)(steps_of(seat) && from == motion->begin && !tangent->input_at) << seat.lane;
    group->await_carry |= 1U << seat.lane;
}

/* Carries as smooth.c does: along the steps' own series, or else in dual numbers. Returns the lanes that are done. */
static unsigned carry(lockstep *group) {
    unsigned done = group->along ? group->steps->ops->carry(group->steps, group->along, group->requests) : 0;
    for (unsigned left = group->asked & ~done; left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        carry_request *request = &group->requests[lane];
        request->augmented = motion_read(group->motions[lane], request->t);
        group->carries->ops->ask(group->carries, lane, request);
    }
    group->asked = group->along = 0;
    unsigned left = group->await_carry & ~done;
    return left ? done | group->carries->ops->carry(group->carries, left) : done;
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
            ready |= carry(group);
            group->await_carry &= ~ready;
        }
        for (; ready; ready &= ready - 1)
            TRY(serve(group, runs, __builtin_ctz(ready), &busy, progress, error));
        if (turn % TURNS_A_REPORT == 0)
            TRY(watcher_report(progress, 0, error));
    }
    return PND_OK;
}
