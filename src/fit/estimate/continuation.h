/* The course of a fit: a first stage with short windows, then longer ones for as long as the motion allows. */
#pragma once

#include "fit/estimate/shooting.h"

#define MAX_STAGES 48

/* What a stage found. */
typedef struct {
    double length; /* s */
    values now;
    double errors[MAX_UNKNOWNS]; /* in each value's own unit, were the residuals independent */
} milestone;

typedef struct {
    stage last;
    residual_summary residuals;
    double covariance[MAX_UNKNOWNS * MAX_UNKNOWNS];
    symmetries symmetric;
    milestone history[MAX_STAGES]; /* ends with the last stage */
    int stages;
} growth;

/* Free `last` whatever the result. */
pnd_status growth_run(problem *fit, growth *grown);

/* Whether residuals are too large to be noise or a small flaw in the model. */
bool growth_is_poor(const problem *fit, const residual_summary *residuals);

/* Fills in the figures and the warnings of a result. */
void growth_assess(problem *fit, const growth *grown, fit_result *result);
