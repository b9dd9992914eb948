/* Films usually begin before the pendulum is let go, and no model swings like a hand. */
#include "fit/recording/reader.h"

#include "fit/recording/samples.h"
#include "numeric/elementary.h"

#include <math.h>
#include <string.h>

#define TREMOR 0.04 /* of a channel's spread */
#define ASIDE 0.15  /* the sine of an angle at which no free link lingers */
#define LINGER 1.5  /* time scales; a link that is let go moves by the tremor in a fifth of that */

/* The first row in which a channel has left its first value. */
static size_t first_move(const recording *data, const channel *of, bool *aside) {
    double spread, start = NAN;
    samples_time_scale(data->times, of->values, data->rows, of->periodic, &spread);
    double tremor = fmax(TREMOR * spread, 5 * samples_noise(data->times, of->values, data->rows));
    size_t row = 0;
    for (; row < data->rows && !(fabs(of->values[row] - start) > tremor); row++)
        if (isnan(start))
            start = of->values[row];
    *aside = *aside || (of->periodic && fabs(own_sin(start)) > fmax(ASIDE, 3 * tremor));
    return row;
}

void recording_skip_held_start(recording *data) {
    size_t held = data->rows;
    bool aside = false;
    for (int i = 0; i < data->channel_count; i++) {
        size_t row = first_move(data, &data->channels[i], &aside);
        held = row < held ? row : held;
    }
    size_t rows = data->rows - held;
    if (!aside || rows < 20)
        return;
    double time_scale = 0, spread, release = data->times[held];
    for (const channel *each = data->channels; each < data->channels + data->channel_count; each++)
        time_scale = fmax(time_scale,
                          samples_time_scale(data->times + held, each->values + held, rows, each->periodic, &spread));
    if (!(data->times[held - 1] > LINGER * time_scale))
        return;
    for (size_t row = 0; row < rows; row++)
        data->times[row] = data->times[held + row] - release;
    for (int i = 0; i < data->channel_count; i++)
        memmove(data->channels[i].values, data->channels[i].values + held, rows * sizeof(double));
    data->rows = rows;
    data->origin += release;
    text_printf(&data->account, "the pendulum is held aside until %.6g s, so the rows before that are left out\n",
                data->origin);
}
