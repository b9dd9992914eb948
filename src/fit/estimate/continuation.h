/* Continuation in the intervals' length: short intervals give a smooth problem, and each solution starts the next with
 * intervals twice as long, for as long as the motion allows. */
#pragma once

#include "fit/estimate/shooting.h"

#define MAX_CONTINUATION_STEPS 48

/* What a step found. */
typedef struct {
    double length; /* s */
    parameters estimate;
    double errors[MAX_PARAMETERS]; /* in each value's own unit, were the residuals independent */
} continuation_step;

typedef struct {
    multiple_shooting last;
    residual_summary residuals;
    double covariance[MAX_PARAMETERS * MAX_PARAMETERS];
    symmetries symmetric;
    continuation_step history[MAX_CONTINUATION_STEPS]; /* ends with the last step */
    int step_count;
    bool regular; /* a change of the state grows no faster than the time, so the motion is not chaotic */
} continuation;

/* Free `last` whatever the result. */
pnd_status continuation_run(fit_problem *fit, continuation *path);
/* Solves a problem that is near to a solved one, over that one's last intervals. It may have more keys, after the
 * others. */
pnd_status continuation_resume(fit_problem *fit, continuation *path, const fit_problem *solved,
                               const continuation *from);

/* Whether residuals are too large to be noise or a small flaw in the model. */
bool residuals_are_poor(const fit_problem *fit, const residual_summary *residuals);
