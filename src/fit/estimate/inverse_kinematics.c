#include "fit/estimate/inverse_kinematics.h"

#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>

#define MOST_MOVES 30
#define LONGEST_MOVE 0.5 /* of a coordinate's scale */

void channels_read(const recording *data, const system_model *model, double t, const double *augmented,
                   double *readings) {
    double row[MAX_MEASURED_COLUMNS];
    bool made = false;
    for (int i = 0; i < data->channel_count; i++) {
        const channel *measured = &data->channels[i];
        if (measured->variable == NO_VARIABLE && !made) {
            model->system->row(model, t, augmented, row);
            made = true;
        }
        readings[i] = measured->variable == NO_VARIABLE ? row[measured->column] : augmented[measured->variable];
    }
}

typedef struct {
    const fit_problem *fit;
    double t;
    double *augmented;
    double readings[MAX_CHANNELS];
    double jacobian[MAX_CHANNELS * MAX_CHANNELS]; /* by each coordinate in its scale; 0 for one that is measured */
} linear_pose;

static void read_pose(linear_pose *at, const double *state, double *readings) {
    model_augment(at->fit->nominal.model, state, at->augmented);
    channels_read(at->fit->data, at->fit->nominal.model, at->t, at->augmented, readings);
}

static void linearise(linear_pose *at, double *state) {
    const recording *data = at->fit->data;
    int count = at->fit->size / 2;
    read_pose(at, state, at->readings);
    for (int j = 0; j < count; j++) {
        double moved[MAX_CHANNELS], kept = state[2 * j];
        bool known = false;
        state[2 * j] += DIFFERENCE_STEP * at->fit->state_scale[2 * j];
        read_pose(at, state, moved);
        state[2 * j] = kept;
        for (int i = 0; i < data->channel_count; i++)
            known |= data->channels[i].variable == 2 * j;
        for (int i = 0; i < data->channel_count; i++)
            at->jacobian[i * count + j] = known ? 0 : (moved[i] - at->readings[i]) / DIFFERENCE_STEP;
    }
}

/* Damped least squares for jacobian·move = change. */
static bool solve(const linear_pose *at, const double *change, double *move) {
    int rows = at->fit->data->channel_count, count = at->fit->size / 2;
    double normal[MAX_CHANNELS * MAX_CHANNELS];
    matrix_multiply_transposed(count, rows, count, at->jacobian, at->jacobian, normal);
    matrix_multiply_transposed(count, rows, 1, at->jacobian, change, move);
    double damping = 1e-3 * vector_peak(count * count, normal);
    for (int j = 0; j < count; j++)
        normal[j * count + j] += damping;
    if (!matrix_cholesky(count, normal))
        return false;
    matrix_cholesky_solve(count, normal, 1, move);
    return isfinite(vector_peak(count, move));
}

void state_match_bodies(const fit_problem *fit, double t, const double *values, const double *slopes, double *state) {
    linear_pose at = {fit, t, .augmented = calloc((size_t)fit->nominal.model->augmented_size, sizeof(double))};
    double change[MAX_CHANNELS], move[MAX_CHANNELS];
    for (int moves = 0; at.augmented && moves <= MOST_MOVES; moves++) {
        bool last = moves == MOST_MOVES;
        linearise(&at, state);
        for (int i = 0; i < fit->data->channel_count; i++) {
            change[i] = last ? slopes[i] : values[i] - at.readings[i];
            change[i] = fit->data->channels[i].variable == NO_VARIABLE && isfinite(change[i]) ? change[i] : 0;
        }
        if (!solve(&at, change, move))
            break;
        double share = last ? 1 : fmin(1, LONGEST_MOVE / vector_peak(fit->size / 2, move));
        for (int j = 0; j < fit->size / 2; j++)
            state[2 * j + last] += share * move[j] * fit->state_scale[2 * j];
    }
    free(at.augmented);
}
