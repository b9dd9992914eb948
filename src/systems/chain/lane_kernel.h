/* What each compiled form of the vector kernel offers. A kernel steps a group of `width` trajectories, one a lane, each
 * at its own time and with its own model. Lanes never affect one another. */
#pragma once

#include "system/lanes.h"
#include "systems/chain/shape.h"

#include <stddef.h>
#include <stdint.h>

#define MAX_LANES 32

typedef uint32_t lane_mask; /* bit i is lane i */

typedef struct lane_work lane_work;   /* the lanes' models and series, for one thread */
typedef struct lane_group lane_group; /* their times and states */

typedef struct {
    lane_mask near_top; /* a watched link may have flipped in the last step */
    lane_mask finished, failed;
} lane_events;

typedef struct {
    int lane;
    double t, step; /* s */
} lane_fault;

/* `normals` holds cos and sin of each link's angle. */
typedef struct {
    int width;
    size_t (*work_bytes)(chain_shape shape);
    size_t (*group_bytes)(chain_shape shape);
    void (*open)(lane_work *work, chain_shape shape, int degree);
    void (*load)(lane_work *work, int lane, const chain_model *model, double tolerance);

    void (*put)(const lane_work *work, lane_group *group, int lane, double t, const double *state, double *normals);
    /* `state` may be NULL, which is faster. Gives the cart's position. */
    double (*get)(const lane_work *work, const lane_group *group, int lane, double *state, double *normals);

    /* Steps until an `active` lane has an event, or *steps runs out (it is counted down). Angles must have started
     * within (-π, π). `link` is one to watch, or negative for all. */
    lane_events (*seek)(lane_work *work, lane_group *group, double until, int link, lane_mask active, long *steps);
    /* When a lane that was near the top flipped in that step, or INFINITY. */
    double (*flip_time)(const lane_work *work, const lane_group *group, int lane);

    /* Takes every whole step that ends by the goal's time, and writes the states then to `sample`. Gives PND_BUSY if
     * the steps run out first, and PND_BLEW_UP or PND_STALLED with the fault. The goal has a u for every lane. */
    pnd_status (*advance)(lane_work *work, lane_group *group, lane_group *sample, lane_goal *goal, lane_fault *fault);

    /* Only the kernel for any chain takes a u or a limit, and has these, which keep what `load` has set. */
    size_t (*constants_bytes)(chain_shape shape);
    void (*save_constants)(const lane_work *work, void *to);
    void (*restore_constants)(lane_work *work, const void *from);
} lane_kernel;

/* For any chain; for a pair (see shape_is_pair); and for a pair in single precision. */
extern const lane_kernel chain_kernel_baseline, pair_kernel_baseline, draft_kernel_baseline;
extern const lane_kernel chain_kernel_avx2, pair_kernel_avx2, draft_kernel_avx2;
extern const lane_kernel chain_kernel_avx512, pair_kernel_avx512, draft_kernel_avx512;

/* How a model runs on lanes. */
typedef struct {
    chain_shape shape;
    double tolerance;
    int degree;
    const lane_kernel *chain, *pair, *draft; /* the last two are NULL where they do not apply */
    double pace_at_rest, pace_per_rate[2];   /* for a pair, these bound its rates for all time */
} lane_plan;

/* `set` must be resolved. */
lane_plan lane_plan_of(const chain_model *model, instruction_set set, bool draft);

/* The fastest kernel that can follow this start. The pair kernels do not watch for overflow or stalling. */
static inline const lane_kernel *lane_plan_kernel(const lane_plan *plan, const double *state) {
    const double fastest_draft = 500, fastest_pair = 2e4; /* rad/s */
    if (!plan->pair)
        return plan->chain;
    double pace = plan->pace_at_rest + plan->pace_per_rate[0] * __builtin_fabs(state[1]) +
                  plan->pace_per_rate[1] * __builtin_fabs(state[3]);
    return plan->draft && pace < fastest_draft ? plan->draft : pace < fastest_pair ? plan->pair : plan->chain;
}

/* The first time in [0, span] at which a polynomial reaches zero, or INFINITY. If `passed`, the step's end state is
 * beyond zero, and so there is such a time even if rounding hides it from the polynomial. */
double lanes_first_root(const double *coefficients, int degree, double span, bool passed);
