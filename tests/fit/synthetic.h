/* Recordings made by simulating a scene, for the tests and the benchmark. */
#pragma once

#include "fit/fit.h"
#include "numeric/random.h"
#include "sim/sim.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const char *measured; /* a letter a link: 'a' for its angle, 'r' for its rate, '-' for neither */
    double seconds, per_second;
    double noise;  /* rad or rad/s */
    double start;  /* s, when the recording begins */
    double lost;   /* the share of values that are missing */
    double jitter; /* of the times, as a share of their interval */
    uint64_t seed;
} camera;

static inline pnd_status film_rows(pnd_sim *sim, camera with, recording *data, pnd_error *error) {
    random_stream random = {with.seed};
    for (size_t row = 0; row < data->rows; row++) {
        data->times[row] = row ? ((double)row + with.jitter * random_between(&random, -1, 1)) / with.per_second : 0;
        TRY(pnd_sim_advance(sim, with.start + data->times[row], error));
        for (channel *each = data->channels; each < data->channels + data->channel_count; each++) {
            double value = sim_state(sim)[each->variable] + with.noise * random_normal(&random);
            each->values[row] = random_between(&random, 0, 1) < with.lost ? NAN : value;
        }
    }
    return PND_OK;
}

/* Free the recording whatever the result. */
static inline pnd_status film(const pnd_scene *scene, camera with, recording *data, pnd_error *error) {
    *data = (recording){.rows = (size_t)(with.seconds * with.per_second) + 1, .origin = with.start};
    if (!(data->times = calloc(data->rows, sizeof(double))))
        return FAIL_NO_MEMORY(error);
    system_model *model;
    TRY(model_create(scene, NULL, &model, error));
    for (int link = 0; with.measured[link]; link++)
        if (with.measured[link] != '-')
            data->channels[data->channel_count++] =
                channel_of(model, 2 * link + (with.measured[link] == 'r'), calloc(data->rows, sizeof(double)));
    model_release(model);
    for (int i = 0; i < data->channel_count; i++)
        if (!data->channels[i].values)
            return FAIL_NO_MEMORY(error);
    pnd_sim *sim;
    TRY(pnd_sim_create(scene, &sim, error));
    pnd_status status = film_rows(sim, with, data, error);
    pnd_sim_free(sim);
    return status;
}
