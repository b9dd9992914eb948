/* A single link's angle from the sideways position of its end alone: x = centre + length·sin θ. */
#include "fit/recording/reader.h"

#include "fit/recording/samples.h"
#include "numeric/elementary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SETTLED 1e-4 /* a change of the length, as a share of it, that no longer matters */

static double arcsine(double sine) {
    return own_atan2(sine, sqrt((1 - sine) * (1 + sine)));
}

static pnd_status link_length(const pnd_scene *scene, double *length, pnd_error *error) {
    system_model *model;
    TRY(model_create(scene, NULL, &model, error));
    double *state = calloc((size_t)model->augmented_size + 2 * (size_t)model->point_count, sizeof *state);
    if (state) {
        double *xy = state + model->augmented_size;
        model_augment(model, state, state);
        model->system->points(model, 0, state, xy);
        *length = sqrt(pow(xy[2] - xy[0], 2) + pow(xy[3] - xy[1], 2));
    }
    model_release(model);
    pnd_status status = state ? PND_OK : FAIL_NO_MEMORY(error);
    free(state);
    return status;
}

/* A mean that fades toward both ends, so that a part of a swing there does not shift it. */
static double centre_of_swings(const double *values, size_t rows) {
    double sum = 0, weights = 0;
    for (size_t i = 0; i < rows; i++) {
        double weight = isnan(values[i]) ? 0 : pow(own_sin(PI * ((double)i + 0.5) / (double)rows), 2);
        sum += weight > 0 ? weight * values[i] : 0;
        weights += weight;
    }
    return sum / weights;
}

static pnd_status refuse_reach(double reach, double length, pnd_error *error) {
    return FAIL(error, PND_BAD_FILE,
                "x swings %.4g m to the side, but the link is %.4g m long. Give the link's length, or the unit of x, "
                "as in `columns` t,x1:cm. Pixels need y too, since x alone does not show how wide the swing is",
                reach, length);
}

pnd_status reader_take_sideways(recording_reader *from, pnd_error *error) {
    recording *data = from->data;
    const chosen_column *source = &from->choice.at[1];
    char label[LABEL_SIZE];
    table_label(&from->table, source->column, label);
    if (strcmp(source->is.unit, "px") == 0)
        return FAIL(
            error, PND_BAD_FILE,
            "%s:%d: %s is in pixels, which alone do not show how wide the swing is; export y too, or x in metres",
            from->table.name, reader_top_line(from), label);
    channel *made = reader_add_channel(from, 1, angle_variable(from->model, 1));
    double centre = from->options->has_pivot ? from->options->pivot[0] : centre_of_swings(made->values, data->rows);
    double length = 0, reach = 0;
    for (size_t i = 0; i < data->rows; i++) {
        made->values[i] = (made->values[i] - centre) * source->is.scale;
        reach = fmax(reach, fabs(made->values[i]));
    }
    TRY(link_length(from->options->scene, &length, error));
    if (!(reach < 2 * length)) {
        pnd_status status = refuse_reach(reach, length, error);
        error_prefix(error, "%s:%d: ", from->table.name, reader_top_line(from));
        return status;
    }
    data->sideways_length = fmax(length, 1.1 * reach);
    for (size_t i = 0; i < data->rows; i++)
        made->values[i] = arcsine(made->values[i] / data->sideways_length);
    text_printf(&data->account, "%s is from %s alone, in %s: the sideways position of the link's end, about %.4g\n",
                made->name, label, *source->is.unit ? source->is.unit : "m (assumed)", centre);
    return PND_OK;
}

pnd_status recording_follow_length(recording *data, const pnd_scene *scene, bool *changed, pnd_error *error) {
    double length = 0, *angles = data->channels[0].values;
    *changed = false;
    if (data->sideways_length == 0)
        return PND_OK;
    TRY(link_length(scene, &length, error));
    double reach = data->sideways_length * fabs(own_sin(angles[samples_summarise(angles, data->rows).farthest]));
    if (!(reach < length))
        return refuse_reach(reach, length, error);
    *changed = fabs(length / data->sideways_length - 1) > SETTLED;
    for (size_t i = 0; *changed && i < data->rows; i++)
        angles[i] = arcsine(own_sin(angles[i]) * data->sideways_length / length);
    data->sideways_length = *changed ? length : data->sideways_length;
    return PND_OK;
}
