/* Several sims on one thread, whose steps or tangents are worked out together on vector lanes.
 *
 * Each run is ordinary code that works in slices. A sim that has a seat gives PND_BUSY when it needs its next segment,
 * and has it when it is asked again. The results have the same bits as without a seat. */
#pragma once

#include "base/watcher.h"
#include "sim/sim.h"
#include "system/run_lanes.h"

typedef struct lockstep lockstep;

/* A run's place. With all zero, the calls here leave its sim alone. */
typedef struct {
    lockstep *group;
    int lane;
} lane_seat;

/* NULL when out of memory. Free the sims first, or at least do not use them afterwards. */
lockstep *lockstep_create(void);
void lockstep_free(lockstep *group); /* may be NULL */

typedef struct {
    bool (*take)(void *context, int lane); /* begins another run there; false when there are no more */
    /* Gives PND_BUSY while that run has more to do, and PND_OK once it is over. Anything else ends all the runs. */
    pnd_status (*advance)(void *context, int lane, long *budget, pnd_error *error);
    void *context;
    int lanes; /* how many runs may be under way, up to RUN_LANES */
} lockstep_runs;

/* `progress` may be NULL. It is told 0. */
pnd_status lockstep_run(lockstep *group, const lockstep_runs *runs, const watcher *progress, pnd_error *error);

/* Moves a new sim's steps to the seat, if its system has lanes that take it. It can then only be stepped and read. */
void seat_take_steps(lane_seat seat, pnd_sim *sim);
/* Lets that sim's next step pass over the segments that end before `until`, which must not lie past the time that it
 * is asked to reach. Those in which the state's variable `watched` may turn are kept, unless that is -1. Under
 * a built-in law it passes over ticks too. */
void seat_pass_over(lane_seat seat, double until, int watched);
/* After that, these keep more: the segments in which a state variable may fail to lie strictly between two values, and
 * those whose index is a multiple of `count`. */
void seat_keep_outside(lane_seat seat, int variable, double low, double high);
void seat_keep_every(lane_seat seat, int count);

/* Whether the seat can carry one tangent of this sim. If so, it takes a new sim's steps too, and seat_carry does what
 * motion_carry would, from time `from` to the sim's. The run must then give PND_BUSY, and finds the tangent carried
 * when it is asked again. */
bool seat_take_tangent(lane_seat seat, pnd_sim *sim);
void seat_carry(lane_seat seat, pnd_sim *sim, double from, tangent_set *tangent);
