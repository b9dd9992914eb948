/* The heavy arithmetic of several separate runs at once, one to each lane of a vector. Unlike a batch's kernels, these
 * give every lane the very bits of a single run, so it never shows which runs have used them. */
#pragma once

#include "numeric/grid.h"
#include "system/motion.h"

#define RUN_LANES 4

typedef struct {
    double t, time; /* s: from when, and for how long */
    const double *augmented;
    double u, u_change;
    double *change; /* of the state, which is replaced once the lane is done */
} carry_request;

/* Plain state feedback: at each tick, u is -gain·offset_from_goal, clipped. */
typedef struct {
    const system_model *model; /* that has the goal */
    const double *gain;
    double target, limit;
    time_grid ticks;
} lane_feedback;

/* Taylor steps, as a smooth motion without events takes them. A system's own struct begins with this one. In a set of
 * lanes, bit i is lane i. */
typedef struct step_lanes step_lanes;
struct step_lanes {
    const struct step_lane_ops *ops;
    double u[RUN_LANES], limit[RUN_LANES]; /* as for motion_step */
    /* Segments that end before `until` are passed over, unless they are number `last_index`, or the state's variable
     * `watched` may turn in them (for the lanes `watching`) or reach `low` or `high` (for those `fenced`). */
    double until[RUN_LANES], last_index[RUN_LANES], low[RUN_LANES], high[RUN_LANES];
    int watched;
    unsigned watching, fenced;
    /* For these lanes `limit` is the time of tick number `tick`. They pass over that too, and renew it and u. */
    unsigned steering;
    double tick[RUN_LANES];
    /* Those of them that are `asking` have no plain feedback. This does their ticks, and says whether it could. */
    unsigned asking;
    bool (*ask)(void *context, int lane, const double *state);
    void *context;

    double index[RUN_LANES];                 /* counts the segments */
    double begin[RUN_LANES], end[RUN_LANES]; /* s, of each lane's present segment */
    double free_step[RUN_LANES];             /* s; the last that no limit shortened */
    unsigned blown, stalled;                 /* the lanes whose last step failed */
};

typedef struct step_lane_ops {
    /* Starts a lane at t = 0 from an augmented state. False if the model needs another form of the equations. */
    bool (*place)(step_lanes *self, int lane, const system_model *model, const double *augmented);
    void (*load_feedback)(step_lanes *self, int lane, const lane_feedback *feedback);
    /* Steps the `moving` lanes until some have a segment that is not passed over, or have failed, and returns those.
     * The others lose their segments. After `most` steps it returns none. */
    unsigned (*step)(step_lanes *self, unsigned moving, int most);
    /* As motion_read and motion_polynomial. */
    void (*read)(step_lanes *self, int lane, double t, double *augmented);
    int (*polynomial)(step_lanes *self, int lane, int variable, double *terms);
    /* As a recurrence's `carry`, in the lanes that are `asking`. Returns those that it has done. */
    unsigned (*carry)(step_lanes *self, unsigned asking, const carry_request *requests);
} step_lane_ops;

/* Carries one tangent in each lane, as dynamics_carry does under the Taylor method. */
typedef struct carry_lanes carry_lanes;
struct carry_lanes {
    const struct carry_lane_ops *ops;
};

typedef struct carry_lane_ops {
    bool (*load)(carry_lanes *self, int lane, const system_model *model); /* false as for `place` */
    void (*ask)(carry_lanes *self, int lane, const carry_request *request);
    /* Works on the lanes that have asked, and returns those that are done. */
    unsigned (*carry)(carry_lanes *self, unsigned asking);
} carry_lane_ops;

/* Each makes lanes for the form of this model's equations, to be released with free(). NULL if there are none for that
 * form or this processor, or no memory. */
struct run_lane_makers {
    step_lanes *(*steps)(const system_model *model);
    carry_lanes *(*carries)(const system_model *model);
};
