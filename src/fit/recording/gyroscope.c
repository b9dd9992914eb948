/* A pendulum turns about one direction, which need not be an axis of the gyroscope that is taped to it. */
#include "fit/recording/reader.h"

#include "fit/recording/samples.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"

#include <math.h>

#define AXES 3
#define LEAST_SKEW (1 * DEGREE) /* under which one axis is as good */

static void find_covariance(const recording_reader *from, int count, double covariance[AXES][AXES]) {
    double *const *rates = from->numbers.values + 1, means[AXES] = {0};
    for (int i = 0; i < count; i++)
        means[i] = samples_summarise(rates[i], from->data->rows).mean;
    for (size_t row = 0; row < from->data->rows; row++)
        for (int i = 0; i < count * count; i++) {
            double product = (rates[i / count][row] - means[i / count]) * (rates[i % count][row] - means[i % count]);
            covariance[i / count][i % count] += isnan(product) ? 0 : product;
        }
}

/* Turns `way` into the direction of the most variance, by power iteration, and returns that variance. */
static double find_direction(double covariance[AXES][AXES], double way[AXES]) {
    double variance = 0;
    for (int round = 0; round < 20; round++) {
        double next[AXES];
        for (int i = 0; i < AXES; i++)
            next[i] = vector_dot(AXES, covariance[i], way);
        variance = sqrt(vector_dot(AXES, next, next));
        for (int i = 0; i < AXES && variance > 0; i++)
            way[i] = next[i] / variance;
    }
    return variance;
}

pnd_status reader_find_axis(recording_reader *from, int *axis, pnd_error *error) {
    int count = from->choice.count - 1 < AXES ? from->choice.count - 1 : AXES, most = 0;
    double covariance[AXES][AXES] = {0}, way[AXES] = {0}, total = 0;
    find_covariance(from, count, covariance);
    for (int i = 0; i < count; i++) {
        total += covariance[i][i];
        most = covariance[i][i] > covariance[most][most] ? i : most;
    }
    way[most] = 1;
    *axis = most + 1;
    const chosen_column *nearest = &from->choice.at[*axis];
    double variance = find_direction(covariance, way);
    if (from->choice.count - 1 > AXES || total - variance > variance / 9)
        return FAIL(error, PND_BAD_FILE,
                    "%s:%d: the gyroscope turns about more than one axis; name the one along the pivot, as in "
                    "`columns` rate1=%d",
                    from->table.name, reader_top_line(from), nearest->column + 1);
    double skew = own_atan2(sqrt(fmax(0, 1 - way[most] * way[most])), way[most]);
    text_printf(&from->data->account, "of the gyroscope's axes, %c turns the most\n", nearest->is.axis);
    if (!(skew > LEAST_SKEW))
        return PND_OK;
    text_printf(&from->data->account, "the pivot is %.0f° off that axis, so the others add their share\n",
                skew / DEGREE);
    for (size_t row = 0; row < from->data->rows; row++) {
        double rate = 0;
        for (int i = 0; i < count; i++)
            rate += way[i] != 0 ? way[i] * from->numbers.values[i + 1][row] : 0;
        from->numbers.values[*axis][row] = rate;
    }
    return PND_OK;
}
