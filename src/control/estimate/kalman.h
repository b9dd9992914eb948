/* The extended Kalman filter, on a law's own model. */
#pragma once

#include "control/design/regulator.h"
#include "control/estimate/forecast.h"
#include "control/estimate/sensors.h"

typedef struct {
    double estimate[REGULATOR_MAX_SIZE];
    double covariance[REGULATOR_MAX_SIZE * REGULATOR_MAX_SIZE]; /* size × size */
} kalman_filter;

/* Starts from a guess whose errors are independent. */
void kalman_start(kalman_filter *filter, int size, const double *guess, const double *variance);

/* Moves on by `time` as forecast_advance does. Each rate is then doubted by a tenth of its change, and by `doubt` of
 * its scale over one of the model's time units. */
bool kalman_predict(kalman_filter *filter, system_motion *motion, dynamics *equations, double u, double time,
                    double doubt, long *work);

/* Takes in a reading, which is NaN where there is no sensor, given each variable's variance. False if it is too far
 * from the estimate to be noise. */
bool kalman_correct(kalman_filter *filter, const system_model *model, const double *reading, const double *variance);
